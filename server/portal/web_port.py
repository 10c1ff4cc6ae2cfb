"""The web port. A connection asks for one thing: the websocket, or a page from the Server's Django.

Only a page's method and path are passed on, so no body, cookie or header of a visitor's reaches Django.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from pathlib import Path
from typing import Any

from twisted.internet import reactor
from twisted.internet.endpoints import UNIXClientEndpoint, connectProtocol
from twisted.internet.protocol import Factory, Protocol

from runtime.limits import Limits, OverLimit, RateLimiter, is_loopback, neighbourhood
from server.portal import websocket
from server.portal.connection_counts import ConnectionCounts

_LONGEST_HEAD = 16_384
_SECONDS_FOR_A_PAGE = 60
_REQUEST_LINE = re.compile(r"([A-Z]{1,10}) (/[!-~]{0,2000}) HTTP/1\.[01]")


class WebPort(Factory):
    def __init__(self, limits: Limits, pages: Path) -> None:
        self.protocol = _Visit
        self.crowd = ConnectionCounts(limits)
        self.rates = RateLimiter(limits)
        self.pages = UNIXClientEndpoint(reactor, str(pages))


class _Visit(Protocol):
    def connectionMade(self) -> None:
        self._head: bytes | None = b""
        self._websocket: websocket.WebSocket | None = None
        self._deadline = reactor.callLater(_SECONDS_FOR_A_PAGE, self.transport.abortConnection)
        self._peer = neighbourhood(self.transport.getPeer().host)
        try:
            self.factory.crowd.admit(self, self._peer)
        except OverLimit as refusal:
            self._refuse(HTTPStatus.TOO_MANY_REQUESTS, str(refusal))

    def connectionLost(self, reason: Any) -> None:
        self._stop_counting()
        if self._websocket:
            self._websocket.connectionLost(reason)

    def dataReceived(self, data: bytes) -> None:
        if self._websocket:
            self._websocket.dataReceived(data)
        elif self._head is not None:
            self._head += data
            head, ended, _ = self._head[:_LONGEST_HEAD].partition(b"\r\n\r\n")
            if ended:
                self._answer(head.decode("latin-1").split("\r\n"))
            elif len(self._head) > _LONGEST_HEAD:
                self._refuse(HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE, "The request is too long.")

    def _answer(self, lines: list[str]) -> None:
        received, self._head = self._head, None
        request = _REQUEST_LINE.fullmatch(lines[0])
        headers = {
            name.lower(): value.strip() for name, _, value in (one.partition(":") for one in lines[1:])
        }
        address = self._visitor(headers)
        try:
            self.factory.rates.spend("pages_per_minute", address)
        except OverLimit as refusal:
            self._refuse(HTTPStatus.TOO_MANY_REQUESTS, str(refusal))
            return
        if not request:
            self._refuse(HTTPStatus.BAD_REQUEST, "This port serves web pages over plain HTTP.")
        elif request[1] not in ("GET", "HEAD"):
            self._refuse(HTTPStatus.METHOD_NOT_ALLOWED, "Pages here can only be read.")
        elif request[2] != "/ws":
            fetch = _Fetch(request[1], request[2], self.transport, self._apologise)
            connectProtocol(self.factory.pages, fetch).addErrback(self._apologise)
        elif "origin" in headers and headers["origin"].partition("://")[2] != headers.get("host"):
            # Any site that the host visits could otherwise play from loopback.
            self._refuse(HTTPStatus.FORBIDDEN, "Only this server's own pages may open its websocket.")
        else:
            self._stop_counting()
            self._websocket = websocket.take_over(self.transport, address)
            self._websocket.dataReceived(received)

    def _visitor(self, headers: dict[str, str]) -> str:
        """A proxy on this host adds the visitor's address last. Nobody else is believed."""
        if is_loopback(self._peer):
            with suppress(ValueError):
                return neighbourhood(headers.get("x-forwarded-for", "").rpartition(",")[2].strip())
        return self._peer

    def _apologise(self, reason: Any) -> None:
        self._refuse(HTTPStatus.SERVICE_UNAVAILABLE, "Back in a moment.")

    def _refuse(self, status: HTTPStatus, why: str) -> None:
        self._head = None
        self.transport.write(
            f"HTTP/1.0 {status.value} {status.phrase}\r\nContent-Type: text/plain; charset=utf-8\r\n"
            f"Content-Length: {len(why) + 1}\r\n\r\n{why}\n".encode()
        )
        self.transport.loseConnection()

    def _stop_counting(self) -> None:
        self.factory.crowd.release(self)
        if self._deadline.active():
            self._deadline.cancel()


class _Fetch(Protocol):
    def __init__(self, method: str, path: str, visitor: Any, unanswered: Callable[[Any], None]) -> None:
        self._request = f"{method} {path} HTTP/1.0\r\nHost: middleham\r\n\r\n".encode()
        self._visitor, self._unanswered = visitor, unanswered
        self._answered = False

    def connectionMade(self) -> None:
        self.transport.write(self._request)

    def dataReceived(self, data: bytes) -> None:
        self._answered = True
        self._visitor.write(data)

    def connectionLost(self, reason: Any) -> None:
        if self._answered:
            self._visitor.loseConnection()
        else:
            self._unanswered(reason)
