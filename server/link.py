"""Both ends of the link between Portal and Server.

It is a Unix socket, so it is private and free of Nagle's delay, which costs 44 ms a round trip over TCP.
Evennia's `dataReceived` guesses from a packet's first and last bytes whether it is AMP, and under load,
when messages are split between reads, it guesses wrong and hangs up. Both ends skip it.
"""

from typing import Any

import evennia
from evennia.server.amp_client import AMPClientFactory, AMPServerClientProtocol
from evennia.server.portal.amp_server import AMPServerProtocol
from twisted.protocols.amp import AMP


class PortalEnd(AMPServerProtocol):
    dataReceived = AMP.dataReceived

    def connectionLost(self, reason: Any) -> None:
        was_the_server = self.factory.server_connection is self
        super().connectionLost(reason)
        if was_the_server:
            evennia.EVENNIA_PORTAL_SERVICE.at_server_loss()


class ServerEnd(AMPServerClientProtocol):
    dataReceived = AMP.dataReceived


class ServerEndFactory(AMPClientFactory):
    def buildProtocol(self, address: Any) -> ServerEnd:
        # The stock factory ignores AMP_CLIENT_PROTOCOL_CLASS.
        end = self.server.amp_protocol = ServerEnd()
        end.factory = self
        return end
