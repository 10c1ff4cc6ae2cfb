"""Watching an episode. A watcher reads what a lone player reads, and at a table only what is public."""

from middleham.records import Entry
from runtime.player import Episode, Player, Server, notify


def may_watch(episode: Episode) -> bool:
    return not episode.brief.closed_because and all(player.watchable for player in episode.occupants())


def code_of(episode: Episode) -> str:
    """Names need not be unique, so each episode has a code too."""
    return episode.name[-6:]


def players_of(episode: Episode) -> list[str]:
    return [state.who["name"] for seat, state in episode.seats.items() if not episode.is_house(seat)]


def live_episodes(server: Server) -> list[Entry]:
    """Those whose players allow watching."""
    return [_listed(episode) for episode in server.unfinished.live.values() if may_watch(episode)]


def _listed(episode: Episode) -> Entry:
    view = episode.game.view(episode.brief.seats[0])
    return {key: view.get(key) for key in ("rules", "objective", "turns", "max_turns")} | {
        "code": code_of(episode),
        "player": ", ".join(players_of(episode)),
        "agent": any(state.who["kind"] == "agent" for state in episode.seats.values()),
    }


def follow(watcher: Player, episode: Episode) -> str:
    """Gives the episode so far."""
    stop(watcher)
    watcher.watching = episode
    episode.watchers.append(watcher)
    if not episode.is_table:
        return episode.recap(episode.brief.seats[0])
    return "\n".join(filter(None, (played.public for played in episode.recording.rounds)))


def relay(episode: Episode, text: str) -> None:
    if text:
        notify(episode.watchers, text)


def stop(watcher: Player) -> None:
    if watcher.watching:
        watcher.watching.watchers.remove(watcher)
        watcher.watching = None


def dismiss(episode: Episode) -> None:
    relay(episode, "There is no more to watch.")
    for watcher in list(episode.watchers):
        stop(watcher)
