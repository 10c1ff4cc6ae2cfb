"""Putting players into an episode's seats, and what becomes of a seat when its player goes."""

from collections.abc import Mapping
from contextlib import suppress

from middleham.records import Entry, Seat
from runtime import endings, presence, rounds, watchers
from runtime.live_episode import LiveEpisode
from runtime.player import Episode, Player, Refusal, Server, notify
from runtime.player_names import shown_name
from runtime.portal_note import send_portal_note
from runtime.saving import NotSaved
from runtime.tables import Table
from scoring.recording import Recording
from scoring.seats_past import first_words


def check_unseated(player: Player) -> None:
    if player.episode:
        raise Refusal("You are already in an episode. Finish it, or type episode leave.")
    if player.table:
        raise Refusal("You are waiting at a table. Type table leave first.")


def begin(starter: Player, recording: Recording, players: Mapping[Seat, Player], about: Entry) -> Episode:
    """Seats the players, and the house in the other seats. `about` goes into the record's header."""
    server, rules = starter.server, recording.rules
    server.unfinished.check_room()
    starter.spend("episodes_per_hour")
    house = {"name": rules.default_players[0], "kind": "house"}
    who = {seat: _who(players[seat]) if seat in players else house for seat in recording.seats}
    for seat, player in players.items():
        recording.game.adapt(seat, player.preferences() | about)
    about = {"judge": starter.judge.name_for(rules.brief), **about}
    if rules.brief.judge == "speech" and not starter.is_owner:
        starter.judge.prepare()
    episode = LiveEpisode[Player].begun(recording, server.records, who, about)
    accounts = {seat: presence.lasting_account(player) for seat, player in players.items()}
    server.unfinished.add(episode, accounts, lasting=not starter.is_owner)
    for seat, player in players.items():
        _sit_down(player, episode, seat)
        watchers.allow(player)
    return episode


def start(starter: Player, table: Table[Player], more: Entry | None = None) -> None:
    """Deals, gives each player their opening, and lets the first round begin. `more` is for the header."""
    server, choice = starter.server, table.choice
    clock = {"round_seconds": table.round_seconds} if table.round_seconds else {}
    # One player with several seats can give one of them the game.
    addresses = [player.session.address for player in table.players if not player.is_owner]
    shared = {"shared_address": True} if len(set(addresses)) < len(addresses) else {}
    about = {"practice": choice.practice, **clock, **shared, **(more or {})}
    episode = begin(starter, choice.dealt(server.sources), table.seating(), about)
    server.tables.pop(table.name.lower(), None)
    for player in episode.occupants():
        if player.visit:
            presence.announce(player, f"{player.visit.player} steps away to play an episode.")
        begins = first_words(episode.game, player.seat, episode.is_table, choice.practice)
        lines = [
            begins,
            *(_seating(player, episode) if episode.is_table else ()),
            *episode.texts(player.seat)[:1],
        ]
        episode.seats[player.seat].read_to = -1
        rounds.give(episode, player.seat, "\n".join(lines))
        if player is not starter:
            send_portal_note(player)
    rounds.go_on(server, episode)
    rounds.catch_up(starter)


def _seating(player: Player, episode: Episode) -> list[str]:
    """A program is told no names or keys, so that the same seat and deal always read the same."""
    lines = []
    key = None
    if not (player.is_owner or presence.lasting_account(player)):
        key = player.server.unfinished.new_key(episode.name, player.seat)
        player.add_state(key=key)
    if not player.agent_name:
        lines += [
            describe_seats(episode),
            *([f"If your connection drops, type: episode resume {key}"] * bool(key)),
        ]
    return lines


def describe_seats(episode: Episode) -> str:
    lines, taken = [], watchers.taken_names()
    for seat, state in episode.seats.items():
        name = shown_name(state.who, taken).label + ", away" * (not state.occupant)
        lines.append(f"  {seat}: {'the house' if episode.is_house(seat) else name}")
    seconds = episode.round_seconds
    lines += [f"A round lasts at most {seconds} s."] if seconds else []
    if episode.header.get("shared_address"):
        lines.append("Several seats are played from one address, so this table counts for no leaderboard.")
    return "\n".join(lines)


def _who(player: Player) -> Entry:
    name = player.agent_name or (player.visit.player if player.visit else "anonymous")
    account = player.agent_name and presence.lasting_account(player)
    return {"name": name, "kind": "agent" if player.agent_name else "person"} | (
        {"account": account} if account else {}
    )


def _sit_down(player: Player, episode: Episode, seat: Seat) -> None:
    player.episode, player.seat, player.table = episode, seat, None
    episode.seats[seat].occupant = player
    episode.adapt(seat, player.preferences())
    # Whoever seats a player tells them how things stand.
    episode.take_unread(seat)
    player.session.cmdset.add("commands.cmdsets.EpisodeCmdSet")
    watchers.stop(player)


def take_up(player: Player, name: str, seat: Seat) -> bool:
    """Another connection that still has the seat is closed, since it is usually a dead one."""
    unfinished = player.server.unfinished
    live = unfinished.live.get(name)
    if holder := live and live.seats[seat].occupant:
        holder.session.sessionhandler.disconnect(holder.session, "Your episode was taken up elsewhere.")
    episode = unfinished.load(name, player.preferences())
    if episode is None:
        return False
    if seat in episode.recording.left:
        _forfeit(player.server, episode, seat)
        return False
    unfinished.take_up(name, seat)
    _sit_down(player, episode, seat)
    if player.watchable:
        watchers.allow(player)
    return True


def welcome_back(player: Player) -> None:
    """Shows where the episode stands, and lets it go on."""
    assert player.episode
    player.tell(f"You are back in your episode.\n{player.episode.recap(player.seat)}")
    rounds.go_on(player.server, player.episode)
    rounds.catch_up(player)


def give_up(player: Player) -> None:
    assert player.episode
    _forfeit(player.server, player.episode, player.seat)


def disconnect(player: Player) -> None:
    """Keeps the seat of a player who is gone, if they have a way back to it."""
    player.wake()
    if player.table:
        leave_table(player)
    if player.episode:
        episode, seat = endings.vacate(player)
        if not player.server.unfinished.hold(episode.name, seat):
            _forfeit_when_possible(player.server, episode.name, seat)
        elif not episode.occupants():
            watchers.relay(episode, watchers.AWAY)
            endings.put_away(player.server, episode)


def close_forsaken(server: Server) -> None:
    """Records as left the seats that nobody has come back to, or can."""
    for name, seat in server.unfinished.forsaken():
        _forfeit_when_possible(server, name, seat)
    watchers.conclude_lost(server)


def call_off(server: Server, name: str, reason: str) -> None:
    """Ends a game for one as left, whether or not its player is there."""
    with suppress(NotSaved):
        if episode := server.unfinished.load(name, {}):
            for player in episode.occupants():
                player.tell(reason)
            _forfeit(server, episode, next(iter(episode.seats)))


def _forfeit_when_possible(server: Server, name: str, seat: Seat) -> None:
    """If it can't be recorded now, the seat stays among the forsaken."""
    with suppress(NotSaved):
        if episode := server.unfinished.load(name, {}):
            _forfeit(server, episode, seat)


def _forfeit(server: Server, episode: Episode, seat: Seat) -> None:
    """The house takes the seat, while anyone else still plays."""
    if not episode.ended and seat in episode.seats.keys() - episode.recording.left:
        episode.leave(seat, watchers.may_watch(server, episode.name))
    if player := episode.seats[seat].occupant if seat in episode.seats else None:
        player.tell("Objective failed: you left before the end, so the episode has no scores.")
    if episode.ended:
        endings.finish(server, episode)
    else:
        if player:
            endings.stand_up(player)
            endings.see_off(player, episode)
        news = f"The house takes over {seat}."
        notify([one for one in episode.occupants() if not one.agent_name], news)
        watchers.relay(episode, news)
        if episode.occupants():
            rounds.go_on(server, episode)
        else:
            endings.put_away(server, episode)
    if not player:
        server.unfinished.release(episode.name, seat)


def leave_table(player: Player) -> None:
    """Leaves a table that has not started. Whoever came next may then start it."""
    table, player.table = player.table, None
    assert table
    del table.players[player]
    notify(list(table.players), f"{presence.shown_name(player)} leaves the table.")
    if not table.players:
        del player.server.tables[table.name.lower()]
