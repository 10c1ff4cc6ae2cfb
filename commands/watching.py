"""Watching someone else's episode."""

from commands.base import Command
from middleham.text import shorten
from runtime import watchers
from runtime.player import Episode, Refusal


class Watch(Command):
    """
    watch [PLAYER]
      List the episodes that may be watched, or follow one as it is played. Type watch off to stop.
    """

    key = "watch"

    async def run(self) -> None:
        wanted = self.args.lower()
        if not wanted:
            self._list()
        elif wanted in ("off", "stop"):
            watchers.stop(self.player)
            self.player.tell("You are watching nobody.")
        else:
            episode = self._find(wanted)
            names, so_far = " and ".join(watchers.players_of(episode)), watchers.follow(self.player, episode)
            self.player.tell(f"You are watching {names}.\n{so_far}".rstrip())

    def _list(self) -> None:
        lines = [
            f"  watch {live['code']}   {live['player']}{' (agent)' * live['agent']}: "
            f"{live['objective']}, turn {live['turns']} of {live['max_turns']}"
            for live in watchers.live_episodes(self.player.server)
        ]
        self.player.tell("\n".join(lines) or "Nobody is playing who has typed episode watch on.")

    def _find(self, wanted: str) -> Episode:
        named = [one for one in self.player.server.unfinished.live.values() if wanted in _names(one)]
        if not named:
            raise Refusal(
                f"Nobody called '{shorten(self.args, 40)}' is in an episode. Type watch for a list."
            )
        if willing := list(filter(watchers.may_watch, named)):
            return willing[0]
        if all(player.watchable for player in named[0].occupants()):
            raise Refusal(named[0].brief.closed_because)
        raise Refusal("That player has not allowed watching. They can, with episode watch on.")


def _names(episode: Episode) -> list[str]:
    accounts = (player.visit.player for player in episode.occupants() if player.visit)
    return [name.lower() for name in (watchers.code_of(episode), *watchers.players_of(episode), *accounts)]
