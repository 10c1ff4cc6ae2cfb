"""Accounts, each with one character of the same name."""

from typing import Any

from django.contrib.auth.hashers import make_password
from evennia.accounts.accounts import DefaultAccount
from evennia.accounts.models import AccountDB
from evennia.utils import create

from typeclasses.command_sets import CommandGiver
from typeclasses.objects import OFF_LIMITS, Character, Room


class Account(CommandGiver, DefaultAccount):
    @classmethod
    def open(cls, name: str, password_hash: str | None, home: Room) -> Any:
        """Takes a hash, since making one would stall every player. With none, no password logs in."""
        account = create.create_account(name, None, None, typeclass=cls)
        account.password = password_hash or make_password(None)
        account.save(update_fields=["password"])
        character = create.create_object(Character, name, home=home, locks=f"puppet:pid({account.id})")
        account.characters.add(character)
        account.db._last_puppet = character
        return account

    @property
    def body(self) -> Any:
        return self.db._last_puppet

    def access(self, accessing_obj: Any, access_type: str = "read", *args: Any, **kwargs: Any) -> bool:
        return access_type not in OFF_LIMITS and super().access(accessing_obj, access_type, *args, **kwargs)

    def empower(self, is_admin: bool) -> None:
        """Evennia's building commands check these permissions on whatever they change."""
        if is_admin != self.permissions.has("Developer"):
            (self.permissions.add if is_admin else self.permissions.remove)("Developer")

    def at_post_login(self, session: Any = None, **kwargs: Any) -> None:
        self.puppet_object(session, self.body)


class Guest(Account):
    """Lent to one visitor after another, since deleting an account is slow."""


def account_names() -> list[str]:
    return list(AccountDB.objects.values_list("username", flat=True))


def agent_accounts() -> set[str]:
    """The names of those that an agent has used."""
    return set(
        AccountDB.objects.filter(db_attributes__db_key="agent_name").values_list("username", flat=True)
    )
