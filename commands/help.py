"""Help, from the docstrings of the commands that work where the player is, and from rule sets' briefs."""

import inspect
import re
from typing import NamedTuple

from commands.base import Command, stock_help
from middleham.briefs import Verb
from middleham.text import shorten
from runtime.player import Refusal
from world.registry import rule_sets

_AT_THE_GATE = (
    "Middleham is a town whose people remember how you treat them. Come in, and explore or play for a score."
)
_IN_TOWN = (
    "Explore, talk to the townsfolk, solve the daily case, play a scored episode, or find the jazz club "
    "under the tavern. Beside one of the townsfolk, just type a sentence."
)


class _Page(NamedTuple):
    key: str
    aliases: tuple[str, ...]
    text: str


class Help(Command):
    """
    help [COMMAND]
      List the commands, or explain one.
    """

    key = "help"

    async def run(self) -> None:
        player, topic, episode = self.player, self.args.lower(), self.player.episode
        own = (one for one in self.cmdset if isinstance(one, Command) and one.access(self.caller))
        commands = [type(command) for command in own if command.auto_help and "_" not in command.key]
        pages = sorted([*map(_of_command, commands), *map(_of_verb, episode.brief.verbs if episode else ())])
        if not topic:
            usages = [f"  {line}" for page in pages for line in page.text.split("\n") if line[0] != " "]
            advice = episode.brief.advice if episode else _IN_TOWN if player.visit else _AT_THE_GATE
            player.tell("\n".join([advice, *usages, *stock_help(self), "Type help COMMAND for more."]))
            return
        if stock := stock_help(self, topic):
            player.tell(stock[0])
            return
        if topic.startswith("@") and player.is_admin():
            raise Refusal(f"Type build {shorten(topic, 40)} for that.")
        for key, aliases, text in pages:
            if topic.split()[0] in (key, *aliases):
                player.tell(text + (f"\n  Also: {', '.join(sorted(aliases))}" if aliases else ""))
                return
        for command in commands:
            if topic.split()[0] in command.help_words:
                player.tell(_of_command(command).text)
                return
        for rules in rule_sets():
            if topic in rules.brief.topics:
                player.tell(rules.brief.topics[topic])
                return
        raise Refusal(f"There is no help on '{shorten(topic, 40)}' here. Type help for the commands.")


def _of_command(command: type[Command]) -> _Page:
    """The docstring with each explanation on one line, for the client's own width."""
    text = re.sub(
        r"(?m)^(  .*(?:\n  .*)+)",
        lambda text: "  " + " ".join(text[1].split()),
        inspect.getdoc(command) or "",
    )
    return _Page(command.key, tuple(command.aliases), text)


def _of_verb(verb: Verb) -> _Page:
    return _Page(verb.key, verb.aliases, f"{verb.usage}\n  {verb.help}")
