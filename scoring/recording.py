"""An episode in play, and the entries that record it in either version of the format."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import NamedTuple

from middleham.records import FORMAT, SEATED_VERSION, SOLO, VERSION, Entry, Seat
from world.contract import Deal, Move, Round, RuleSet, Speech


class PastRound(NamedTuple):
    """What is kept of a `Round`. Its events and state are in the record alone."""

    texts: Mapping[Seat, str]
    public: str
    invalid: frozenset[Seat]


class Recording(ABC):
    """Gathers each round's moves, and plays them. `left` has the seats that were given up."""

    def __init__(self, rules: RuleSet, deal: Deal) -> None:
        self.rules = rules
        self.game = rules.open(deal)
        self.seats = rules.brief.seats_of(self.game.deal["objective"])
        self.rounds: list[PastRound] = []
        self.left: set[Seat] = set()
        # The round of each seat's last typed move.
        self.last_move: dict[Seat, int] = {}
        self._to_move = self.game.to_move()
        self._moves: dict[Seat, Move] = {}

    @staticmethod
    def of(rules: RuleSet, deal: Deal) -> "Recording":
        return (_Turns if rules.record_version == VERSION else _Seats)(rules, deal)

    @property
    def round(self) -> int:
        """The number of the round in hand, from 1."""
        return len(self.rounds) + 1

    @property
    def over(self) -> bool:
        return not self._to_move

    @property
    def is_ready(self) -> bool:
        """Whether the round in hand has all of its moves."""
        return bool(self._moves) and len(self._moves) == len(self._to_move)

    def awaits(self, seat: Seat) -> bool:
        return seat in self._to_move and seat not in self._moves

    def awaited(self) -> list[Seat]:
        """The seats that have yet to move in this round."""
        return [seat for seat in self.seats if self.awaits(seat)]

    def speech(self, seat: Seat, move: Move) -> Speech | None:
        return None if move.action is None else self.game.speech(seat, move)

    def move(self, seat: Seat, move: Move, **more: object) -> list[Entry]:
        """Takes an awaited seat's move, and plays the round if it was the last. `more` is kept with it."""
        self._moves[seat] = move
        if move.action is not None:
            self.last_move[seat] = self.round
        entry = {"action": move.action, "signal": move.signal and move.signal.to_json(), **more}
        number, played = self.round, self._play() if self.is_ready else None
        return self._entries(number, seat, entry, played)

    def leave(self, seat: Seat) -> list[Entry]:
        self.left.add(seat)
        return []

    def _play(self) -> Round:
        # In the order of the seats, so that the order in which moves came can change nothing.
        moves = {seat: self._moves[seat] for seat in self.seats if seat in self._moves}
        played = self.game.step(moves)
        self.rounds.append(PastRound(played.texts, played.public, played.invalid))
        self._moves, self._to_move = {}, self.game.to_move()
        return played

    def result(self, seat: Seat) -> Entry:
        """The seat's outcome and results. One that was left, or is not over, has no scores."""
        result = self.game.results()[seat]
        if self.over and seat not in self.left:
            return {"outcome": "won" if result["success"] else "lost", **result}
        return {"outcome": "left", **result, "scores": None}

    @abstractmethod
    def header(self, identity: Entry, players: Mapping[Seat, Entry], about: Entry) -> Entry:
        """`identity` has the record's `id` and `started`."""

    @abstractmethod
    def end(self) -> Entry: ...

    @abstractmethod
    def _entries(self, number: int, seat: Seat, move: Entry, played: Round | None) -> list[Entry]: ...


class _Turns(Recording):
    """Version 1: the deal is spread over the header, and a move and its round are one entry."""

    def header(self, identity: Entry, players: Mapping[Seat, Entry], about: Entry) -> Entry:
        own = {"player": players[SOLO], **about, "opening": self.game.opening(SOLO)}
        return {"type": "episode", "format": FORMAT, "version": VERSION, **identity, **self.game.deal, **own}

    def end(self) -> Entry:
        return {"type": "end", **self.result(SOLO)}

    def _entries(self, number: int, seat: Seat, move: Entry, played: Round | None) -> list[Entry]:
        assert played
        outcome = {"valid": not played.invalid, **played.state, "events": played.events}
        first = {"type": "turn", "turn": number, "action": move["action"], "signal": move["signal"]}
        return [first | outcome | {"text": played.texts[SOLO]} | move]


class _Seats(Recording):
    """Version 2: a move has an entry of its own, so that it is safe before the round is complete."""

    def header(self, identity: Entry, players: Mapping[Seat, Entry], about: Entry) -> Entry:
        deal = self.game.deal
        return {
            "type": "episode",
            "format": FORMAT,
            "version": SEATED_VERSION,
            **identity,
            **{key: deal[key] for key in ("rules", "objective", "seed", "level", "content") if key in deal},
            **about,
            "deal": deal,
            "seats": {
                seat: {"player": players[seat], "opening": self.game.opening(seat)} for seat in self.seats
            },
        }

    def leave(self, seat: Seat) -> list[Entry]:
        return [*super().leave(seat), {"type": "leave", "round": self.round, "seat": seat}]

    def end(self) -> Entry:
        seats = {seat: self.result(seat) for seat in self.seats}
        return {"type": "end", "outcome": "finished" if self.over else "left", "seats": seats}

    def _entries(self, number: int, seat: Seat, move: Entry, played: Round | None) -> list[Entry]:
        entries = [{"type": "move", "round": number, "seat": seat, **move}]
        if played:
            outcome = {"invalid": sorted(played.invalid), "state": played.state, "events": played.events}
            texts = {"texts": dict(played.texts), "public": played.public}
            entries.append({"type": "round", "round": number, **outcome, **texts})
        return entries
