"""The requests of the modes `conversation` and `tools`. Each adds a reply and its answer to the last."""

from itertools import chain

from middleham.briefs import Prompting
from middleham.play_tool import TOOL_NAME, lines_played
from middleham.prompts import JSON_QUESTION, LINE_QUESTION, Messages, at_hand, turn_line
from middleham.records import Entry
from middleham.replies import ParsedReply

_TOOL_QUESTION = f"Your move, by the tool {TOOL_NAME}:"
_NOT_PLAYED = "That was not played: make one move at a time."
# Some providers refuse a message with nothing in it.
_NO_WORDS = "(no reply)"


def reply_message(call: Entry, number: int, by_tools: bool) -> Entry:
    """A model's reply as an assistant's message. `number` counts the conversation's replies from 1."""
    text, lines = call["reply"], lines_played(call) if by_tools else []
    if not lines:
        return {"role": "assistant", "content": text if text.strip() else _NO_WORDS}
    # A record keeps no ids. These have nine letters and digits, which every provider takes.
    tool_calls = [
        {
            "id": f"c{number:04}n{place:03}",
            "type": "function",
            "function": {"name": TOOL_NAME, "arguments": arguments},
        }
        for place, (_, arguments) in enumerate(lines)
    ]
    return {"role": "assistant", "content": text, "tool_calls": tool_calls}


class Conversation:
    """A request has the opening, and the last `history` replies with their answers."""

    def __init__(self, prompting: Prompting, prompt: str, history: int, by_tools: bool) -> None:
        self._prompting, self._history, self._by_tools = prompting, history, by_tools
        self._start: Messages = [{"role": "system", "content": prompt}]
        self._rounds: list[Messages] = []
        self._reply: Entry | None = None
        self._unread: list[str] = []

    def request(self, text: str, view: Entry) -> Messages:
        content, self._unread = "\n".join([*self._unread, *self._situation(text, view)]), []
        if self._reply:
            self._rounds.append([self._reply, *_answers(self._reply, content)])
        else:
            self._start.append({"role": "user", "content": content})
        return [*self._start, *chain.from_iterable(self._rounds[-self._history :])]

    def pass_over(self, text: str) -> None:
        """For text on which the model is not asked. It reads it with the next."""
        self._unread.append(text)

    def note(self, call: Entry | None, move: ParsedReply) -> None:
        if call:
            self._reply = reply_message(call, len(self._rounds) + 1, self._by_tools)
        if move.failure:
            why = "Your reply held no whole move" if call else "Too many of your lines spent no turn"
            self._unread.append(f"[{why}, so this was played: {move.line}]")

    def _situation(self, text: str, view: Entry) -> list[str]:
        prompting = self._prompting
        if prompting.style == "question":
            question = [prompting.question, *[_TOOL_QUESTION] * self._by_tools]
            return [text.replace(prompting.omit, "").strip(), "", *question]
        if prompting.style == "transcript":
            return [text, "", turn_line(view), _TOOL_QUESTION if self._by_tools else LINE_QUESTION]
        room = [f"Room: {view['room']['name']}", *at_hand(view)]
        return [text, "", turn_line(view), *room, "", _TOOL_QUESTION if self._by_tools else JSON_QUESTION]


def _answers(reply: Entry, content: str) -> Messages:
    if "tool_calls" not in reply:
        return [{"role": "user", "content": content}]
    return [
        {"role": "tool", "tool_call_id": tool_call["id"], "content": _NOT_PLAYED if place else content}
        for place, tool_call in enumerate(reply["tool_calls"])
    ]
