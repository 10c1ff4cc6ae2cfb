"""The daily case in the database: each player's first try at each day."""

from typing import Any, NamedTuple

from typeclasses.objects import Character

_CATEGORY = "daily"


class Try(NamedTuple):
    """`record` names its episode, and `outcome` is empty until that has ended. A guest's never `counts`.

    `streak` is the days solved in a row before it. `second_at_address` says that the case had already been
    shown at its address.
    """

    counts: bool
    streak: int
    second_at_address: bool
    record: str = ""
    outcome: str = ""
    score: float | None = None
    turns: int = 0
    summary: str = ""

    @property
    def streak_after(self) -> int:
        return self.streak + 1 if self.counts and self.outcome == "won" else 0


def try_of(character: Any, day: str) -> Try | None:
    stored = character.attributes.get(day, category=_CATEGORY)
    return Try(*stored) if stored else None


def keep_try(character: Any, day: str, tried: Try | None) -> None:
    if tried:
        character.attributes.add(day, tuple(tried), category=_CATEGORY)
    else:
        character.attributes.remove(day, category=_CATEGORY)


def who_tried(day: str) -> list[Any]:
    return list(Character.objects.get_by_attribute(key=day, category=_CATEGORY))
