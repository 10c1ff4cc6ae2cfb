"""The rules of the open town: the classic verbs with no end and no score, loose names, and other players."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from middleham.actions import Action
from middleham.signals import Signal
from world.classic import rules
from world.classic.names import find_item, find_npc
from world.events import Dropped, Event, Gave, HandedOver, Refused
from world.town import Place, Town

GIFT_TURNS = 20


class Visit:
    """One player's stay. Time is that player's own count of turns."""

    def __init__(self, town: Town, player: str, contact: str) -> None:
        self.town = town
        self.player = player
        self._contact = contact
        self._turns = 0
        self._gifts: dict[str, int] = {}

    def listener(self, action: Action) -> str | None:
        return rules.listener(self.town, self.player, self._exact(action))

    def play(self, action: Action, signal: Signal | None, company: Mapping[str, str]) -> list[Event]:
        """`company` leads from the name of each other player here, in lower case, to their key."""
        self._turns += 1
        self._return_gifts(item for item, due in self._gifts.items() if due <= self._turns)
        exact = self._exact(action)
        if action.verb == "drop":
            return [self._pass_on(exact, Place("room", self.town.room_of(self.player)))]
        if action.verb == "give" and action.recipient in company:
            return [self._pass_on(exact, Place("player", company[action.recipient]))]
        events = rules.act(self.town, self.player, exact, signal, self._contact)
        self._gifts |= {event.item: self._turns + GIFT_TURNS for event in events if isinstance(event, Gave)}
        return events

    def end(self) -> None:
        """The player's time stops here, so their gifts go home now."""
        self._return_gifts(self._gifts)

    def _return_gifts(self, items: Iterable[str]) -> None:
        for item in list(items):
            del self._gifts[item]
            send_home(self.town, item)

    def _pass_on(self, action: Action, place: Place) -> Event:
        item = rules.carried(self.town, self.player, action.target)
        if item is None:
            return Refused("not_carried", action.target) if action.target else Refused("no_name", action.verb)
        self.town.move_item(item, place)
        return Dropped(item) if place.kind == "room" else HandedOver(item, place.key)

    def _exact(self, action: Action) -> Action:
        """The action with `ring` or `captain alarik` spelled as the classic rules want them."""
        if action.verb == "talk":
            return replace(action, target=self._npc(action.target))
        if action.verb in ("look", "go"):
            return action
        carried = self.town.items_at(Place("player", self.player))
        lying = self.town.items_at(Place("room", self.town.room_of(self.player)))
        within_reach = {"take": lying, "examine": lying + carried}.get(action.verb, carried)
        item = find_item(action.target, within_reach) or _by_words(action.target, within_reach)
        otherwise = self._npc(action.target) if action.verb == "examine" else action.target
        return replace(action, target=item or otherwise, recipient=self._npc(action.recipient))

    def _npc(self, name: str) -> str:
        here = self.town.npcs_in(self.town.room_of(self.player))
        found = {find_npc(self.town.content, word, here) for word in name.split()}
        return (found.pop() if len(found) == 1 else None) or name


def _by_words(name: str, items: list[str]) -> str | None:
    """The first item with a word that starts with each word of the name."""
    for item in items:
        if name and all(any(word.startswith(part) for word in item.split("_")) for part in name.split()):
            return item
    return None


def send_home(town: Town, item: str) -> None:
    town.move_item(item, Place("room", town.content.items[item].room))


def clear_place(town: Town, place: Place) -> None:
    for item in town.items_at(place):
        send_home(town, item)
