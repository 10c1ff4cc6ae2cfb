"""Runs the `middleham` command as a user does."""

import re
import signal
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from http.client import HTTPConnection

import psutil

from middleham.wire import Address
from tests.shared_data import CHECKOUT
from tests.support.telnet_client import TelnetClient

COMMAND = (sys.executable, "-m", "middleham")


def middleham(*args, command=COMMAND, cwd=CHECKOUT, **options):
    return subprocess.run([*command, *map(str, args)], cwd=cwd, capture_output=True, text=True, **options)


def start(*args, command=COMMAND, cwd=CHECKOUT, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    return subprocess.Popen([*command, *map(str, args)], cwd=cwd, text=True, **pipes)


class Served:
    def __init__(self, data, *args, **options):
        self.data = data
        self.process = start("serve", "--data", data, "--telnet-port", 0, "--web-port", 0, *args, **options)
        self.ready_line = self.process.stdout.readline()
        assert "ready" in self.ready_line, self.process.stderr.read()
        self.address, self.web, *self.tls = map(Address.parse, re.findall(r"[\d.]+:\d+", self.ready_line))
        self.children = psutil.Process(self.process.pid).children(recursive=True)

    def child(self, role):
        return next(one for one in psutil.Process(self.process.pid).children() if one.cmdline()[-1] == role)

    def enter(self, *lines, **options):
        """A new client that has typed these lines. `last` is the last reply."""
        client = TelnetClient(self.address, **options)
        for line in lines:
            client.last = client.type(line)
        return client

    def fetch(self, path, method="GET", source=None, **headers):
        """A page's status and text. The path is sent as it is written."""
        with closing(HTTPConnection(*self.web, timeout=60, source_address=source and (source, 0))) as web:
            web.request(
                method, path, headers={name.replace("_", "-"): text for name, text in headers.items()}
            )
            response = web.getresponse()
            return response.status, response.read().decode()

    def make_admin(self, name, password):
        done = middleham("admin", "create", name, "--data", self.data, input=f"{password}\n")
        assert done.returncode == 0, done.stderr

    def stop(self, number=signal.SIGINT):
        self.process.send_signal(number)
        self.process.communicate(timeout=60)
        return self.process.returncode

    def logs(self):
        return "".join(path.read_text() for path in (self.data / "logs").iterdir())


@contextmanager
def serving(data, *args, **options):
    served = Served(data, *args, **options)
    try:
        yield served
    finally:
        if served.process.poll() is None:
            served.stop()


def alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)
    return result
