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
    return " ".join(("episode start", setup["objective"], *_options(setup, "objective")))


def table_line(setup: Entry) -> str:
    """The command that opens a table for the same episode."""
    return " ".join(
        ("table open", setup["rules"], setup["objective"], *_options(setup, "objective", "rules"))
    )


def _options(setup: Entry, *left_out: str) -> list[str]:
    return [f"{name}={value}" for name, value in setup.items() if name not in left_out and value is not None]


def usual_objective(rules: str | None) -> str:
    """For the first three rule sets only. Any brief has its usual objective first."""
    return "next_notes" if rules == "jazz" else "gain_watch_trust"
