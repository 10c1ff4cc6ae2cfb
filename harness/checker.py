"""Checks that a rule set keeps the contract, by playing it. `docs/rule-sets.md` lists what is checked."""

import json
import random
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from agents import word_judge
from agents.built_in import BuiltInPlayer, built_in_player
from middleham.briefs import Brief
from middleham.connection import Reply
from middleham.errors import BadInput, MiddlehamError
from middleham.records import VERSION, Entry, Record, Seat, parse_record
from middleham.setups import Case
from middleham.text import one_line
from middleham.wire import MAX_LINE
from scoring.recording import Recording
from scoring.replay import replay
from world.contract import MISSED, Deal, Episode, Move, RuleSet
from world.sources import Sources
from world.suites import SuiteOptions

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


def check_rule_set(rules: RuleSet, seeds: int = 2, sources: Sources | None = None) -> int:
    """Gives the number of games played, or raises `BrokenContract`."""
    sources, name = sources or Sources(), rules.brief.name
    _check_brief(rules)
    cases = rules.suite(SuiteOptions(seeds=seeds, repeats=1), sources).cases
    _require(len({case.name for case in cases}) == len(cases) > 0, f"{name}: its cases need different names")
    twins = 0
    for case in cases:
        try:
            twins += _check_case(rules, case, sources)
        except BrokenContract as error:
            raise BrokenContract(f"{name}, {case.name}: {error}") from None
        except Exception as error:
            raise BrokenContract(f"{name}, {case.name}: it raised {error!r}") from error
    _require(twins > 0, f"{name}: no deal has a twin, so nothing shows that it keeps its secrets")
    return len(cases)


def _require(holds: object, otherwise: str) -> None:
    if not holds:
        raise BrokenContract(otherwise)


def _as_stored(data: Any) -> Any:
    return json.loads(json.dumps(data, allow_nan=False))


def _check_brief(rules: RuleSet) -> None:
    brief = rules.brief
    _require(Brief.from_json(_as_stored(brief.to_json())) == brief, f"{brief.name}: its brief must be JSON")
    _require(
        brief.reward in ("success", *brief.scores), f"{brief.name}: its reward must be one of its scores"
    )
    _require(
        {score.key for score in rules.profile.scores.values()} | set(rules.profile.parts)
        <= set(brief.scores),
        f"{brief.name}: its profile names a score that its brief lacks",
    )
    _require(
        rules.default_players and set(rules.default_players) <= rules.players.keys(),
        f"{brief.name}: its default players must be among its players",
    )


def _check_case(rules: RuleSet, case: Case, sources: Sources) -> int:
    options = {name: value for name, value in case.start.items() if value is not None and name != "seat"}
    deal, again = (rules.open(rules.deal(options, sources, random.Random(n))).deal for n in range(2))
    _require(deal == again, "the same case was dealt in two ways")
    _require(deal == _as_stored(deal), "its deal changes on the way through JSON")
    _require({"rules", "objective", "content"} <= deal.keys(), "its deal lacks rules, objective or content")
    twins = 0
    for is_erratic in (False, True):
        game = _Game(rules, deal, random.Random(f"{case.name} {is_erratic}"), is_erratic)
        game.play()
        record = game.record()
        _require(
            _Game.following(game, deal).record().text() == record.text(), "the same moves came out otherwise"
        )
        difference = replay(parse_record(record.text(), "its record")).difference
        _require(not difference, f"its record does not replay: {difference}")
        for seat in rules.brief.seats:
            for twin in rules.twins(deal, seat):
                _require(rules.open(twin).deal != deal, "a twin is the same as its deal")
                _compare(game.seen[seat], _Game.following(game, twin).seen[seat], seat)
                twins += 1
    return twins


def _compare(seen: list[Entry], in_twin: list[Entry], seat: Seat) -> None:
    """For as long as a seat has read the same in both, nothing else that it can ask for may differ."""
    _require(seen[0]["text"] == in_twin[0]["text"], f"{seat}'s opening gives away a secret")
    for number, (ours, theirs) in enumerate(zip(seen, in_twin, strict=False)):
        if ours["text"] != theirs["text"]:
            return
        for what in ours:
            _require(ours[what] == theirs[what], f"after round {number}, {seat}'s {what} gives away a secret")


@dataclass
class _Game:
    """One game by the house player, who if `is_erratic` also types nonsense and misses rounds."""

    rules: RuleSet
    deal: Deal
    dice: random.Random
    is_erratic: bool = False
    moves: list[dict[Seat, Move]] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.recording = Recording.of(self.rules, self.deal)
        self.game, seats = self.recording.game, self.rules.brief.seats
        players = {seat: {"name": seat, "kind": "agent"} for seat in seats}
        self.entries = [self.recording.header({}, players, {})]
        self.seen = {seat: [_sight(self.game, seat, self.game.opening(seat))] for seat in seats}
        self.unread = {seat: [self.game.opening(seat)] for seat in seats}

    @classmethod
    def following(cls, leader: "_Game", deal: Deal) -> "_Game":
        """The same moves in another order of arrival, for as long as they fit."""
        game = cls(leader.rules, deal, leader.dice)
        for moves in leader.moves:
            if game.game.to_move() != moves.keys():
                break
            game.step(dict(reversed(moves.items())))
        return game

    def play(self) -> None:
        house, seats = self.rules.default_players[0], self.rules.brief.seats
        players = {seat: built_in_player(self.rules, house, self.deal["objective"], seat) for seat in seats}
        while awaited := self.recording.awaited():
            _require(len(self.moves) < _MOST_ROUNDS, f"it has not ended after {_MOST_ROUNDS} rounds")
            moves = {}
            for seat in awaited:
                text, self.unread[seat] = "\n".join(self.unread[seat]), []
                line = self._line_of(players[seat], Reply(text, {"episode": self.game.view(seat)}))
                moves[seat] = self._choose(seat, line)
            self.step(moves)
        for seat, result in self.game.results().items():
            _require(
                {"success", "turns", "scores"} <= result.keys(), "a result lacks success, turns or scores"
            )
            _require(set(result["scores"]) == set(self.rules.brief.scores), "its scores are not its brief's")
            _require(self.game.closing(seat), f"{seat} gets no closing")

    def _line_of(self, player: BuiltInPlayer, reply: Reply) -> str:
        try:
            return player.move(reply)
        except Exception:
            # Only a house player must cope with moves that were not its own.
            if self.is_erratic and len(self.rules.brief.seats) == 1:
                return self.rules.brief.prompting.fallback
            raise

    def _choose(self, seat: Seat, line: str) -> Move:
        before = _sight(self.game, seat, "")
        readable = [move for odd in self._odd_lines(line) if (move := self._read(seat, odd))]
        _require(self._read(seat, self.rules.brief.prompting.fallback), "its prompting's fallback is refused")
        _require(before == _sight(self.game, seat, ""), "reading a line changed the game")
        if self.is_erratic and self.dice.random() < 0.3:
            return self.dice.choice(
                readable + [MISSED] * (len(self.rules.brief.seats) > 1) or [self._own(seat, line)]
            )
        return self._own(seat, line)

    def _own(self, seat: Seat, line: str) -> Move:
        move = self._read(seat, line)
        _require(move, f"it refuses its own player's line {line!r:.80}")
        assert move
        _require(not (move.signal and self.rules.brief.seats[1:]), "a house player's line must need no judge")
        return move

    def _odd_lines(self, line: str) -> Iterator[str]:
        dice, verbs = self.dice, [verb.key for verb in self.rules.brief.verbs] or [""]
        words = [*line.split(), *self.seen[self.rules.brief.seats[0]][-1]["text"].split(), *_ODD_LINES]
        yield dice.choice(_ODD_LINES)
        yield line[: dice.randrange(len(line) + 1)]
        yield f"{dice.choice(verbs)} {dice.choice(_ODD_LINES)}"
        yield " ".join([dice.choice(verbs), *dice.choices(words, k=dice.randrange(5))])

    def _read(self, seat: Seat, line: str) -> Move | None:
        line = one_line(line)[:MAX_LINE].strip()
        try:
            move = self.game.read(seat, line)
            speech = self.game.speech(seat, move)
        except BadInput:
            return None
        except Exception as error:
            raise BrokenContract(f"the line {line!r:.80} raised {error!r}") from error
        _require(move.action is not None and move.action == _as_stored(move.action), "an action must be JSON")
        return Move(move.action, word_judge.signal_for(*speech)) if speech else move

    def step(self, moves: dict[Seat, Move]) -> None:
        self.moves.append(moves)
        entries = [entry for seat, move in moves.items() for entry in self.recording.move(seat, move)]
        self.entries += sorted(entries, key=lambda entry: (entry["type"] != "move", entry.get("seat")))
        texts = self.recording.rounds[-1].texts
        for seat, seen in self.seen.items() if self.game.to_move() else ():
            self.unread[seat] += filter(None, [texts.get(seat)])
            seen.append(_sight(self.game, seat, texts.get(seat, "")))

    def record(self) -> Record:
        header, *turns = self.entries
        if self.rules.record_version != VERSION:
            _require(self.game.deal == self.deal, "opening its stored deal gives another deal")
        return Record(header, turns, self.recording.end())


def _sight(game: Episode, seat: Seat, text: str) -> Entry:
    """All that a seat can learn without a move."""
    view = _as_stored(game.view(seat))
    _require(
        {"rules", "objective", "turns", "max_turns"} <= view.keys(), "a view lacks one of its four fields"
    )
    sight = {
        "text": text,
        "view": view,
        "status": game.status(seat),
        "inventory": game.inventory(seat),
        "map": game.room_map(seat).to_json(),
    }
    seed = str(game.deal.get("seed", ""))
    _require(len(seed) < 6 or seed not in json.dumps(sight), f"{seat} is shown the seed")
    return sight
