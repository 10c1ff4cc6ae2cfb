"""Finds the command for a line: Middleham's own by the whole first word, and stock ones as Evennia does."""

from typing import Any

from evennia.commands.cmdparser import cmdparser

from world.classic.parsing import first_word

# Evennia's handler imports this module before it defines the name.
CMD_NOMATCH = "__nomatch_command"
EPISODE_CMDSET = "Episode"


def find_command(line: str, cmdset: Any, caller: Any, **options: Any) -> list[tuple[Any, ...]]:
    """The stock parser would also read `@look` and `look-2` as commands, which the classic rules do not."""
    word, rest = first_word(line)
    own, stock, fallback = [], [], []
    for command in cmdset.commands:
        if command.key == CMD_NOMATCH:
            # The handler would come to it too, by a slower way. In an episode it takes nearly every line.
            fallback = [(CMD_NOMATCH, line, command, 0, 1.0, line)]
        elif not hasattr(command, "is_middlehams"):
            stock.append(command)
        elif (word == command.key or word in command.aliases) and _is_typable(command, caller):
            own = [(word, rest, command, len(word), 1.0, word)]
    if own and fallback and hasattr(unmatched := fallback[0][2], "is_middlehams"):
        own = [] if unmatched.takes_over(line, caller) else own
    if stock and cmdset.key != EPISODE_CMDSET:
        typable = [command for command in stock if not command.key.startswith("__")]
        matches = cmdparser(line, typable, caller, **options)
        # Evennia lets `examine` stand for `@examine`, which must not hide the town's own verb.
        exact = [match for match in matches if line.lower().startswith(match[5])]
        return exact or own or matches or fallback
    return own or fallback


def _is_typable(command: Any, caller: Any) -> bool:
    # A key that starts with __ marks one of Evennia's system commands.
    return not command.key.startswith("__") and command.access(caller)
