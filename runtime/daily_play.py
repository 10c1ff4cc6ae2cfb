"""Starting the daily case, and ending the tries that outlast their day."""

from collections import defaultdict

from runtime import daily_days, presence, seating, watchers
from runtime.daily_case import daily_game, options_for
from runtime.daily_results import character_of, streak_before
from runtime.episode_options import Choice
from runtime.player import Player, Refusal, Server
from runtime.tables import Table
from typeclasses.daily_tries import Try, keep_try, try_of

# By day, the addresses at which the case has been shown. They are never stored.
_shown_at: defaultdict[str, set[str]] = defaultdict(set)


async def start(player: Player, day: str) -> None:
    """Only an account's first try is no practice. It is noted before anything of the case can be seen."""
    options = await options_for(day)
    if not player.connected:
        raise Refusal("The connection has closed.")
    seating.check_unseated(player)
    character, first = character_of(player), None
    if character and not try_of(character, day):
        counts, streak = bool(presence.lasting_account(player)), streak_before(player.server, character, day)
        keep_try(character, day, first := Try(counts, streak, player.session.address in _shown_at[day]))
    choice = Choice(daily_game()[0], options, None, practice=not (first and first.counts))
    try:
        seating.start(player, Table("", choice, None, {player: None}), {"daily": day})
    finally:
        if first:
            keep_try(character, day, first._replace(record=player.episode.name) if player.episode else None)
    _shown_at.pop(daily_days.day_before(day), None)
    _shown_at[day].add(player.session.address)


def end_overdue(server: Server) -> None:
    """A try that counts must not go on once the day's replays can be read."""
    for name in server.unfinished.names():
        header = watchers.header_of(server, name)
        if daily_days.is_past_play(header.get("daily")) and not header["practice"]:
            seating.call_off(server, name, "The day of this case is over.")
