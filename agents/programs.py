"""An own agent as it is named: `FILE.py:Name`, or `exec:COMMAND`."""

import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

import middleham
from middleham.errors import BadInput
from middleham.keys import known_secrets, redacted
from middleham.records import Entry
from middleham.text import shorten

_EXEC = "exec:"
_PYTHON_FILE = re.compile(r"(?P<file>.+\.py)(:(?P<name>[^/]*))?", re.DOTALL)
_HOST = Path(middleham.__file__).with_name("agent_host.py")


def is_program(agent: str) -> bool:
    return agent.startswith(_EXEC) or _PYTHON_FILE.fullmatch(agent) is not None


@dataclass(frozen=True)
class Program:
    """It runs in `folder`, and has `timeout` seconds for each move. `source` is a Python `file`'s hash."""

    name: str
    command: tuple[str, ...]
    folder: Path
    timeout: float
    file: Path | None = None
    source: str | None = None

    @classmethod
    def named(cls, agent: str, timeout: float, folder: Path | None = None) -> "Program":
        """Raises `BadInput` if there is nothing of this name to run."""
        folder = (folder or Path()).absolute()
        if redacted(agent, known_secrets()) != agent:
            raise BadInput("an agent's command is stored in records, so it can't hold a key: use a variable")
        if agent.startswith(_EXEC):
            return cls(agent, _command(agent.removeprefix(_EXEC), folder), folder, timeout)
        parts = _PYTHON_FILE.fullmatch(agent)
        assert parts
        if not (parts["name"] or "").isidentifier():
            raise BadInput(f"name the agent's class or function, as in {parts['file']}:MyAgent")
        file = folder / os.path.expanduser(parts["file"])  # noqa: PTH111 (pathlib raises for an unknown user)
        command = (sys.executable, "-P", str(_HOST), str(file), parts["name"])
        return cls(agent, command, folder, timeout, file, _hash_of(file))

    def describe(self) -> Entry:
        return {"program": self.name} | ({"source": self.source} if self.source else {})

    def require_unchanged(self) -> None:
        if self.file and _hash_of(self.file) != self.source:
            raise BadInput(f"{self.file} was changed during the run: change it back to go on")

    def checked(self) -> "Program":
        """Imports a Python agent once, so that a slip in its file is one error, and not one an episode."""
        if not self.source:
            return self
        # A file and not a pipe, which a process that the import starts would hold open.
        with tempfile.TemporaryFile("w+", errors="replace") as output:
            trial = subprocess.Popen(
                (*self.command, "--check"),
                cwd=self.folder,
                process_group=0,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
            try:
                status = trial.wait(self.timeout)
            except subprocess.TimeoutExpired:
                # One that is slow to import meets the same limit in its episodes.
                return self
            finally:
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(trial.pid, signal.SIGKILL)
                trial.wait()
            if status:
                output.seek(0)
                cause = redacted(output.read().strip(), known_secrets())[-2000:] or f"exit status {status}"
                raise BadInput(f"the agent {self.name} can't be loaded: {cause}")
        return self


def _hash_of(file: Path) -> str:
    try:
        return sha256(file.read_bytes()).hexdigest()[:16]
    except OSError as error:
        raise BadInput(f"the agent's file {file} can't be read ({error.strerror})") from None


def _command(text: str, folder: Path) -> tuple[str, ...]:
    """The words as a shell would split them. No shell runs."""
    try:
        words = [os.path.expanduser(word) for word in shlex.split(text)]  # noqa: PTH111
    except ValueError as error:
        raise BadInput(f"the agent's command can't be split into words: {str(error).lower()}") from None
    if not words:
        raise BadInput('give the command after exec:, as in --agent "exec:node bot.js"')
    if not shutil.which(folder / words[0] if "/" in words[0] else words[0]):
        exists = "/" in words[0] and (folder / words[0]).is_file()
        cause = "is not executable" if exists else "was not found"
        raise BadInput(f"the agent's program '{shorten(words[0], 100)}' {cause}")
    return tuple(words)
