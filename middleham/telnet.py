"""As much of telnet as the game needs, for both ends: text, option requests and subnegotiation."""

import json
from collections.abc import Container, Iterator
from typing import Any, NamedTuple

SE, GA, SB, WILL, WONT, DO, DONT, IAC = 240, 249, 250, 251, 252, 253, 254, 255
NOP, AYT, EC, EL = 241, 246, 247, 248
TTYPE, NAWS, MSSP, GMCP = 24, 31, 70, 201
_FIRST_COMMAND = 236


class Negotiation(NamedTuple):
    command: int
    option: int


class Subnegotiation(NamedTuple):
    option: int
    payload: bytes


# Text, a message, or the code of a command that is one byte long.
Piece = bytes | Negotiation | Subnegotiation | int


class Overflow(Exception):
    """A subnegotiation went on past the decoder's limit."""


class Decoder:
    """Splits a byte stream, cut anywhere, into text bytes and telnet's own messages.

    An IAC byte that starts no command stays in the text. Twisted's decoder raises there and drops the
    rest of the packet, so a line of Latin-1 would get no reply. One-byte commands are dropped, except
    for those in `commands`.
    """

    def __init__(self, limit: int, commands: Container[int] = ()) -> None:
        self._limit, self._commands = limit, commands
        self._rest = b""

    def feed(self, data: bytes) -> Iterator[Piece]:
        data, position = self._rest + data, 0
        while (start := data.find(IAC, position)) >= 0:
            if start > position:
                yield data[position:start]
            found = _command_at(data, start)
            if found is None:
                self._rest = data[start:]
                if len(self._rest) > self._limit:
                    raise Overflow
                return
            piece, position = found
            if not isinstance(piece, int) or piece in self._commands:
                yield piece
        self._rest = b""
        if position < len(data):
            yield data[position:]


def _command_at(data: bytes, start: int) -> tuple[Piece, int] | None:
    """The command at `start` and where it ends, or None while it is incomplete."""
    if start + 1 == len(data):
        return None
    command = data[start + 1]
    if command == IAC:
        return b"\xff", start + 2
    if command < _FIRST_COMMAND:
        return b"\xff", start + 1
    if command < SB:
        return command, start + 2
    if start + 2 == len(data):
        return None
    option = data[start + 2]
    if option in b"\r\n":
        return data[start : start + 2], start + 2
    if command != SB:
        return Negotiation(command, option), start + 3
    end = start + 3
    while (end := data.find(IAC, end)) >= 0 and end + 1 < len(data):
        if data[end + 1] == SE:
            return Subnegotiation(option, data[start + 3 : end].replace(b"\xff\xff", b"\xff")), end + 2
        end += 2 if data[end + 1] == IAC else 1
    return None


def negotiation(command: int, option: int) -> bytes:
    return bytes((IAC, command, option))


def gmcp(name: str, body_json: str) -> bytes:
    # UTF-8 has no byte 255, so neither this nor any text needs escaping, and no text can forge it.
    return bytes((IAC, SB, GMCP)) + f"{name} {body_json}".encode() + bytes((IAC, SE))


def read_gmcp(payload: bytes) -> tuple[str, dict[str, Any]]:
    """A message's name and its object. A body that is no JSON object reads as an empty one."""
    name, _, body = payload.decode(errors="replace").partition(" ")
    try:
        data = json.loads(body)
    except (ValueError, RecursionError):
        data = None
    return name, data if isinstance(data, dict) else {}
