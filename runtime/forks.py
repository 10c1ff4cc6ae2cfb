"""Copies an episode, as it stands or as its record has it after some turn, and seats its owner in it."""

import pickle

from middleham.errors import BadInput
from middleham.records import Entry, Seat
from middleham.text import shorten
from runtime import rounds, seating
from runtime.fork_points import fork_point
from runtime.player import Episode, Player
from scoring.recording import Recording


def fork(player: Player, text: str, turn: int | None, seat: Seat | None, chat: Entry | None) -> Entry:
    """The house plays any other seats. Gives the `turn`, and the chat's `past`."""
    seating.check_unseated(player)
    point = fork_point(text, turn, seat, chat)
    answer = {"turn": len(point.recording.rounds), "past": point.past}
    episode = _begin_copy(player, point.header, point.recording, point.seat, point.lines)
    for other, (house, read_to) in point.house.items():
        episode.seats[other].house, episode.seats[other].unread = house, episode.texts(other, read_to)
    rounds.give(episode, point.seat, point.unread)
    rounds.go_on(player.server, episode)
    rounds.catch_up(player)
    return answer


def fork_live(player: Player, name: str, seat: Seat) -> Entry | None:
    """Copies an episode against the house as it stands, which is far quicker than playing it again.

    The seat is told nothing. None means that the rule set's state can't be copied.
    """
    seating.check_unseated(player)
    original = player.server.unfinished.live.get(name)
    if not original or [one for one in original.seats if not original.is_house(one)] != [seat]:
        raise BadInput("the episode to fork is no longer under way")
    # Pickling is several times quicker than `deepcopy`. The bytes never leave this process.
    states = {one: (state.house, state.unread, state.asked_back) for one, state in original.seats.items()}
    try:
        recording, states = pickle.loads(pickle.dumps((original.recording, states)))
    except (pickle.PicklingError, TypeError, AttributeError):
        return None
    recording.rules = original.recording.rules
    episode = _begin_copy(player, original.header, recording, seat, original.record_text().partition("\n")[2])
    for one, state in episode.seats.items():
        state.house, state.unread, state.asked_back = states[one]
    return {"turn": len(recording.rounds)}


def _begin_copy(player: Player, header: Entry, recording: Recording, seat: Seat, lines: str) -> Episode:
    """`lines` are the record's, from its header to where `recording` stands."""
    forked = {"from": shorten(str(header.get("id")), 80), "turn": len(recording.rounds)}
    fresh = Recording.of(recording.rules, recording.game.deal)
    episode = seating.begin(player, fresh, {seat: player}, {"practice": True, "forked": forked})
    episode.go_on_from(recording, lines)
    return episode
