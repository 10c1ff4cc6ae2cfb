"""The agent that asks a model for each move."""

from collections.abc import Awaitable, Callable

from middleham.chat import Chat
from middleham.connection import Reply
from middleham.prompts import Messages
from middleham.records import Entry
from middleham.replies import ParsedReply
from middleham.unusable import ReplyTally


class ModelPlayer:
    """`ask` gives a call as a record keeps it. `tally` is shared by all of the model's episodes.

    `read_by_rules` reads a reply, given whether it was cut off, where only the rule set knows how.
    """

    def __init__(
        self,
        chat: Chat,
        ask: Callable[[Messages], Awaitable[Entry]],
        read_by_rules: Callable[[str, bool], Awaitable[ParsedReply]],
        tally: ReplyTally,
    ) -> None:
        self._chat, self._ask, self._read_by_rules, self._tally = chat, ask, read_by_rules, tally

    async def move(self, reply: Reply) -> ParsedReply:
        self._tally.check()
        request = self._chat.request(reply.text, reply.state["episode"])
        call = await self._ask(request) if request else None
        move = await self._chat.read_remotely(call, self._read_by_rules) if call else self._chat.fallback()
        self._chat.note(call, move)
        self._tally.add(move.failure)
        return move
