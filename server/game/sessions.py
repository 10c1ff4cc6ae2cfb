"""The Server's list of connections."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import evennia
from django.conf import settings
from django.db import transaction
from evennia.server.sessionhandler import ServerSessionHandler
from evennia.utils import logger
from evennia.utils.utils import class_from_module


class SessionHandler(ServerSessionHandler):
    """`channels` are the sessions that the Portal doesn't know, and `carriers` the connections they share."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.channels: dict[int, Any] = {}
        self.carriers: dict[int, Any] = {}

    def portal_connect(self, portal_data: dict[str, Any]) -> None:
        """Greets at once. The stock handler waits 0.3 s for negotiations that this Portal doesn't make."""
        self.data_in(self._add(portal_data), text=[["look"], {}])

    def portal_sessions_sync(self, connections: dict[int, dict[str, Any]]) -> None:
        """Called once, when this Server starts, with the connections that outlived the last one."""
        # These need Evennia to have started, which imports this module.
        from runtime.portal_note import PortalNote
        from runtime.presence import tidy_town
        from runtime.reconnecting import carry_on, reconnect

        service = evennia.EVENNIA_SERVER_SERVICE
        kept = {sessid: data["server_data"] for sessid, data in connections.items()}
        notes = {sessid: PortalNote(**data["note"]) for sessid, data in kept.items() if data["note"]}
        with transaction.atomic():
            tidy_town(
                service.state, {note.account for note in notes.values() if note.era == service.state.era}
            )
        sessions = {sessid: self._add(connections[sessid]) for sessid in notes}
        for sessid, session in sessions.items():
            with self._or_disconnect(session):
                reconnect(session.player, notes[sessid], kept[sessid]["reply_owed"])
        for session in sessions.values():
            with self._or_disconnect(session):
                carry_on(session.player)
        for sessid in connections.keys() - notes.keys():
            self.portal_connect(connections[sessid])
        service.at_post_portal_sync("reload")

    def send_news(self, text: str, sessids: list[int]) -> None:
        for sessid in self.channels.keys() & sessids if self.channels else ():
            self.channels[sessid].send_notice(text)
        evennia.EVENNIA_SERVER_SERVICE.amp_protocol.post(sessids, notice=[[text], {}])

    def receive_batch(self, session: Any, batch: bytes) -> None:
        from server.game.channels import Carrier

        if not session.player.is_owner:
            self.disconnect(session, "Only the owner of a private server may send a batch.")
            return
        if session.sessid not in self.carriers:
            self.carriers[session.sessid] = Carrier(session)
        try:
            self.carriers[session.sessid].receive(batch)
        except (TypeError, ValueError, RecursionError):
            self.disconnect(session, "A batch is a JSON list of [channel, name, argument].")

    def disconnect(self, session: Any, reason: str = "", sync_portal: bool = True) -> None:
        if carrier := self.carriers.pop(session.sessid, None):
            carrier.close()
        super().disconnect(session, reason, sync_portal and session.protocol_key != "channel")

    @contextmanager
    def _or_disconnect(self, session: Any) -> Iterator[None]:
        try:
            yield
        except Exception:
            logger.log_trace()
            self.disconnect(session, "The server has restarted. Please connect again.")

    def _add(self, portal_data: dict[str, Any]) -> Any:
        session = class_from_module(settings.SERVER_SESSION_CLASS)()
        session.sessionhandler = self
        session.load_sync_data(portal_data)
        session.at_sync()
        self[session.sessid] = session
        return session
