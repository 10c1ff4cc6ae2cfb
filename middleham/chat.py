"""One seat of an episode as a chat: the game's text becomes a request, and a model's reply a line.

`bench`, `agent`, Inspect and the trainers' environments all ask through it. It does no I/O.
"""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple, Self, get_args

from middleham.briefs import Brief
from middleham.conversation import Conversation
from middleham.errors import BadInput
from middleham.play_tool import PLAY_TOOL, lines_played, tool_prompt
from middleham.prompter import Prompter, requested_commands, usual_prompt
from middleham.prompts import Messages
from middleham.records import Entry
from middleham.replies import CUT_OFF, NO_TURN, ParsedReply
from middleham.text import text_hash
from middleham.unusable import why_unusable

Mode = Literal["prompt", "conversation", "tools"]
MODES: tuple[Mode, ...] = get_args(Mode)
# No episode is longer.
_WHOLE_CONVERSATION = 1000


def mode_of(head: Entry) -> str:
    """How a seat's model was asked. `head` is the seat's part of a record's header."""
    agent = head.get("agent")
    return str(agent.get("mode", "prompt")) if isinstance(agent, dict) else "prompt"


def tools_of(mode: str) -> list[Entry] | None:
    """What goes with each request of this mode as its `tools`."""
    return [PLAY_TOOL] if mode == "tools" else None


def check_mode(mode: object) -> Mode:
    for known in MODES:
        if mode == known:
            return known
    raise BadInput(f"there is no mode {mode!r:.40}: choose {', '.join(MODES)}")


@dataclass(frozen=True)
class ChatSettings:
    """All that shapes a request: the system `prompt`, and the earlier turns shown as `history`."""

    mode: Mode
    prompt: str
    history: int
    free_commands: bool

    @classmethod
    def of(
        cls,
        brief: Brief,
        mode: object = "prompt",
        prompt: str | None = None,
        history: int | None = None,
        free_commands: bool = False,
    ) -> Self:
        """What is left out comes from the brief."""
        chosen, commands = check_mode(mode), requested_commands(brief, free_commands)
        if history is None:
            history = brief.prompting.history if chosen == "prompt" else _WHOLE_CONVERSATION
        elif type(history) is not int or history < (chosen != "prompt"):
            raise BadInput(f"in the mode {chosen}, history is a whole number from {int(chosen != 'prompt')}")
        usual = tool_prompt(brief, commands) if chosen == "tools" else usual_prompt(brief, free_commands)
        return cls(chosen, prompt or usual, history, bool(commands))

    def options(self) -> Entry:
        """Those that a record names only where they are not the usual ones."""
        mode = {} if self.mode == "prompt" else {"mode": self.mode}
        return ({"free_commands": True} if self.free_commands else {}) | mode

    def recorded(self) -> Entry:
        """As a record's `agent` has them."""
        return {"prompt": text_hash(self.prompt), "history": self.history, **self.options()}


class Exchange(NamedTuple):
    """What a seat read and how things stood, the model's `call` on that, and the move that it made.

    There is no call where the turn had no request left. `turn` is the round that the move was meant for.
    """

    turn: int
    text: str
    view: Entry
    call: Entry | None
    line: str
    failure: str | None


class Chat:
    """Call `request` and `note` in turn. A `call` is a model's reply as a record keeps it."""

    def __init__(self, brief: Brief, settings: ChatSettings) -> None:
        self.settings = settings
        self._prompter = Prompter(settings.prompt, settings.history, brief, settings.free_commands)
        self._conversation = None
        if settings.mode != "prompt":
            by_tools = settings.mode == "tools"
            self._conversation = Conversation(brief.prompting, settings.prompt, settings.history, by_tools)
        self._requests = 0

    @property
    def reads_replies(self) -> bool:
        """False where only the rule set can read them."""
        return self._prompter.reads_replies

    def spare_requests(self, max_turns: int) -> int:
        return self._prompter.spare_requests(max_turns)

    def request(self, text: str, view: Entry, may_ask: bool = True) -> Messages | None:
        """Given the game's reply to the last move. None means that no request is left: play `fallback`."""
        # This is what bounds an episode's cost.
        may_ask &= self._requests <= view["turns"] + self.spare_requests(view["max_turns"])
        self._requests += may_ask
        if not self._conversation:
            messages = self._prompter.request(text, view)
            return messages if may_ask else None
        if may_ask:
            return self._conversation.request(text, view)
        self._conversation.pass_over(text)
        return None

    def fallback(self) -> ParsedReply:
        return self._prompter.fallback()

    def read(self, call: Entry, by_rules: Callable[[str, bool], ParsedReply]) -> ParsedReply:
        """The move in a reply. `by_rules` takes its text and whether it was cut off."""
        words, cut_off, failure = self._words(call)
        move = (self._prompter.move if self.reads_replies else by_rules)(words, cut_off)
        return ParsedReply(move.line, failure or move.failure)

    async def read_remotely(
        self, call: Entry, by_rules: Callable[[str, bool], Awaitable[ParsedReply]]
    ) -> ParsedReply:
        """As `read`, where the rule set is on a server."""
        words, cut_off, failure = self._words(call)
        move = self._prompter.move(words, cut_off) if self.reads_replies else await by_rules(words, cut_off)
        return ParsedReply(move.line, failure or move.failure)

    def note(self, call: Entry | None, move: ParsedReply) -> None:
        """Takes the move that answers the last `request`."""
        self._prompter.note(move.line)
        if self._conversation:
            self._conversation.note(call, move)

    def repeat(self, exchange: Exchange) -> Messages | None:
        """Goes through an earlier exchange again, and gives its request."""
        messages = self.request(exchange.text, exchange.view, exchange.failure != NO_TURN)
        self.note(exchange.call, ParsedReply(exchange.line, exchange.failure))
        return messages

    def _words(self, call: Entry) -> tuple[str, bool, str | None]:
        """The text that should hold the move, whether it was cut off, and why there is none."""
        unusable, cut_off = why_unusable(call), call.get("finish_reason") in CUT_OFF
        if self.settings.mode != "tools" or unusable in ("refused", "filtered"):
            return "" if unusable else call["reply"], cut_off, unusable
        if lines := lines_played(call):
            return lines[0][0], False, None
        wrote = call["reply"].strip() or call.get("tool_calls")
        return "", cut_off, "cut_off" if cut_off else "no_command" if wrote else "empty"
