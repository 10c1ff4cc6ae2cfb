"""Both ends of the link between Portal and Server.

It is a Unix socket, so it is private and free of Nagle's delay, which costs 44 ms a round trip over TCP.
"""

import pickle
from functools import partial
from operator import methodcaller
from typing import Any

import evennia
from evennia.server.amp_client import AMPClientFactory, AMPServerClientProtocol
from evennia.server.portal.amp import Compressed
from evennia.server.portal.amp_server import AMPServerProtocol
from evennia.utils import logger
from twisted.internet import reactor
from twisted.protocols import amp

# Sessions' ids, and the functions to call for each, as Evennia writes them: {name: [args, kwargs]}.
Message = tuple[list[int], dict[str, Any]]


class _Chunked(Compressed):
    """Splits a value that is too long for AMP, as Evennia's argument does, but doesn't compress it."""

    toString = amp.String.toString
    fromString = amp.String.fromString


class Traffic(amp.Command):
    arguments = ((b"messages", _Chunked()),)
    requiresAnswer = False


class _End(amp.AMP):
    """Players' lines and replies cross together, once in each turn of the loop.

    Evennia compresses and acknowledges each one, which takes longer than playing it.
    """

    # Evennia's guesses from a packet's first and last bytes whether it is AMP. Under load, when messages
    # are split between reads, it guesses wrong and hangs up.
    dataReceived = amp.AMP.dataReceived
    _waiting: list[Message] | None = None

    def post(self, sessids: list[int], **calls: Any) -> None:
        if self._waiting is None:
            self._waiting = []
            reactor.callLater(0, self._flush)
        self._waiting.append((sessids, calls))

    def callRemote(self, command: Any, **arguments: Any) -> Any:
        # Word that a session has closed must not overtake its last reply.
        self._flush()
        return super().callRemote(command, **arguments)

    def _flush(self) -> None:
        waiting, self._waiting = self._waiting, None
        # While the Server is stopping, the link may have gone already.
        if waiting and self.transport:
            super().callRemote(Traffic, messages=pickle.dumps(waiting))

    def _receive(self, messages: bytes) -> dict[str, Any]:
        for sessids, calls in pickle.loads(messages):
            self.deliver(sessids, calls)
        return {}

    Traffic.responder(_receive)

    def deliver(self, sessids: list[int], calls: dict[str, Any]) -> None:
        raise NotImplementedError


class PortalEnd(_End, AMPServerProtocol):
    def deliver(self, sessids: list[int], calls: dict[str, Any]) -> None:
        """As Evennia's `data_out` does, but with what is the same for a whole room's hearers done once."""
        find = partial(dict.get, evennia.PORTAL_SESSION_HANDLER)
        for name, (args, kwargs) in calls.items():
            send = methodcaller(f"send_{name}", *args, **kwargs)
            for session in filter(None, map(find, sessids)):
                try:
                    send(session)
                except Exception:
                    logger.log_trace()

    def connectionLost(self, reason: Any) -> None:
        was_the_server = self.factory.server_connection is self
        super().connectionLost(reason)
        if was_the_server:
            evennia.EVENNIA_PORTAL_SERVICE.at_server_loss()


class ServerEnd(_End, AMPServerClientProtocol):
    def deliver(self, sessids: list[int], calls: dict[str, Any]) -> None:
        sessions = evennia.SERVER_SESSION_HANDLER
        for sessid in sessids:
            sessions.call_inputfuncs(sessions.get(sessid), **calls)


class ServerEndFactory(AMPClientFactory):
    def buildProtocol(self, address: Any) -> ServerEnd:
        # The stock factory ignores AMP_CLIENT_PROTOCOL_CLASS.
        end = self.server.amp_protocol = ServerEnd()
        end.factory = self
        return end
