"""Ending an episode, and taking players out of their seats."""

from middleham.records import Seat
from runtime import daily_days, daily_results, presence, watchers
from runtime.music_stand import is_in_club, task_stand
from runtime.player import Episode, Player, Server
from runtime.replies import pass_on, seat_view
from world.open_town.club import club


def finish(server: Server, episode: Episode) -> None:
    """Sends the ending and the whole record to everyone who is still seated."""
    over, players, record = episode.recording.over, episode.occupants(), episode.record_text()
    put_away(server, episode)
    for player in players if over else ():
        closing = episode.game.closing(player.seat)
        player.tell("\n".join([*episode.take_unread(player.seat), f"\n{closing}"]))
        watchers.relay(episode, "" if episode.is_table else closing)
    watchers.conclude(server, episode.name)
    for player in players:
        stand_up(player)
    for player in players:
        _send_record(player, episode, record)
    if any(player.is_owner for player in players):
        # The owner keeps its own copy, and a long run would fill the temporary folder.
        episode.path.unlink()


def _send_record(player: Player, episode: Episode, record: str) -> None:
    if day := episode.header.get("daily"):
        daily_results.tell_ending(player, day, episode.name)
    if daily_days.is_secret(day) and not player.is_owner:
        # The record holds the seed, from which anyone could deal the day's case.
        result = episode.recording.result(player.seat)
        player.tell(
            "Its record and replay stay closed until the day is over.",
            result={key: result[key] for key in ("outcome", "scores", "ending") if key in result},
        )
        see_off(player, episode)
        return
    if not player.is_owner:
        player.tell(f"The server keeps its record as records/{episode.path.name}.")
    has_page = episode.recording.over and not episode.brief.closed_because
    if has_page and player.session.protocol_key == "websocket":
        player.add_state(replay=f"/replays/{episode.name}")
    player.add_state(record=record)
    if player.session.protocol_key == "websocket" and (stand := task_stand(player, episode.game)):
        player.add_state(stand=stand)
    # A chart that was taken up again from its record ends as it always did.
    if episode.on_stage and episode.recording.over and player.visit and player.visit.has_sat_in:
        result = episode.game.results()[player.seat]
        player.tell(club().verdict(result["success"], result["scores"]["jaccard"]))
    see_off(player, episode)


def see_off(player: Player, episode: Episode) -> None:
    """The last that a player hears of an episode, once they are out of its seat."""
    back = "Type sit in for another chart." if episode.on_stage else "You are back in the open town."
    if episode.brief.name == "lines" and is_in_club(player):
        back = "Type phrase for another, or phrase hard."
    player.tell(back if player.visit and not player.quitting else "", episode=seat_view(episode, player.seat))
    if not episode.ended:
        # The record holds every seat's secrets, so it stays behind.
        player.add_state(left=True)
    pass_on(player)


def put_away(server: Server, episode: Episode) -> None:
    """Stops running it. Its record is all that is needed to bring it back."""
    stop_clock(episode)
    server.unfinished.live.pop(episode.name, None)


def stop_clock(episode: Episode) -> None:
    clock, episode.clock = episode.clock, None
    if clock and clock.active():
        clock.cancel()


def vacate(player: Player) -> tuple[Episode, Seat]:
    episode = player.episode
    assert episode
    episode.seats[player.seat].occupant = player.episode = None
    return episode, player.seat


def stand_up(player: Player) -> None:
    """Takes a player out of their seat for good, and back to where they came from."""
    episode, seat = vacate(player)
    player.server.unfinished.release(episode.name, seat)
    player.session.cmdset.remove("Episode")
    if player.visit:
        doing = "gets up from the chair" if episode.on_stage else "is back from an episode"
        presence.announce(player, f"{player.visit.player} {doing}.")
