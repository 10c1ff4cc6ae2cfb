"""One episode in a town as a model meets it: a request for each turn, and its reply read as a line."""

from typing import Any

from middleham.actions import CLASSIC_VERBS, INTRIGUE_VERBS
from middleham.prompts import Messages, intrigue_request, turn_request
from middleham.replies import ParsedReply, parse_reply


class Prompter:
    """Asks by the published protocol in classic, and with the whole of each reply in intrigue."""

    def __init__(self, prompt: str, history_length: int) -> None:
        self._prompt = prompt
        self._history_length = history_length
        self._history: list[tuple[str, str]] = []
        self._last_line: str | None = None
        self._opening = ""
        self._is_intrigue = False

    def request(self, text: str, episode: dict[str, Any]) -> Messages:
        """`text` and `episode` are from the game's reply to the last move."""
        if self._last_line is None:
            self._opening, self._is_intrigue = text, episode["rules"] == "intrigue"
        else:
            self._history.append((self._last_line, text))
        if self._is_intrigue:
            return intrigue_request(self._prompt, self._opening, episode, self._history, self._history_length)
        return turn_request(self._prompt, episode, self._history, self._history_length)

    def move(self, reply: str, cut_off: bool) -> ParsedReply:
        parsed = parse_reply(reply, cut_off, INTRIGUE_VERBS if self._is_intrigue else CLASSIC_VERBS)
        self._last_line = parsed.line
        return parsed
