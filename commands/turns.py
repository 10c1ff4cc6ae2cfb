"""Plays a line's turns in the open town, and tells the player and the onlookers what came of them."""

from collections.abc import Callable, Iterable

from runtime import presence
from runtime.database_failures import whole_or_not_at_all
from runtime.player import Player
from runtime.restocking import restock
from world.intrigue.events import Addressed
from world.open_town.events import ToldOfDays
from world.open_town.name_suggestions import did_you_mean
from world.open_town.onlookers import witnessed
from world.open_town.visit import Blocked
from world.town.events import Dropped, Event, HandedOver, Moved, Took

Turn = Callable[[], list[Event]]


def play_turns(player: Player, turns: Iterable[Turn], *, is_talk_seen: bool = False) -> list[Event]:
    """All of them are stored, or none. If the room has seen the talk, it isn't reported again."""
    visit = player.visit
    assert visit
    happened: list[Event] = []
    news: list[tuple[str, str, bool]] = []
    with whole_or_not_at_all():
        for turn in turns:
            heard = player.session.messages_heard
            try:
                events = turn()
            except Blocked as blocked:
                # Caught in here, so that what the hooks stored is kept.
                if player.session.messages_heard == heard:
                    player.tell(str(blocked))
                player.add_state(error="refused")
                continue
            here = visit.game.room
            player.tell(visit.narrate(events, presence.shown_company(player, here)))
            if guess := did_you_mean(visit.game, events[0]):
                player.tell(guess)
            if ToldOfDays() in events and not presence.lasting_account(player):
                player.tell("A guest's progress is not kept. To keep yours, type create NAME PASSWORD.")
            happened += events
            news += (
                (room, text, isinstance(event, Moved))
                for event in events
                if not (is_talk_seen and isinstance(event, Addressed))
                for room, text in witnessed(visit.town, visit.player, here, event)
            )
    player.conversation.asked_back = None
    for room, text, in_passing in news:
        presence.announce(player, text, room, in_passing=in_passing)
    if any(isinstance(event, Took | Dropped | HandedOver) for event in happened):
        restock(player.server)
    return happened
