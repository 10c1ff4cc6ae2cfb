"""One seat of an episode as a model meets it: a request for each turn, and its reply read as a line."""

from typing import Any

from middleham.actions import CLASSIC_VERBS, INTRIGUE_VERBS
from middleham.briefs import Brief, Prompting
from middleham.errors import BadInput
from middleham.observation import MOST_IDLE_LINES
from middleham.prompts import (
    Messages,
    intrigue_request,
    question_request,
    transcript_request,
    turn_request,
    with_commands,
)
from middleham.replies import NO_TURN, ParsedReply, parse_line_reply, parse_reply

# The two games that could be prompted before there were briefs.
_WITHOUT_A_BRIEF: dict[str, tuple[Prompting, tuple[str, ...]]] = {
    "classic": (Prompting("", "published"), CLASSIC_VERBS),
    "intrigue": (Prompting("", "screen"), INTRIGUE_VERBS),
}
# A brief's other commands are sets of them, and no word to type.
_FREE_COMMANDS = ("inventory", "journal", "map", "notebook", "say")


def requested_commands(brief: Brief, free_commands: bool) -> tuple[str, ...]:
    """What the option `free_commands` adds. It is nothing where a model has those commands anyway."""
    if free_commands and brief.prompting.style == "question":
        raise BadInput(f"{brief.name} has no use for free commands: a model is asked one question")
    return brief.prompting.on_request if free_commands else ()


def usual_prompt(brief: Brief, free_commands: bool) -> str:
    return with_commands(brief.prompting.system, requested_commands(brief, free_commands))


class Prompter:
    """Asks in the style of the `brief`, which `Client.rule_sets` gives.

    `published` shows the start of the last few replies and the room, and `screen` every reply and the room.
    Both want a JSON command. `transcript` shows every reply, and wants a line. `question` shows one text.
    """

    def __init__(
        self, prompt: str, history_length: int, brief: Brief | None = None, free_commands: bool = False
    ) -> None:
        self._prompt, self._history_length, self._brief = prompt, history_length, brief
        self._history: list[tuple[str, str]] = []
        self._last_line: str | None = None
        self._opening = ""
        self._prompting, self._verbs = _WITHOUT_A_BRIEF["classic"]
        self._may_idle = False
        if brief:
            self._prompting, commands = brief.prompting, requested_commands(brief, free_commands)
            self._may_idle = self.reads_replies and bool(commands or not brief.prompting.on_request)
            if not brief.prompting.on_request:
                commands = tuple(name for name in brief.commands if name in _FREE_COMMANDS)
            self._verbs = (*(verb.key for verb in brief.verbs), *commands)

    @property
    def reads_replies(self) -> bool:
        """Whether `move` can. The answer to a `question` is for the rule set to read."""
        return self._prompting.style != "question"

    def spare_requests(self, max_turns: int) -> int:
        """The requests that an episode allows beyond one a turn, for free commands and refused lines."""
        return min(max_turns, MOST_IDLE_LINES) if self._may_idle else 0

    def request(self, text: str, episode: dict[str, Any]) -> Messages:
        """`text` and `episode` are from the game's reply to the last move."""
        if self._last_line is not None:
            self._history.append((self._last_line, text))
        else:
            self._opening = text
            if not self._brief:
                if episode["rules"] not in _WITHOUT_A_BRIEF:
                    raise BadInput(f"a Prompter needs the brief of the rules '{episode['rules']}'")
                self._prompting, self._verbs = _WITHOUT_A_BRIEF[episode["rules"]]
        prompting, so_far = self._prompting, (episode, self._history, self._history_length)
        match prompting.style:
            case "published":
                return turn_request(self._prompt, *so_far)
            case "screen":
                return intrigue_request(self._prompt, self._opening, *so_far)
            case "transcript":
                return transcript_request(self._prompt, self._opening, *so_far)
            case "question":
                return question_request(self._prompt, text.replace(prompting.omit, ""), prompting.question)
        raise BadInput(f"this client doesn't know the style of prompt '{prompting.style}': upgrade it")

    def move(self, reply: str, cut_off: bool) -> ParsedReply:
        if self._prompting.style == "transcript":
            parsed = parse_line_reply(reply, cut_off, self._verbs, self._prompting.fallback)
        else:
            parsed = parse_reply(reply, cut_off, self._verbs)
        self._last_line = parsed.line
        return parsed

    def note(self, line: str) -> None:
        """Takes the line that was typed, where `move` did not read it."""
        self._last_line = line

    def fallback(self) -> ParsedReply:
        """The move of a model that has no request left for this turn."""
        self._last_line = self._prompting.fallback
        return ParsedReply(self._last_line, NO_TURN)
