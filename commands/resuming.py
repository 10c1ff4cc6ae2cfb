"""Putting a player back into an episode, after a dropped connection or a dead Server."""

from commands.episodes import finish_if_over, remind, take_up
from runtime import presence
from runtime.player import Player, notify
from runtime.portal_note import PortalNote
from typeclasses.accounts import Account


def welcome(player: Player) -> None:
    """After a login: into the account's unfinished episode, or else into the town."""
    assert player.visit
    name = player.server.unfinished.of_account(player.visit.player)
    if name and take_up(player, name):
        remind(player)
    else:
        presence.arrive(player)


def reconnect(player: Player, note: PortalNote, reply_owed: bool) -> None:
    """Makes a connection what it was to the last Server. A line that was in hand gets its one reply."""
    player.agent_name, player.watchable, player.display = note.agent_name, note.watchable, note.display
    if note.horn:
        player.horn = note.horn
    news = "The server is back."
    if note.era != player.server.era:
        news = "The town has been restored from a backup. Log in again, or type guest."
    else:
        if account := note.account and Account.objects.all_family().filter(username=note.account).first():
            presence.enter(player, account, note.admin_stamp)
        if note.episode and not take_up(player, note.episode):
            news = "The server is back. Objective failed: your episode could not be taken up again."
    episode = player.episode
    if not reply_owed:
        notify([player], news)
        return
    if episode and episode.last_turn and episode.last_turn["turn"] > note.turns:
        player.tell(episode.last_turn["text"], valid=episode.last_turn["valid"])
        finish_if_over(player)
    else:
        fate = "spent no turn: send it again" if episode else "may not have been carried out"
        player.tell(f"{news} Your last line {fate}.", error="interrupted")
    player.reply()
