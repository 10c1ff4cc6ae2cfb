"""The Server's list of connections."""

from typing import Any

from django.conf import settings
from evennia.server.sessionhandler import ServerSessionHandler
from evennia.utils.utils import class_from_module


class SessionHandler(ServerSessionHandler):
    def portal_connect(self, portal_data: dict[str, Any]) -> None:
        """Greets at once. The stock handler waits 0.3 s for negotiations that this Portal doesn't make."""
        session = class_from_module(settings.SERVER_SESSION_CLASS)()
        session.sessionhandler = self
        session.load_sync_data(portal_data)
        session.at_sync()
        self[session.sessid] = session
        self.data_in(session, text=[["look"], {}])
