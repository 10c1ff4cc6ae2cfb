"""The base of every command."""

from collections.abc import Sequence

from django.db import connection
from evennia.commands.cmdhandler import CMD_NOINPUT
from evennia.commands.command import Command as EvenniaCommand
from evennia.utils import logger
from twisted.internet.defer import Deferred

from middleham.errors import MiddlehamError
from runtime.player import Player


class Command(EvenniaCommand):
    """A subclass writes `run`, and its docstring is its help."""

    key: str
    aliases: Sequence[str] = ()
    takes_switches = False
    # A command belongs to one player, who has one line in hand at a time, so no line needs a copy of it.
    retain_instance = True
    args: str
    raw_string: str

    @property
    def player(self) -> Player:
        player: Player = self.session.player
        return player

    async def run(self) -> None:
        raise NotImplementedError

    def func(self) -> None:
        # Evennia never awaits `func`, so the session does, before it replies.
        self.session.running = Deferred.fromCoroutine(self._run_guarded(self.player))
        # Evennia 5 forgets a merged command set once nothing refers to it, and merges again for every line.
        self.session.merged_cmdset = self.cmdset

    async def _run_guarded(self, player: Player) -> None:
        # Evennia's own handler would show the player the error, and log the line with any password in it.
        try:
            await self.run()
        except MiddlehamError as error:
            text = str(error)
            sentence = text if text.endswith((".", "?")) or "\n" in text else f"{text[0].upper()}{text[1:]}."
            player.tell(sentence, error=getattr(error, "code", "refused"))
        except Exception:
            logger.log_trace()
            # After PostgreSQL has restarted, the next line then gets a new connection.
            connection.close_if_unusable_or_obsolete()
            player.tell("Something went wrong on the server. The cause is in its log.", error="server_error")


class NoInput(Command):
    key = CMD_NOINPUT

    async def run(self) -> None:
        """An empty line gets the prompt again."""
