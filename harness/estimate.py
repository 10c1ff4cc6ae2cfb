"""What the rest of a run would cost, with no request made and no key needed."""

import asyncio
from dataclasses import dataclass

from agents.calls import Call
from agents.entrant import Entrant
from agents.llm_judge import judge_request
from agents.model_settings import ModelSettings
from agents.models import Model
from harness.bench import Bench
from harness.plan import AgentPlan
from harness.suites import RunSuite
from middleham.connection import Reply
from middleham.prompts import Messages
from middleham.records import SOLO
from middleham.setups import Case
from world.contract import MISSED

CHARACTERS_A_TOKEN = 4
REPLY_TOKENS = {"player": 60, "judge": 25}
# In nine published runs, 93 of 247 turns were speech that an NPC heard.
SPEECH_SHARE = 0.4
_SAMPLE_SPEECH = "Good day. I am new to the town, and would be glad to hear what you know of the road. " * 2
_ASSUMPTIONS = (
    "This is an estimate for the episodes that are not finished. It takes each to run to its last turn, "
    f"{CHARACTERS_A_TOKEN} characters to a token, and replies of {REPLY_TOKENS['player']} tokens. "
    'A model that reasons writes many more: "at most" is with every reply at its token limit, '
    "and every turn judged."
)


@dataclass(frozen=True)
class Estimate:
    """`cost` is for short replies. `most` is if every turn were judged and every reply ran to its limit."""

    name: str
    episodes: int
    calls: int
    prompt_tokens: int
    reply_tokens: int
    cost: float | None
    most: float | None


def estimate(bench: Bench) -> list[Estimate]:
    unfinished, models = bench.unfinished(), bench.models()
    rows = []
    for agent in bench.plan.agents:
        episodes = sum(agent.label in episode.agents.values() for episode in unfinished)
        if agent in models:
            prompts = asyncio.run(_sample_prompts(bench.suite, agent))
            calls = episodes * len(prompts)
            rows.append(
                _row(agent.label, agent, "player", episodes, calls, calls, sum(prompts) // len(prompts))
            )
        else:
            cost = None if agent.program() else 0.0
            rows.append(Estimate(agent.label, episodes, 0, 0, 0, cost, cost))
    if judge := bench.plan.judge:
        episodes = sum(row.episodes for row in rows)
        sample = bench.suite.opened(_longest(bench.suite))
        turns = episodes * sample.view(bench.suite.rules.brief.seats[0])["max_turns"]
        prompt = _tokens(judge_request("Hale the Keeper", _SAMPLE_SPEECH, sample.subjects()))
        rows.append(
            _row(f"judge {judge.model}", judge, "judge", 0, round(turns * SPEECH_SHARE), turns, prompt)
        )
    return rows


def _row(
    name: str, settings: ModelSettings, role: str, episodes: int, calls: int, most_calls: int, prompt: int
) -> Estimate:
    model, reply = Model(settings, role), min(REPLY_TOKENS[role], settings.max_tokens)
    cost = model.price(calls * prompt, calls * reply)
    most = model.price(most_calls * prompt, most_calls * settings.max_tokens)
    return Estimate(name, episodes, calls, calls * prompt, calls * reply, cost, most)


async def _sample_prompts(suite: RunSuite, plan: AgentPlan) -> list[int]:
    """The size of each request that the agent really makes in an episode that runs to its end."""
    sizes = []

    async def say_nothing(messages: Messages) -> Call:
        sizes.append(_tokens(messages))
        return Call("player", plan.model, {}, "", None, None, None, None, None, 0.0, 0)

    case, rules = _longest(suite), suite.rules
    game, seat = suite.opened(case), case.start.get("seat", SOLO)
    agent = Entrant(plan.model, rules, None, plan.prompt, plan.history).model_player(say_nothing)
    unread = [game.opening(seat)]
    while movers := game.to_move():
        moves = dict.fromkeys(movers, MISSED)
        if seat in movers:
            move = await agent.move(Reply("\n".join(unread), {"episode": game.view(seat)}))
            moves[seat], unread = game.read(seat, move.line), []
        unread += filter(None, [game.step(moves).texts.get(seat)])
    return sizes


def _longest(suite: RunSuite) -> Case:
    """Of the first case of each objective."""
    firsts = {case.start["objective"]: case for case in reversed(suite.cases)}
    seat = suite.rules.brief.seats[0]
    return max(reversed(firsts.values()), key=lambda case: suite.opened(case).view(seat)["max_turns"])


def _tokens(messages: Messages) -> int:
    return sum(len(message["content"]) for message in messages) // CHARACTERS_A_TOKEN


def describe(rows: list[Estimate]) -> str:
    width = max(len("Total"), *(len(row.name) for row in rows))
    total = Estimate(
        "Total",
        sum(row.episodes for row in rows),
        sum(row.calls for row in rows),
        sum(row.prompt_tokens for row in rows),
        sum(row.reply_tokens for row in rows),
        _sum([row.cost for row in rows]),
        _sum([row.most for row in rows]),
    )
    lines = [f"{'':{width}}  episodes     calls  prompt tokens  reply tokens       cost    at most"]
    for row in (*rows, total):
        counts = f"{row.episodes or '':>10}{row.calls:>10,}{row.prompt_tokens:>15,}{row.reply_tokens:>14,}"
        lines.append(f"{row.name:{width}}{counts}{_dollars(row.cost):>11}{_dollars(row.most):>11}")
    return "\n".join([*lines, "", _ASSUMPTIONS])


def _sum(costs: list[float | None]) -> float | None:
    return None if None in costs else sum(cost or 0.0 for cost in costs)


def _dollars(cost: float | None) -> str:
    return "unknown" if cost is None else f"${cost:,.2f}" if cost >= 0.1 or not cost else f"${cost:.4f}"
