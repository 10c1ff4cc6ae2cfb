"""An environment for TRL's `GRPOTrainer`. It needs no import of TRL. `docs/training.md` is the manual."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any

from middleham.chat_env import ChatEnv
from middleham.chat_steps import Step
from middleham.errors import BadInput, MiddlehamError
from middleham.play_tool import tool_call_for
from middleham.private_server import StrPath
from middleham.records import Entry, Seat
from middleham.setups import Case

__all__ = ["TrlEnv", "case_rows", "fork_row", "log_failures"]

_OVER = "The game is over. Reply with no tool call."


class TrlEnv:
    """For `environment_factory=partial(TrlEnv, rules, ...)`, with the arguments of `ChatEnv`.

    TRL offers the model every other public method, so `play` is the only one.
    """

    def __init__(self, rules: str = "classic", **options: Any) -> None:
        self._env = _by_tools(rules, options)
        self._reward = 0.0
        self._broken: MiddlehamError | None = None

    def reset(self, episode: str | None = None, **row: Any) -> str:
        """Takes a row of `case_rows` or `fork_row`, and gives what ends its prompt."""
        if episode is None:
            raise BadInput("the dataset has no column `episode`: make its rows with middleham.trl.case_rows")
        wanted, self._broken = json.loads(episode), None
        self._env.failures.clear()
        step = self._env.reset_to(**wanted) if "record" in wanted else self._env.reset(Case(**wanted))
        self._reward = step.reward
        return _answer(step)

    def play(self, line: str) -> str:
        """Make your move in the game, and read what comes of it.

        Args:
            line: The move, as one line.
        """
        if self._env.last and self._env.last.done:
            return _OVER
        try:
            step = self._env.step({"tool_calls": [tool_call_for(line)]})
        except MiddlehamError as error:
            # TRL would show it to the model, and train on.
            self._broken = self._broken or error
            raise
        self._reward += step.reward
        return _answer(step)

    # TRL would add it to the tool's description, which must be the one that `bench` sends.
    del play.__annotations__["return"]

    def get_reward(self) -> float:
        """A rollout that stopped early is played to its end with the game's idle move."""
        if self._broken:
            raise self._broken
        if not (self._env.last and self._env.last.done):
            self._reward += self._env.finish().reward
        return self._reward


def case_rows(rules: str, cases: Sequence[Case], **options: Any) -> list[Entry]:
    """The dataset for those cases. `options` are those of its `TrlEnv`."""
    with _by_tools(rules, options) as env:
        prompt = _prompt(env.reset(cases[0])) if cases else []
    return [{"prompt": prompt, "episode": json.dumps(asdict(case))} for case in cases]


def fork_row(rules: str, record: StrPath, turn: int, seat: Seat | None = None, **options: Any) -> Entry:
    """A row whose rollouts all begin after that many turns of a record."""
    with _by_tools(rules, options) as env:
        prompt = _prompt(env.reset_to(record, turn, seat))
    return {"prompt": prompt, "episode": json.dumps({"record": str(record), "turn": turn, "seat": seat})}


def log_failures(
    environments: Sequence[Any], log_metric: Callable[[str, float], None], **batch: Any
) -> list[float]:
    """A reward function that pays nothing. It logs the share of unfinished rollouts, and unusable calls."""
    envs = [one._env for one in environments if isinstance(one, TrlEnv)]
    for env in envs:
        # Reward functions come before `get_reward`.
        log_metric(
            "middleham/unfinished", float("unfinished" in env.failures or not (env.last and env.last.done))
        )
        log_metric("middleham/unusable_calls", env.failures.total() - env.failures["unfinished"])
    return [0.0] * len(environments)


def _by_tools(rules: str, options: Entry) -> ChatEnv:
    if options.get("mode", "tools") != "tools" or "history" in options:
        raise BadInput(
            "TRL plays one growing conversation by tool calls, so it takes no other mode or history"
        )
    return ChatEnv(rules, **options | {"mode": "tools"})


def _answer(step: Step) -> str:
    return f"{step.text}\n\n{_OVER}" if step.done else str(step.messages[-1]["content"])


def _prompt(step: Step) -> list[Entry]:
    """TRL adds what `reset` gives to the last message."""
    *earlier, last = step.messages
    return [*map(_for_a_template, earlier), last | {"content": ""}]


def _for_a_template(message: Entry) -> Entry:
    """Hugging Face's chat templates want a tool's arguments as a table."""
    calls = [
        call
        | {
            "function": call["function"]
            | {"arguments": json.loads(call["function"]["arguments"], strict=False)}
        }
        for call in message.get("tool_calls", ())
    ]
    return message | ({"tool_calls": calls} if calls else {})
