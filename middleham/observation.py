"""What a program is told after each line: the same in the client and for an own agent."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self, TypedDict, cast

from middleham.records import FINISHED, SOLO, Entry, Seat

# Free commands and refused lines spend no turn, so a program could go on with them for ever.
MOST_IDLE_LINES = 20


class Room(TypedDict):
    name: str
    description: str
    exits: list[str]
    npcs: list[str]
    items: list[str]


class EpisodeView(TypedDict, total=False):
    """Every game has the first four. A town adds the next three, jazz two, and a table the last three."""

    rules: str
    objective: str
    turns: int
    max_turns: int
    aim: str
    room: Room
    inventory: list[str]
    unit: str
    horn: str
    seat: str
    waiting: bool
    seconds_left: int | None


class State(TypedDict, total=False):
    """`docs/protocol.md` says when each field is there. It shows no more than the text does."""

    protocol: int
    prompt: str
    place: Literal["greeting", "town", "episode"]
    episode: EpisodeView
    name: str
    room: Room
    inventory: list[str]
    valid: bool
    error: str
    closing: bool
    key: str
    table: str
    round: int
    left: bool
    result: Entry
    share: str
    taken_as: str
    offered: list[str]
    masked: str
    hide_input: bool


def seat_of(state: Mapping[str, Any]) -> Seat:
    seat: Seat = state["episode"].get("seat", SOLO)
    return seat


def has_ended(state: Mapping[str, Any]) -> bool:
    """Whether this reply is the last of an episode."""
    return "record" in state or "left" in state or "result" in state


def is_waiting(state: Mapping[str, Any]) -> bool:
    """Whether the player is at a table, and has no move to make until others have made theirs."""
    return "table" in state or (state.get("place") == "episode" and state["episode"].get("waiting", False))


@dataclass(frozen=True, slots=True)
class Observation:
    """The reply to one line. `outcome`, `scores` and `record` come with the line that ends an episode."""

    text: str
    state: State
    outcome: Literal["won", "lost", "left"] | None = None
    scores: dict[str, float] | None = None
    out_of_turns: bool = False
    record: Path | None = None
    notices: tuple[str, ...] = ()

    @classmethod
    def of(cls, text: str, state: dict[str, Any], end: Entry | None = None) -> Self:
        """`end` is the seat's part of the end of the record that came with the reply."""
        shown = cast(State, {name: value for name, value in state.items() if name != "record"})
        if (end := end or state.get("result")) is None:
            return cls(text, shown, "left" if "left" in state else None)
        view, outcome = shown["episode"], end["outcome"]
        # Classic names no ending, and is lost in no other way.
        usual = "out_of_turns" if view["rules"] == "classic" else None
        ran_out = end.get("ending", usual) == "out_of_turns"
        scores = end["scores"] if outcome in FINISHED else None
        return cls(text, shown, outcome, scores, outcome == "lost" and ran_out)

    @property
    def done(self) -> bool:
        return self.outcome is not None

    @property
    def success(self) -> bool:
        return self.outcome == "won"

    @property
    def error(self) -> str | None:
        """Why the line was refused. A refused line spends no turn."""
        return self.state.get("error")

    def to_json(self) -> dict[str, Any]:
        fields: dict[str, Any] = {"text": self.text, "state": self.state, "done": self.done}
        if self.done:
            fields |= {"outcome": self.outcome, "scores": self.scores, "out_of_turns": self.out_of_turns}
        if self.record:
            fields["record"] = str(self.record)
        if self.notices:
            fields["notices"] = list(self.notices)
        return fields
