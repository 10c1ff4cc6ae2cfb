"""How large a model's requests are in a suite, from games that the house plays in this process."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from agents import word_judge
from agents.built_in import built_in_player
from agents.models import prompt_bytes
from harness.suites import RunSuite
from middleham.chat import Chat, ChatSettings, Exchange, tools_of
from middleham.connection import Reply
from middleham.records import Entry, Seat
from middleham.setups import Case
from middleham.signals import Subjects
from world.contract import Hearing, Move

SEEDS_SAMPLED = 3
SAMPLE_SPEECH = "Good day. I am new to the town, and would be glad to hear what you know of the road. " * 2


@dataclass
class SampleGame:
    """What one seat was shown before each of its moves, and the line that it typed."""

    moves: list[tuple[str, Entry, str]] = field(default_factory=list)
    # The most bytes that a free command showed.
    longest_lookup: int = 0
    subjects: Subjects | None = None
    hearing: Hearing | None = None

    @property
    def max_turns(self) -> int:
        return int(self.moves[0][1]["max_turns"]) if self.moves else 0


@dataclass(frozen=True)
class PromptSizes:
    """In bytes: requests that show no earlier turn, and what showing one adds."""

    bare: list[int]
    added: list[int]


class Samples:
    """Cases that differ only in their seed or seat share a few games."""

    def __init__(self, suite: RunSuite) -> None:
        self._suite = suite
        self._cases: dict[str, dict[int | None, Case]] = defaultdict(dict)
        self._games: dict[str, list[dict[Seat, SampleGame]]] = {}
        for case in suite.cases:
            if len(alike := self._cases[kind_of(case)]) < SEEDS_SAMPLED:
                alike[case.start.get("seed")] = case

    def games(self, kind: str, seat: Seat) -> list[SampleGame]:
        if kind not in self._games:
            self._games[kind] = [self._played(case) for case in self._cases[kind].values()]
        return [game[seat] for game in self._games[kind]]

    def _played(self, case: Case) -> dict[Seat, SampleGame]:
        rules, game = self._suite.rules, self._suite.opened(case)
        seats, house = rules.brief.seats_of(case.start["objective"]), rules.default_players[0]
        players = {seat: built_in_player(rules, house, case.start["objective"], seat) for seat in seats}
        samples = {
            seat: SampleGame(subjects=game.subjects(), hearing=game.hearing(seat, SAMPLE_SPEECH))
            for seat in seats
        }
        unread = {seat: [game.opening(seat)] for seat in seats}
        while movers := game.to_move():
            moves = {}
            for seat in filter(movers.__contains__, seats):
                text, view, sample = "\n".join(unread[seat]), game.view(seat), samples[seat]
                line, unread[seat] = players[seat].move(Reply(text, {"episode": view})), []
                sample.moves.append((text, view, line))
                lookups = (len(shown(seat).encode()) for shown in (game.status, game.inventory))
                sample.longest_lookup = max(sample.longest_lookup, *lookups)
                move = game.read(seat, line)
                speech = game.speech(seat, move)
                moves[seat] = Move(move.action, speech and word_judge.signal_for(*speech))
            for seat, text in game.step(moves).texts.items():
                unread[seat] += filter(None, [text])
        return samples


def kind_of(case: Case) -> str:
    return json.dumps({name: value for name, value in case.start.items() if name not in ("seed", "seat")})


def prompt_sizes(suite: RunSuite, settings: ChatSettings, games: Sequence[SampleGame]) -> PromptSizes:
    """In a conversation, what a turn adds leaves out the model's own reply."""

    def sizes(history: int) -> Iterator[list[int]]:
        for game in games:
            chat = Chat(suite.rules.brief, replace(settings, history=history))
            moves = game.moves if chat.reads_replies else game.moves[:1]
            exchanges = (Exchange(0, text, view, {"reply": "."}, line, None) for text, view, line in moves)
            yield [prompt_bytes(chat.repeat(exchange) or []) for exchange in exchanges]

    if settings.mode == "prompt":
        bare, longer = ([size for game in sizes(history) for size in game] for history in (0, 1))
        return PromptSizes(bare, [more - size for size, more in zip(bare, longer, strict=True)])
    played, tools = list(sizes(1)), len(json.dumps(tools_of(settings.mode) or ""))
    added = [size - first for first, *later in played for size in later]
    return PromptSizes([game[0] + tools for game in played], added or [0])
