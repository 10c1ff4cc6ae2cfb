"""Tables at which players are still gathering. Nothing is dealt until one starts."""

from dataclasses import dataclass, field
from typing import Generic

from middleham.errors import BadInput
from middleham.records import Seat
from runtime.episode_options import CHANCE, Choice
from runtime.live_episode import PlayerT

USUAL_ROUND_SECONDS = 120
ROUND_SECONDS = range(1, 3601)


@dataclass
class Table(Generic[PlayerT]):
    """`players` has the seat that each asked for, if any. The first of them may start it."""

    name: str
    choice: Choice
    round_seconds: int | None
    players: dict[PlayerT, Seat | None] = field(default_factory=dict)

    @property
    def seats(self) -> tuple[Seat, ...]:
        return self.choice.seats

    def add(self, player: PlayerT, seat: Seat | None) -> None:
        if len(self.players) == len(self.seats):
            raise BadInput(f"That table is full: it has {len(self.seats)} seats.")
        if seat and seat in self.players.values():
            raise BadInput(f"The seat {seat} is taken.")
        self.players[player] = seat

    def seating(self) -> dict[Seat, PlayerT]:
        """Those who asked for no seat draw lots for the rest."""
        free = [seat for seat in self.seats if seat not in self.players.values()]
        CHANCE.shuffle(free)
        return {seat or free.pop(): player for player, seat in self.players.items()}
