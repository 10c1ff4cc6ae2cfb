"""Evennia's own building commands, for an admin."""

import inspect
import re

from django.db import transaction
from evennia.commands import cmdhandler
from evennia.commands.default import building
from evennia.utils.ansi import strip_ansi

from commands.base import Command
from runtime import presence
from runtime.player import Refusal


class _Destroy(building.CmdDestroy):
    __doc__ = building.CmdDestroy.__doc__
    # Its question would need a second line, and every line here gets one reply.
    confirm = False


# None of these runs code that an admin writes, as @py, @spawn, @scripts and @typeclass do.
STOCK = {
    name.removeprefix("@"): command
    for command in (
        building.CmdDig,
        building.CmdTunnel,
        building.CmdOpen,
        building.CmdLink,
        building.CmdUnLink,
        building.CmdCreate,
        building.CmdCopy,
        building.CmdDesc,
        building.CmdName,
        building.CmdSetObjAlias,
        building.CmdSetHome,
        building.CmdSetAttribute,
        building.CmdTag,
        building.CmdTeleport,
        building.CmdFind,
        building.CmdExamine,
        _Destroy,
    )
    for name in (command.key, *command.aliases)
}


class Build(Command):
    """
    build [COMMAND]
      List Evennia's building commands, or explain one. They start with @, as in: @dig Cellar = down, up
    """

    key = "build"

    async def run(self) -> None:
        if command := STOCK.get(self.args.lower().removeprefix("@")):
            self.player.tell(strip_ansi(inspect.getdoc(command) or ""))
        else:
            keys = dict.fromkeys(f"@{command.key.removeprefix('@')}" for command in STOCK.values())
            self.player.tell(f"{', '.join(keys)}\nType build COMMAND for more.")


class StockCommand(Command):
    """The @ may be left out, except where the word is a player's verb too."""

    key = "@dig"
    aliases = (
        *(f"@{name}" for name in STOCK),
        *(name for name in STOCK if name not in ("create", "examine")),
    )
    auto_help = False
    takes_switches = True

    async def run(self) -> None:
        player = self.player
        assert player.visit, "this command belongs to a character"
        if not player.is_admin():
            raise Refusal("You are no longer an admin, or your password has changed.")
        word, arguments = re.split(r"(?=[\s/])|$", self.raw_string.strip(), maxsplit=1)
        if re.match(r"\S*/ed", arguments, re.IGNORECASE):
            raise Refusal("There is no line editor here. Give the whole text after the =.")
        stock, town = STOCK[word.lower().removeprefix("@")], player.server.town
        room = town.room_of(player.visit.player)
        with self.session.overhearing() as said, transaction.atomic():
            # These commands never wait, so the handler has finished when it returns.
            cmdhandler.cmdhandler(
                self.session, arguments, callertype="session", cmdobj=stock(), cmdobj_key=stock.key
            )
            town.take_stock()
        player.tell("\n".join(said) or "Done.")
        if town.room_of(player.visit.player) != room:
            presence.look_around(player)
