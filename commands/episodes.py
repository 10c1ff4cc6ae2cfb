"""Starting, playing and leaving an episode."""

import inspect
from contextlib import suppress

from evennia.commands.cmdhandler import CMD_NOMATCH

from commands.base import Command
from middleham.text import shorten
from runtime import presence, rounds, seating, watchers
from runtime.episode_options import listing, read_choice, split_words
from runtime.player import Refusal
from runtime.saving import NotSaved
from runtime.tables import Table
from world.classic.parsing import first_word


class Episode(Command):
    """
    episode start OBJECTIVE [seed=N] [rules=classic|intrigue] [contact=KEY]
      Play a scored game in a private copy of the town. Type episode to list the objectives, and help intrigue
      for those rules. If you choose the seed or the contact, the episode is marked as practice.
    episode status
      See your aim and your turns.
    episode leave
      Give up. The episode is recorded with no scores, and a leaderboard counts it as a loss.
    episode watch on|off
      Let others watch your episodes as you play them, or stop that. It starts off.
    episode key
      Get a key to this episode, for a guest to come back with if the connection drops.
      With an account you need none: connect brings you back.
    episode resume KEY
      Go back to that episode.
    """

    key = "episode"

    async def run(self) -> None:
        player = self.player
        word, rest = first_word(self.args)
        if word == "start":
            self._start(rest.lower().split())
        elif word == "watch":
            self._allow_watching(rest.lower())
        elif word == "resume":
            self._resume(rest.lower())
        elif word not in ("", "status", "leave", "key"):
            raise Refusal(f"There is no 'episode {shorten(word, 40)}'. Use episode start, status or leave.")
        elif not player.episode:
            raise Refusal(f"You are not in an episode. To begin one:\n{listing(player.server.sources)}")
        elif word == "leave":
            seating.give_up(player)
        elif word == "key" and presence.lasting_account(player):
            player.tell("You need no key: if your connection drops, connect brings you back to this episode.")
        elif word == "key":
            key = player.server.unfinished.new_key(player.episode.name, player.seat)
            player.tell(f"If your connection drops, connect again and type: episode resume {key}", key=key)
        else:
            player.tell(player.episode.game.status(player.seat))

    def _start(self, words: list[str]) -> None:
        player, sources = self.player, self.player.server.sources
        seating.check_unseated(player)
        objectives, options = split_words(words)
        if len(objectives) != 1:
            raise Refusal(f"Name one objective, and write any option as in seed=7:\n{listing(sources)}")
        choice = read_choice(objectives[0], options, sources, player.is_owner)
        seating.start(player, Table("", choice, None, {player: choice.seat}))

    def _resume(self, key: str) -> None:
        player = self.player
        seating.check_unseated(player)
        held = player.server.unfinished.of_key(key)
        if not (held and seating.take_up(player, *held)):
            raise Refusal("No unfinished episode has that key.")
        presence.announce(player, f"{presence.shown_name(player)} steps away to play an episode.")
        seating.welcome_back(player)

    def _allow_watching(self, choice: str) -> None:
        player = self.player
        if choice not in ("on", "off"):
            raise Refusal("Type episode watch on to let others watch your episodes, or episode watch off.")
        player.watchable = choice == "on"
        watchers.allow(player)
        who = "Anyone" if player.watchable else "Nobody"
        player.tell(f"{who} may watch your episodes, until you disconnect.")


class EpisodeInAnyGame(Episode):
    # The help above names two games and their options, and is part of the released games' text.
    __doc__ = (
        "episode start OBJECTIVE [rules=GAME] [OPTION=VALUE]\n"
        "  Play a scored game, once this one is over. Outside an episode, type episode to list them.\n"
        "episode status" + (inspect.getdoc(Episode) or "").partition("episode status")[2]
    )

    key = "episode"


class Notebook(Command):
    """
    notebook
      See all that you have learned. It spends nothing.
    """

    key = "notebook"
    aliases = ("notes",)

    async def run(self) -> None:
        assert self.player.episode, "only a seated player has this command"
        self.player.tell(self.player.episode.game.status(self.player.seat))


class Quit(Command):
    """
    quit
      Leave the game. An unfinished episode is recorded as left, and not scored.
    """

    key = "quit"

    async def run(self) -> None:
        player = self.player
        player.quitting = True
        # On the page this is also how one logs out.
        if player.episode and player.tab and presence.lasting_account(player):
            player.tell("Your episode waits for you to log in again.")
        elif player.episode:
            # Then the seat is kept, as for a dropped connection.
            with suppress(NotSaved):
                seating.give_up(player)
        player.tell("Farewell.", closing=True)


class Turn(Command):
    """Every line that is no free command. The rules read it, and say whether it spends a turn."""

    key = CMD_NOMATCH

    async def run(self) -> None:
        await rounds.play_line(self.player, self.raw_string.strip())
