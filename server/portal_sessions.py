"""The Portal's list of connections."""

from typing import Any

import evennia
from evennia.server.portal.amp import PCONN
from evennia.server.portal.portalsessionhandler import PortalSessionHandler


class PortalSessions(PortalSessionHandler):
    """Stock Evennia admits two connections a second and drops lines past 80 a second.

    Here each connection has one line with the Server at a time, which is as fair and loses nothing.
    """

    def at_server_connection(self) -> None:
        super().at_server_connection()
        evennia.EVENNIA_PORTAL_SERVICE.open_doors()

    def connect(self, session: Any) -> None:
        session.sessid = self.generate_sessid()
        session.server_connected = True
        self[session.sessid] = session
        link = evennia.EVENNIA_PORTAL_SERVICE.amp_protocol
        link.send_AdminPortal2Server(session, operation=PCONN, sessiondata=session.get_sync_data())

    def data_in(self, session: Any, **inputs: Any) -> None:
        """Each keyword names a function of `server.inputs`, and its value is that function's argument."""
        calls = {name: [[argument], {}] for name, argument in inputs.items()}
        evennia.EVENNIA_PORTAL_SERVICE.amp_protocol.send_MsgPortal2Server(session, **calls)
