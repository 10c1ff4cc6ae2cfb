"""The base of Middleham's own commands, and help for the stock Evennia commands beside them."""

import inspect
from collections.abc import Collection, Sequence
from copy import copy
from typing import Any

from evennia.commands.cmdhandler import CMD_NOINPUT
from evennia.commands.command import Command as EvenniaCommand
from evennia.utils.ansi import strip_ansi

from runtime.player import Player


class Command(EvenniaCommand):
    """A subclass writes `run`, which may wait, and may raise `Refusal`. Its docstring is its help."""

    key: str
    aliases: Sequence[str] = ()
    # Other words for which `help` shows this command's page.
    help_words: Collection[str] = ()
    # The parser is imported too early to ask for this class.
    is_middlehams = True
    # A player has one line in hand at a time, so no line needs a copy of the command.
    retain_instance = True
    args: str
    raw_string: str

    @property
    def player(self) -> Player:
        player: Player = self.session.player
        return player

    async def run(self) -> None:
        raise NotImplementedError

    def takes_over(self, line: str, caller: Any) -> bool:
        """For the command that gets unmatched lines: whether it also wants this one, which has matched."""
        return False

    def access(self, caller: Any, access_type: str = "cmd", *args: Any, **kwargs: Any) -> bool:
        """Spares most lines the `eval` in Evennia's check of a lock."""
        is_open = access_type == "cmd" and self.lock_storage == "cmd:all();"
        return is_open or bool(super().access(caller, access_type, *args, **kwargs))

    def func(self) -> None:
        # Evennia never awaits `func`, so the session does. With no session there is no player to act.
        if session := self.session:
            # Evennia 5 forgets a merged command set that nothing refers to, and merges again for every line.
            session.merged_cmdset = self.cmdset
            session.carry_out((copy(self) if session.queue else self).run())


class NoInput(Command):
    key = CMD_NOINPUT

    async def run(self) -> None:
        """An empty line gets the prompt again."""


def stock_help(asking: Command, topic: str = "") -> list[str]:
    """A line for each stock command that the player may use here, or the docstring of the one named."""
    commands = [
        command
        for command in sorted(asking.cmdset, key=lambda command: command.key)
        if not (isinstance(command, Command) or command.key.startswith("__") or asking.player.episode)
        and command.auto_help
        and command.access(asking.caller)
    ]
    pages = [
        (one, strip_ansi(inspect.cleandoc(one.get_help(asking.caller, asking.cmdset)))) for one in commands
    ]
    if topic:
        return [page for command, page in pages if topic in (command.key, *command.aliases)]
    return [f"  {command.key}: {page}".partition("\n")[0] for command, page in pages]
