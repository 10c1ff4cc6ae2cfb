"""A plain MUD client for people who have none, with line editing and history."""

import asyncio
import os
import shutil
import sys
import termios
import threading
import tty
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from rich.cells import cell_len

from cli.showing import as_shown, show
from middleham.connection import Connection, Disconnected
from middleham.logins import MASK
from middleham.wire import Address

# With these errors the server never looked at the line, so it may hold a password.
_UNREAD = ("interrupted", "too_long", "not_utf8")


async def converse(address: Address) -> None:
    """Ends on `quit`, or at the end of input."""
    async with await Connection.open(address) as connection:
        keyboard = _Keyboard()
        connection.on_notice = keyboard.interrupt
        reply = connection.greeting
        closed = asyncio.ensure_future(connection.closed())
        with _terminal_restored():
            while not reply.state.get("closing"):
                show(reply.text)
                prompt, unseen = reply.state["prompt"], reply.state.get("hide_input", False)
                typing = keyboard.read(prompt, unseen)
                either: list[asyncio.Future[Any]] = [typing, closed]
                await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
                if not typing.done():
                    print()
                    raise Disconnected(f"the server at {address} closed the connection")
                if (line := typing.result()) is None:
                    print()
                    return
                reply = await connection.send(line)
                if not unseen:
                    keyboard.settle(
                        prompt, line, MASK if reply.error in _UNREAD else reply.state.get("masked")
                    )
            show(reply.text)


class _Keyboard:
    def __init__(self) -> None:
        self._prompt: str | None = None
        self._editor = None
        self._unseen = False
        self._news_since_line: list[str] = []
        self._has_screen = sys.stdin.isatty() and sys.stdout.isatty()
        if self._has_screen:
            with suppress(ImportError):
                import readline

                readline.set_auto_history(False)
                self._editor = readline

    def read(self, prompt: str, unseen: bool) -> "asyncio.Future[str | None]":
        """The next line, or None at the end of input. A thread waits for it, so that news still arrives."""
        loop = asyncio.get_running_loop()
        typed: asyncio.Future[str | None] = loop.create_future()

        def wait_for_line() -> None:
            line = None
            with suppress(EOFError):
                line = (_read_unseen if unseen else input if self._editor else _read_plainly)(prompt)
            self._prompt = None
            with suppress(RuntimeError):
                loop.call_soon_threadsafe(typed.set_result, line)

        self._prompt, self._unseen, self._news_since_line = prompt, unseen, []
        threading.Thread(target=wait_for_line, daemon=True).start()
        return typed

    def settle(self, prompt: str, line: str, masked: str | None) -> None:
        """Once its reply has come, a line joins the history, or else is masked on the screen."""
        if masked is None:
            if self._editor and line.strip():
                self._editor.add_history(line)
        elif self._has_screen:
            below = [as_shown(notice) for notice in self._news_since_line]
            columns = shutil.get_terminal_size().columns
            lines = "\n".join([prompt + line, *below]).split("\n")
            rows = sum(max(1, -(-cell_len(one) // columns)) for one in lines)
            print(f"\x1b[{rows}A\r\x1b[J" + "\n".join([prompt + masked, *below]), flush=True)

    def interrupt(self, notice: str) -> None:
        """Shows news above the line that is being typed."""
        prompt = self._prompt
        if prompt is not None:
            print("\r\x1b[K" if self._editor else "\n", end="")
        elif notice:
            self._news_since_line.append(notice)
        show(notice)
        if prompt is not None and self._editor:
            print(prompt + ("" if self._unseen else self._editor.get_line_buffer()), end="", flush=True)


def _read_unseen(prompt: str) -> str:
    with _terminal_restored():
        if sys.stdin.isatty():
            modes = termios.tcgetattr(0)
            modes[tty.LFLAG] = modes[tty.LFLAG] & ~termios.ECHO | termios.ECHONL
            termios.tcsetattr(0, termios.TCSANOW, modes)
        return _read_plainly(prompt)


def _read_plainly(prompt: str) -> str:
    """Reads below Python's buffer, whose lock a waiting thread would still hold when the program ends."""
    print(prompt, end="", flush=True)
    line = b""
    while (byte := os.read(0, 1)) not in (b"\n", b""):
        line += byte
    if not (line or byte):
        raise EOFError
    if not sys.stdin.isatty():
        print()
    return line.decode(errors="replace").rstrip("\r")


@contextmanager
def _terminal_restored() -> Iterator[None]:
    """A line editor that is cut short leaves the terminal without echo."""
    modes = termios.tcgetattr(0) if sys.stdin.isatty() else None
    try:
        yield
    finally:
        if modes:
            with suppress(termios.error):
                termios.tcsetattr(0, termios.TCSANOW, modes)
