"""A plain MUD client for people who have none, with line editing and history."""

import asyncio
import os
import sys
import termios
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from cli.showing import show
from middleham.connection import Connection, Disconnected
from middleham.wire import Address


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
                typing = keyboard.read(reply.state["prompt"])
                either: list[asyncio.Future[Any]] = [typing, closed]
                await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
                if not typing.done():
                    print()
                    raise Disconnected(f"the server at {address} closed the connection")
                if (line := typing.result()) is None:
                    print()
                    return
                reply = await connection.send(line)
            show(reply.text)


class _Keyboard:
    def __init__(self) -> None:
        self._prompt: str | None = None
        self._editor = None
        if sys.stdin.isatty() and sys.stdout.isatty():
            with suppress(ImportError):
                import readline

                self._editor = readline

    def read(self, prompt: str) -> "asyncio.Future[str | None]":
        """The next line, or None at the end of input. A thread waits for it, so that news still arrives."""
        loop = asyncio.get_running_loop()
        typed: asyncio.Future[str | None] = loop.create_future()

        def wait_for_line() -> None:
            line = None
            with suppress(EOFError):
                line = input(prompt) if self._editor else _read_plainly(prompt)
            self._prompt = None
            with suppress(RuntimeError):
                loop.call_soon_threadsafe(typed.set_result, line)

        self._prompt = prompt
        threading.Thread(target=wait_for_line, daemon=True).start()
        return typed

    def interrupt(self, notice: str) -> None:
        """Shows news above the line that is being typed."""
        prompt = self._prompt
        if prompt is not None:
            print("\r\x1b[K" if self._editor else "\n", end="")
        show(notice)
        if prompt is not None and self._editor:
            print(prompt + self._editor.get_line_buffer(), end="", flush=True)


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
