"""Plays inquests in this process, for tuning and tests."""

from collections.abc import Mapping

from agents.built_in import BuiltInPlayer, built_in_player
from middleham.connection import Reply
from middleham.records import SOLO, Seat
from world.inquest.case import CULPRIT, DUEL, INVESTIGATOR, LADDER
from world.inquest.deal import dealt
from world.inquest.episode import InquestEpisode
from world.registry import rule_set


def player(name: str, seed: object = 0) -> BuiltInPlayer:
    return built_in_player(rule_set("inquest"), name, LADDER, str(seed))


def play(game: InquestEpisode, players: Mapping[Seat, BuiltInPlayer]) -> InquestEpisode:
    """The players are given text and no state."""
    unread = {seat: [game.opening(seat)] for seat in players}
    while movers := game.to_move():
        [seat] = movers
        line, unread[seat] = players[seat].move(Reply("\n".join(unread[seat]), {})), []
        for reader, text in game.step({seat: game.read(seat, line)}).texts.items():
            unread[reader] += filter(None, [text])
    return game


def case(investigator: BuiltInPlayer, level: int, seed: int) -> InquestEpisode:
    return play(InquestEpisode(dealt(LADDER, level, seed)), {SOLO: investigator})


def duel(investigator: BuiltInPlayer, culprit: BuiltInPlayer, seed: int) -> InquestEpisode:
    return play(InquestEpisode(dealt(DUEL, 0, seed)), {INVESTIGATOR: investigator, CULPRIT: culprit})
