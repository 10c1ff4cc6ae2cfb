"""Plays one episode through a child process, over JSON lines. `docs/agents.md` has the protocol."""

import asyncio
import json
import os
import signal
import sys
from asyncio.subprocess import DEVNULL, PIPE, Process
from contextlib import suppress

from agents.programs import Program
from middleham.connection import Reply
from middleham.errors import AgentFailed, Forfeit
from middleham.keys import known_secrets, redacted
from middleham.observation import Observation
from middleham.replies import ParsedReply
from middleham.splits import SALT_VARIABLE
from middleham.text import one_line, shorten

PROTOCOL = 1
FINISH_SECONDS = 10
_LONGEST_LINE = 2**20
_MOST_SHOWN = 2**20
_WATCH_SECONDS = 0.2
# What a shell or `env` exits with when it can't run or find its command.
_NOT_RUN = (126, 127)
# Kills its process group when its input ends, which happens however this process dies.
_WARDEN = ("/bin/sh", "-c", "read _; kill -9 0")


class ProgramAgent:
    """The program starts at the first move. `dismiss` ends it, with every process that it has started."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._secrets = known_secrets()
        self._warden: Process | None = None
        self._process: Process | None = None
        self._relays: list[asyncio.Task[None]] = []
        self._last_words = ""
        self._shown = 0
        self._has_moved = False

    async def move(self, reply: Reply) -> ParsedReply:
        process = self._process or await self._start()
        self._tell(Observation.of(reply.text, reply.state))
        try:
            line = await asyncio.wait_for(self._next_move(process), self._program.timeout)
        except TimeoutError:
            raise self._failure(f'sent no {{"line": ...}} in {self._program.timeout:g} s') from None
        self._has_moved = True
        # The line goes into a record.
        return ParsedReply(redacted(line, self._secrets))

    async def dismiss(self, last: Observation | None) -> None:
        """After an episode that reached its end, the program is told so and gets a moment to tidy up."""
        process = self._process
        try:
            if last and process and process.stdin and process.stdout:
                self._tell(last)
                process.stdin.close()
                self._relays.append(asyncio.create_task(self._relay(process.stdout)))
                await asyncio.wait(self._relays, timeout=min(FINISH_SECONDS, self._program.timeout))
        finally:
            self._kill()
            for relay in self._relays:
                relay.cancel()
            for child in filter(None, (process, self._warden)):
                # Asyncio has no public way to close pipes that another process may still hold.
                for number in range(3):
                    if pipe := child._transport.get_pipe_transport(number):  # type: ignore[attr-defined]
                        pipe.abort() if number == 0 and not pipe.is_closing() else pipe.close()
                with suppress(TimeoutError):
                    await asyncio.wait_for(child.wait(), FINISH_SECONDS)

    async def _start(self) -> Process:
        self._program.require_unchanged()
        try:
            self._warden = await asyncio.create_subprocess_exec(
                *_WARDEN, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, process_group=0
            )
            process = self._process = await asyncio.create_subprocess_exec(
                *self._program.command,
                cwd=self._program.folder,
                stdin=PIPE,
                stdout=PIPE,
                stderr=PIPE,
                limit=_LONGEST_LINE,
                process_group=self._warden.pid,
                # Python holds back what it writes to a pipe, which would pass for a hang.
                env=_without_the_salt() | {"PYTHONUNBUFFERED": "1"},
            )
        except OSError as error:
            raise self._failure(f"could not be started ({error.strerror})", AgentFailed) from None
        assert process.stderr
        self._relays.append(asyncio.create_task(self._relay(process.stderr)))
        self._watching = asyncio.create_task(self._watch(process))
        return process

    def _tell(self, observation: Observation) -> None:
        if self._process and self._process.stdin and not self._process.stdin.is_closing():
            message = {"protocol": PROTOCOL, **observation.to_json()}
            self._process.stdin.write(json.dumps(message).encode() + b"\n")

    async def _next_move(self, process: Process) -> str:
        assert process.stdout
        while (text := await _read_line(process.stdout)) is not None:
            try:
                message = json.loads(text.removeprefix("\ufeff"))
            except (ValueError, RecursionError):
                message = None
            if isinstance(message, dict) and isinstance(message.get("line"), str):
                return str(message["line"])
            self._show(text)
        await asyncio.wait([self._watching])
        await asyncio.wait(self._relays, timeout=1)
        status = process.returncode or 0
        if status in _NOT_RUN and not self._has_moved:
            raise self._failure(f"could not be started (status {status})", AgentFailed)
        raise self._failure(
            f"was killed by signal {-status}" if status < 0 else f"exited with status {status} before the end"
        )

    async def _watch(self, process: Process) -> None:
        """A program that has died may have left children that hold its pipes open."""
        while process.returncode is None:
            with suppress(TimeoutError):
                await asyncio.wait_for(process.wait(), _WATCH_SECONDS)
        self._kill()

    async def _relay(self, stream: asyncio.StreamReader) -> None:
        while (text := await _read_line(stream)) is not None:
            self._show(text)

    def _show(self, text: str) -> None:
        text = one_line(redacted(text.rstrip(), self._secrets))
        self._last_words = text.strip() or self._last_words
        if self._shown < _MOST_SHOWN:
            self._shown += len(text) + 1
            cut = " [the rest of this episode's output is not shown]" * (self._shown >= _MOST_SHOWN)
            print(text + cut, file=sys.stderr)

    def _failure(self, what: str, kind: type[AgentFailed] = Forfeit) -> AgentFailed:
        said = f". Its last output: {shorten(self._last_words, 300)}" if self._last_words else ""
        return kind(f"the agent {what}{said}")

    def _kill(self) -> None:
        if self._warden and self._warden.returncode is None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._warden.pid, signal.SIGKILL)
        # It may have left the group, as `timeout` and `setsid` do.
        if self._process and self._process.returncode is None:
            for kill in (os.killpg, os.kill):
                with suppress(ProcessLookupError, PermissionError):
                    kill(self._process.pid, signal.SIGKILL)


async def _read_line(stream: asyncio.StreamReader) -> str | None:
    """None at the end of the stream."""
    try:
        line = await stream.readline()
    except ValueError:
        return "[a line that was too long]"
    return line.decode(errors="replace") if line else None


def _without_the_salt() -> dict[str, str]:
    """With it, an agent could deal the test set for itself."""
    return {name: value for name, value in os.environ.items() if name != SALT_VARIABLE}
