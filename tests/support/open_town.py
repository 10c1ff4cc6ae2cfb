"""The open town in plain memory, and a player who acts in it without a judge."""

from middleham.actions import Action
from middleham.speech import Act
from world.open_town.events import Prompted
from world.open_town.loading import open_town
from world.open_town.lore import scenery_name
from world.open_town.visit import NIGHT_HOURS, Visit
from world.speech.decisions import as_plain
from world.speech.forms import exact_line, read_exact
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
        return self._told()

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
        acts, context = [a if isinstance(a, Act) else Act(*a.split()) for a in acts], self.visit.context(npc)
        # Whatever these tests do, a player can do with exact forms alone.
        for act in (act for act in acts if act.about is None or act.about in context.subjects):
            assert read_exact(exact_line(act, context), context) == as_plain(act)
        self.events = self.visit.speak(npc, acts)
        return self._told()

    def _told(self):
        """Every line that the text offers must be an exact form of what the rules prompted for."""
        text = self.visit.narrate(self.events)
        prompts = [event for event in self.events if isinstance(event, Prompted)]
        for line in text.partition("You could type:\n")[2].splitlines():
            reading = read_exact(line.strip(), self.visit.context(prompts[0].npc))
            assert reading, line
            assert reading.certainty == "plain", line
            assert any(reading.likely[0] in prompt.acts for prompt in prompts), line
        return text

    def standing(self, npc):
        return self.town.standing(npc, self.visit.player)

    def sleep(self):
        memory = self.visit.stay.memory
        memory.hour += 1
        self.do("wait")
        assert self.visit.come_back(memory.hour + NIGHT_HOURS)


def take_on(visitor, task):
    """Turns down whatever the giver asks for first."""
    giver = task.errand.giver
    visitor.say(giver, "offer")
    if task.state is None:
        visitor.say(giver, "decline")
        visitor.say(giver, "offer")
    visitor.say(giver, "agree")


def consult(visitor, source, subject):
    if "." in source:
        visitor.walk(source)
        return visitor.do("examine", scenery_name(source))
    return visitor.say(source, f"ask {subject}")


def finish(visitor, task):
    """Hears everything, and then does the honest thing."""
    errand = task.errand
    for source in task.unheard():
        consult(visitor, source, task.key)
    match task.key.partition(".")[0]:
        case "message":
            visitor.say(errand.to, f"choose {task.key}.truth")
        case "inquiry":
            right = next(key for key, choice in errand.choices.items() if choice.right)
            visitor.say(errand.giver, f"choose {task.key}.{right}")
        case "quarrel":
            visitor.say(errand.other, f"choose {task.key}.remedy")
            visitor.walk(errand.giver)
        case "secret":
            for npc, pleas in errand.pleas.items():
                for _ in pleas:
                    visitor.say(npc, f"choose {task.key}.silence")
        case "job":
            visitor.walk(errand.spot)
            visitor.do("use", scenery_name(errand.spot))
