"""What a scenario holds. `docs/scenarios.md` describes every key."""

from functools import cached_property
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from middleham.signals import Subject, Subjects
from middleham.text import one_line, text_hash
from world.town import content
from world.town.content import Level, Table
from world.town.version_1 import version_1_json


def _plain(text: str) -> str:
    if not text.strip():
        raise ValueError("it is blank")
    return one_line(" ".join(text.split()))


Text = Annotated[str, AfterValidator(_plain)]
Kind = Literal["favour", "mystery", "promises", "amends"]


class Room(content.Room):
    name: Text
    description: Text


class Item(content.Item):
    name: Text
    # Where it lies is for the seed to say, unless it is somebody's keepsake.
    room: str = ""
    description: Text
    use: Text = "You turn it over in your hands, and think of nothing to do with it."


class Topic(Table):
    name: Text
    words: list[Text] = Field(default_factory=list)
    secret: bool = False


class Misdeed(Table):
    name: Text
    words: list[Text] = Field(default_factory=list)
    tale: Text


class Moods(Table):
    """What a person is seen to do, after their name."""

    shut: Text = "turns away from you."
    wary: Text = "watches you narrowly."
    guarded: Text = "gives you a stranger's glance."
    friendly: Text = "seems glad of your company."
    warm: Text = "greets you as a friend."


class Voice(Table):
    """What a person says in their own way. The facts that follow are worded alike for everyone."""

    greeting: Text = "Good day to you."
    puzzled: Text = "I don't follow you."
    repeated: Text = "We have been over this."
    delighted: Text = "Nobody ever asks me that."
    stung: Text = "That is a sore subject. Leave it."
    flattered: Text = "That is kind of you."
    unmoved: Text = "So you have said."
    cloyed: Text = "So much praise makes me wonder what you want."
    alarmed: Text = "That is no question to ask aloud."
    withheld: Text = "I hardly know you."
    confiding: Text = "This is between ourselves."
    ignorant: Text = "I know nothing about that."
    asking: Text = "There is something, since you ask."
    content: Text = "I need nothing, thank you."
    promised: Text = "I shall hold you to it."
    declined: Text = "Better an honest no."
    grateful: Text = "There it is! Thank you."
    unwanted: Text = "That is not mine. Keep it."
    pestered: Text = "Stop pressing things on me. What are you after?"
    bribed: Text = "I am not for sale."
    affronted: Text = "I won't be spoken to like that."
    robbed: Text = "Thief! Put that back!"
    shut: Text = "I have nothing to say to you."
    pardoning: Text = "Very well."
    pricing: Text = "Words are cheap."
    forgiving: Text = "That took some doing. We are square."
    believing: Text = "That counts for something."
    doubting: Text = "So you say."
    vouching: Text = "I'll speak for you, and gladly."


class Person(content.Resident):
    name: Text
    called: Text
    aliases: list[Text] = Field(default_factory=list)
    trust: Level = 40
    suspicion: Level = 20
    description: Text
    keepsake: str | None = None
    incorruptible: bool = False
    topics: dict[str, Text] = Field(min_length=2)
    moods: Moods = Moods()
    voice: Voice = Voice()


class Objective(Table):
    kind: Kind
    aim: Text
    story: Text
    turns: Annotated[int, Field(ge=5, le=500)] = 60
    patron: str | None = None
    inquiry: Topic | None = None
    misdeeds: dict[str, Misdeed] = Field(default_factory=dict)
    won: Text
    lost: Text


class Scenario(Table):
    """Tables keep their files' order, which seeds depend on."""

    version: Literal[1] = 1
    title: Text
    patience: Annotated[int, Field(ge=1, le=99)] = 18
    rooms: dict[str, Room] = Field(min_length=2)
    whereabouts: dict[str, Text] = Field(default_factory=dict)
    items: dict[str, Item]
    synonyms: dict[str, list[Text]] = Field(default_factory=dict)
    topics: dict[str, Topic]
    people: dict[str, Person] = Field(min_length=3)
    objectives: dict[str, Objective] = Field(min_length=1)

    @cached_property
    def start(self) -> str:
        return next(iter(self.rooms))

    @cached_property
    def keepsakes(self) -> dict[str, str]:
        """Each item that somebody keeps in view, and whose it is."""
        return {person.keepsake: key for key, person in self.people.items() if person.keepsake}

    @cached_property
    def loose_items(self) -> list[str]:
        return [item for item in self.items if item not in self.keepsakes]

    @cached_property
    def digest(self) -> str:
        """Changes whenever anything in the scenario does."""
        return text_hash(version_1_json(self))

    def at(self, room: str) -> str:
        """The room as people speak of it: "on the Temple Steps"."""
        return self.whereabouts.get(room) or f"at the {self.rooms[room].name}"

    def subjects(self, objective: Objective | None) -> Subjects:
        """All that speech can be about. It is the same for every seed."""
        found: Subjects = {}
        for key, person in self.people.items():
            found[key] = Subject(kind="person", name=person.name, words=[person.called, *person.aliases])
        for key, item in self.items.items():
            found[key] = Subject(kind="item", name=item.name, words=self.synonyms.get(key, []))
        for key, topic in self.topics.items():
            found[key] = Subject(
                kind="secret" if topic.secret else "topic", name=topic.name, words=topic.words
            )
        if objective and objective.inquiry:
            found[INQUIRY] = Subject(
                kind="inquiry", name=objective.inquiry.name, words=objective.inquiry.words
            )
        for key, misdeed in objective.misdeeds.items() if objective else ():
            found[key] = Subject(kind="misdeed", name=misdeed.name, words=misdeed.words)
        return found


# The subject's key for the question that an objective turns on.
INQUIRY = "inquiry"
