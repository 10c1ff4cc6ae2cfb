"""The follow-ups that a person can answer, each a subject of its own once what it follows has been heard."""

from collections.abc import Collection, Mapping
from functools import cache
from typing import NamedTuple

from middleham.speech import Subject
from middleham.text import folded_words
from world.open_town.lore import ANYONE, Lore
from world.open_town.stay import Stay


class FollowUp(NamedTuple):
    """`follows` is the errand or the story's part that must be heard first, if any."""

    subject: Subject
    answer: str
    follows: str | None


@cache
def follow_ups(lore: Lore, npc: str) -> dict[str, FollowUp]:
    """A person's own stands in place of `anyone`'s of the same name."""
    found, parts = {}, lore.story_parts
    for speaker in (ANYONE, npc):
        for after, details in lore.details.get(speaker, {}).items():
            parent, follows = parts.get(after, after), after if after in (*parts, *lore.errand_keys) else None
            for name, one in details.items():
                key = "_".join(folded_words(name.replace("'", "")))
                subject = Subject("topic", name, (), tuple(one.examples), parent)
                found[f"{parent}.{key}"] = FollowUp(subject, one.answer, follows)
    return found


def details_of(
    lore: Lore, npc: str, subjects: Mapping[str, Subject], heard: Collection[str]
) -> dict[str, Subject]:
    return {
        key: one.subject
        for key, one in follow_ups(lore, npc).items()
        if one.subject.detail_of in subjects and (one.follows is None or one.follows in heard)
    }


def heard_of(stay: Stay) -> set[str]:
    """The stories' parts and the errands that the player has heard. A secret is told only to its keeper."""
    memory = stay.memory
    heard = {f"{teller}.{part + 1}" for teller, one in memory.stories.items() for part in range(one.layers)}
    untold = ("offered", "declined")
    return heard | {
        k for k, one in memory.errands.items() if not (k.startswith("secret.") and one.state in untold)
    }


def parent_of(stay: Stay, npc: str, key: str | None) -> str | None:
    """The subject that this is a detail of, or else itself."""
    one = follow_ups(stay.lore, npc).get(key or "")
    return one.subject.detail_of if one else key
