"""Finds the command for a line: Middleham's own by the whole first word, and stock ones as Evennia does."""

from typing import Any, NamedTuple

from evennia.commands.cmdparser import cmdparser

from world.classic.parsing import first_word

# Evennia's handler imports this module before it defines the name.
CMD_NOMATCH = "__nomatch_command"
EPISODE_CMDSET = "Episode"


class _Index(NamedTuple):
    """`commands` is the list that it was made from."""

    commands: list[Any]
    size: int
    own: dict[str, list[Any]]
    stock: list[Any]
    no_match: list[Any]


def find_command(line: str, cmdset: Any, caller: Any, **options: Any) -> list[tuple[Any, ...]]:
    """The stock parser would also read `@look` and `look-2` as commands, which the classic rules do not."""
    word, rest = first_word(line)
    _, _, by_word, stock, no_match = _index_of(cmdset)
    own = [(word, rest, one, len(word), 1.0, word) for one in by_word.get(word, ()) if one.access(caller)]
    del own[:-1]
    # The handler would come to it too, by a slower way. In an episode it takes nearly every line.
    fallback = [(CMD_NOMATCH, line, one, 0, 1.0, line) for one in no_match]
    if own and no_match and hasattr(no_match[0], "is_middlehams") and no_match[0].takes_over(line, caller):
        own = []
    if stock and cmdset.key != EPISODE_CMDSET:
        matches = cmdparser(line, stock, caller, **options)
        # Evennia lets `examine` stand for `@examine`, which must not hide the town's own verb.
        exact = [match for match in matches if line.lower().startswith(match[5])]
        return exact or own or matches or fallback
    return own or fallback


def _index_of(cmdset: Any) -> _Index:
    index: _Index | None = vars(cmdset).get("middleham_index")
    if index and index.commands is cmdset.commands and index.size == len(cmdset.commands):
        return index
    index = cmdset.middleham_index = _Index(cmdset.commands, len(cmdset.commands), {}, [], [])
    for command in cmdset.commands:
        if command.key == CMD_NOMATCH:
            index.no_match[:] = [command]
        # A key that starts with __ marks one of Evennia's system commands.
        elif command.key.startswith("__"):
            continue
        elif hasattr(command, "is_middlehams"):
            for word in (command.key, *command.aliases):
                index.own.setdefault(word, []).append(command)
        else:
            index.stock.append(command)
    return index
