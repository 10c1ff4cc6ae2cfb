"""Middleham as a `verifiers` environment: `vf-eval middleham-verifiers`. `docs/training.md` is the manual."""

import os
from collections.abc import Iterator
from typing import Any

import openai
import verifiers.v1 as vf

from middleham import AsyncChatEnv, BadInput, Case, ChatEnv, Step
from middleham.chat import Mode
from middleham.splits import SALT_VARIABLE, Salt, Split

__all__ = ["MiddlehamEnv", "MiddlehamHarness", "MiddlehamTaskset"]

_REWARD = "middleham_reward"
_FAILURES = ("empty", "cut_off", "no_command", "too_long", "incomplete", "refused", "tool_call", "unfinished")


class MiddlehamConfig(vf.TasksetConfig):
    server: str = "127.0.0.1:4010"
    """HOST:PORT of `middleham serve-training`. MIDDLEHAM_TRAINING_KEY names its key file."""
    rules: str = "market"
    split: Split = "train"
    salted: bool = False
    """Play seeds that follow from the secret in MIDDLEHAM_SALT."""
    seeds: int | None = None
    objectives: list[str] | None = None
    levels: list[int | str] | None = None
    mode: Mode = "conversation"
    reward: str | None = None
    records: str | None = None
    """A folder for each finished episode's record."""


class MiddlehamData(vf.TaskData):
    start: dict[str, Any]
    """The options of `episode start`. The model is never shown them."""
    options: dict[str, Any]
    """Those of `ChatEnv`."""

    def opened(self, **more: Any) -> AsyncChatEnv:
        return AsyncChatEnv(self.start["rules"], prompt=self.system_prompt, **self.options | more)

    @property
    def case(self) -> Case:
        return Case(self.name or "", 0, self.start)


class MiddlehamTask(vf.Task[MiddlehamData, vf.State, vf.TaskConfig]):
    async def validate(self, runtime: vf.Runtime) -> bool:
        """The server deals the case, scores it, and does both the same a second time."""
        first, second = [await self._idle_game() for _ in range(2)]
        return first.scores is not None and (first.text, first.scores) == (second.text, second.scores)

    @vf.reward
    async def game(self, trace: vf.Trace) -> float:
        if _REWARD in trace.info:
            return float(trace.info[_REWARD])
        if trace.num_turns:
            raise BadInput("the model was asked, but no game was played: leave the harness as it is")
        return (await self._idle_game()).reward

    async def _idle_game(self) -> Step:
        async with self.data.opened(records=None) as env:
            await env.reset(self.data.case)
            return await env.finish()


class MiddlehamTaskset(vf.Taskset[MiddlehamTask, MiddlehamConfig]):
    def load(self) -> Iterator[MiddlehamTask]:
        config = self.config
        options = config.model_dump(include={"server", "mode", "reward", "records"})
        if config.salted:
            Salt.from_environment()
        salt = os.environ[SALT_VARIABLE] if config.salted else None
        with ChatEnv(config.rules, **options) as env:
            cases = env.cases(
                config.split, config.seeds, salt=salt, objectives=config.objectives, levels=config.levels
            )
        for case in cases:
            about = f"Play {case.start['objective']}."
            yield MiddlehamTask(
                MiddlehamData(name=case.name, prompt=about, start=case.start, options=options), config.task
            )


class MiddlehamHarness(vf.Harness[vf.HarnessConfig]):
    """Sends the game's requests from this process. The model gets no shell, and so no way to the seed."""

    APPENDS_SYSTEM_PROMPT = True
    EXECUTES_CODE = False
    NEEDS_CONTAINER = False

    async def launch(
        self,
        ctx: vf.ModelContext,
        trace: vf.Trace,
        runtime: vf.Runtime,
        endpoint: str,
        secret: str,
        mcp_urls: dict[str, str],
        data: MiddlehamData,
    ) -> vf.ProgramResult:
        model = openai.AsyncOpenAI(base_url=endpoint, api_key=secret, max_retries=0, timeout=None)
        async with model, data.opened(name=ctx.model) as env:
            step = await env.reset(data.case)
            while not step.done:
                try:
                    answer = await model.chat.completions.create(
                        model=ctx.model, messages=step.messages, tools=step.tools or openai.omit
                    )
                except openai.APIStatusError:
                    if trace.stop_condition is None:
                        raise
                    # One of the run's own limits, on turns or tokens.
                    step = await env.finish()
                else:
                    choice = answer.choices[0]
                    step = await env.step(choice.message, cut_off=choice.finish_reason == "length")
        trace.info[_REWARD] = step.reward
        trace.record_metrics({kind: env.failures[kind] for kind in _FAILURES} | (step.scores or {}))
        return vf.ProgramResult(0, "", "")


class MiddlehamEnvConfig(vf.EnvConfig):
    # Nothing runs in the runtime, so no sandbox is hired for it.
    agent: vf.AgentConfig = vf.AgentConfig(runtime=vf.SubprocessConfig())


class MiddlehamEnv(vf.Env[MiddlehamEnvConfig]):
    async def run(self, task: MiddlehamTask, agents: vf.Agents) -> None:
        if not isinstance(agents.agent.harness, MiddlehamHarness):
            raise BadInput("only Middleham's own harness plays the game: leave --env.agent.harness unset")
        await agents.agent.run(task)
