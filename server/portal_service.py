"""The Portal: takes over the launcher's listening sockets."""

import socket
from typing import Any

import evennia
from django.conf import settings
from evennia.server.portal.amp_server import AMPServerFactory
from evennia.server.portal.service import EvenniaPortalService
from twisted.internet import reactor
from twisted.internet.protocol import Factory

from server.front_page import front_page
from server.telnet import TelnetSession


class PortalService(EvenniaPortalService):
    _doors_open = False

    def register_amp(self) -> None:
        _adopt(settings.MIDDLEHAM.link_socket, AMPServerFactory(self))

    def open_doors(self) -> None:
        """Until the Server is there, early clients wait in the socket's backlog."""
        if not self._doors_open:
            self._doors_open = True
            options = settings.MIDDLEHAM
            telnet = _adopt(options.telnet_socket, Factory.forProtocol(TelnetSession))
            if options.web_socket is not None:
                _adopt(options.web_socket, front_page(telnet.getHost().port))

    def shutdown(self, **stock_options: bool) -> None:
        """The launcher stops the Server itself."""
        for session in list(evennia.PORTAL_SESSION_HANDLER.values()):
            session.say_goodbye("The server is closing.")


def _adopt(descriptor: int, factory: Any) -> Any:
    factory.noisy = False
    with socket.socket(fileno=descriptor) as listener:
        listener.setblocking(False)
        return reactor.adoptStreamPort(descriptor, listener.family, factory)
