"""The commands of the greeting: the ways in."""

import re

from django.contrib.auth.hashers import check_password, make_password
from django.db import transaction
from evennia.accounts.models import AccountDB
from evennia.commands.cmdhandler import CMD_NOMATCH
from twisted.internet.threads import deferToThread

from commands import presence
from commands.base import Command
from commands.player import Refusal
from typeclasses.accounts import Account
from world.classic.parsing import unquoted

SHORTEST_PASSWORD = 8

GREETING = """\
M I D D L E H A M
A small town with a long memory.

  guest                   come in now, and be forgotten when you go
  create NAME PASSWORD    make an account, and be remembered
  connect NAME PASSWORD   come back
  help                    learn more"""


class Greet(Command):
    key = "look"
    aliases = ("l",)
    auto_help = False

    async def run(self) -> None:
        self.player.tell(GREETING)


class NotInYet(Command):
    key = CMD_NOMATCH

    async def run(self) -> None:
        # The line is not repeated, since it may be a mistyped `connect` with its password.
        raise Refusal(
            "You are still outside the gate. Type guest, create NAME PASSWORD or connect NAME PASSWORD."
        )


class AlreadyIn(Command):
    key = "connect"
    aliases = ("create", "guest")
    auto_help = False

    async def run(self) -> None:
        raise Refusal(f"You are already in town as {self.account.key}. To be someone else, quit first.")


class Guest(Command):
    """
    guest
      Come in with no account. The town forgets a guest who leaves.
    """

    key = "guest"

    async def run(self) -> None:
        presence.enter(self.player, presence.free_guest(self.player.venue))


class _WithPassword(Command):
    def credentials(self) -> tuple[str, str]:
        parts = self.args.split(maxsplit=1)
        if len(parts) != 2:
            raise Refusal(f"Give a name and a password, as in: {self.key} NAME PASSWORD.")
        return unquoted(parts[0]), unquoted(parts[1])


class Create(_WithPassword):
    """
    create NAME PASSWORD
      Make an account and come in. Telnet is not encrypted, so use a password that you use nowhere else.
    """

    key = "create"

    async def run(self) -> None:
        name, password = self.credentials()
        self._check_name(name)
        if len(password) < SHORTEST_PASSWORD:
            raise Refusal(f"A password needs at least {SHORTEST_PASSWORD} characters.")
        # Hashing takes a third of a second, which the other players should not wait for.
        password_hash = await deferToThread(make_password, password)
        self._check_name(name)
        town = self.player.venue.town
        with transaction.atomic():
            account = Account.open(name, password_hash, town.rooms[town.content.start])
        if self.player.connected:
            presence.enter(self.player, account)

    def _check_name(self, name: str) -> None:
        if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]{1,23}", name):
            raise Refusal("A name is 2 to 24 letters from A to Z, digits, _ or -, and starts with a letter.")
        if re.fullmatch(r"guest\d*", name.lower()):
            raise Refusal("That name is kept for guests. Choose another.")
        people = self.player.venue.town.content.people
        if any(
            name.lower() in (key, *person.aliases, *person.name.lower().split())
            for key, person in people.items()
        ):
            raise Refusal(f"One of the townsfolk already answers to {name}. Choose another name.")
        if AccountDB.objects.filter(username__iexact=name).exists():
            raise Refusal(f"The name {name} is taken. If it is yours, use connect.")


class Connect(_WithPassword):
    """
    connect NAME PASSWORD
      Come back to where you left off.
    """

    key = "connect"

    async def run(self) -> None:
        name, password = self.credentials()
        account = AccountDB.objects.filter(username__iexact=name).first()
        if not (account and await deferToThread(check_password, password, account.password)):
            raise Refusal("That name and password don't match an account. To make one, use create.")
        if self.player.connected:
            presence.enter(self.player, account)
