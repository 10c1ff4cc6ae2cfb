"""Which episode to play, and the line that starts it."""

from dataclasses import dataclass

from middleham.records import Entry


@dataclass(frozen=True, slots=True)
class Case:
    """One episode of a suite. `start` is the options of `episode start`: keep them from the agent."""

    cell: str
    repeat: int
    start: Entry

    @property
    def name(self) -> str:
        return f"{self.cell}--{self.repeat}"


def start_line(setup: Entry) -> str:
    """The command that starts an episode with this `objective`, and any other options that are set."""
    options = (
        f"{name}={value}" for name, value in setup.items() if name != "objective" and value is not None
    )
    return " ".join(("episode start", setup["objective"], *options))


def usual_objective(rules: str | None) -> str:
    return "next_notes" if rules == "jazz" else "gain_watch_trust"
