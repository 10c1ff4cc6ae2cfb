"""Starts and stops Evennia's Portal and Server as children of this process, which imports neither.

Evennia's own launcher wants a game folder to write in, `twistd` on the PATH, and answers at a terminal.
"""

import errno
import os
import resource
import secrets
import select
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from middleham.errors import BadInput, MiddlehamError
from middleham.places import claim, data_folder
from middleham.wire import Address
from server.data_folder import DataFolder
from server.options import VARIABLE, ProcessOptions, ServeOptions

GAME_FOLDER = Path(__file__).resolve().parent.parent
START_SECONDS = 300
STOP_SECONDS = 10
_BACKLOG = 1024
_DESCRIPTORS = 10_240


class DataFolderInUse(BadInput):
    def __init__(self, folder: Path, address: Address | None) -> None:
        user = f"the server on {address}" if address else "another process"
        super().__init__(f"the data folder {folder} is already in use by {user}: choose another with --data")
        self.address = address


@dataclass
class RunningServer:
    telnet: Address
    web: Address | None
    options: ServeOptions
    processes: dict[str, "subprocess.Popen[bytes]"]

    def check(self) -> None:
        """Raises if the Portal or the Server has died."""
        for role, process in self.processes.items():
            if (status := process.poll()) is not None:
                how = f"was killed by signal {-status}" if status < 0 else f"stopped with status {status}"
                log = DataFolder(self.options.data).logs / f"{role}.out"
                last_words = (
                    log.read_text(errors="replace").strip().rpartition("\n")[2] if log.exists() else ""
                )
                where = "" if self.options.token else f" (see {log.parent})"
                raise MiddlehamError(f"the {role.capitalize()} {how}{where}{last_words and ': '}{last_words}")


@contextmanager
def running_server(options: ServeOptions) -> Iterator[RunningServer]:
    """A server that is ready for players. Its processes end with this one, even if that is killed."""
    data = DataFolder(options.data)
    _allow_many_connections()
    with ExitStack() as until_stopped:
        lock = _claim_data(data)
        until_stopped.callback(os.close, lock)
        data.prepare()
        with ExitStack() as until_started:
            telnet = until_started.enter_context(_listen(options.host, options.telnet_port, "--telnet-port"))
            web = None
            if options.web_port is not None:
                web = until_started.enter_context(_listen(options.host, options.web_port, "--web-port"))
            # Portal and Server exchange pickles. On a port, any local user could run code through them.
            link = (
                Path(until_stopped.enter_context(tempfile.TemporaryDirectory(prefix="middleham-"))) / "link"
            )
            link_socket = until_started.enter_context(_listen_privately(link))
            report, reporter = os.pipe()
            until_stopped.callback(os.close, report)
            until_started.callback(os.close, reporter)
            inherited = ProcessOptions(
                serve=options,
                link=link,
                link_socket=link_socket.fileno(),
                telnet_socket=telnet.fileno(),
                web_socket=web.fileno() if web else None,
                report=reporter,
            )
            server = RunningServer(_address(telnet), _address(web) if web else None, options, {})
            sockets = [listener.fileno() for listener in (link_socket, telnet, web) if listener]
            until_stopped.callback(data.note_stopped)
            data.note_running(server.telnet)
            for role, descriptors in (("portal", sockets), ("server", [reporter])):
                server.processes[role] = _spawn(role, inherited, [lock, *descriptors])
                until_stopped.callback(_stop, server.processes[role])
        _await_ready(server, report)
        yield server


@contextmanager
def private_server(
    corpus: Path | None = None, scenario: Path | None = None, answers: str | None = None
) -> Iterator[RunningServer]:
    """A throwaway server on loopback. Whoever has its token is its owner."""
    folder = Path(tempfile.mkdtemp(prefix="middleham-"))
    try:
        with running_server(
            ServeOptions(
                data=folder,
                token=secrets.token_urlsafe(24),
                corpus=corpus,
                scenario=scenario,
                answers=answers,
            )
        ) as server:
            yield server
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _allow_many_connections() -> None:
    """Each is a descriptor, here and in the children, and the usual soft limit is 1,024 or even 256."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):
        if 0 < soft < _DESCRIPTORS:
            resource.setrlimit(
                resource.RLIMIT_NOFILE, (min(hard, _DESCRIPTORS) if hard > 0 else _DESCRIPTORS, hard)
            )


def _claim_data(data: DataFolder) -> int:
    # The children of a killed launcher hold the lock for the moment that they take to stop.
    deadline = time.monotonic() + STOP_SECONDS
    while (lock := claim(data.path)) is None:
        address = data.running()
        if address or time.monotonic() > deadline:
            raise DataFolderInUse(data.path, address)
        time.sleep(0.1)
    return lock


def _listen(host: str, port: int, flag: str) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=_BACKLOG)
    except (OSError, TypeError) as error:
        number = getattr(error, "errno", None)
        if number == errno.EADDRINUSE:
            raise BadInput(f"port {port} on {host} is already in use: choose another with {flag}") from None
        cause = os.strerror(number) if number and number > 0 else "there is no such host"
        raise BadInput(f"can't listen on {Address(host, port)}: {cause}") from None


def _listen_privately(path: Path) -> socket.socket:
    listener = socket.socket(socket.AF_UNIX)
    try:
        listener.bind(str(path))
    except OSError as error:
        listener.close()
        raise BadInput(
            f"can't make a socket in {path.parent} ({error}): set TMPDIR to a shorter path"
        ) from None
    listener.listen()
    return listener


def _address(listener: socket.socket) -> Address:
    return Address(*listener.getsockname()[:2])


def _spawn(role: str, options: ProcessOptions, descriptors: list[int]) -> "subprocess.Popen[bytes]":
    environment = os.environ | {
        VARIABLE: options.model_dump_json(),
        "MIDDLEHAM_ROLE": role,
        # A child works in another folder, where a relative path would lead elsewhere.
        **({"MIDDLEHAM_HOME": str(data_folder())} if os.environ.get("MIDDLEHAM_HOME") else {}),
        "DJANGO_SETTINGS_MODULE": "server.conf.settings",
    }
    with (DataFolder(options.serve.data).logs / f"{role}.out").open("wb") as output:
        # In a session of its own, a child doesn't see the terminal's Ctrl-C, and is stopped in order instead.
        return subprocess.Popen(
            [sys.executable, "-m", "server.process", role],
            cwd=GAME_FOLDER,
            env=environment,
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=output,
            pass_fds=descriptors,
            start_new_session=True,
        )


def _await_ready(server: RunningServer, report: int) -> None:
    deadline = time.monotonic() + START_SECONDS
    while time.monotonic() < deadline:
        if select.select([report], [], [], 0.05)[0]:
            word = os.read(report, 4096).decode(errors="replace").strip()
            if word == "ready":
                return
            if word:
                raise BadInput(word)
            time.sleep(0.05)
        server.check()
    raise MiddlehamError(f"the server was not ready after {START_SECONDS} s")


def _stop(process: "subprocess.Popen[bytes]") -> None:
    """A child stops when its input ends."""
    try:
        process.communicate(timeout=STOP_SECONDS)
    except subprocess.TimeoutExpired:
        pass
    finally:
        process.kill()
        process.wait()
