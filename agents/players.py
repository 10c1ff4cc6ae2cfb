"""What an agent is, and the agent that asks a model."""

from typing import Protocol, runtime_checkable

from agents.calls import Ask
from middleham.connection import Reply
from middleham.observation import Observation
from middleham.prompter import Prompter
from middleham.prompts import CLASSIC_PROMPT, HISTORY_TURNS
from middleham.replies import ParsedReply


class Agent(Protocol):
    """Plays one episode. It sees what a player sees and nothing else."""

    async def move(self, reply: Reply) -> ParsedReply:
        """The next line to type, given the reply to the last one."""


@runtime_checkable
class Dismissable(Protocol):
    """An agent that holds something until its episode is over."""

    async def dismiss(self, last: Observation | None) -> None:
        """`last` is None unless the episode reached its end."""


class LlmAgent:
    """Plays classic by the published protocol, and intrigue with the whole of each reply."""

    def __init__(self, ask: Ask, prompt: str = CLASSIC_PROMPT, history_length: int = HISTORY_TURNS) -> None:
        self._ask = ask
        self._prompter = Prompter(prompt, history_length)

    async def move(self, reply: Reply) -> ParsedReply:
        call = await self._ask(self._prompter.request(reply.text, reply.state["episode"]))
        return self._prompter.move(call.reply, call.finish_reason == "length")
