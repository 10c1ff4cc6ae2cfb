"""Cuts a client's bytes into lines, with bounded memory."""

import re
from collections.abc import Iterator

from middleham.wire import MAX_LINE

_LINE_END = re.compile(rb"\r\n|\r\0|\r|\n")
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
        *finished, rest = _LINE_END.split(data)
        if finished:
            finished[0], self._unfinished = bytes(self._unfinished) + finished[0], bytearray()
        self._unfinished += rest[: _LONGEST_IN_BYTES + 1 - len(self._unfinished)]
        return map(_decoded, finished)


def _decoded(line: bytes) -> tuple[str, str]:
    if len(line) > _LONGEST_IN_BYTES:
        return "refused", "too_long"
    try:
        text = line.decode()
    except UnicodeDecodeError:
        return "refused", "not_utf8"
    return ("refused", "too_long") if len(text) > MAX_LINE else ("text", text)
