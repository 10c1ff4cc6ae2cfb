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
    since: str | None
    until: str | None

    def holds(self, heard: Collection[str]) -> bool:
        return self.until not in heard and all(one in heard for one in (self.follows, self.since) if one)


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
                found[f"{parent}.{key}"] = FollowUp(subject, one.answer, follows, one.since, one.until)
    return found


def details_of(
    lore: Lore, npc: str, subjects: Mapping[str, Subject], heard: Collection[str]
) -> dict[str, Subject]:
    return {
        key: one.subject
        for key, one in follow_ups(lore, npc).items()
        if one.subject.detail_of in subjects and one.holds(heard)
    }


def heard_of(stay: Stay) -> set[str]:
    """Those of `Lore.stages` that the player has reached. A secret is told only to its keeper."""
    heard = set()
    for teller, story in stay.memory.stories.items():
        heard |= {f"{teller}.{part + 1}" for part in range(story.layers)}
        reported = story.layers - (not (story.followed_lead and story.reported))
        heard |= {f"{teller}.{part + 1}.news" for part in range(reported)}
        heard |= {f"{teller}.choice"} if story.choice else set()
    for key, errand in stay.memory.errands.items():
        if not (key.startswith("secret.") and errand.state in ("offered", "declined")):
            heard |= {key, f"{key}.over"} if errand.state in ("done", "broken") else {key}
    return heard


def parent_of(stay: Stay, npc: str, key: str | None) -> str | None:
    """The subject that this is a detail of, or else itself."""
    one = follow_ups(stay.lore, npc).get(key or "")
    return one.subject.detail_of if one else key
