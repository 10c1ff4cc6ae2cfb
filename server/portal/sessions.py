"""The Portal's list of connections."""

import time
from typing import Any

import evennia
from django.conf import settings
from evennia.server.portal.amp import PCONN, PCONNSYNC, PDISCONN
from evennia.server.portal.portalsessionhandler import PortalSessionHandler

from runtime.limits import Buckets, OverLimit
from server.portal.connection_counts import ConnectionCounts

# A client may send this many seconds' worth of lines at once, as when a script is pasted.
_BURST_SECONDS = 10
_ABOUT = {"CODEBASE": "Evennia", "GENRE": "Fantasy", "LANGUAGE": "English", "ANSI": 1, "GMCP": 1, "UTF-8": 1}


class PortalSessions(PortalSessionHandler):
    """Stock Evennia admits two connections a second and drops lines past 80 a second.

    Here each connection has one line with the Server at a time, which is as fair and loses nothing.
    While there is no Server, `linked` is false, and connections and their lines wait for the next.
    """

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.linked = False
        self._started = int(time.time())
        self.limits = settings.MIDDLEHAM.town.limits
        self._counts = ConnectionCounts(self.limits)
        self._pace = Buckets(_BURST_SECONDS)

    def at_server_connection(self) -> None:
        super().at_server_connection()
        self.linked = True
        evennia.EVENNIA_PORTAL_SERVICE.open_ports()
        for session in list(self.values()):
            session.pass_on_a_line()

    def ask_for_patience(self) -> None:
        if not self.linked:
            for session in list(self.values()):
                session.send_notice("The server has stopped. Stay connected: it will be back in a moment.")

    def connect(self, session: Any) -> None:
        try:
            self._counts.admit(session, session.address)
        except OverLimit as refusal:
            session.disconnect(str(refusal))
            return
        session.sessid = self.generate_sessid()
        self[session.sessid] = session
        if self.linked:
            self._link().send_AdminPortal2Server(
                session, operation=PCONN, sessiondata=session.get_sync_data()
            )

    def disconnect(self, session: Any) -> None:
        self._counts.release(session)
        if self.pop(session.sessid, None) and self.linked:
            self._link().send_AdminPortal2Server(session, operation=PDISCONN)

    def sync(self, session: Any) -> None:
        """Tells the Server a connection's `protocol_flags`. A new Server is told them anyway."""
        if self.linked:
            flags = {"sessid": session.sessid, "protocol_flags": session.protocol_flags}
            self._link().send_AdminPortal2Server(session, operation=PCONNSYNC, sessiondata=flags)

    def status(self) -> dict[str, object]:
        """The server, in MSSP's variables."""
        players = sum(not session.at_gate for session in self.values())
        return {"NAME": settings.SERVERNAME, "PLAYERS": players, "UPTIME": self._started, **_ABOUT}

    def wait_for_pace(self, session: Any) -> float:
        pace = self.limits.for_address("lines_per_second", session.address)
        return self._pace.take(session.address, pace * _BURST_SECONDS)

    def dismiss_the_idle(self) -> None:
        for session in list(self.values()):
            minutes = self.limits.idle_minutes_at_gate if session.at_gate else self.limits.idle_minutes
            if not session.reply_owed and time.monotonic() - session.idle_since > minutes * 60:
                session.disconnect(f"Nothing has come from you for {minutes:g} minutes. Farewell.")

    def data_in(self, session: Any, **inputs: Any) -> None:
        """Each keyword names a function of `server.inputs`, and its value is that function's argument."""
        calls = {name: [[argument], {}] for name, argument in inputs.items()}
        self._link().post([session.sessid], **calls)

    def _link(self) -> Any:
        return evennia.EVENNIA_PORTAL_SERVICE.amp_protocol
