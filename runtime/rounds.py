"""Playing an episode's rounds: players' moves, the house's, the deadline, and who reads what."""

from collections.abc import Callable

from evennia.utils import logger
from twisted.internet import reactor

from agents.built_in import house_player
from middleham.connection import Reply
from middleham.records import Entry, Seat
from middleham.speech import taken_notice
from runtime import endings, watchers
from runtime.free_speech import read_move
from runtime.player import Episode, Player, Refusal, Server, notify
from runtime.replies import seat_view, seconds_left
from runtime.saving import NotSaved
from runtime.stages import next_stage
from world.contract import MISSED, Move

_RETRY_SECONDS = 2


async def play_line(player: Player, line: str, after_move: Callable[[], None] | None = None) -> None:
    """Plays a line as the seat's move. Its reply never waits for the other seats."""
    episode, seat = player.episode, player.seat
    assert episode, "only a seated player has this command"
    number = episode.recording.round
    if episode.is_waiting(seat):
        raise Refusal(f"That was not played. {_waiting_for(episode)}", "waiting")
    _check_not_late(episode, seat)
    move, heard = await read_move(player, episode, line)
    if speech := episode.recording.speech(seat, move):
        move = Move(move.action, await player.judged(*speech))
    await next_stage()
    if speech or heard:
        _check_not_late(episode, seat, episode.recording.round != number or player.episode is not episode)
    try:
        _move(episode, seat, move, line, heard)
    except NotSaved:
        # Nobody's time should run while they can't move.
        endings.stop_clock(episode)
        go_on(player.server, episode)
        raise
    await next_stage()
    if heard:
        # Ahead of the round's text, whenever the seat comes to read that.
        episode.seats[seat].unread.insert(0, taken_notice(heard["taken_as"]))
        player.add_state(taken_as=heard["taken_as"])
    played = episode.recording.rounds[number - 1 :]
    player.add_state(valid=not (played and seat in played[0].invalid))
    if episode.is_table:
        player.add_state(round=number)
    if after_move:
        after_move()
    go_on(player.server, episode)
    catch_up(player)


def _check_not_late(episode: Episode, seat: Seat, is_late: bool = False) -> None:
    """A move made before reading the last round may be meant for that round."""
    if is_late or episode.seats[seat].unread:
        lines = ["That was not played, since the game has moved on.", *episode.take_unread(seat)]
        raise Refusal("\n".join(lines), "late")


def catch_up(player: Player) -> None:
    """Adds what the seat has not read to the reply. A program gets it all at once, when it is to move."""
    if episode := player.episode:
        waiting = episode.is_waiting(player.seat)
        for text in () if waiting and player.agent_name else episode.take_unread(player.seat):
            player.tell(text)
        if news := _whose_turn(episode, player):
            player.tell(news)


def _whose_turn(episode: Episode, player: Player) -> str:
    """Empty for a program that is to move, and while all the seats move in every round."""
    recording, seat = episode.recording, player.seat
    episode.seats[seat].told_in = recording.round
    if episode.is_waiting(seat):
        return _waiting_for(episode)
    if player.agent_name or not (episode.is_table and recording.awaits(seat)):
        return ""
    sat_out = recording.last_move.get(seat, 0) < recording.round - 1
    if not sat_out and len(episode.game.to_move()) == len(episode.seats):
        return ""
    left = seconds_left(episode)
    return "It is your turn." + (f" You have {left} s." if left else "")


def _waiting_for(episode: Episode) -> str:
    return f"Waiting for {' and '.join(episode.recording.awaited())}."


def go_on(server: Server, episode: Episode, time_is_up: bool = False) -> None:
    """Lets the house move until a player must, and then starts the clock, or ends the episode."""
    try:
        for late in episode.recording.awaited() if time_is_up else ():
            _move(episode, late, MISSED, None)
        while episode.is_table and (seat := _house_to_move(episode)):
            _move(episode, seat, *_house_move(episode, seat))
    except NotSaved:
        endings.stop_clock(episode)
        episode.clock = reactor.callLater(_RETRY_SECONDS, _at_the_clock, server, episode, False)
        return
    if episode.ended:
        endings.finish(server, episode)
    elif episode.is_table:
        if episode.round_seconds and not episode.clock:
            episode.clock = reactor.callLater(episode.round_seconds, _at_the_clock, server, episode, True)
        for player in episode.occupants():
            is_untold = player.reads_news and episode.seats[player.seat].told_in < episode.recording.round
            if is_untold and (news := _whose_turn(episode, player)):
                notify([player], news)
            if not episode.is_waiting(player.seat):
                player.wake()


def _house_to_move(episode: Episode) -> Seat | None:
    return None if episode.ended else next(filter(episode.is_house, episode.recording.awaited()), None)


def _at_the_clock(server: Server, episode: Episode, time_is_up: bool) -> None:
    episode.clock = None
    go_on(server, episode, time_is_up)


def _move(episode: Episode, seat: Seat, move: Move, line: str | None, heard: Entry | None = None) -> None:
    number = episode.recording.round
    episode.move(seat, move, line, heard)
    if move == MISSED:
        give(episode, seat, "Your time ran out.")
    if episode.recording.round == number:
        return
    played = episode.recording.rounds[-1]
    if episode.is_table:
        endings.stop_clock(episode)
    watchers.relay_round(episode, line)
    for reader, text in played.texts.items():
        give(episode, reader, text)


def give(episode: Episode, seat: Seat, text: str) -> None:
    """Gives a seat some text to read: a person at once, and a program with its next reply."""
    state = episode.seats[seat]
    if text and (state.occupant or state.house):
        state.unread.append(text)
        if (player := state.occupant) and player.reads_news:
            notify([player], "\n".join(episode.take_unread(seat)))


def _house_move(episode: Episode, seat: Seat) -> tuple[Move, str | None]:
    state = episode.seats[seat]
    try:
        if state.house is None:
            state.house = house_player(episode.recording.rules, episode.game.deal, seat, episode.name)
            state.unread = episode.texts(seat)
        text = "\n".join(episode.take_unread(seat))
        line = state.house.move(Reply(text, {"episode": seat_view(episode, seat)}))
        move = episode.game.read(seat, line)
        if episode.recording.speech(seat, move):
            raise ValueError("a house player's line must need no judge")
    except Exception:
        # The others' game goes on.
        logger.log_trace()
        return MISSED, None
    return move, line
