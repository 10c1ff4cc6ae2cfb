"""Turns a guest into an account where they stand. The character stays the same one, so it loses nothing."""

from django.db import transaction
from evennia.accounts.models import AccountDB
from evennia.objects.models import ObjectDB

from runtime import presence
from runtime.player import Player
from typeclasses.accounts import Account


def make_account(player: Player, name: str, password_hash: str) -> None:
    visit, account, server = player.visit, player.session.account, player.server
    assert visit
    body, was_called = account.body, presence.shown_name(player)
    # Evennia's cached objects are changed only once the database has been.
    with transaction.atomic():
        visit.keep_plot()
        AccountDB.objects.filter(id=account.id).update(
            username=name, password=password_hash, db_typeclass_path=Account.path
        )
        ObjectDB.objects.filter(id=body.id).update(db_key=name)
        chosen = {"display": player.display, "horn": player.chosen_horn, "agent_name": player.agent_name}
        account.attributes.batch_add(*((key, value) for key, value in chosen.items() if value))
    account.set_class_from_typeclass(Account.path)
    account.username = body.db_key = player.session.uname = name
    account.password = password_hash
    server.town.forget_name(visit.player)
    del server.visitors[visit.player]
    presence.begin_visit(player, name).take_gifts_of(visit)
    player.tell(f"You are now {name}, and keep all that you had. To come back: connect {name} PASSWORD")
    presence.announce(player, f"{was_called} is now called {name}.")
