"""Putting a player back into an episode, after a dropped connection or a dead Server."""

from commands import presence
from commands.episodes import finish_if_over, remind, take_up
from commands.player import Player, notify
from commands.seat import Seat
from typeclasses.accounts import Account


def welcome(player: Player) -> None:
    """After a login: into the account's unfinished episode, or else into the town."""
    assert player.visit
    name = player.venue.shelf.of_account(player.visit.player)
    if name and take_up(player, name):
        remind(player)
    else:
        presence.arrive(player)


def reseat(player: Player, seat: Seat, reply_owed: bool) -> None:
    """Makes a connection what it was to the last Server. A line that was in hand gets its one reply."""
    player.agent_name, player.watchable, player.display = seat.agent_name, seat.watchable, seat.display
    if seat.horn:
        player.horn = seat.horn
    news = "The server is back."
    if seat.era != player.venue.era:
        news = "The town has been restored from a backup. Log in again, or type guest."
    else:
        if account := seat.account and Account.objects.all_family().filter(username=seat.account).first():
            presence.enter(player, account, seat.admin_stamp)
        if seat.episode and not take_up(player, seat.episode):
            news = "The server is back. Objective failed: your episode could not be taken up again."
    episode = player.episode
    if not reply_owed:
        notify([player], news)
        return
    if episode and episode.last_turn and episode.last_turn["turn"] > seat.turns:
        player.tell(episode.last_turn["text"], valid=episode.last_turn["valid"])
        finish_if_over(player)
    else:
        fate = "spent no turn: send it again" if episode else "may not have been carried out"
        player.tell(f"{news} Your last line {fate}.", error="interrupted")
    player.reply()
