"""Content that a host or a run brings in place of a rule set's own."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from middleham.places import data_folder
from middleham.readings import READING

Loaded = TypeVar("Loaded")


@dataclass(frozen=True)
class Sources:
    """The paths of `--scenario` and `--corpus`, and the `data` folder in which corpora are installed."""

    scenario: Path | None = None
    corpus: Path | None = None
    data: Path = field(default_factory=data_folder)
    reading: int = READING
    """How the corpus's MusicXML is read."""
    _loaded: dict[object, Any] = field(default_factory=dict, repr=False, compare=False)

    def once(self, load: Callable[["Sources"], Loaded]) -> Loaded:
        """What `load` gave the first time, so that a server plays on whatever happens to the files."""
        if load not in self._loaded:
            self._loaded[load] = load(self)
        loaded: Loaded = self._loaded[load]
        return loaded
