"""Evennia's own building commands, for an admin."""

import inspect
import re
from typing import Any

from evennia.commands.default import building
from evennia.utils.ansi import strip_ansi

from commands.base import Command


class _ForAdmins:
    """Goes before a stock command, to say why it won't run."""

    args: str
    session: Any
    locks = "cmd:all()"
    auto_help = False
    # Scripts that build a town send @destroy as one line, and answer no question.
    confirm = False

    def at_pre_cmd(self) -> bool:
        player = self.session.player
        if not player.is_admin():
            player.tell("You are no longer an admin, or your password has changed.", error="refused")
        elif re.match(r"\S*/ed", self.args, re.IGNORECASE):
            player.tell("There is no line editor here. Give the whole text after the =.", error="refused")
        else:
            return False
        return True


# None of these runs code that an admin writes, as @py, @spawn, @scripts and @typeclass do.
STOCK: list[Any] = [
    type(command.__name__, (_ForAdmins, command), {"__doc__": command.__doc__})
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
        building.CmdLock,
        building.CmdTag,
        building.CmdTeleport,
        building.CmdFind,
        building.CmdExamine,
        building.CmdDestroy,
    )
]
_BY_NAME = {name.removeprefix("@"): one for one in STOCK for name in (one.key, *one.aliases)}


class Build(Command):
    """
    build [COMMAND]
      List Evennia's building commands, or explain one. They start with @, as in: @dig Cellar = down, up
    """

    key = "build"

    async def run(self) -> None:
        if command := _BY_NAME.get(self.args.lower().removeprefix("@")):
            self.player.tell(strip_ansi(inspect.getdoc(command) or ""))
        else:
            keys = [f"@{command.key.removeprefix('@')}" for command in STOCK]
            self.player.tell(f"{', '.join(keys)}\nType build COMMAND for more.")
