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
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from middleham.errors import BadInput, MiddlehamError
from middleham.places import claim, data_folder
from middleham.readings import READING
from middleham.wire import Address
from runtime.limits import Limits
from server.data_folder import DataFolder
from server.launcher.backups import apply_restore
from server.options import VARIABLE, ProcessOptions, ServeOptions
from server.town_settings import TownSettings

GAME_FOLDER = Path(__file__).resolve().parents[2]
START_SECONDS = 300
STOP_SECONDS = 10
_BACKLOG = 1024
# A process that dies this often in this many seconds would only go on dying.
_DEATHS, _DEATHS_SECONDS = 10, 120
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
    tls: Address | None
    options: ServeOptions
    _inherited: ProcessOptions
    _lock: int
    _listeners: list[socket.socket]
    processes: dict[str, "subprocess.Popen[bytes]"] = field(default_factory=dict)
    _deaths: list[float] = field(default_factory=list)

    def tend(self, tell: Callable[[str], None]) -> None:
        """Restarts a dead Portal or Server, and carries out a restore."""
        role = "portal" if self.processes["portal"].poll() is not None else "server"
        if role == "server" and DataFolder(self.options.data).restoring.exists():
            tell(self._restore())
            return
        try:
            self.check([role])
        except MiddlehamError as death:
            now = time.monotonic()
            self._deaths = [*(then for then in self._deaths if now - then < _DEATHS_SECONDS), now]
            if len(self._deaths) >= _DEATHS:
                raise MiddlehamError(f"gave up after {_DEATHS} restarts: {death}") from None
            tell(f"Restarting, since {death}")
            self._restart(role, tell)

    def _restart(self, role: str, tell: Callable[[str], None]) -> None:
        try:
            if role == "portal":
                # The connections died with the Portal, and a Server that stops sees each player off.
                self.stop()
                self.start_portal()
            self.start_server()
            tell(f"The {role.capitalize()} is back.")
        except MiddlehamError as failure:
            # It counts as one more death at the next call. A database that is down may be back by then.
            tell(f"The {role.capitalize()} did not start: {failure}")
            _stop(self.processes["server"])

    def _restore(self) -> str:
        data, failure = DataFolder(self.options.data), None
        data.note_running(self.telnet, tended=True, restoring=True)
        # Killed, it leaves every episode open, for the case that the restore fails.
        self.processes["server"].kill()
        _stop(self.processes["server"])
        try:
            apply_restore(data)
            self._inherited.era += 1
        except MiddlehamError as error:
            failure = str(error)
        self.start_server()
        data.note_running(self.telnet, tended=True, restore_failure=failure)
        return f"A restore failed: {failure}" if failure else "The town has been restored from a backup."

    def start_portal(self) -> None:
        # Portal and Server exchange pickles. On a port, any local user could run code through them.
        with _listen_privately(self._inherited.link) as link:
            options = self._inherited.model_copy(update={"link_socket": link.fileno()})
            sockets = [listener.fileno() for listener in (link, *self._listeners)]
            self.processes["portal"] = _spawn("portal", options, [self._lock, *sockets])

    def start_server(self, meanwhile: Callable[[], None] = lambda: None) -> None:
        """Returns once players can connect. `meanwhile` is the caller's own work for those seconds."""
        if dead := self.processes.get("server"):
            _stop(dead)
        report, reporter = os.pipe()
        try:
            try:
                options = self._inherited.model_copy(update={"report": reporter})
                self.processes["server"] = _spawn("server", options, [self._lock, reporter])
            finally:
                os.close(reporter)
            meanwhile()
            _await_ready(self, report)
        finally:
            os.close(report)

    def stop(self) -> None:
        with ExitStack() as last_first:
            for process in self.processes.values():
                last_first.callback(_stop, process)

    def check(self, roles: Iterable[str] = ("portal", "server")) -> None:
        """Raises if the Portal or the Server has died."""
        for role in roles:
            if (status := self.processes[role].poll()) is not None:
                how = f"was killed by signal {-status}" if status < 0 else f"stopped with status {status}"
                log = DataFolder(self.options.data).logs / f"{role}.out"
                last_words = (
                    log.read_text(errors="replace").strip().rpartition("\n")[2] if log.exists() else ""
                )
                where = "" if self.options.token else f" (see {log.parent})"
                raise MiddlehamError(f"the {role.capitalize()} {how}{where}{last_words and ': '}{last_words}")


@contextmanager
def running_server(
    options: ServeOptions, meanwhile: Callable[[], None] = lambda: None
) -> Iterator[RunningServer]:
    """A server that is ready for players. Its processes end with this one, even if that is killed."""
    data = DataFolder(options.data)
    allow_many_connections()
    with ExitStack() as until_stopped:
        lock = _claim_data(data)
        until_stopped.callback(os.close, lock)
        if data.restoring.exists():
            apply_restore(data)
        data.prepare()
        town = TownSettings(limits=Limits.lifted()) if options.token else data.settings()
        ports = until_stopped.enter_context(ExitStack())
        # A private server has no limits, so other machines reach it only with its key.
        plain_host = "127.0.0.1" if options.token else options.host
        telnet = ports.enter_context(_listen(plain_host, options.telnet_port, "--telnet-port"))
        web = tls = None
        if options.tls:
            options.tls.check()
            tls = ports.enter_context(
                _listen(options.host, options.tls.port, "--port" if options.token else "--tls-port")
            )
        if options.web_port is not None:
            web = ports.enter_context(_listen(options.host, options.web_port, "--web-port"))
        private = Path(until_stopped.enter_context(tempfile.TemporaryDirectory(prefix="middleham-")))
        inherited = ProcessOptions(
            serve=options,
            link=private / "link",
            telnet_socket=telnet.fileno(),
            web_socket=web.fileno() if web else None,
            tls_socket=tls.fileno() if tls else None,
            town=town,
            telnet_port=_address(telnet).port,
            web_port=_address(web).port if web else None,
        )
        server = RunningServer(
            _address(telnet),
            _address(web) if web else None,
            _address(tls) if tls else None,
            options,
            inherited,
            lock,
            [listener for listener in (telnet, web, tls) if listener],
        )
        until_stopped.callback(data.note_stopped)
        data.note_running(server.telnet, tended=options.tended)
        until_stopped.callback(server.stop)
        server.start_portal()
        # Held open here, the ports keep new clients waiting for the next Portal. Untended, none would come.
        if not options.tended:
            ports.close()
        server.start_server(meanwhile)
        yield server


@contextmanager
def private_server(
    corpus: Path | None = None,
    scenario: Path | None = None,
    reading: int = READING,
    meanwhile: Callable[[], None] = lambda: None,
    **own: Any,
) -> Iterator[RunningServer]:
    """A throwaway server on loopback. Whoever has its token is its owner. `own` are other `ServeOptions`."""
    folder = Path(tempfile.mkdtemp(prefix="middleham-"))
    options: dict[str, Any] = {"token": secrets.token_urlsafe(24), "reading": reading} | own
    try:
        chosen = ServeOptions(data=folder, corpus=corpus, scenario=scenario, **options)
        with running_server(chosen, meanwhile) as server:
            yield server
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def allow_many_connections() -> None:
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
        path.unlink(missing_ok=True)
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
    log = DataFolder(options.serve.data).logs / f"{role}.out"
    if log.exists():
        # It may say why the last one died.
        log.replace(log.with_suffix(".out.1"))
    with log.open("wb") as output:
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
    """A child stops at the first byte of its input. If that ends with none, the launcher was killed."""
    try:
        assert process.stdin
        with suppress(BrokenPipeError, ValueError), process.stdin:
            process.stdin.write(b".")
        process.wait(STOP_SECONDS)
    except subprocess.TimeoutExpired:
        pass
    finally:
        process.kill()
        process.wait()
