"""What the open town has beyond a scenario: answers, scenery, stories and errands. See docs/scenarios.md."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from world.intrigue.scenario import Text
from world.town.content import Direction, Level, Table

# In a table of answers or replies, whoever has none of their own.
ANYONE = "anyone"


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


# One line, or several that are said in turn.
Lines = Annotated[list[Text], BeforeValidator(_as_list), Field(min_length=1)]
Reply = Literal[
    "opening", "greet", "farewell", "introduce", "thank", "praise", "sympathise", "confide", "joke", "order",
    "remark", "agree", "decline", "accuse", "unknown", "no_more", "sore", "secret", "later", "rebuffed",
    "no_wrong", "heard_well", "grateful", "found", "unanswered", "all_the_same", "told_out", "again",
    "nod", "wonder", "outrage", "hope", "glad", "admire", "advise", "doubt", "plan", "background", "grumble",
    "report",
]  # fmt: skip


class Named(Table):
    """Something that speech can be about."""

    name: Text
    words: list[Text] = Field(default_factory=list)
    examples: list[Text] = Field(default_factory=list)


class Matter(Named):
    """A question or a topic, with each person's answer. A `daily` one has another answer each day.

    One that `follows` an errand, or a story's part such as `keeper.2`, is no subject until that is heard.
    """

    kind: Literal["question", "topic"] = "topic"
    daily: bool = False
    follows: str | None = None
    answers: dict[str, Lines] = Field(default_factory=dict)


class Detail(Table):
    """A follow-up question's `examples`, and an answer that is true `since` one stage and `until` another."""

    answer: Text
    since: str | None = None
    until: str | None = None
    examples: list[Text] = Field(min_length=2)


# By who answers, what it follows, and its name.
Details = dict[str, dict[str, dict[Text, Detail]]]


class Character(Table):
    """By item, `lost` has what it is to them, and `seen` how it came to lie where it does."""

    lost: dict[str, Text] = Field(default_factory=dict)
    seen: dict[str, Text] = Field(default_factory=dict)
    replies: dict[Reply, Lines] = Field(default_factory=dict)
    opinions: dict[str, Text] = Field(default_factory=dict)
    lost_thing_first: bool = False


class Locale(Table):
    """A room as it is spoken of. To ask where one of its `topics` is, is to ask the way here."""

    words: list[Text] = Field(default_factory=list)
    topics: list[str] = Field(default_factory=list)
    said: Text


class Scenery(Table):
    """`talk` is its answer to speech, `said` what is said of it, and `way` the exit that it leads to."""

    name: Text | None = None
    more: list[Text] = Field(default_factory=list)
    words: list[Text] = Field(default_factory=list)
    text: Text
    use: Text | None = None
    take: Text | None = None
    talk: Text | None = None
    said: Text | None = None
    way: Direction | None = None


class Choice(Named):
    examples: list[Text] = Field(min_length=4)
    reply: Text


class Lead(Table):
    """What is learned from a person, or from scenery, before a story goes on."""

    source: str
    text: Text


class Layer(Table):
    """`days` must have passed since the layer before. `note` is its line in the journal.

    `reaction` greets the news of its lead, and `more` is said while the next layer has to wait.
    """

    trust: Level = 0
    days: Annotated[int, Field(ge=0, le=30)] = 0
    text: Text
    note: Text
    lead: Lead | None = None
    reaction: Text | None = None
    more: list[Text] = Field(default_factory=list)


class StoryChoice(Choice):
    note: Text
    ending: Text
    trust: dict[str, Annotated[int, Field(ge=-100, le=100)]] = Field(default_factory=dict)
    remarks: dict[str, Text] = Field(default_factory=dict)
    scenery: dict[str, Text] = Field(default_factory=dict)


class Story(Table):
    """The last of `layers` puts the choice, whose `ending` is told `ending_days` later."""

    subject: str
    layers: list[Layer] = Field(min_length=1)
    choices: dict[str, StoryChoice] = Field(min_length=2)
    ending_days: Annotated[int, Field(ge=0, le=30)] = 3


class Errand(Named):
    giver: str
    asking: Text
    more: list[Text] = Field(default_factory=list)
    turns: Annotated[int, Field(ge=15, le=200)] = 90


class Delivery(Choice):
    """`after` is what the sender says of it. A delivery that `betrays` them counts as a lie."""

    after: Text
    betrays: bool = False
    pleases: bool = False


class Message(Errand):
    to: str
    choices: dict[str, Delivery] = Field(min_length=2)


class Finding(Choice):
    right: bool = False


class Inquiry(Errand):
    clues: dict[str, Text] = Field(min_length=2)
    choices: dict[str, Finding] = Field(min_length=2)


class Quarrel(Errand):
    other: str
    other_side: Text
    insight: Lead
    remedy: Choice
    blame: Choice
    thanks: Text


class Secret(Errand):
    secret: Text
    pleas: dict[str, Lines] = Field(min_length=1)
    spill: Choice
    thanks: Text
    betrayed: Text


class Job(Errand):
    """Work for two at `spot`. Somebody alone first borrows a `tool`."""

    spot: str
    tool: Lead
    too_much: Text
    alone: Text
    together: Text
    thanks: Text


class Errands(Table):
    """Each day has one of each kind. `silence` is the answer that keeps a secret."""

    silence: Named
    message: dict[str, Message] = Field(default_factory=dict)
    inquiry: dict[str, Inquiry] = Field(default_factory=dict)
    quarrel: dict[str, Quarrel] = Field(default_factory=dict)
    secret: dict[str, Secret] = Field(default_factory=dict)
    job: dict[str, Job] = Field(default_factory=dict)

    def by_kind(self) -> dict[str, dict[str, Errand]]:
        return {kind: getattr(self, kind) for kind in type(self).model_fields if kind != "silence"}


@dataclass(frozen=True, eq=False)
class Lore:
    """Each field is the file or folder of its name. Scenery is under the room or person that has it."""

    subjects: dict[str, Matter]
    characters: dict[str, Character]
    places: dict[str, Locale]
    scenery: dict[str, dict[str, Scenery]]
    stories: dict[str, Story]
    errands: Errands
    examples: dict[str, list[Text]]
    details: Details

    @cached_property
    def story_parts(self) -> dict[str, str]:
        """From keys such as `keeper.2` to the story's subject."""
        stories = self.stories.items()
        return {f"{npc}.{at + 1}": story.subject for npc, story in stories for at in range(len(story.layers))}

    @cached_property
    def stages(self) -> list[str]:
        """A story's part, the news of its lead and its choice, and an errand's start and end."""
        news = [
            f"{npc}.{at + 1}.news"
            for npc, story in self.stories.items()
            for at, layer in enumerate(story.layers)
            if layer.lead
        ]
        ends = [f"{npc}.choice" for npc in self.stories] + [f"{key}.over" for key in self.errand_keys]
        return [*self.story_parts, *self.errand_keys, *news, *ends]

    @cached_property
    def errand_keys(self) -> dict[str, Errand]:
        """All errands, by keys such as `message.awning`."""
        return {
            f"{kind}.{key}": one for kind, own in self.errands.by_kind().items() for key, one in own.items()
        }

    @cached_property
    def things(self) -> dict[str, Scenery]:
        """All scenery, by keys such as `tavern.lantern`."""
        return {f"{at}.{key}": thing for at, own in self.scenery.items() for key, thing in own.items()}

    def replies(self, npc: str, reply: Reply) -> list[str]:
        own = self.characters.get(npc)
        return (own and own.replies.get(reply)) or self.characters[ANYONE].replies[reply]


def scenery_name(key: str) -> str:
    return key.partition(".")[2].replace("_", " ")
