"""What an agent is, and the agent that asks a model."""

from typing import Protocol

from agents.calls import Ask
from middleham.connection import Reply
from middleham.prompts import CLASSIC_PROMPT, HISTORY_TURNS, turn_request
from middleham.replies import ParsedReply, parse_reply


class Agent(Protocol):
    """Plays one episode. It sees what a player sees and nothing else."""

    async def move(self, reply: Reply) -> ParsedReply:
        """The next line to type, given the reply to the last one."""


class LlmAgent:
    """Plays by the published protocol."""

    def __init__(self, ask: Ask, prompt: str = CLASSIC_PROMPT, history_length: int = HISTORY_TURNS) -> None:
        self._ask = ask
        self._prompt = prompt
        self._history_length = history_length
        self._history: list[tuple[str, str]] = []
        self._last_line: str | None = None

    async def move(self, reply: Reply) -> ParsedReply:
        if self._last_line is not None:
            self._history.append((self._last_line, reply.text))
        call = await self._ask(
            turn_request(self._prompt, reply.state["episode"], self._history, self._history_length)
        )
        parsed = parse_reply(call.reply, cut_off=call.finish_reason == "length")
        self._last_line = parsed.line
        return parsed
