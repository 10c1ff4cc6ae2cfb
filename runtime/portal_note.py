"""Who a connection is. The Portal keeps it, so that a new Server can carry on where a dead one stopped."""

from dataclasses import dataclass
from typing import Any

from jazz import Horn
from middleham.records import Seat
from runtime.player import Player


@dataclass
class PortalNote:
    """`era` changes with each restore from a backup, after which a name may belong to someone else.

    `last_move` is the round of the last move that got its reply, and `read_to` as in `SeatState`.
    """

    era: int
    busy: bool
    account: str | None
    admin_stamp: str | None
    asked_password: list[str] | None
    agent_name: str | None
    at_table: bool
    watchable: bool
    watching: str | None
    watched_to: int
    horn: Horn | None
    display: dict[str, Any]
    tab: str | None
    token_hash: str | None
    episode: str | None
    seat: Seat
    last_move: int
    read_to: int


def portal_note(player: Player) -> dict[str, Any]:
    episode = player.episode
    note = PortalNote(
        era=player.server.era,
        busy=bool(player.visit or episode or player.watching or player.table),
        account=player.visit.player if player.visit else None,
        admin_stamp=player.admin_stamp,
        asked_password=player.asked_password,
        agent_name=player.agent_name,
        at_table=player.table is not None,
        watchable=player.watchable,
        watching=player.watching,
        watched_to=player.watched_to,
        horn=player.chosen_horn,
        display=player.display,
        tab=player.tab,
        token_hash=player.kept_place.token_hash if player.kept_place else None,
        episode=episode.name if episode else None,
        seat=player.seat,
        last_move=episode.recording.last_move.get(player.seat, 0) if episode else 0,
        read_to=episode.seats[player.seat].read_to if episode else 0,
    )
    return vars(note)


def send_portal_note(player: Player) -> None:
    """For a change that no line of the player's own brought about. A reply carries the note anyway."""
    player.session.send("note", note=portal_note(player))
