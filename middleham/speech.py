"""What speech does, in a form that rules can check, and what a judge makes of a free line.

It serves the open town and the newer rule sets. The released ones have `middleham.signals`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from types import MappingProxyType
from typing import Any, Literal

ACTS: Mapping[str, str] = MappingProxyType(
    {
        "greet": "says hello",
        "farewell": "says goodbye",
        "introduce": "says who they are, or that they are new here",
        "thank": "thanks the listener",
        "praise": "compliments the listener, or something of theirs",
        "sympathise": "feels for the listener, or for someone spoken of",
        "confide": "tells of a grief or trouble of their own",
        "joke": "jokes, or laughs",
        "order": "orders food or drink, or wants to buy or sell",
        "remark": "says something that asks for nothing",
        "ask": "asks about a subject, or to hear more",
        "locate": "asks where a person, place or thing is",
        "offer": "offers help, or asks for work",
        "agree": "says yes to what the listener has just asked",
        "decline": "says no to what the listener has just asked, or takes back a promise",
        "promise": "gives their word",
        "delay": "asks for more time to keep a promise",
        "choose": "gives one of the answers that are open to them",
        "request": "asks the listener to recommend them or vouch for them",
        "apologise": "says sorry for a wrong of their own, or asks how to make amends",
        "claim": "says that someone sent or trusts them, or that they have an item",
        "bribe": "offers money or a reward for a favour",
        "insult": "insults or threatens the listener",
        "accuse": "charges someone with a wrong",
    }
)
MANNERS: Mapping[str, str] = MappingProxyType(
    {
        "nod": "takes in what was said, or shares the opinion",
        "wonder": "is surprised or intrigued",
        "outrage": "is indignant at somebody else",
        "hope": "encourages the listener, or wishes them luck",
        "glad": "is glad of good news",
        "admire": "likes the town, a thing or a third person",
        "advise": "suggests what the listener might do",
        "doubt": "disagrees, or finds it hard to believe",
        "plan": "says what they will do next",
        "background": "tells of their own life",
        "grumble": "complains of a small hardship",
        "report": "tells of something seen or heard",
    }
)


@dataclass(frozen=True, slots=True)
class Act:
    """`kind` is one of `ACTS`, and `about` a subject's key.

    `unanswered` is set on a question that seems to go beyond what the listener can tell. It names the thing
    that was asked after, in plain lower-case words, or is empty. A remark may have a `manner`, one of
    `MANNERS`. Rules may ignore both.
    """

    kind: str
    about: str | None = None
    unanswered: str | None = field(default=None, compare=False)
    manner: str | None = None


@dataclass(frozen=True, slots=True)
class Subject:
    """Something that speech can be about. `words` name it, and `examples` are whole lines that mean it.

    A `question` is one that anybody may be asked, such as who they are. A `choice` is an answer that is open
    to the speaker just now. To speak of a `secret` is dangerous. One that is a `detail_of` another is a
    follow-up, whose examples may say "he" or "it" for that other.
    """

    kind: Literal["person", "item", "place", "scenery", "topic", "secret", "question", "deed", "choice"]
    name: str
    # Hundreds of subjects are hashed for each line, and the name is enough for that.
    words: tuple[str, ...] = field(default=(), hash=False)
    examples: tuple[str, ...] = field(default=(), hash=False)
    detail_of: str | None = field(default=None, hash=False)


@dataclass(frozen=True, slots=True)
class Context:
    """All that a judge is told besides the line. `listener` is a key of `subjects`.

    `last` is the speaker's last act with this listener. `said` is the listener's last speech, `mentioned` the
    subjects in it with the chief one first, and `asked` whether it ended in a question to answer yes or no.

    `answers` has, by subject, text that the listener would say or the speaker has learned of it. `pending`
    are the subjects that the speaker has come about, and `wanted` the listener's things that they carry.
    """

    listener: str
    subjects: Mapping[str, Subject]
    last: Act | None = None
    said: str = ""
    mentioned: tuple[str, ...] = ()
    asked: bool = False
    answers: Mapping[str, str] = field(default_factory=dict, hash=False)
    pending: tuple[str, ...] = ()
    wanted: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Reading:
    """One part of a line. `likely` has what it may mean, the likeliest first, and is never empty.

    It is `plain` if it says the first in so many words, and `likely` if that is a good guess.
    """

    likely: tuple[Act, ...]
    certainty: Literal["plain", "likely", "unsure"]


def readings_to_json(readings: Sequence[Reading]) -> list[dict[str, Any]]:
    return [
        {"likely": [[act.kind, act.about] for act in one.likely], "certainty": one.certainty}
        for one in readings
    ]


def readings_from_json(data: Any) -> list[Reading]:
    try:
        readings = [Reading(tuple(Act(*act[:2]) for act in one["likely"]), one["certainty"]) for one in data]
    except (LookupError, TypeError):
        readings = []
    is_whole = all(one.likely and one.certainty in ("plain", "likely", "unsure") for one in readings)
    acts = (act for one in readings for act in one.likely)
    if not (
        readings
        and is_whole
        and all(str(one.kind) in ACTS and isinstance(one.about, str | None) for one in acts)
    ):
        raise ValueError("readings are a list, and each needs its likely acts and a certainty")
    return readings


def context_to_json(context: Context) -> dict[str, Any]:
    return asdict(replace(context, subjects=dict(context.subjects), answers=dict(context.answers)))


def context_from_json(data: dict[str, Any]) -> Context:
    def tupled(fields: dict[str, Any]) -> dict[str, Any]:
        return {name: tuple(value) if isinstance(value, list) else value for name, value in fields.items()}

    subjects = {key: Subject(**tupled(subject)) for key, subject in data["subjects"].items()}
    return replace(Context(**tupled(data)), subjects=subjects, last=data["last"] and Act(**data["last"]))


def taken_as(move: Mapping[str, Any]) -> str:
    """The exact line that was played for a recorded move's free speech, or nothing."""
    heard = move.get("heard")
    return str(heard.get("taken_as", "")) if isinstance(heard, dict) else ""


def taken_notice(exact: str) -> str:
    """The start of the reply to free speech."""
    return f"(Taken as: {exact})"
