"""The games that the checker plays, and all that each seat could learn in them."""

import json
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

from agents import word_judge
from agents.built_in import BuiltInPlayer, built_in_player
from middleham.connection import Reply
from middleham.errors import BadInput, MiddlehamError
from middleham.records import VERSION, Entry, Record, Seat
from middleham.text import one_line
from middleham.wire import MAX_LINE
from scoring.recording import Recording
from world.contract import MISSED, Deal, Move, RuleSet

_MOST_ROUNDS = 2000
_ODD_LINES = (
    "",
    " ",
    '"',
    "|",
    "=",
    "0",
    "-1",
    "9" * 400,
    "x" * MAX_LINE,
    "é ß 漢 🎷",
    "{x} $y %s \\",
    "None",
)


class BrokenContract(MiddlehamError):
    """The message says which promise of the contract a rule set does not keep."""


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise BrokenContract(otherwise)


def as_stored(data: Any) -> Any:
    return json.loads(json.dumps(data, allow_nan=False))


class ScriptedRound(NamedTuple):
    """The lines that each seat tried in a round, and the move that it then made."""

    tried: dict[Seat, list[str]]
    moves: dict[Seat, Move]


class TrialGame:
    """`seen` has, for each of the seats that are `followed`, what it could learn before each round."""

    def __init__(self, rules: RuleSet, deal: Deal, followed: Sequence[Seat] = ()) -> None:
        self.rules, self.deal, self.recording = rules, deal, Recording.of(rules, deal)
        self.game, seats = self.recording.game, self.recording.seats
        players = {seat: {"name": seat, "kind": "agent"} for seat in seats}
        self._entries = [self.recording.header({}, players, {})]
        self._last_text = {seat: self.game.opening(seat) for seat in followed or seats}
        self.seen = {seat: [self.sight(seat, text)] for seat, text in self._last_text.items()}

    def follow(self, script: Sequence[ScriptedRound]) -> "TrialGame":
        """Plays the same moves in another order of arrival, for as long as they fit."""
        for tried, moves in script:
            if self.game.to_move() != moves.keys():
                break
            for seat in tried.keys() & self.seen.keys():
                self.try_lines(seat, tried[seat])
            self.step(dict(reversed(moves.items())))
        return self

    def try_lines(self, seat: Seat, lines: Sequence[str]) -> list[Move]:
        """The moves of those that can be read. A refusal spends nothing, so it counts among what is seen."""
        read = [self.read(seat, line) for line in lines]
        self.seen[seat][-1]["refusal of a line"] = [one if isinstance(one, str) else None for one in read]
        return [one for one in read if isinstance(one, Move)]

    def read(self, seat: Seat, line: str) -> Move | str:
        """The move, or the words of its refusal."""
        line = one_line(line)[:MAX_LINE].strip()
        try:
            move = self.game.read(seat, line)
            self.game.speech(seat, move)
        except BadInput as refusal:
            return str(refusal)
        except Exception as error:
            raise BrokenContract(f"the line {line!r:.80} raised {error!r}") from error
        require(move.action is not None and move.action == as_stored(move.action), "an action must be JSON")
        return move

    def step(self, moves: dict[Seat, Move]) -> None:
        entries = [entry for seat, move in moves.items() for entry in self.recording.move(seat, move)]
        self._entries += sorted(entries, key=lambda entry: (entry["type"] != "move", entry.get("seat")))
        played = self.recording.rounds[-1]
        for seat, seen in self.seen.items() if self.game.to_move() else ():
            text = played.texts.get(seat, "")
            self._last_text[seat] = text or self._last_text[seat]
            seen.append(self.sight(seat, text, played.public))

    def sight(self, seat: Seat, text: str = "", public: str = "") -> Entry:
        """All that a seat can learn without a move. Its player may also be among the watchers."""
        game, view = self.game, as_stored(self.game.view(seat))
        require(
            {"rules", "objective", "turns", "max_turns"} <= view.keys(), "a view lacks one of its four fields"
        )
        sight = {
            "text": text,
            "view": view,
            "status": game.status(seat),
            "panel": game.panel(seat),
            "grid": (grid := game.grid(seat)) and asdict(grid),
            "odds form": (odds := game.odds_form(seat)) and asdict(odds),
            "inventory": game.inventory(seat),
            "map": game.room_map(seat).to_json(),
            "recap": game.recap(seat, self._last_text[seat]),
            "question": game.question(seat),
            "list of the seats to move": sorted(game.to_move()),
            "text as a watcher": public,
        }
        seed = str(game.deal.get("seed", ""))
        require(len(seed) < 6 or seed not in json.dumps(sight), f"{seat} is shown the seed")
        return sight

    def record(self) -> Record:
        header, *turns = self._entries
        if self.rules.record_version != VERSION:
            require(self.game.deal == self.deal, "opening its stored deal gives another deal")
        return Record(header, turns, self.recording.end())

    def account(self) -> Entry:
        """All that the finished game has recorded and shown, as JSON."""
        record, closings = self.record(), {seat: self.game.closing(seat) for seat in self.seen}
        lines = [record.header, *record.turns, record.end]
        account: Entry = as_stored({"record": lines, "seen": self.seen, "closing": closings})
        return account


class HouseGame(TrialGame):
    """One game by the house player, who if `is_erratic` also types nonsense and misses rounds."""

    def __init__(self, rules: RuleSet, deal: Deal, dice: random.Random, is_erratic: bool) -> None:
        super().__init__(rules, deal)
        self.dice, self.is_erratic = dice, is_erratic
        self.script: list[ScriptedRound] = []

    def play(self) -> None:
        house, seats = self.rules.default_players[0], self.recording.seats
        players = {seat: built_in_player(self.rules, house, self.deal["objective"], seat) for seat in seats}
        read_to, made = Counter[Seat](), Counter[Seat]()
        while awaited := self.recording.awaited():
            require(len(self.script) < _MOST_ROUNDS, f"it has not ended after {_MOST_ROUNDS} rounds")
            tried, moves = {}, {}
            for seat in awaited:
                unread, read_to[seat] = self.seen[seat][read_to[seat] :], len(self.seen[seat])
                text, view = "\n".join(one["text"] for one in unread if one["text"]), self.game.view(seat)
                _check_turns(seat, made[seat], view)
                line = self._line_of(players[seat], Reply(text, {"episode": view}))
                tried[seat] = list(self._odd_lines(line))
                moves[seat] = self._choose(seat, line, tried[seat])
                made[seat] += moves[seat] != MISSED
            self.script.append(ScriptedRound(tried, moves))
            self.step(moves)

    def _line_of(self, player: BuiltInPlayer, reply: Reply) -> str:
        try:
            return player.move(reply)
        except Exception:
            # Only a house player must cope with moves that were not its own.
            if self.is_erratic and len(self.recording.seats) == 1:
                return self.rules.brief.prompting.fallback
            raise

    def _choose(self, seat: Seat, line: str, tried: list[str]) -> Move:
        before = self.sight(seat)
        readable = self.try_lines(seat, tried)
        fallback = self.read(seat, self.rules.brief.prompting.fallback)
        require(isinstance(fallback, Move), "its prompting's fallback is refused")
        require(before == self.sight(seat), "reading a line changed the game")
        choices = readable + [MISSED] * (len(self.recording.seats) > 1)
        if self.is_erratic and self.dice.random() < 0.3 and choices:
            return self._judged(seat, self.dice.choice(choices))
        return self._own(seat, line)

    def _judged(self, seat: Seat, move: Move) -> Move:
        speech = self.recording.speech(seat, move)
        return Move(move.action, word_judge.signal_for(*speech)) if speech else move

    def _own(self, seat: Seat, line: str) -> Move:
        move = self.read(seat, line)
        if isinstance(move, str):
            raise BrokenContract(f"it refuses its own player's line {line!r:.80}")
        move = self._judged(seat, move)
        require(not (move.signal and self.recording.seats[1:]), "a house player's line must need no judge")
        return move

    def _odd_lines(self, line: str) -> Iterator[str]:
        dice, verbs = self.dice, [verb.key for verb in self.rules.brief.verbs] or [""]
        words = [*line.split(), *self.seen[self.recording.seats[0]][-1]["text"].split(), *_ODD_LINES]
        yield dice.choice(_ODD_LINES)
        yield line[: dice.randrange(len(line) + 1)]
        yield f"{dice.choice(verbs)} {dice.choice(_ODD_LINES)}"
        yield " ".join([dice.choice(verbs), *dice.choices(words, k=dice.randrange(5))])


def _check_turns(seat: Seat, made: int, view: Entry) -> None:
    """For a seat that is to move, and has made this many moves."""
    most, turns = view["max_turns"], view["turns"]
    require(made < most, f"{seat} is asked for move {made + 1}, though its max_turns is {most}")
    require(made <= turns, f"{seat} has made {made} moves, though its view counts {turns} turns")
