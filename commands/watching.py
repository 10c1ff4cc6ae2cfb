"""Watching someone else's episode."""

import re

from commands.base import Command
from middleham.text import shorten
from runtime import watchers
from runtime.player import Refusal


class Watch(Command):
    """
    watch [PLAYER]
      List the episodes that may be watched, or read one from its start and follow it to its end.
      Type watch off to stop.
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
            self._follow(self._unfinished(wanted) or self._ended(wanted))

    def _list(self) -> None:
        lines = [
            f"  watch {live['code']}   {live['label']}: "
            f"{live['objective']}, turn {live['turns']} of {live['max_turns']}"
            for live in watchers.live_episodes(self.player.server)
        ]
        self.player.tell("\n".join(lines) or "Nobody is playing who has typed episode watch on.")

    def _unfinished(self, wanted: str) -> list[str]:
        """The episodes with this code or player: any that is running, or waiting and watchable."""
        server, taken = self.player.server, watchers.taken_names()
        live = server.unfinished.live

        def names_in(name: str) -> list[str]:
            seated = live[name].occupants() if name in live else ()
            players = (player.name for player in watchers.players_of(server, name, taken))
            return [watchers.code_of(name), *players, *(one.visit.player for one in seated if one.visit)]

        away = [name for name in server.unfinished.names() - live.keys() if watchers.may_watch(server, name)]
        return [name for name in (*live, *away) if wanted in map(str.lower, names_in(name))]

    def _ended(self, code: str) -> list[str]:
        """For a watcher who was away at the end."""
        if not re.fullmatch(r"[0-9a-f]{6}", code):
            return []
        self.player.spend("pages_per_minute")
        return sorted((path.stem for path in self.player.server.records.glob(f"*{code}.jsonl")), reverse=True)

    def _follow(self, names: list[str]) -> None:
        server = self.player.server
        running = [server.unfinished.live[name] for name in names if name in server.unfinished.live]
        for name in names:
            if name in server.unfinished.live and not watchers.may_watch(server, name):
                continue
            if so_far := watchers.follow(self.player, name):
                self.player.tell(so_far)
                return
        if not running:
            raise Refusal(
                f"Nobody called '{shorten(self.args, 40)}' is in an episode. Type watch for a list."
            )
        raise Refusal(
            running[0].brief.closed_because
            or "That player has not allowed watching. They can, with episode watch on."
        )
