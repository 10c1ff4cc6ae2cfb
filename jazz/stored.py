"""Checks on tasks and scores that come back from a record, which anyone may have edited."""

from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from jazz.baselines import BASELINES, BaselineScores
from jazz.chords import standard_quality
from jazz.errors import JazzError
from jazz.metrics import RELEASED_METRICS
from jazz.task_format import FORMAT_VERSION, SHOWN, TARGETS
from jazz.tunes import FEWEST_PITCH_CLASSES
from middleham.text import plain

_T = TypeVar("_T")


def _known_quality(quality: str) -> str:
    if standard_quality(quality) != quality:
        raise ValueError("not a chord quality")
    return quality


def _enough_notes(notes: list[tuple[float, float, int]]) -> list[tuple[float, float, int]]:
    if len({pitch % 12 for _, _, pitch in notes}) < FEWEST_PITCH_CLASSES:
        raise ValueError(f"fewer than {FEWEST_PITCH_CLASSES} pitch classes")
    return notes


_Text = Annotated[str, AfterValidator(plain)]
_Number = Annotated[float, Field(strict=True, allow_inf_nan=False)]
_Beats = Annotated[_Number, Field(ge=0)]
_PitchClass = Annotated[int, Field(strict=True, ge=0, le=11)]
# MIDI's range, and a transposition's tritone on each side.
_Pitch = Annotated[int, Field(strict=True, ge=-6, le=133)]


class _Segment(BaseModel):
    model_config = ConfigDict(extra="forbid")

    bar: Annotated[int, Field(strict=True, ge=0, le=99_999)]
    beat: _Beats
    length: _Beats
    root: _PitchClass
    quality: Annotated[str, AfterValidator(_known_quality)]
    bass: _PitchClass | None
    notes: Annotated[list[tuple[_Beats, _Beats, _Pitch]], AfterValidator(_enough_notes)]


class _Task(BaseModel):
    model_config = ConfigDict(extra="forbid")

    version: Literal[1]
    id: Annotated[str, Field(pattern=r"^[0-9a-f]{12}$")]
    group: _Text
    title: _Text
    corpus: _Text
    corpus_hash: Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
    soloist: _Text
    model_composed: Annotated[bool, Field(strict=True)]
    key: str
    shown: Annotated[list[_Segment], Field(min_length=SHOWN, max_length=SHOWN)]
    targets: Annotated[list[_Segment], Field(min_length=TARGETS, max_length=TARGETS)]
    shift: Annotated[int, Field(strict=True, ge=-5, le=6)]
    style: _Text = ""


_TASK = TypeAdapter(_Task)
# No metric passes 66, and a huge score would overflow a mean.
_SCORES = TypeAdapter(dict[str, dict[str, Annotated[_Number, Field(ge=-100, le=100)]]])


def validated(adapter: TypeAdapter[_T], data: object, what: str) -> _T:
    try:
        return adapter.validate_python(data)
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"])) or "the whole"
        raise JazzError(plain(f"The {what} can't be read ({field}: {first['msg']}).", 200)) from error


def checked_task(data: object) -> dict[str, Any]:
    if isinstance(data, dict) and data.get("version", FORMAT_VERSION) != FORMAT_VERSION:
        raise JazzError(f"This task is not in format {FORMAT_VERSION}: upgrade Middleham to read it.")
    return validated(_TASK, data, "task").model_dump(exclude={"version"})


def checked_baselines(data: object) -> BaselineScores:
    """A task's baseline scores, read back from JSON. Raises JazzError if they are malformed."""
    scores = validated(_SCORES, data, "baselines' scores")
    for name, metrics in scores.items():
        if name not in BASELINES or set(metrics) != set(RELEASED_METRICS):
            raise JazzError(f"The baselines' scores can't be read ({plain(name, 30)}: unknown or partial).")
    return scores
