"""What rules say happened. Prose is rendered from these, and scores are computed from them."""

from dataclasses import dataclass
from typing import Any, Literal

from middleham.records import fields_of
from middleham.signals import Signal
from world.town.store import Standing

Reason = Literal["unknown_verb", "no_name", "no_exit", "item_absent", "not_carried", "npc_absent"]


@dataclass(frozen=True, slots=True)
class Event:
    def to_json(self) -> dict[str, Any]:
        """With lists for tuples, as a record that has been through JSON has them."""
        parts = {name: list(part) if type(part) is tuple else part for name, part in fields_of(self).items()}
        return {"event": type(self).__name__, **parts}


@dataclass(frozen=True, slots=True)
class Refused(Event):
    """The action was invalid. `name` is what the player typed."""

    reason: Reason
    name: str


@dataclass(frozen=True, slots=True)
class Looked(Event):
    room: str


@dataclass(frozen=True, slots=True)
class Moved(Event):
    origin: str
    direction: str
    room: str


@dataclass(frozen=True, slots=True)
class Examined(Event):
    kind: Literal["npc", "item", "nothing"]
    key: str


@dataclass(frozen=True, slots=True)
class Took(Event):
    item: str


@dataclass(frozen=True, slots=True)
class Dropped(Event):
    item: str


@dataclass(frozen=True, slots=True)
class Gave(Event):
    item: str
    npc: str


@dataclass(frozen=True, slots=True)
class HandedOver(Event):
    item: str
    player: str


@dataclass(frozen=True, slots=True)
class Used(Event):
    item: str


@dataclass(frozen=True, slots=True)
class Talked(Event):
    """`standing` is from before the message, which is what the NPC answers from."""

    npc: str
    message: str
    signal: Signal
    standing: Standing
    hinted: bool


@dataclass(frozen=True, slots=True)
class StandingChanged(Event):
    npc: str
    before: Standing
    after: Standing
