"""Coming into the open town, being seen in it, and leaving it."""

import json
import time
from collections.abc import Container, Iterator
from itertools import count, islice
from typing import Any

from django.db import transaction

from runtime.database_failures import if_it_can_be_saved
from runtime.player import Player, Server, notify
from typeclasses.accounts import Account, Guest
from typeclasses.objects import Character, character_ids_in
from typeclasses.players_town import PlayersTown
from world.intrigue.prose import describe_scene
from world.jazz.rule_set import corpus_of
from world.open_town.visit import Visit
from world.town.store import Place

# Among more players than this, the rest go unlisted, and comings and goings unremarked.
CROWD = 30
_FIRST_STEPS = (
    "Walk with n, s, e and w, take what you find, and talk to the townsfolk in your own words. "
    "For today's mystery type daily, and for other scored games episode. "
    "Type help to see what else you can do."
)


def company(player: Player, room: str) -> list[str]:
    return [other.visit.player for other in others(player, room) if other.visit]


def is_alone(player: Player, room: str) -> bool:
    return next(others(player, room), None) is None


def shown_name(player: Player) -> str:
    """An agent is marked as one wherever players are listed or speak."""
    name = player.visit.player if player.visit else "Someone"
    return f"{name} (agent)" if player.agent_name else name


def shown_company(player: Player, room: str) -> list[str]:
    names = [shown_name(other) for other in islice(others(player, room), CROWD + 1)]
    return [*names[:CROWD], "and more"] if names[CROWD:] else names


def others(player: Player, room: str) -> Iterator[Player]:
    return (other for other in present(player.server, room) if other is not player)


def present(server: Server, room: str) -> Iterator[Player]:
    """The players who can see and be seen in a room. Those in an episode are elsewhere."""
    for other in map(server.by_character.get, character_ids_in(server.town.rooms[room])):
        if other and (not other.episode or other.episode.on_stage):
            yield other


def lasting_account(player: Player) -> str | None:
    return player.visit.player if player.visit and not isinstance(player.session.account, Guest) else None


def announce(player: Player, text: str, room: str | None = None, *, in_passing: bool = False) -> None:
    """Tells the others in a room, by default the player's own. What is `in_passing` is lost in a crowd."""
    if player.visit:
        near = others(player, room or player.visit.town.room_of(player.visit.player))
        hearers = list(islice(near, CROWD + 1 if in_passing else None))
        if not (in_passing and len(hearers) > CROWD):
            notify(hearers, text)


def look_around(player: Player) -> None:
    if player.visit:
        room = player.visit.town.room_of(player.visit.player)
        player.tell(describe_scene(player.visit.game, shown_company(player, room)))


def enter(player: Player, account: Any, admin_stamp: str | None = None) -> None:
    with transaction.atomic():
        account.empower(admin_stamp is not None)
        # This closes any other session of the account, which then leaves.
        player.session.sessionhandler.login(player.session, account)
    begin_visit(player, account.key)
    player.admin_stamp = admin_stamp
    if admin_stamp:
        player.session.cmdset.add("commands.cmdsets.AdminCmdSet")
    mark_account(player)
    player.agent_name = player.agent_name or account.db.agent_name
    if lasting_account(player):
        choose_display(player, {})


def begin_visit(player: Player, name: str) -> Visit:
    server = player.server
    player.visit = Visit(
        server.town,
        name,
        server.secret,
        PlayersTown(server.town, name),
        lambda: server.sources.once(corpus_of).kind,
    )
    player.judge.prepare()
    player.character_id = server.town.character(name).id
    server.visitors[name] = server.by_character[player.character_id] = player
    return player.visit


def mark_account(player: Player) -> None:
    """An account that an agent has used stays marked, whoever logs in to it."""
    if player.agent_name and lasting_account(player):
        player.session.account.db.agent_name = player.agent_name


def choose_display(player: Player, choices: dict[str, Any]) -> None:
    """Adds to the player's choices of colour, width and screen reader, which an account remembers."""
    account = player.session.account if lasting_account(player) else None
    remembered = dict(account.db.display or {}) if account else {}
    player.display = remembered | player.display | choices
    if account and player.display != remembered:
        account.db.display = player.display
    if player.display:
        player.session.send("display", choices=json.dumps(player.display))


def arrive(player: Player, again: bool = False) -> None:
    assert player.visit
    name = player.visit.player
    player.tell(f"Welcome back, {name}.\n" if again else f"Welcome to Middleham, {name}. {_FIRST_STEPS}\n")
    with if_it_can_be_saved(player.server):
        if dawn := player.visit.come_back(int(time.time() // 3600)):
            player.tell(f"{player.visit.narrate(dawn)}\n")
    look_around(player)
    announce(player, f"{shown_name(player)} comes into town.", in_passing=True)


def leave(player: Player) -> None:
    if player.visit:
        name = player.visit.player
        announce(player, f"{name} leaves town.", in_passing=True)
        with if_it_can_be_saved(player.server), transaction.atomic():
            player.visit.end()
            if isinstance(player.session.account, Guest) and name not in player.server.tokens.by_account:
                player.server.town.clear(Place("player", name))
        player.visit = None
        del player.server.visitors[name], player.server.by_character[player.character_id]


def free_guest(server: Server) -> Any:
    """A guest account that nobody is using or may come back to, as new."""
    names = (f"Guest{number}" for number in count(1))
    name = next(name for name in names if not (name in server.visitors or name in server.tokens.by_account))
    gate = server.town.rooms[server.town.content.start]
    with transaction.atomic():
        guest = Guest.objects.filter(username=name).first() or Guest.open(name, None, gate)
        server.town.forget(name)
        guest.body.db.prelogout_location = gate
    return guest


def tidy_town(server: Server, still_here: Container[str | None]) -> None:
    """Does for the players of the last run what their leaving would have, however that run ended."""
    town = server.town
    for character in Character.objects.filter(db_location__in=town.rooms.values()):
        character.step_out()
    for guest in Guest.objects.all():
        if not (guest.key in still_here or guest.key in server.tokens.by_account):
            town.clear(Place("player", guest.key))
    for npc in town.content.people:
        town.clear(Place("npc", npc))
    Account.objects.all_family().filter(db_is_connected=True).update(db_is_connected=False)
