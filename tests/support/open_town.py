"""The open town in plain memory, and a player who acts in it without a judge."""

from middleham.actions import Action
from middleham.speech import Act
from world.open_town.loading import open_town
from world.open_town.visit import DAY_TURNS, Visit
from world.town.memory_store import MemoryTown
from world.town.store import Place


class MemoryOpenTown(MemoryTown):
    def home_of(self, item):
        return self.content.items[item].room

    def restock(self, item):
        self.move_item(item, Place("room", self.home_of(item)))
        return self.home_of(item)

    def clear(self, place):
        for item in self.items_at(place):
            self.restock(item)


class Visitor:
    """Each method plays, and gives the text. `events` has the last turn's."""

    def __init__(self, name="Ann", town=None, secret="secret"):
        self.town = town or MemoryOpenTown(open_town())
        self.visit = Visit(self.town, name, secret)
        self.events = []

    def do(self, verb, target="", recipient="", company=()):
        others = {name.lower(): name for name in company}
        self.events = self.visit.play(Action(verb, target, recipient), None, others)
        return self.visit.narrate(self.events)

    def walk(self, to):
        """To a room, a person, or the place of some scenery."""
        at, people = to.partition(".")[0], self.town.content.people
        room, text = people[at].room if at in people else at, ""
        while self.visit.game.room != room:
            text = self.do("go", room)
        return text

    def say(self, npc, *acts):
        """An act is its kind, or its kind and its subject: "ask news"."""
        self.walk(npc)
        self.events = self.visit.speak(npc, [a if isinstance(a, Act) else Act(*a.split()) for a in acts])
        return self.visit.narrate(self.events)

    def standing(self, npc):
        return self.town.standing(npc, self.visit.player)

    def sleep(self):
        day = self.visit.stay.memory.day
        for _ in range(4 * DAY_TURNS):
            self.do("wait")
            if self.visit.stay.memory.day > day:
                return
        raise AssertionError("the day never ended")
