"""Finds the files that a path stands for: a run's records, a folder's, or the one that was named."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from middleham.errors import BadInput
from middleham.files import read_text
from middleham.records import Entry

RUN_FILE = "run.json"
RUN_FORMAT = "middleham-run"
RUN_VERSION = 1
EPISODE_SUFFIXES = (".jsonl", ".json")
_PARTS = ("episodes", "errors", "attempts")


@dataclass(frozen=True, slots=True)
class Run:
    """`planned` is the number of episodes that each agent is to play.

    `renamed` gives the built-in agent behind a name, where the plan gave it another.
    `prompts` are the system prompts of its plans. A record of the first release has only the hash of its own.
    """

    folder: Path
    planned: dict[str, int]
    renamed: dict[str, str]
    prompts: tuple[str, ...] = ()

    def files(self) -> list[Path]:
        finished = _records_in(self.folder / "episodes")
        # An episode that failed and was then played again keeps its name.
        mended = {path.name for path in finished}
        return finished + [path for path in _records_in(self.folder / "errors") if path.name not in mended]

    def journals_without_records(self) -> list[Path]:
        recorded = {path.name for path in self.files()}
        return [path for path in _records_in(self.folder / "journal") if path.name not in recorded]

    def earlier_attempts(self) -> list[Path]:
        return _records_in(self.folder / "attempts")

    def played_again(self) -> dict[Path, Path]:
        """Finished records whose failure is still in `errors/`, each with that failure."""
        pairs = ((self.folder / "episodes" / path.name, path) for path in _records_in(self.folder / "errors"))
        return {finished: failed for finished, failed in pairs if finished.is_file()}


def find_sources(path: Path) -> Iterator[Run | Path]:
    """The runs and the loose files under a folder, or the file itself."""
    if path.is_dir():
        # Alone, `episodes/` would lack the run's errors, and what it has yet to play.
        whole = _parent(path) if path.resolve().name == "episodes" else None
        yield from _search(whole if whole and read_run(whole) else path)
    elif not path.exists():
        raise BadInput(f"{path}: there is no such file or folder")
    else:
        yield (read_run(path.parent) if path.name == RUN_FILE else None) or path


def run_around(file: Path) -> Path | None:
    """The folder of the run that a record lies in."""
    with suppress(BadInput):
        if file.resolve().parent.name in _PARTS and (run := read_run(_parent(file.parent))):
            return run.folder
    return None


def _parent(folder: Path) -> Path:
    """As it was typed, where that leads to the same place."""
    true = folder.resolve().parent
    return folder.parent if folder.parent.resolve() == true else true


def _search(folder: Path) -> Iterator[Run | Path]:
    if run := read_run(folder):
        yield run
        return
    for path in _children(folder):
        if path.is_file() and path.suffix.lower() in EPISODE_SUFFIXES:
            yield path
        elif path.is_dir() and not (path.is_symlink() and folder.resolve().is_relative_to(path.resolve())):
            yield from _search(path)


def _children(folder: Path) -> list[Path]:
    try:
        # Hidden files are drafts still being written, and what macOS leaves in archives.
        return sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    except OSError as error:
        raise BadInput(f"{folder}: can't be read ({error.strerror})") from None


def _records_in(folder: Path) -> list[Path]:
    return [path for path in _children(folder) if path.suffix == ".jsonl"] if folder.is_dir() else []


def read_run(folder: Path) -> Run | None:
    path = folder / RUN_FILE
    if not path.is_file():
        return None
    try:
        plan = json.loads(read_text(path))
    except (ValueError, RecursionError):
        # Read as a plain folder, a run's journal and audits would pass for episodes.
        if (folder / "episodes").is_dir():
            raise BadInput(f"{path}: the file is cut off or damaged") from None
        return None
    if not isinstance(plan, dict) or plan.get("format") != RUN_FORMAT:
        return None
    version, planned = plan.get("version"), plan.get("planned", {})
    if type(version) is int and version > RUN_VERSION:
        raise BadInput(
            f"{path}: run version {version} is newer than this Middleham reads ({RUN_VERSION}): upgrade it"
        )
    counts = isinstance(planned, dict) and all(type(count) is int for count in planned.values())
    if type(version) is not int or not counts:
        raise BadInput(f"{path}: the file is damaged: its version or its planned episodes can't be read")
    agents = plan["agents"].items() if isinstance(plan.get("agents"), dict) else ()
    built_in = {
        name: str(one["built_in"]) for name, one in agents if isinstance(one, dict) and "built_in" in one
    }
    renamed = {name: agent for name, agent in built_in.items() if agent != name}
    return Run(folder, planned, renamed, _prompts(plan))


def _prompts(manifest: Entry) -> tuple[str, ...]:
    try:
        agents = (agent for plan in manifest["plans"] for agent in plan["agents"])
        return tuple({agent["prompt"] for agent in agents if isinstance(agent.get("prompt"), str)})
    except (LookupError, TypeError, AttributeError):
        return ()


def prompts_around(file: Path) -> tuple[str, ...]:
    """Those of the run that a record lies in."""
    run = (folder := run_around(file)) and read_run(folder)
    return run.prompts if run else ()
