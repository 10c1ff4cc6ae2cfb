"""The Portal's end of the play page's websocket. It carries what telnet does, and the page's hello."""

import json
from functools import cache
from typing import Any

import txaio
from autobahn.twisted.websocket import WebSocketServerFactory, WebSocketServerProtocol

from middleham.wire import MAX_LINE
from server.portal.conversation import Conversation

# JSON may spell one character in twelve bytes.
_LONGEST_MESSAGE = 16 * MAX_LINE
_PING_SECONDS = 45
# A page comes back by itself after any close but a normal one.
_TRY_AGAIN = 4000


class WebSession(Conversation):
    def __init__(self, socket: "WebSocket") -> None:
        self._socket = socket
        self.transport = socket.transport
        self._close_code = WebSocketServerProtocol.CLOSE_STATUS_CODE_NORMAL

    def read(self, payload: bytes) -> None:
        try:
            message = json.loads(payload)
            line = message.get("line")
        except (ValueError, AttributeError, RecursionError):
            message, line = {}, None
        if line is None and "tab" in message:
            self.hear("page", payload)
        elif not isinstance(line, str):
            self.hear("refused", "not_a_line")
        elif len(line) > MAX_LINE:
            self.hear("refused", "too_long")
        else:
            self.hear("text", line)

    def show_reply(self, text: str, prompt: str, state: str) -> None:
        self._write(f'{{"type":"reply","text":{json.dumps(text)},"state":{state}}}')

    def send_notice(self, text: str) -> None:
        self._write(json.dumps({"type": "notice", "text": text}))

    def send_display(self, choices: str) -> None:
        self._write(f'{{"type":"display","choices":{choices}}}')

    def send_update(self, text: str, state: str) -> None:
        self._write(f'{{"type":"update","text":{json.dumps(text)},"state":{state}}}')

    def say_goodbye(self, reason: str) -> None:
        self._close_code = _TRY_AGAIN
        super().say_goodbye(reason)

    def hang_up(self) -> None:
        self._socket.sendClose(self._close_code)

    def _write(self, message: str) -> None:
        if self._socket.state == WebSocketServerProtocol.STATE_OPEN:
            self._socket.sendMessage(message.encode())
            self.count_written(len(message))


class WebSocket(WebSocketServerProtocol):
    address: str
    _session: WebSession | None = None

    def onOpen(self) -> None:
        self._session = WebSession(self)
        self._session.begin("websocket", self.address)

    def onMessage(self, payload: bytes, is_binary: bool) -> None:
        if self._session:
            self._session.read(payload)

    def sendMessage(self, payload: bytes) -> None:
        # Autobahn holds what is sent to the limit on what is received, and a whole record can pass that.
        self.maxMessagePayloadSize = 0
        try:
            super().sendMessage(payload)
        finally:
            self.maxMessagePayloadSize = _LONGEST_MESSAGE

    def onPing(self, payload: bytes) -> None:
        # The answer is written whether or not the client reads.
        super().onPing(payload)
        if self._session:
            self._session.count_written(len(payload) + 2)

    def onClose(self, *how: Any) -> None:
        if self._session:
            self._session.end()


def take_over(transport: Any, address: str) -> WebSocket:
    """A websocket on a connection that has asked for one."""
    socket: WebSocket = _factory().buildProtocol(transport.getPeer())
    socket.address = address
    socket.makeConnection(transport)
    return socket


@cache
def _factory() -> Any:
    # Autobahn logs each bad frame, which would let a client fill the log.
    txaio.set_global_log_level("error")
    factory = WebSocketServerFactory(server=None)
    factory.protocol = WebSocket
    # Pings keep a proxy from closing a quiet connection, and find a phone that has gone away.
    factory.setProtocolOptions(
        maxMessagePayloadSize=_LONGEST_MESSAGE,
        maxFramePayloadSize=_LONGEST_MESSAGE,
        autoPingInterval=_PING_SECONDS,
        autoPingTimeout=_PING_SECONDS,
        webStatus=False,
    )
    return factory
