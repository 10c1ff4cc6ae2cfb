"""The agent that asks a model for each move, as its rule set's brief says."""

from collections.abc import Awaitable, Callable
from typing import Protocol

from middleham.connection import Reply
from middleham.prompter import Prompter
from middleham.prompts import Messages
from middleham.records import Entry
from middleham.replies import ParsedReply
from middleham.unusable import ReplyTally


class Answer(Protocol):
    """What a model sent back. A `finish_reason` of `length` means that it was cut off."""

    @property
    def reply(self) -> str: ...

    @property
    def finish_reason(self) -> str | None: ...

    @property
    def unusable(self) -> str | None:
        """Why it is no move, whatever text came: `refused`, `filtered` or `tool_call`."""


class ModelPlayer:
    """`read_by_rules` reads a reply, given whether it was cut off, where only the rule set knows how.

    `tally` is shared by all of the model's episodes.
    """

    def __init__(
        self,
        prompter: Prompter,
        ask: Callable[[Messages], Awaitable[Answer]],
        read_by_rules: Callable[[str, bool], Awaitable[ParsedReply]],
        tally: ReplyTally,
    ) -> None:
        self._prompter, self._ask, self._read_by_rules, self._tally = prompter, ask, read_by_rules, tally
        self._requests = 0

    async def move(self, reply: Reply) -> ParsedReply:
        self._tally.check()
        move = await self._choose(reply.text, reply.state["episode"])
        self._tally.add(move.failure)
        return move

    async def _choose(self, seen: str, view: Entry) -> ParsedReply:
        request = self._prompter.request(seen, view)
        # This is what bounds an episode's cost.
        if self._requests > view["turns"] + self._prompter.spare_requests(view["max_turns"]):
            return self._prompter.fallback()
        self._requests += 1
        answer = await self._ask(request)
        text, cut_off = "" if answer.unusable else answer.reply, answer.finish_reason == "length"
        if self._prompter.reads_replies:
            move = self._prompter.move(text, cut_off)
        else:
            move = await self._read_by_rules(text, cut_off)
        return ParsedReply(move.line, answer.unusable) if answer.unusable else move
