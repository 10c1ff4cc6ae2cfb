"""Cuts a client's bytes into lines, with backspace and DEL applied, in bounded memory."""

import re
from collections.abc import Iterator
from contextlib import suppress

from middleham.wire import MAX_LINE

BACKSPACE = b"\b"
_ERASERS = (BACKSPACE, b"\x7f")
_KEY = re.compile(rb"(\r\n|\r\0|[\r\n\x08\x7f])")
_LONGEST_IN_BYTES = 4 * MAX_LINE


class LineReader:
    def __init__(self) -> None:
        self._unfinished = bytearray()
        self._after_return = False

    def feed(self, data: bytes) -> Iterator[tuple[str, str]]:
        """For each finished line, `("text", line)`, or `("refused", code)` with the reason."""
        if self._after_return and data[:1] in (b"\n", b"\0"):
            data = data[1:]
        self._after_return = data.endswith(b"\r")
        # Only the new bytes are searched, since a long line may come one byte at a time.
        pieces, finished = _KEY.split(data), []
        for typed, key in zip(pieces[::2], pieces[1::2], strict=False):
            self._add(typed)
            if key in _ERASERS:
                self._erase_character()
            else:
                finished.append(bytes(self._unfinished))
                self.erase_line()
        self._add(pieces[-1])
        return map(_decoded, finished)

    def erase_line(self) -> None:
        self._unfinished.clear()

    def _add(self, typed: bytes) -> None:
        self._unfinished += typed[: _LONGEST_IN_BYTES + 1 - len(self._unfinished)]

    def _erase_character(self) -> None:
        # A line whose end was thrown away stays too long.
        if len(self._unfinished) <= _LONGEST_IN_BYTES:
            del self._unfinished[-_last_character_size(self._unfinished) :]


def _last_character_size(line: bytearray) -> int:
    """In bytes. A byte that is not UTF-8 counts as a character."""
    for size in range(1, 5):
        with suppress(UnicodeDecodeError):
            line[-size:].decode()
            return size
    return 1


def _decoded(line: bytes) -> tuple[str, str]:
    if len(line) > _LONGEST_IN_BYTES:
        return "refused", "too_long"
    try:
        text = line.decode()
    except UnicodeDecodeError:
        return "refused", "not_utf8"
    return ("refused", "too_long") if len(text) > MAX_LINE else ("text", text)
