"""Wraps and colours text for one terminal. Colour goes by a line's place in the reply, never by markup."""

import json
import re
from functools import lru_cache

from middleham.text import wrapped
from server.portal.terminal import Terminal

NARROWEST = 20
_TITLE, _ERROR, _NEWS, _RESET = "\x1b[1;33m", "\x1b[31m", "\x1b[36m", "\x1b[0m"
_LABELS = {"People": "\x1b[35m", "Players": "\x1b[36m", "Items": "\x1b[33m", "Exits": "\x1b[32m"}
_LABEL = re.compile(f"({'|'.join(_LABELS)}): ")


class Screen:
    """The player's own choices come before what their terminal reports."""

    def __init__(self, terminal: Terminal) -> None:
        self._terminal = terminal
        self.choose()

    def choose(
        self, colour: bool | None = None, width: int | None = None, screenreader: bool | None = None
    ) -> None:
        self._screenreader = screenreader
        self._colour = False if screenreader else colour
        # A screen reader pauses at each line's end.
        self._width = 0 if screenreader else width

    def reply(self, text: str, state: str) -> list[str]:
        if not self._coloured():
            return self._lines(text)
        known = json.loads(state)
        if "error" in known:
            return self._lines(text, _ERROR)
        title = (known.get("episode") or known).get("room", {}).get("name")
        lines = []
        for line in text.split("\n") if text else ():
            label = _LABEL.match(line)
            lines += self._lines(line, _TITLE if line == title else _LABELS[label[1]] if label else "") or [
                ""
            ]
        return lines

    def notices(self, texts: list[str]) -> list[bytes]:
        width, colour = self._wrap_width(), _NEWS if self._coloured() else ""
        return [_notice(text, width, colour) for text in texts]

    def _coloured(self) -> bool:
        if self._colour is None:
            return self._terminal.colour and not self._read_aloud()
        return self._colour

    def _read_aloud(self) -> bool:
        return self._terminal.screen_reader if self._screenreader is None else self._screenreader

    def _wrap_width(self) -> int:
        if self._width is not None:
            return self._width
        columns = self._terminal.columns
        return columns - 1 if columns >= NARROWEST and not self._read_aloud() else 0

    def _lines(self, text: str, colour: str = "") -> list[str]:
        return _lines(text, self._wrap_width(), colour)


def encoded(lines: list[str]) -> bytes:
    return "\r\n".join([*lines, ""]).encode()


@lru_cache(maxsize=512)
def _notice(text: str, width: int, colour: str) -> bytes:
    """Everyone in a room gets the same news, and most have the same kind of screen."""
    return encoded(_lines(text, width, colour))


def _lines(text: str, width: int, colour: str) -> list[str]:
    lines = wrapped(text, width).split("\n") if text else []
    return [f"{colour}{line}{_RESET}" for line in lines] if colour else lines
