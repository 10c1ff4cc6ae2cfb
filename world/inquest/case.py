"""A case as it was dealt: the `Setup`, which everyone knows, and the `Truth`, which nobody is told."""

from functools import cached_property
from typing import Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from middleham.errors import BadInput
from middleham.records import Entry
from world.inquest.content import CAST, DUEL_LEVEL, LEVELS, MARKS, TOWN, Crime, Level, Plot

LADDER, DUEL = "find_culprit", "duel"
INVESTIGATOR, CULPRIT = "investigator", "culprit"
# What a witness may say in place of naming a place.
CONFESSION, NOTHING = "confession", "nothing"
# A statement's source, if it is no other witness. A planted rumour comes from the town.
SELF, THE_TOWN = "self", "town"

Tie = Literal["loves", "hates", "none"]
Why = Literal[
    "saw",
    "mistake",
    "shield",
    "smear",
    "hearsay",
    "confession",
    "cover",
    "frame",
    "deflect",
    "bought",
    "rumour",
]


class _Dealt(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Person(_Dealt):
    """Only a suspect has `witnesses`, who are those that can be asked about them."""

    oath: str
    marks: list[str]
    witnesses: list[str]


class Terms(_Dealt):
    """A wary witness's price: to leave their `ward` alone or, with none, to search nobody.

    They name it `after` so many questions. `pair` is the pair of marks that they can tell between.
    """

    plea: int
    ward: str | None
    after: int
    pair: int


class Setup(_Dealt):
    """`wording` chooses among equal phrases, so that no phrase depends on the truth."""

    crime: str
    places: list[str]
    people: dict[str, Person]
    wary: dict[str, Terms]
    wording: int

    @cached_property
    def suspects(self) -> list[str]:
        return [key for key, person in self.people.items() if person.witnesses]

    @property
    def story(self) -> Crime:
        return TOWN.crimes[self.crime]

    @cached_property
    def scene(self) -> str:
        return self.story.scene


class Statement(_Dealt):
    """What one witness will say of one suspect."""

    said: str
    source: str
    tie: Tie
    why: Why


class Admission(_Dealt):
    """What a suspect tells when confronted: where they were, and a mark of the one who ran from the scene."""

    place: str
    mark: str


class Suspect(_Dealt):
    """`place` is where they really were, and `statements` are by witness."""

    place: str
    motive: bool
    admission: Admission | None
    statements: dict[str, Statement]


class Testimony(_Dealt):
    """What a promise buys: people who were nowhere near, and for the warrant a mark of the culprit's."""

    mark: str | None
    vouched: list[str]


class Truth(_Dealt):
    """`partner` is the plot's scapegoat, accomplice or false confessor."""

    culprit: str
    plot: Plot
    partner: str | None
    suspects: dict[str, Suspect]
    testimony: dict[str, Testimony]


class Case(_Dealt):
    """A duel has no `level`."""

    objective: Literal["find_culprit", "duel"]
    level: int | None = None
    setup: Setup
    truth: Truth

    @cached_property
    def odds(self) -> Level:
        return DUEL_LEVEL if self.level is None else LEVELS[self.level]


def case_of(deal: Entry) -> Case:
    try:
        case = Case.model_validate(deal)
    except ValidationError as error:
        where = ".".join(map(str, error.errors()[0]["loc"]))
        raise BadInput(f"the inquest's deal is damaged at {where}") from None
    if not _is_whole(case):
        raise BadInput("the inquest's deal is damaged: it names a level, person or thing that isn't there")
    return case


def _is_whole(case: Case) -> bool:
    setup, truth = case.setup, case.truth
    if setup.crime not in TOWN.crimes or case.level not in ([None] if case.objective == DUEL else LEVELS):
        return False
    people, suspects, places = setup.people.keys(), truth.suspects, {*setup.places, setup.scene}
    sayings, sources = {*places, CONFESSION}, {*people, SELF}
    admissions = [one.admission for one in suspects.values() if one.admission]
    marks = [one.mark for one in admissions] + [one.mark for one in truth.testimony.values() if one.mark]
    return (
        places <= {*TOWN.places}
        and setup.wary.keys() == truth.testimony.keys() <= people <= CAST.keys()
        and list(suspects) == setup.suspects
        and len(suspects) > 1
        and truth.culprit in suspects
        and truth.partner in (None, *people)
        and all(
            one.oath in places and len(one.marks) == len(TOWN.marks) and MARKS.keys() >= {*one.marks}
            for one in setup.people.values()
        )
        and all(
            one.ward in (None, *suspects)
            and 0 <= one.plea < len(TOWN.pleas)
            and 0 <= one.pair < len(TOWN.marks)
            for one in setup.wary.values()
        )
        and all(one.vouched and suspects.keys() >= {*one.vouched} for one in truth.testimony.values())
        and all(one.place in places for one in admissions)
        and MARKS.keys() >= {*marks}
        and all(
            one.place in places
            and people >= one.statements.keys() == {*setup.people[key].witnesses}
            and all(told.said in sayings and told.source in sources for told in one.statements.values())
            for key, one in suspects.items()
        )
    )
