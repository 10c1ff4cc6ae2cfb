"""A throwaway server that this process owns. It runs in other processes, so none of the game is imported."""

import json
import os
import subprocess
import sys
import tempfile
import threading
import warnings
import weakref
from collections import Counter
from pathlib import Path
from typing import Any, Self

from middleham.channels import open_channel
from middleham.connection import Connection
from middleham.errors import BadInput, MiddlehamError
from middleham.extras import is_client_only
from middleham.places import corpus_path, data_folder
from middleham.wire import Address

StrPath = str | os.PathLike[str]

_STOP_SECONDS = 30


class PrivateServer:
    """Starts on loopback, and is ready when it has been made. It ends at `close`, or with this process.

    Any number of clients can share it. A pickled copy lets another process play on it, but not close it.
    """

    def __init__(self, *, corpus: StrPath | None = None, scenario: StrPath | None = None) -> None:
        if is_client_only():
            raise BadInput(
                "middleham-client has no server of its own: run `middleham serve-training` where all of "
                "Middleham is installed, and give its HOST:PORT as the server"
            )
        paths = {"corpus": corpus and corpus_path(corpus, data_folder()), "scenario": scenario}
        options = [f"--{name}={_absolute(path)}" for name, path in paths.items() if path is not None]
        entry_point = str(Path(__file__).with_name("__main__.py"))
        with tempfile.TemporaryFile("w+", errors="replace") as complaints:
            # In a session of its own, it outlives a Ctrl-C that its owner survives, as in a notebook.
            process = subprocess.Popen(
                [sys.executable, "-P", entry_point, "private-server", f"--owner={os.getpid()}", *options],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=complaints,
                start_new_session=True,
            )
            self._process: subprocess.Popen[bytes] | None = process
            self._stop: weakref.finalize[Any, Any] | None = weakref.finalize(
                self, _stop, process, os.getpid()
            )
            try:
                ready = _ready_line(process)
            except BaseException:
                self.close()
                raise
            if ready is None:
                status = process.wait()
                self.close()
                complaints.seek(0)
                cause = complaints.read().strip().replace("middleham: ", "") or f"exit status {status}"
                raise BadInput(cause) if status == 2 else MiddlehamError(f"the server did not start: {cause}")
        self.address: str = str(Address(*ready["address"]))
        self.token: str = ready["token"]
        # The first objective of the scenario, if there is one.
        self._objective: str | None = ready["objective"]
        self._owner = os.getpid()
        for notice in ready["notices"]:
            warnings.warn(notice, stacklevel=2)

    def close(self) -> None:
        if self._stop:
            self._stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<PrivateServer on {self.address}>"

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_process": None, "_stop": None}

    def __deepcopy__(self, memo: object) -> Self:
        # Gymnasium copies an environment's arguments. A copy would not keep the server alive.
        return self

    async def _connect(self) -> Connection:
        return await open_channel(Address.parse(self.address), self.token)

    def _has_died(self) -> bool:
        """Only the process that started it can tell."""
        return self._owner == os.getpid() and self._process is not None and self._process.poll() is not None


def _absolute(path: StrPath) -> Path:
    return Path(path).expanduser().absolute()


def _ready_line(process: "subprocess.Popen[bytes]") -> dict[str, Any] | None:
    assert process.stdout
    # A site's start-up hooks may print before it.
    return next((json.loads(line) for line in process.stdout if line.startswith(b'{"address"')), None)


def _stop(process: "subprocess.Popen[bytes]", owner: int) -> None:
    if os.getpid() != owner:
        return
    with process:
        process.terminate()
        try:
            process.wait(_STOP_SECONDS)
        except subprocess.TimeoutExpired:
            process.kill()


class _Shared:
    """The servers of the adapters: one for each corpus and scenario, in a process and its forks."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._servers: dict[tuple[Path | None, ...], PrivateServer] = {}
        self._users: Counter[PrivateServer] = Counter()

    def take(self, corpus: StrPath | None, scenario: StrPath | None) -> PrivateServer:
        corpus = corpus and corpus_path(corpus, data_folder())
        key = tuple(None if path is None else _absolute(path) for path in (corpus, scenario))
        with self._lock:
            if key not in self._servers or self._servers[key]._has_died():
                self._servers[key] = PrivateServer(corpus=corpus, scenario=scenario)
            self._users[self._servers[key]] += 1
            return self._servers[key]

    def give_back(self, server: PrivateServer, keep_running: bool = False) -> None:
        with self._lock:
            self._users[server] -= 1
            if not (self._users[server] or keep_running):
                del self._users[server]
                self._servers = {key: other for key, other in self._servers.items() if other is not server}
                server.close()


shared_servers = _Shared()
