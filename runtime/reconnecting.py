"""Putting a player back where they were, after a dropped connection or a dead Server."""

from middleham.records import Seat
from runtime import presence, rounds, seating, watchers
from runtime.kept_places import keep_place
from runtime.player import Player, notify
from runtime.portal_note import PortalNote
from runtime.replies import reply
from typeclasses.accounts import Account


def welcome(player: Player) -> None:
    """After a login: into the account's unfinished episode, or else into the town."""
    assert player.visit
    held = player.server.unfinished.of_account(player.visit.player)
    if held and player.table:
        seating.leave_table(player)
    if held and seating.take_up(player, *held):
        seating.welcome_back(player)
    else:
        presence.arrive(player)


def welcome_again(player: Player, seat: tuple[str, Seat] | None) -> None:
    """After a page's token: into the seat that it had or its account has, or else into the town."""
    unfinished = player.server.unfinished
    held = seat if seat and unfinished.awaits(*seat) else None
    held = held or (unfinished.of_account(player.visit.player) if player.visit else None)
    if held and seating.take_up(player, *held):
        seating.welcome_back(player)
    elif player.visit:
        presence.arrive(player, again=True)


def reconnect(player: Player, note: PortalNote, reply_owed: bool) -> None:
    """Makes a connection what it was to the last Server, and says what became of a line in hand."""
    player.agent_name, player.watchable, player.display = note.agent_name, note.watchable, note.display
    player.has_line, player.tab = reply_owed, note.tab
    player.kept_place = player.server.tokens.by_hash.get(note.token_hash or "")
    player.asked_password = note.asked_password
    if note.horn:
        player.horn = note.horn
    news, episode, seat = _come_back(player, note), player.episode, player.seat
    keep_place(player)
    if not reply_owed:
        notify([player], news)
    elif episode and (number := episode.recording.last_move.get(seat, 0)) > note.last_move:
        played = episode.recording.rounds[number - 1 : number]
        player.add_state(valid=not (played and seat in played[0].invalid))
        player.add_state(**{"round": number} if episode.is_table else {})
    else:
        fate = "spent no turn: send it again" if episode else "may not have been carried out"
        player.tell(f"{news} Your last line {fate}.", error="interrupted")
    if episode:
        rounds.give(episode, seat, "\n".join(episode.texts(seat, note.read_to)))


def _come_back(player: Player, note: PortalNote) -> str:
    if note.era != player.server.era:
        return "The town has been restored from a backup. Log in again, or type guest."
    player.watching, player.watched_to = note.watching, note.watched_to
    if account := note.account and Account.objects.all_family().filter(username=note.account).first():
        presence.enter(player, account, note.admin_stamp)
    if note.episode and not seating.take_up(player, note.episode, note.seat):
        return "The server is back. Objective failed: your episode could not be taken up again."
    if note.at_table:
        return "The server is back. Your table had not started, and is gone: open or join another."
    return "The server is back."


def carry_on(player: Player) -> None:
    """Once everyone is reconnected: the episode goes on, and a line that was in hand gets its one reply."""
    watchers.follow_again(player)
    if player.episode:
        rounds.go_on(player.server, player.episode)
    if player.has_line:
        rounds.catch_up(player)
        reply(player)
