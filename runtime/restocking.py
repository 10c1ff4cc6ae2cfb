"""Keeps the open town's rooms from being stripped. Whoever has taken a thing still keeps it."""

import time

from runtime import presence
from runtime.database_failures import if_it_can_be_saved, is_in_step, whole_or_not_at_all
from runtime.player import Server, notify

# A thing goes back at once if its holder has left, or if more than this many strays are in one place.
MOST_STRAYS_TOGETHER = 3


def restock(server: Server) -> None:
    """Sends home each of the town's own things that is hoarded, or has been away for too long."""
    if not is_in_step(server):
        return
    town, now = server.town, time.monotonic()
    strays = town.strays()
    server.strayed_at = {item: server.strayed_at.get(item, now) for item in strays}
    too_early = now - server.rates.limits.restock_seconds
    for item, (is_abandoned, together) in strays.items():
        if is_abandoned or together > MOST_STRAYS_TOGETHER or server.strayed_at[item] < too_early:
            with if_it_can_be_saved(server):
                with whole_or_not_at_all():
                    room = town.restock(item)
                seeing = (
                    one
                    for one in presence.present(server, room)
                    if one.visit and not town.carries(one.visit.player, item)
                )
                notify(list(seeing), f"Somebody has put the {town.content.items[item].name} back.")
