"""The part of an episode that is the same for any game that one player plays in a town."""

from abc import abstractmethod
from collections.abc import Collection, Mapping, Sequence

from middleham.actions import Action
from middleham.records import SOLO, Entry, Seat, fields_of
from middleham.signals import Signal
from world.contract import Episode, Move, Round
from world.town.events import Event, StandingChanged
from world.town.room_map import RoomMap
from world.town.store import Place, Store
from world.town.view import describe_inventory, item_names, room_view

_ALONE, _NOBODY = frozenset({SOLO}), frozenset[Seat]()


class TownEpisode(Episode):
    setting = "a Middleham"
    town: Store
    aim: str

    @property
    @abstractmethod
    def turns(self) -> int: ...

    @property
    @abstractmethod
    def over(self) -> bool: ...

    @abstractmethod
    def visited(self) -> Collection[str]: ...

    @abstractmethod
    def play(self, action: Action, signal: Signal | None) -> tuple[Sequence[Event], bool, str]:
        """Spends a turn. Gives its events, whether the action was valid, and the text."""

    def to_move(self) -> frozenset[Seat]:
        return _NOBODY if self.over else _ALONE

    def step(self, moves: Mapping[Seat, Move]) -> Round:
        action, signal = moves[SOLO]
        events, valid, text = self.play(Action.from_json(action), signal)
        standing = {e.npc: fields_of(e.after) for e in events if isinstance(e, StandingChanged)}
        return Round(
            {SOLO: text},
            [event.to_json() for event in events],
            invalid=_NOBODY if valid else _ALONE,
            state={"room": self.town.room_of(SOLO), "standing": standing},
        )

    def view(self, seat: Seat) -> Entry:
        return {
            "rules": self.deal["rules"],
            "objective": self.deal["objective"],
            "aim": self.aim,
            "turns": self.turns,
            "max_turns": self.deal["max_turns"],
            "room": room_view(self.town, self.town.room_of(SOLO)),
            "inventory": item_names(self.town, Place("player", SOLO)),
        }

    def inventory(self, seat: Seat) -> str:
        return describe_inventory(self.town, SOLO)

    def room_map(self, seat: Seat) -> RoomMap:
        here = self.town.room_of(SOLO)
        scenes = {room: self.town.scene(room) for room in self.town.content.rooms}
        return RoomMap(scenes, {*self.visited(), here}, here)

    def standings(self) -> dict[str, dict[str, int]]:
        return {npc: fields_of(self.town.standing(npc, SOLO)) for npc in self.town.content.people}

    def final_state(self, talks: Mapping[str, int]) -> Entry:
        return {
            "turns": self.turns,
            "room": self.town.room_of(SOLO),
            "inventory": self.town.items_at(Place("player", SOLO)),
            "npcs": {
                npc: standing | {"talk_count": talks[npc]} for npc, standing in self.standings().items()
            },
        }
