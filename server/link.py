"""Both ends of the link between Portal and Server.

It is a Unix socket, so it is private and free of Nagle's delay, which costs 44 ms a round trip over TCP.
Evennia's `dataReceived` guesses from a packet's first and last bytes whether it is AMP, and under load,
when messages are split between reads, it guesses wrong and hangs up. Both ends skip it.
"""

import json
from typing import Any

import evennia
from evennia.server.amp_client import AMPClientFactory, AMPServerClientProtocol
from evennia.server.portal.amp import Compressed
from evennia.server.portal.amp_server import AMPServerProtocol
from twisted.protocols.amp import AMP, Command


class News(Command):
    """One notice for many connections. Evennia's own message would be sent, and answered, once for each."""

    arguments = ((b"packed", Compressed()),)
    requiresAnswer = False


class PortalEnd(AMPServerProtocol):
    dataReceived = AMP.dataReceived

    @News.responder  # type: ignore[untyped-decorator]
    def pass_news_on(self, packed: bytes) -> dict[str, Any]:
        text, sessids = json.loads(packed)
        for sessid in sessids:
            if session := evennia.PORTAL_SESSION_HANDLER.get(sessid):
                session.send_notice(text)
        return {}

    def connectionLost(self, reason: Any) -> None:
        was_the_server = self.factory.server_connection is self
        super().connectionLost(reason)
        if was_the_server:
            evennia.EVENNIA_PORTAL_SERVICE.at_server_loss()


class ServerEnd(AMPServerClientProtocol):
    dataReceived = AMP.dataReceived

    def send_news(self, text: str, sessids: list[int]) -> None:
        # While the Server is stopping, the link may have gone already.
        if self.transport:
            self.callRemote(News, packed=json.dumps([text, sessids]).encode())


class ServerEndFactory(AMPClientFactory):
    def buildProtocol(self, address: Any) -> ServerEnd:
        # The stock factory ignores AMP_CLIENT_PROTOCOL_CLASS.
        end = self.server.amp_protocol = ServerEnd()
        end.factory = self
        return end
