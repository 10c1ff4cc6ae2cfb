"""The commands of the greeting: the ways in."""

from typing import Any

from django.contrib.auth.hashers import check_password, make_password
from django.db import transaction
from evennia.accounts.models import AccountDB
from evennia.commands.cmdhandler import CMD_NOMATCH

from commands.base import Command
from middleham.logins import stray_at_gate
from runtime import guest_accounts, presence, reconnecting, typed_logins
from runtime.credentials import check_name, check_new_password
from runtime.limits import OverLimit
from runtime.login_queue import hashed_aside, login_turn
from runtime.player import Refusal
from runtime.player_names import is_taken, likenesses
from typeclasses.accounts import Account, account_names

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
        # The line is not repeated, since it may be a name and a password.
        typed_logins.mask(self.player, stray_at_gate(self.raw_string))
        raise Refusal(typed_logins.OUTSIDE_THE_GATE)


class AlreadyIn(Command):
    key = "connect"
    aliases = ("guest",)
    auto_help = False

    async def run(self) -> None:
        raise Refusal(f"You are already in town as {self.account.key}. To be someone else, quit first.")


class Guest(Command):
    """
    guest
      Come in with no account. The town forgets a guest who leaves, unless they first use create.
    """

    key = "guest"

    async def run(self) -> None:
        player = self.player
        player.spend("logins_per_minute")
        async with login_turn():
            if player.connected:
                presence.enter(player, presence.free_guest(player.server))
                presence.arrive(player)


class _WithPassword(Command):
    def credentials(self) -> tuple[str, str]:
        """The name and the password, which is empty if it has yet to be asked for."""
        given, self.player.credentials = self.player.credentials, None
        if not (given and given[0]):
            raise Refusal(f"Give a name and a password, as in: {self.key} NAME PASSWORD.")
        return given

    def open_account(self, name: str, password_hash: str) -> Any:
        town = self.player.server.town
        with transaction.atomic():
            return Account.open(name, password_hash, town.rooms[town.content.start])

    def come_in(self, account: Any, admin_stamp: str | None = None) -> None:
        if self.player.connected:
            presence.enter(self.player, account, admin_stamp)
            reconnecting.welcome(self.player)


class Create(_WithPassword):
    """
    create NAME PASSWORD
      Make an account and come in. A guest who does so keeps everything.
      Telnet is not encrypted, so use a password that you use nowhere else.
      The name is one word. Leave the password out to be asked for it, unseen.
    """

    key = "create"

    async def run(self) -> None:
        if account := presence.lasting_account(self.player):
            raise Refusal(f"You are already in town as {account}. To be someone else, quit first.")
        name, password = self.credentials()
        self._check_free(name)
        if not password:
            typed_logins.ask_password(self.player, self.key, name)
            return
        check_new_password(password)
        self.player.spend("accounts_per_hour")
        was_guest = self.player.visit is not None
        password_hash = await hashed_aside(make_password, password)
        async with login_turn():
            self._check_free(name)
            if self.player.visit:
                guest_accounts.make_account(self.player, name, password_hash)
            elif not was_guest:
                self.come_in(self.open_account(name, password_hash))
        typed_logins.remember_password(self.player, password)
        if " " in password:
            self.player.tell(
                f"Your name is {name}. All that you typed after it, with its spaces, is your password."
            )

    def _check_free(self, name: str) -> None:
        check_name(name)
        server = self.player.server
        if server.admins.find(name) or AccountDB.objects.filter(username__iexact=name).exists():
            raise Refusal(f"The name {name} is taken. If it is yours, use connect.")
        if is_taken(name, likenesses([*account_names(), *server.admins.hashes()])):
            raise Refusal(f"The name {name} looks too much like one that is taken. Choose another.")
        # Evennia's own superuser is an Account too, and guests are not.
        if Account.objects.filter(is_superuser=False).count() >= (most := server.rates.limits.accounts):
            raise OverLimit(f"This server's limit is {most} accounts. You can still come in as a guest.")


class Connect(_WithPassword):
    """
    connect NAME PASSWORD
      Come back to where you left off, in the town or in an episode.
      Leave the password out to be asked for it, unseen.
    """

    key = "connect"

    async def run(self) -> None:
        name, password = self.credentials()
        player = self.player
        if not password:
            typed_logins.ask_password(player, self.key, name)
            return
        player.spend("logins_per_minute")
        # A try counts as wrong until it proves right, or many at once would all get through.
        tries = (("wrong_passwords_per_name", name.lower()[:40]), ("wrong_passwords_per_hour", ""))
        for limit, detail in tries:
            player.spend(limit, detail)
        admin, admin_stamp = player.server.admins.find(name), player.server.admins.stamp(name)
        account = AccountDB.objects.filter(username__iexact=name).first()
        password_hash = admin[1] if admin else account and account.password
        if not (password_hash and await hashed_aside(check_password, password, password_hash)):
            raise Refusal("That name and password don't match an account. To make one, use create.")
        for limit, detail in tries:
            player.server.rates.refund(limit, player.session.address, detail)
        async with login_turn():
            if admin:
                account = AccountDB.objects.filter(username__iexact=name).first() or self.open_account(*admin)
                account.password = password_hash
            self.come_in(account, admin_stamp)
        typed_logins.remember_password(player, password)
