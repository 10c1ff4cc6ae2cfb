"""The town interface: all that rules may know of a town's changing state."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

from world.town.content import Setting


@dataclass(frozen=True, slots=True)
class Standing:
    """An NPC's trust in and suspicion of one player."""

    trust: int
    suspicion: int

    def shifted(self, trust: int, suspicion: int) -> "Standing":
        return Standing(_bounded(self.trust + trust), _bounded(self.suspicion + suspicion))


def _bounded(level: int) -> int:
    return max(0, min(100, level))


class Place(NamedTuple):
    """Where an item is: lying in a room, carried by a player, or kept by an NPC."""

    kind: Literal["room", "player", "npc"]
    key: str


class Scene(NamedTuple):
    """A room as the store has it. `exits` leads from a direction to a room's key."""

    name: str
    description: str
    exits: Mapping[str, str]


class Store(Protocol):
    """Rooms, items, NPCs and players go by their keys. Both stores pass one set of contract tests."""

    @property
    def content(self) -> Setting: ...

    def scene(self, room: str) -> Scene: ...

    def room_of(self, player: str) -> str: ...

    def move_player(self, player: str, room: str) -> None: ...

    def npcs_in(self, room: str) -> list[str]: ...

    def items_at(self, place: Place) -> list[str]:
        """In the order in which they got there since the store was opened."""

    def move_item(self, item: str, place: Place) -> None: ...

    def standing(self, npc: str, player: str) -> Standing:
        """The content's figures, until `set_standing` is called for this pair."""

    def set_standing(self, npc: str, player: str, standing: Standing) -> None: ...

    def memory(self, player: str) -> str | None:
        """Whatever else the rules have stored about a player, in a form of their own."""

    def set_memory(self, player: str, memory: str) -> None: ...
