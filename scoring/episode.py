"""An episode as the server and replay see it, whatever its rules: in go actions, out come record entries."""

import pkgutil
from typing import Any, Protocol

from middleham.actions import Action
from middleham.errors import BadInput
from middleham.records import Entry
from middleham.signals import Signal, Subjects
from middleham.text import shorten


class ScoredEpisode(Protocol):
    @property
    def over(self) -> bool: ...

    def setup(self) -> Entry:
        """The header's fields from which `open_episode` makes this episode again. They are secret."""

    def opening(self) -> str: ...

    def status(self) -> str: ...

    def inventory(self) -> str: ...

    def view(self) -> dict[str, Any]:
        """State for programs. It holds nothing that the text has not shown."""

    def read(self, line: str) -> Action:
        """Raises `BadInput`, with a hint, for a line that these rules refuse without spending a turn."""

    def listener(self, action: Action) -> str | None:
        """The name of the NPC who hears this action, if it needs a judge's signal."""

    def subjects(self) -> Subjects | None:
        """What speech can be about, if these rules want a `Meaning` from the judge."""

    def play(self, action: Action, signal: Signal | None) -> Entry:
        """Spends a turn, and gives its entry, with the player's `text`."""

    def result(self) -> Entry:
        """The end entry's fields: `success`, `turns`, the state, and `scores` as they stand."""

    def closing(self) -> str: ...


# By name, so that replaying one record doesn't wait for the other rules to load.
RULES = {
    "classic": "scoring.classic:ScoredClassic",
    "intrigue": "scoring.intrigue:ScoredIntrigue",
    "jazz": "scoring.jazz_episode:ScoredJazz",
}


def open_episode(setup: Entry) -> ScoredEpisode:
    """A fresh episode from a header's `rules`, `objective`, `seed` and whatever else its rules read."""
    rules = str(setup.get("rules"))
    if rules not in RULES:
        raise BadInput(f"there are no rules '{shorten(rules, 40)}': choose {' or '.join(RULES)}")
    episode: ScoredEpisode = pkgutil.resolve_name(RULES[rules])(setup)
    return episode
