"""The Portal: takes over the launcher's listening sockets."""

import socket
from contextlib import suppress
from typing import Any

import evennia
from django.conf import settings
from evennia.server.portal.amp_server import AMPServerFactory
from evennia.server.portal.service import EvenniaPortalService
from twisted.internet import reactor
from twisted.internet.protocol import Factory
from twisted.internet.task import LoopingCall

from server.portal.telnet import TelnetSession
from server.portal.web_port import WebPort
from server.tls import Tls

_IDLE_CHECK_SECONDS = 5


class PortalService(EvenniaPortalService):
    _ports_open = False

    def register_amp(self) -> None:
        _adopt(settings.MIDDLEHAM.link_socket, AMPServerFactory(self))

    def open_ports(self) -> None:
        """Until the Server is there, early clients wait in the socket's backlog."""
        if not self._ports_open:
            self._ports_open = True
            options = settings.MIDDLEHAM
            telnet = Factory.forProtocol(TelnetSession)
            _adopt(options.telnet_socket, telnet)
            if options.tls_socket is not None:
                _adopt(options.tls_socket, _behind_tls(telnet, options.serve.tls))
            if options.web_socket is not None:
                _adopt(options.web_socket, WebPort(options.town.limits, options.pages))
            LoopingCall(evennia.PORTAL_SESSION_HANDLER.dismiss_the_idle).start(_IDLE_CHECK_SECONDS)

    def at_server_loss(self) -> None:
        evennia.PORTAL_SESSION_HANDLER.linked = False
        for session in list(evennia.PORTAL_SESSION_HANDLER.values()):
            # Its channels were in the Server alone.
            if session.carries_channels:
                session.disconnect()
        if settings.MIDDLEHAM.serve.tended:
            # If the whole town is closing, the Portal will have stopped by then.
            reactor.callLater(1, evennia.PORTAL_SESSION_HANDLER.ask_for_patience)

    def shutdown(self, **stock_options: bool) -> None:
        """The launcher stops the Server itself."""
        for session in list(evennia.PORTAL_SESSION_HANDLER.values()):
            session.say_goodbye("The server is closing.")


def _behind_tls(factory: Any, tls: Tls) -> Any:
    from OpenSSL import SSL
    from twisted.internet.interfaces import IOpenSSLServerConnectionCreator
    from twisted.protocols.tls import TLSMemoryBIOFactory
    from zope.interface import implementer

    def read_certificate() -> Any:
        context = SSL.Context(SSL.TLS_SERVER_METHOD)
        context.set_min_proto_version(SSL.TLS1_2_VERSION)
        context.use_certificate_chain_file(str(tls.chain))
        context.use_privatekey_file(str(tls.key))
        context.check_privatekey()
        if tls.clients_need_it:
            context.load_verify_locations(str(tls.chain))
            context.set_verify(SSL.VERIFY_PEER | SSL.VERIFY_FAIL_IF_NO_PEER_CERT)
        return context

    @implementer(IOpenSSLServerConnectionCreator)
    class Certified:
        """Reads the files for each connection, so a renewal needs no restart and may be half done."""

        context = read_certificate()

        def serverConnectionForTLS(self, protocol: Any) -> Any:
            with suppress(SSL.Error):
                self.context = read_certificate()
            return SSL.Connection(self.context)

    return TLSMemoryBIOFactory(Certified(), False, factory)


def _adopt(descriptor: int, factory: Any) -> None:
    factory.noisy = False
    with socket.socket(fileno=descriptor) as listener:
        listener.setblocking(False)
        reactor.adoptStreamPort(descriptor, listener.family, factory)
