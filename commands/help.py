"""Help, from the docstrings of the commands that work where the player is."""

import inspect
import re

from commands import town
from commands.base import Command
from commands.club import task_in_hand
from jazz import ANSWER_HELP
from middleham.text import shorten
from runtime.player import Refusal

_EPISODE_VERBS = (town.Look, town.Go, town.Examine, town.Take, town.Give, town.Use, town.Talk)
_INTRIGUE_VERBS = (*_EPISODE_VERBS, town.Drop, town.Wait, town.Accuse)
_AT_THE_GATE = (
    "Middleham is a town whose people remember how you treat them. Come in, and explore or play for a score."
)
_IN_TOWN = "Explore, talk to the townsfolk, play a scored episode, or find the jazz club under the tavern."
_IN_AN_EPISODE = "Every line spends a turn, even a slip, except help, inventory, episode and quit."
_IN_AN_INTRIGUE = (
    "Every line spends a turn except help, inventory, journal, map, episode and quit. See help intrigue."
)
_INTRIGUE = """\
The open town and intrigue episodes go by these rules.
  Say one thing at a time, in your own words. You can greet people, praise them, ask about a subject, a \
person or a thing, offer help, give your word, take it back, ask for more time, ask for their good \
word, or apologise.
  Everyone has a subject that they long to be asked about, and one that stings. Greet them and listen, \
or ask a neighbour.
  People tell what they know to those they trust. Blunt questions, bribes, insults and theft make them \
suspicious, and enough of that shuts their door. Saying a thing twice earns nothing.
  A promise has a deadline. A lie may be checked. What you do to one person, the rest will hear of.
  A slight is pardoned once for the asking. A bribe, or anything worse, has a price.
  Part of a name will do, and go takes a step toward any place or person: go tavern. The journal \
keeps what you are told."""


class Help(Command):
    """
    help [COMMAND]
      List the commands, or explain one.
    """

    key = "help"

    async def run(self) -> None:
        player, topic = self.player, self.args.lower()
        commands = [type(command) for command in self.cmdset if command.auto_help and "_" not in command.key]
        intrigue = player.episode is not None and player.episode.game.view()["rules"] == "intrigue"
        verbs = _EPISODE_VERBS if player.episode and not task_in_hand(player) else ()
        commands = sorted(
            [*commands, *(_INTRIGUE_VERBS if intrigue else verbs)], key=lambda command: command.key
        )
        if topic == "intrigue":
            player.tell(_INTRIGUE)
            return
        if not topic:
            usages = [line for command in commands for line in _page(command).split("\n") if line[0] != " "]
            advice = _IN_AN_EPISODE if player.episode else _IN_TOWN if player.visit else _AT_THE_GATE
            advice = ANSWER_HELP if task_in_hand(player) else _IN_AN_INTRIGUE if intrigue else advice
            player.tell(
                "\n".join([advice, *(f"  {usage}" for usage in usages), "Type help COMMAND for more."])
            )
            return
        if topic.startswith("@") and player.is_admin():
            raise Refusal(f"Type build {shorten(topic, 40)} for that.")
        for command in commands:
            if topic.split()[0] in (command.key, *command.aliases):
                also = f"\n  Also: {', '.join(sorted(command.aliases))}" if command.aliases else ""
                player.tell(_page(command) + also)
                return
        raise Refusal(f"There is no help on '{shorten(topic, 40)}' here. Type help for the commands.")


def _page(command: type[Command]) -> str:
    """The docstring with each explanation on one line, for the client's own width."""
    return re.sub(
        r"(?m)^(  .*(?:\n  .*)+)",
        lambda text: "  " + " ".join(text[1].split()),
        inspect.getdoc(command) or "",
    )
