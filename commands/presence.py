"""Coming into the open town, being seen in it, and leaving it."""

from itertools import count
from typing import Any

from django.db import transaction

from commands.player import Player
from commands.venue import Venue
from typeclasses.accounts import Account, Guest
from typeclasses.objects import Character
from world.open_town import Visit, clear_place
from world.town import Place
from world.view import describe_room


def company(player: Player, room: str) -> list[str]:
    return [other.visit.player for other in player.venue.present(room) if other is not player and other.visit]


def announce(player: Player, text: str, room: str | None = None) -> None:
    """Tells the others in a room, by default the player's own."""
    if player.visit:
        for other in player.venue.present(room or player.visit.town.room_of(player.visit.player)):
            if other is not player:
                other.notify(text)


def look_around(player: Player) -> None:
    if player.visit:
        room = player.visit.town.room_of(player.visit.player)
        player.tell(describe_room(player.visit.town, room, company(player, room)))


def enter(player: Player, account: Any) -> None:
    venue, name = player.venue, account.key
    with transaction.atomic():
        # This closes any other session of the account, which then leaves.
        player.session.sessionhandler.login(player.session, account)
    player.visit = Visit(venue.town, name, venue.contact)
    venue.visitors[name] = player
    player.tell(f"Welcome to Middleham, {name}. Type help to see what you can do.\n")
    look_around(player)
    announce(player, f"{name} comes into town.")


def leave(player: Player) -> None:
    if player.visit:
        name = player.visit.player
        announce(player, f"{name} leaves town.")
        with transaction.atomic():
            player.visit.end()
            if isinstance(player.session.account, Guest):
                clear_place(player.venue.town, Place("player", name))
        player.visit = None
        del player.venue.visitors[name]


def free_guest(venue: Venue) -> Any:
    """A guest account that nobody is using, as new."""
    name = next(name for number in count(1) if (name := f"Guest{number}") not in venue.visitors)
    gate = venue.town.rooms[venue.town.content.start]
    with transaction.atomic():
        guest = Guest.objects.filter(username=name).first() or Guest.open(name, None, gate)
        venue.town.forget(name)
        guest.body.db.prelogout_location = gate
    return guest


def tidy_town(venue: Venue) -> None:
    """Does for the players of the last run what their leaving would have, however that run ended."""
    town = venue.town
    for character in Character.objects.filter(db_location__in=town.rooms.values()):
        character.step_out()
    for guest in Guest.objects.all():
        clear_place(town, Place("player", guest.key))
    for npc in town.content.people:
        clear_place(town, Place("npc", npc))
    Account.objects.all_family().filter(db_is_connected=True).update(db_is_connected=False)
