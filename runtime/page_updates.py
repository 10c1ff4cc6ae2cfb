"""Keeps play pages current: a page gets its state again when anything but its own line has changed it."""

import json
from itertools import islice

from evennia.utils import logger

from runtime.page_state import outline
from runtime.player import Server
from runtime.portal_note import send_portal_note
from runtime.replies import take_text_and_state

EVERY_SECONDS = 0.2
# However busy the town, this bounds what updates take from replies.
_MOST_AT_ONCE = 25


def send_updates(server: Server) -> None:
    """Pages take turns: one that has been updated goes to the back."""
    if server.out_of_step is not None:
        return
    rooms: dict[str, object] = {}
    pages = server.pages
    stale = (one for one in pages if not one.has_line and outline(one, rooms) != one.shown)
    try:
        for player in list(islice(stale, _MOST_AT_ONCE)):
            pages[player] = pages.pop(player)
            text, state = take_text_and_state(player)
            player.session.send("update", text=text, state=json.dumps(state))
            send_portal_note(player)
    except Exception:
        # An error would end the timer that calls this.
        logger.log_trace()
