"""What players do among themselves, besides `say`."""

import time

from commands.base import Command
from commands.town import TownCommand
from middleham.text import shorten
from runtime import presence
from runtime.player import Player, Refusal, notify
from runtime.watchers import may_watch
from world.classic.parsing import first_word, unquoted


class Emote(TownCommand):
    """
    emote ACTION
      Act something out for the other players in the room: emote bows low.
    """

    key = "emote"
    aliases = ("pose", "me", ":")

    async def run(self) -> None:
        if not self.args:
            raise Refusal("Emote what? For example: emote bows low.")
        self.player.spend("speech_per_minute")
        self.player.conversation.chatted_at = time.monotonic()
        # The star keeps an emote from passing for the game's own news of what someone did.
        text = f"* {presence.shown_name(self.player)} {self.args}"
        self.player.tell(text)
        presence.announce(self.player, text)


class Whisper(TownCommand):
    """
    whisper PLAYER MESSAGE
      Speak to one player in the room, unheard by the rest. The start of their name will do.
    """

    key = "whisper"

    async def run(self) -> None:
        name, rest = first_word(self.args)
        if name == "to":
            name, rest = first_word(rest)
        name, glued, more = name.partition("=")
        message = unquoted(f"{more} {rest}".strip() if glued else rest.removeprefix("=").strip())
        if not (name and message):
            raise Refusal("Whisper what, and to whom? For example: whisper Ann meet me at the tavern.")
        hearer = self._hearer(name)
        self.player.spend("speech_per_minute")
        self.player.conversation.chatted_at = time.monotonic()
        self.player.tell(f'You whisper to {presence.shown_name(hearer)}, "{message}"')
        notify([hearer], f'{presence.shown_name(self.player)} whispers to you, "{message}"')

    def _hearer(self, name: str) -> Player:
        here = presence.company(self.player, self.room)
        found = [one for one in here if one.lower() == name] or [
            one for one in here if one.lower().startswith(name)
        ]
        if not found:
            raise Refusal(f"No player here is called '{shorten(name, 40)}'. For the townsfolk, use talk.")
        if len(found) > 1:
            raise Refusal(f"Do you mean {' or '.join(found[:5])}?")
        return self.player.server.visitors[found[0]]


class Who(Command):
    """
    who
      List the players in town, and where they are.
    """

    key = "who"

    async def run(self) -> None:
        visitors = self.player.server.visitors
        lines = [f"  {presence.shown_name(one)}: {_whereabouts(one)}" for _, one in sorted(visitors.items())]
        self.player.tell("\n".join([f"Players in town: {len(lines)}", *lines]))


def _whereabouts(player: Player) -> str:
    if player.episode and not player.episode.on_stage:
        return "in an episode" + ", which you may watch" * may_watch(player.server, player.episode.name)
    assert player.visit
    town = player.visit.town
    return town.scene(town.room_of(player.visit.player)).name
