"""Who watches which episode. They follow its record by name, so it need not be running all the while."""

from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from django.conf import settings

from middleham.records import Entry, Record
from runtime import daily_days, watched_text
from runtime.player import Episode, Player, Server, notify
from runtime.player_names import ShownName, likenesses
from runtime.portal_note import send_portal_note
from runtime.stored_records import UNFINISHED, UNREADABLE, record_so_far, was_left_in_public, was_played_out
from typeclasses.accounts import account_names
from world.registry import rule_set

NO_MORE = "There is no more to watch."
AWAY = "Nobody is connected to this episode just now. You will see more when play goes on."


@dataclass
class _Audience:
    """`players` is how the episode's players are named to its watchers."""

    players: str
    watchers: list[Player] = field(default_factory=list)


_audiences: dict[str, _Audience] = {}


def may_watch(server: Server, name: str) -> bool:
    return server.unfinished.is_watchable(name)


def allow(player: Player) -> None:
    """Gives the player's choice to their seat, which keeps it while they are away."""
    if episode := player.episode:
        allowed = player.watchable and not _is_closed(episode.header)
        player.server.unfinished.allow_watching(episode.name, player.seat, allowed)
        if not allowed:
            _dismiss(episode.name, NO_MORE)


def code_of(name: str) -> str:
    """Players' names need not be unique, so each episode has a code too."""
    return name[-6:]


def taken_names() -> frozenset[str]:
    return likenesses(account_names())


def players_of(server: Server, name: str, taken: frozenset[str]) -> list[ShownName]:
    header = header_of(server, name)
    return list(watched_text.players_of(Record(header), taken).values()) if header else []


def header_of(server: Server, name: str) -> Entry:
    """Empty if the record can't be read."""
    live = server.unfinished.live.get(name)
    try:
        return live.header if live else _stored_header(server.records / f"{name}.jsonl")
    except UNREADABLE:
        return {}


@lru_cache(maxsize=4096)
def _stored_header(path: Path) -> Entry:
    return record_so_far(path, with_turns=False).header


def live_episodes(server: Server) -> list[Entry]:
    """Those whose players allow watching."""
    episodes = [episode for name, episode in server.unfinished.live.items() if may_watch(server, name)]
    taken = taken_names() if episodes else frozenset()
    return [_listed(episode, players_of(server, episode.name, taken)) for episode in episodes]


def _listed(episode: Episode, players: list[ShownName]) -> Entry:
    view = episode.game.view(episode.recording.seats[0])
    return {key: view.get(key) for key in ("rules", "objective", "turns", "max_turns")} | {
        "code": code_of(episode.name),
        "player": ", ".join(player.name for player in players),
        "agent": any(player.is_agent for player in players),
        "label": ", ".join(player.label for player in players),
    }


def follow(watcher: Player, name: str, after: int | None = None) -> str | None:
    """Gives the episode so far, or since round `after`, with any ending. None if it is private."""
    server, taken = watcher.server, taken_names()
    record = _stored(server, name)
    goes_on = bool(record and record.end["outcome"] == UNFINISHED)
    if not (record and (may_watch(server, name) if goes_on else _has_replay(record))):
        return None
    stop(watcher)
    players = " and ".join(player.label for player in watched_text.players_of(record, taken).values())
    passages = watched_text.passages(record, taken)
    texts = [f"You are watching {players}.", *passages] if after is None else passages[after + 1 :]
    if goes_on:
        _audiences.setdefault(name, _Audience(players)).watchers.append(watcher)
        watcher.watching, watcher.watched_to = name, len(passages) - 1
        texts += [AWAY] * (name not in server.unfinished.live)
    else:
        texts.append(_ending(name, record, taken))
    return "\n".join(filter(None, texts))


def follow_again(watcher: Player) -> None:
    """For a new Server: tells a watcher what they missed as the last one died."""
    name, watcher.watching = watcher.watching, None
    if name:
        missed = follow(watcher, name, watcher.watched_to)
        if missed != "":
            notify([watcher], missed or NO_MORE)
        send_portal_note(watcher)


def relay(episode: Episode, text: str) -> None:
    if text and (audience := _audiences.get(episode.name)):
        notify(audience.watchers, text)


def relay_round(episode: Episode, line: str | None) -> None:
    """`line` is the one that completed the round."""
    if audience := _audiences.get(episode.name):
        played, seat = episode.recording.rounds[-1], episode.recording.seats[0]
        if episode.is_table:
            relay(episode, played.public)
        else:
            relay(episode, watched_text.lone_turn(audience.players, line, played.texts.get(seat, "")))
        for watcher in audience.watchers:
            watcher.watched_to = len(episode.recording.rounds)
            send_portal_note(watcher)


def stop(watcher: Player) -> None:
    name, watcher.watching = watcher.watching, None
    if name and (audience := _audiences.get(name)) and watcher in audience.watchers:
        audience.watchers.remove(watcher)
        if not audience.watchers:
            del _audiences[name]


def conclude(server: Server, name: str) -> None:
    """Tells the watchers how the episode ended, and where its replay is."""
    if name in _audiences:
        record = _stored(server, name)
        _dismiss(name, _ending(name, record, taken_names()) if record and _has_replay(record) else NO_MORE)


def conclude_lost(server: Server) -> None:
    """For episodes that the server could not carry on."""
    for name in [name for name in _audiences if not may_watch(server, name)]:
        conclude(server, name)


def _dismiss(name: str, last_words: str) -> None:
    if audience := _audiences.pop(name, None):
        notify(audience.watchers, last_words)
        for watcher in audience.watchers:
            watcher.watching = None
            send_portal_note(watcher)


def _stored(server: Server, name: str) -> Record | None:
    try:
        return record_so_far(server.records / f"{name}.jsonl")
    except UNREADABLE:
        return None


def _has_replay(record: Record) -> bool:
    return not _is_closed(record.header) and (was_played_out(record) or was_left_in_public(record))


def _is_closed(header: Entry) -> bool:
    return bool(rule_set(header["rules"]).brief.closed_because) or daily_days.is_secret(header.get("daily"))


def _ending(name: str, record: Record, taken: frozenset[str]) -> str:
    port = settings.MIDDLEHAM.web_port
    replay = f"\nIts replay is on this server's web pages (port {port}), at /replays/{name}"
    return watched_text.ending(record, taken) + (replay if port else "")
