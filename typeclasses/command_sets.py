"""What accounts and characters give Evennia's command handler, in fewer steps than the stock classes take."""

from itertools import chain
from typing import Any

from evennia.objects.objects import DefaultExit, DefaultObject
from twisted.internet.defer import succeed

_STOCK_HOOKS = (DefaultObject.at_cmdset_get, DefaultExit.at_cmdset_get)


class Unmerged:
    """Stands for a provider's current command set, which the handler would merge anew for every line.

    It skips one that is false, and reads only these two options. It still merges the stacks, and caches that.
    """

    # The town's `go` takes exits, so that the rules hear of it.
    no_exits = True

    def __init__(self, no_objs: bool = True) -> None:
        self.no_objs = no_objs

    def __bool__(self) -> bool:
        return False


class CommandGiver:
    """An account or a character."""

    cmdset: Any
    sessions: Any

    def get_cmdsets(self, caller: Any, current: Any, **options: Any) -> tuple[Unmerged, list[Any]]:
        return Unmerged(no_objs=not self.is_near_commands()), self.cmdset.cmdset_stack

    def is_near_commands(self) -> bool:
        return False

    def execute_cmd(self, raw_string: str, session: Any = None, **kwargs: Any) -> Any:
        """Does nothing during an episode, whose every line must be the player's own."""
        session = session or next(iter(self.sessions.all()), None)
        if session and session.player.episode:
            return succeed(None)
        return super().execute_cmd(raw_string, session=session, **kwargs)  # type: ignore[misc]


def any_commands_near(character: Any) -> bool:
    """Whether the handler need search the room. It would check a lock on each player there, for each line."""
    room = character.location
    if not room or character.cmdset.current.no_objs:
        return False
    here = room.contents_cache.get
    kinds = (here(content_type=kind) for kind in ("object", "npc", "exit"))
    for thing in chain((room,), character.contents, *kinds):
        if type(thing).at_cmdset_get not in _STOCK_HOOKS:
            return True
        for cmdset in thing.cmdset.cmdset_stack:
            if cmdset.commands and cmdset.key != "ExitCmdSet":
                return True
    return False
