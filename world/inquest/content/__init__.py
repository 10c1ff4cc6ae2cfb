"""The inquest's cast, places, plots and levels, read from the TOML files here and checked."""

from pathlib import Path
from string import Formatter
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, ValidationError, model_validator

from middleham.errors import BadInput
from middleham.files import read_toml
from world.town.content import Prose, Table

Key = Annotated[str, Field(pattern="^[a-z]+$")]
Percent = Annotated[int, Field(ge=0, le=100)]
Nature = Literal["sharp", "dim", "gossip"]
Plot = Literal["alone", "frame", "accomplice", "confession", "witness"]
PLACES_SWORN_TO = 3


def _blanks(needed: str = "", optional: str = "") -> AfterValidator:
    def check(text: str) -> str:
        found = {name for _, name, _, _ in Formatter().parse(text) if name is not None}
        if unknown := sorted(found - {*needed.split(), *optional.split()}):
            raise ValueError(f"nothing fills in {{{unknown[0]}}}")
        if missing := sorted({*needed.split()} - found):
            raise ValueError(f"it needs {{{missing[0]}}}")
        return text

    return AfterValidator(check)


class Character(Table):
    trade: Prose
    pronoun: Literal["he", "she"]
    nature: Nature
    sighting: Annotated[list[Annotated[Prose, _blanks("who where")]], Field(min_length=1)]
    first_hand: Annotated[Prose, _blanks()]
    hearsay: Annotated[Prose, _blanks("source")]
    firm: Annotated[Prose, _blanks("where")]
    secret: Annotated[list[Annotated[Prose, _blanks("where")]], Field(min_length=1)]
    confession: Annotated[Prose, _blanks("who")]
    motive: Annotated[Prose, _blanks("victim")]


class Crime(Table):
    title: Prose
    scene: Key
    victim: Prose
    opening: Prose
    proof: Prose
    deed: Annotated[Prose, _blanks("culprit")]


class Plea(Table):
    plea: Annotated[Prose, _blanks(optional="ward")]
    kept: Annotated[Prose, _blanks(optional="wary ward")]
    broken: Annotated[Prose, _blanks(optional="wary ward")]

    @property
    def kind(self) -> str:
        return "ward" if "{ward}" in self.plea else "warrant"


class Level(Table):
    """`bystanders` are witnesses whom nobody suspects, and `favours` a duelling culprit's means."""

    people: Annotated[int, Field(ge=5)]
    bystanders: Annotated[int, Field(ge=0)] = 0
    witnesses: Annotated[int, Field(ge=3, le=5)]
    questions: Annotated[int, Field(ge=1)]
    favours: Annotated[int, Field(ge=0)] = 0
    tied: Annotated[Percent, Field(le=50)]
    repeats: Annotated[dict[Nature, Percent], Field(min_length=3)]
    plots: dict[Literal["alone", "frame", "accomplice", "confession"], Percent]
    pleas: Annotated[list[Literal["warrant", "ward"]], Field(max_length=2)]

    @model_validator(mode="after")
    def _adds_up(self) -> Self:
        if sum(self.plots.values()) != 100:
            raise ValueError("its plots must add up to 100")
        if self.witnesses >= self.people:
            raise ValueError("it needs more people than a suspect has witnesses")
        return self


Tie = Annotated[Prose, _blanks("one other")]


class Content(Table):
    cast: dict[Key, Character]
    places: Annotated[list[Key], Field(min_length=PLACES_SWORN_TO + 1)]
    marks: Annotated[
        list[Annotated[dict[Key, Prose], Field(min_length=2, max_length=2)]], Field(min_length=2)
    ]
    loves: Annotated[list[Tie], Field(min_length=1)]
    hates: Annotated[list[Tie], Field(min_length=1)]
    crimes: Annotated[dict[Key, Crime], Field(min_length=1)]
    plots: Annotated[dict[Plot, Annotated[Prose, _blanks("culprit", "partner")]], Field(min_length=5)]
    pleas: list[Plea]
    levels: dict[str, Level]

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        words = [*self.cast, *self.places, *(mark for pair in self.marks for mark in pair)]
        problems = [
            *(f"'{word}' names two things" for word in words if words.count(word) > 1),
            *["two of the cast begin with the same letter"]
            * (len({key[0] for key in self.cast}) < len(self.cast)),
            *(
                f"crimes.{key}: there is no place '{crime.scene}'"
                for key, crime in self.crimes.items()
                if crime.scene not in self.places
            ),
        ]
        for key, level in self.levels.items():
            if level.people > len(self.cast):
                problems.append(f"levels.{key}: the cast has only {len(self.cast)} people")
            lacking = set(level.pleas) - {plea.kind for plea in self.pleas}
            problems += (f"levels.{key}: there is no plea for a {kind}" for kind in sorted(lacking))
        if problems:
            raise ValueError(problems[0])
        return self


def load(folder: Path) -> Content:
    cast, levels, places, plots = (
        read_toml(folder / f"{name}.toml") for name in ("cast", "levels", "places", "plots")
    )
    try:
        return Content.model_validate({"cast": cast, "levels": levels, **places, **plots})
    except ValidationError as error:
        first = error.errors()[0]
        where, cause = ".".join(map(str, first["loc"])), first["msg"].removeprefix("Value error, ")
        raise BadInput(f"{folder}: {where}{': ' * bool(where)}{cause}") from None


TOWN = load(Path(__file__).parent)
CAST = TOWN.cast
LEVELS = {int(key): level for key, level in TOWN.levels.items() if key.isdigit()}
DUEL_LEVEL = TOWN.levels["duel"]
MARKS = {mark: words for pair in TOWN.marks for mark, words in pair.items()}
