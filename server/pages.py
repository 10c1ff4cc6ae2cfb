"""Runs Django's pages in the Server, on a thread of their own and a socket that only the Portal reaches."""

from pathlib import Path
from typing import Any

from django.core.handlers.wsgi import WSGIHandler
from twisted.internet import reactor
from twisted.python.threadpool import ThreadPool
from twisted.web.server import Site
from twisted.web.wsgi import WSGIResource


class _QuietSite(Site):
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
