"""What the rest of a run would cost, with no request made and no key needed."""

import asyncio
from dataclasses import dataclass

from agents.calls import Call
from agents.entrant import LINEUPS
from agents.llm_judge import judge_request
from agents.model_settings import ModelSettings
from agents.models import Model
from harness.bench import Bench
from harness.plan import AgentPlan
from harness.suites import Suite
from middleham.connection import Reply
from middleham.prompts import Messages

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
        episodes = len(unfinished[agent.label])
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
        sample = bench.suite.sample()
        turns = episodes * sample.view()["max_turns"]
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


async def _sample_prompts(suite: Suite, plan: AgentPlan) -> list[int]:
    """The size of each request that the agent really makes in an episode that runs to its end."""
    sizes = []

    async def say_nothing(messages: Messages) -> Call:
        sizes.append(_tokens(messages))
        return Call("player", plan.model, {}, "", None, None, None, None, None, 0.0, 0)

    lineup, game = LINEUPS[suite.rules], suite.sample()
    history = lineup.history if plan.history is None else plan.history
    agent, text = lineup.llm(say_nothing, plan.prompt or lineup.prompt, history), game.opening()
    while not game.over:
        move = await agent.move(Reply(text, {"episode": game.view()}))
        text = game.play(game.read(move.line), None)["text"]
    return sizes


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
