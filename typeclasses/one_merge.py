"""Spares Evennia's command handler a merge of command sets that it would make anew for every line."""

from typing import Any


class _NothingToAdd:
    """The handler adds this to a running total, for hooks that we lack, unless it is false."""

    # Exits and items have no commands of their own: they go through the rules.
    no_objs = True

    def __bool__(self) -> bool:
        return False


class OneMerge:
    """For sessions, accounts and characters. The merge of their stacks, which is cached, is still made."""

    cmdset: Any

    def get_cmdsets(self, caller: Any, current: Any, **options: Any) -> tuple[Any, list[Any]]:
        return _NothingToAdd(), self.cmdset.cmdset_stack
