"""Watching someone else's episode. A watcher reads what its player reads, and nothing else."""

from commands.base import Command
from middleham.records import Entry
from middleham.text import shorten
from runtime.player import Player, Refusal, notify
from runtime.server_state import ServerState
from scoring.jazz_episode import ScoredJazz


def live_episodes(server: ServerState) -> list[Entry]:
    """Those whose players allow watching. Names need not be unique, so each has a `code` too."""
    return [
        {key: player.episode.game.view().get(key) for key in ("rules", "objective", "turns", "max_turns")}
        | {"code": _code(name), "player": player.episode.name, "agent": bool(player.agent_name)}
        for name, player in server.unfinished.playing.items()
        if player.episode and may_watch(player)
    ]


def may_watch(player: Player) -> bool:
    """A jazz task ends with its answer, and the watcher may be dealt the same one."""
    return bool(player.watchable and player.episode and not isinstance(player.episode.game, ScoredJazz))


def _code(name: str) -> str:
    return name[-6:]


def allow(player: Player, choice: str) -> None:
    if choice.lower() not in ("on", "off"):
        raise Refusal("Type episode watch on to let others watch your episodes, or episode watch off.")
    player.watchable = choice.lower() == "on"
    if not player.watchable:
        dismiss_watchers(player)
    player.tell(
        f"{'Anyone' if player.watchable else 'Nobody'} may watch your episodes, until you disconnect."
    )


def relay(player: Player, text: str) -> None:
    notify(player.watchers, text)


def stop(watcher: Player) -> None:
    if watcher.watching:
        watcher.watching.watchers.remove(watcher)
        watcher.watching = None


def dismiss_watchers(player: Player) -> None:
    relay(player, "There is no more to watch.")
    for watcher in list(player.watchers):
        stop(watcher)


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
            stop(self.player)
            self.player.tell("You are watching nobody.")
        else:
            self._follow(self._find(wanted))

    def _list(self) -> None:
        lines = [
            f"  watch {live['code']}   {live['player']}{' (agent)' * live['agent']}: "
            f"{live['objective']}, turn {live['turns']} of {live['max_turns']}"
            for live in live_episodes(self.player.server)
        ]
        self.player.tell("\n".join(lines) or "Nobody is playing who has typed episode watch on.")

    def _find(self, wanted: str) -> Player:
        named = [
            player
            for name, player in self.player.server.unfinished.playing.items()
            if player.episode
            and wanted
            in (_code(name), player.episode.name.lower(), player.visit and player.visit.player.lower())
        ]
        if not named:
            raise Refusal(
                f"Nobody called '{shorten(self.args, 40)}' is in an episode. Type watch for a list."
            )
        if willing := [player for player in named if may_watch(player)]:
            return willing[0]
        if named[0].watchable:
            raise Refusal("That is a jazz task, which can be heard in the club, and not watched.")
        raise Refusal("That player has not allowed watching. They can, with episode watch on.")

    def _follow(self, player: Player) -> None:
        episode = player.episode
        assert episode
        stop(self.player)
        self.player.watching = player
        player.watchers.append(self.player)
        self.player.tell(f"You are watching {episode.name}.\n{episode.reminder()}")
