"""Runs Django's pages in the Server, on a thread of their own and a socket that only the Portal reaches."""

from pathlib import Path
from typing import Any

from django.core.handlers.wsgi import WSGIHandler
from twisted.internet import reactor
from twisted.internet.address import IPv4Address
from twisted.python.threadpool import ThreadPool
from twisted.web.server import Request, Site
from twisted.web.wsgi import WSGIResource


class _Request(Request):
    """WSGI wants an IP address for each end, which a Unix socket doesn't have."""

    def getHost(self) -> IPv4Address:
        return IPv4Address("TCP", "127.0.0.1", 80)

    getClientAddress = getHost


class _QuietSite(Site):
    requestFactory = _Request
    displayTracebacks = False
    noisy = False

    def log(self, request: Any) -> None:
        """Visits are not logged."""


def serve_pages(socket: Path) -> None:
    # With one thread, however many visitors come, the game gets at least half of the interpreter.
    thread = ThreadPool(0, 1, "pages")
    thread.start()
    socket.unlink(missing_ok=True)
    reactor.listenUNIX(str(socket), _QuietSite(WSGIResource(reactor, thread, WSGIHandler())), backlog=1024)
