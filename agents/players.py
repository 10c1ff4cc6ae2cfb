"""What an agent is, and the agent that asks a model."""

from typing import Protocol

from agents.calls import Ask
from middleham.actions import CLASSIC_VERBS, INTRIGUE_VERBS
from middleham.connection import Reply
from middleham.prompts import CLASSIC_PROMPT, HISTORY_TURNS, intrigue_request, turn_request
from middleham.replies import ParsedReply, parse_reply


class Agent(Protocol):
    """Plays one episode. It sees what a player sees and nothing else."""

    async def move(self, reply: Reply) -> ParsedReply:
        """The next line to type, given the reply to the last one."""


class LlmAgent:
    """Plays classic by the published protocol, and intrigue with the whole of each reply."""

    def __init__(self, ask: Ask, prompt: str = CLASSIC_PROMPT, history_length: int = HISTORY_TURNS) -> None:
        self._ask = ask
        self._prompt = prompt
        self._history_length = history_length
        self._history: list[tuple[str, str]] = []
        self._last_line: str | None = None
        self._opening = ""

    async def move(self, reply: Reply) -> ParsedReply:
        if self._last_line is None:
            self._opening = reply.text
        else:
            self._history.append((self._last_line, reply.text))
        episode, history, length = reply.state["episode"], self._history, self._history_length
        verbs: tuple[str, ...]
        if episode["rules"] == "intrigue":
            request = intrigue_request(self._prompt, self._opening, episode, history, length)
            verbs = INTRIGUE_VERBS
        else:
            request, verbs = turn_request(self._prompt, episode, history, length), CLASSIC_VERBS
        call = await self._ask(request)
        parsed = parse_reply(call.reply, call.finish_reason == "length", verbs)
        self._last_line = parsed.line
        return parsed
