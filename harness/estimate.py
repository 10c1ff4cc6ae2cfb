"""What the rest of a run would cost, with no request made and no key needed."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass, replace
from statistics import fmean
from typing import Any, NamedTuple

from agents import llm_judge, llm_speech_judge
from agents.models import BYTES_A_TOKEN, TEMPLATE_TOKENS, Model, most_tokens, prompt_bytes
from harness.bench import Bench
from harness.plan import AgentPlan
from harness.prompt_sizes import SAMPLE_SPEECH, Samples, kind_of, prompt_sizes
from middleham.chat import Chat
from middleham.observation import MOST_IDLE_LINES
from middleham.records import Seat
from middleham.wire import MAX_LINE
from world.contract import Hearing

REPLY_TOKENS = {"player": 60, "judge": 25}
# In nine published runs, 93 of 247 turns were speech that an NPC heard.
SPEECH_SHARE = 0.4
_LINE_BYTES = 4 * MAX_LINE
_LONGEST_NAME = 200
_LONGEST_SAID = 1000
_ASSUMPTIONS = (
    "This is for the episodes that are not finished, and takes each to run to its last turn. "
    f'"cost" is an estimate, with {BYTES_A_TOKEN} characters to a token and replies of '
    f"{REPLY_TOKENS['player']} tokens: a model that reasons writes many more. "
    '"most calls" and "at most" are bounds, but for the retries of failed requests. They have every reply '
    "and every earlier line at its limit, nothing read from a cache, and every turn judged "
    f"{llm_judge.TRIES} times. A lower max_tokens lowers them."
)


@dataclass(frozen=True)
class Estimate:
    """`calls`, the tokens and `cost` are for short replies. `most_calls` and `most`, a cost, are bounds."""

    name: str
    episodes: int = 0
    calls: int = 0
    prompt_tokens: int = 0
    reply_tokens: int = 0
    cost: float | None = 0.0
    most_calls: int = 0
    most: float | None = 0.0


class _Part(NamedTuple):
    """An agent's part in an episode. Parts that are equal cost the same."""

    label: str
    kind: str
    seat: Seat
    others: tuple[str, ...]


def estimate(bench: Bench) -> list[Estimate]:
    """A row for each agent, and one for any judge."""
    parts = Counter(
        _Part(label, kind_of(case), seat, tuple(other for other in agents.values() if other != label))
        for _, case, agents in bench.unfinished()
        for seat, label in agents.items()
    )
    costs, rows = _Costs(bench), []
    for label in costs.agents:
        own = [(costs.of_player(part), count) for part, count in parts.items() if part.label == label]
        rows.append(_total(label, own))
    if judge := bench.plan.judge:
        model = Model(judge, "judge")
        judged = [(costs.of_judge(model, part), count) for part, count in parts.items()]
        rows.append(_total(f"judge {judge.model}", judged))
    return rows


class _Costs:
    """What one part costs."""

    def __init__(self, bench: Bench) -> None:
        self.agents: dict[str, AgentPlan] = {agent.label: agent for agent in bench.plan.agents}
        self._suite, self._samples = bench.suite, Samples(bench.suite)
        self._models = {agent.label: Model(agent, "player") for agent in bench.models()}
        self._programs = {label for label, agent in self.agents.items() if agent.program()}

    def of_player(self, part: _Part) -> Estimate:
        if part.label not in self._models:
            cost = None if part.label in self._programs else 0.0
            return Estimate(part.label, episodes=1, cost=cost, most=cost)
        model, games = self._models[part.label], self._samples.games(part.kind, part.seat)
        settings = self.agents[part.label].entrant(self._suite.rules).chat_settings()
        chat, keeps_replies = Chat(self._suite.rules.brief, settings), settings.mode != "prompt"
        turns = max(game.max_turns for game in games) if chat.reads_replies else 1
        spare, sizes = chat.spare_requests(turns), prompt_sizes(self._suite, settings, games)
        shown = [min(earlier, settings.history) for earlier in range(turns + spare)]
        own_reply = keeps_replies * BYTES_A_TOKEN * min(REPLY_TOKENS["player"], model.reply_limit)
        usual_bytes = turns * fmean(sizes.bare) + sum(shown[:turns]) * (fmean(sizes.added) + own_reply)

        longest_text = max([*sizes.added, *(game.longest_lookup for game in games if spare)])
        # Its own line is part of a reply, and may say one thing twice: `give X` is typed as `give X to X`.
        lines = min(2 * model.reply_limit, _LINE_BYTES) + sum(map(self._longest_speech, part.others))
        # A conversation holds each whole reply, and two messages a turn.
        lines += keeps_replies * (model.reply_limit + 2 * TEMPLATE_TOKENS)
        # A room or an opening may be fuller than in any game that was sampled.
        bare = max(sizes.bare) + longest_text + 2 * TEMPLATE_TOKENS
        most = _sum([model.most_price_for(bare + count * (lines + longest_text)) for count in shown])
        return Estimate(part.label, 1, *_usual(model, turns, usual_bytes), len(shown), most)

    def of_judge(self, model: Model, part: _Part) -> Estimate:
        games = self._samples.games(part.kind, part.seat)
        turns, subjects = max(game.max_turns for game in games), games[0].subjects
        if hearing := games[0].hearing:
            return self._of_speech_judge(model, part.label, turns, hearing)
        calls, most_calls = round(turns * SPEECH_SHARE), turns * llm_judge.TRIES
        usual_bytes = calls * prompt_bytes(
            llm_judge.judge_request("Hale the Keeper", SAMPLE_SPEECH, subjects)
        )
        bare = most_tokens(llm_judge.judge_request("", "", subjects)) + _LONGEST_NAME
        dearest = model.most_price_for(bare + self._longest_speech(part.label))
        return Estimate(
            "", 0, *_usual(model, calls, usual_bytes), most_calls, dearest and most_calls * dearest
        )

    def _of_speech_judge(self, model: Model, label: str, turns: int, hearing: Hearing) -> Estimate:
        """It reads only lines that the rules refuse. A built-in player has none, and a program any number."""
        if label in self._models:
            settings = self.agents[label].entrant(self._suite.rules).chat_settings()
            lines = turns + Chat(self._suite.rules.brief, settings).spare_requests(turns)
        else:
            lines = turns * MOST_IDLE_LINES * (label in self._programs)
        request, calls = llm_speech_judge.request_for(*hearing), min(lines, round(turns * SPEECH_SHARE))
        # It is told the listener's last speech too, and a line may grow as it is written as JSON.
        dearest = model.most_price_for(most_tokens(request) + _LONGEST_SAID + 2 * self._longest_speech(label))
        most_calls = lines * llm_judge.TRIES
        usual = _usual(model, calls, calls * prompt_bytes(request))
        return Estimate("", 0, *usual, most_calls, dearest and most_calls * dearest)

    def _longest_speech(self, label: str) -> int:
        """In the tokens of another model, which may cut it finer."""
        if model := self._models.get(label):
            return min(BYTES_A_TOKEN * model.reply_limit, _LINE_BYTES)
        return _LINE_BYTES if label in self._programs else MAX_LINE


def _usual(model: Model, calls: int, size: float) -> tuple[int, int, int, float | None]:
    """The calls, tokens and cost of requests with so many bytes in all, and short replies."""
    prompt, reply = round(size / BYTES_A_TOKEN), calls * min(REPLY_TOKENS[model.role], model.reply_limit)
    return calls, prompt, reply, model.price(prompt, reply)


def _total(name: str, rows: list[tuple[Estimate, int]]) -> Estimate:
    """Of estimates that each count so many times."""
    scaled = ([figure and figure * count for figure in astuple(row)[1:]] for row, count in rows)
    return Estimate(name, *map(_sum, zip(*scaled, strict=True)))


def _sum(figures: Sequence[Any]) -> Any:
    """None if any of them is unknown."""
    return None if None in figures else sum(figures)


def estimate_suites(benches: Sequence[Bench]) -> list[Estimate]:
    """The rows of each suite, under its name."""
    return [
        replace(row, name=f"{bench.folder.path.name}: {row.name}")
        for bench in benches
        for row in estimate(bench)
    ]


def describe(rows: list[Estimate]) -> str:
    width = max(len("Total"), *(len(row.name) for row in rows))
    lines = [
        f"{'':{width}}  episodes     calls  prompt tokens  reply tokens       cost  most calls    at most"
    ]
    for row in (*rows, _total("Total", [(row, 1) for row in rows])):
        counts = f"{row.episodes or '':>10}{row.calls:>10,}{row.prompt_tokens:>15,}{row.reply_tokens:>14,}"
        bounds = f"{row.most_calls:>12,} {_dollars(row.most, math.ceil):>10}"
        lines.append(f"{row.name:{width}}{counts}{_dollars(row.cost, round):>11}{bounds}")
    return "\n".join([*lines, "", _ASSUMPTIONS])


def _dollars(cost: float | None, rounded: Callable[[float], int]) -> str:
    if cost is None:
        return "unknown"
    digits = 2 if cost >= 0.1 or not cost else 4
    return f"${rounded(cost * 10**digits) / 10**digits:,.{digits}f}"
