"""A task of `lines`, and the form in which a cache or a record keeps it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, TypeAdapter

from jazz.errors import JazzError
from jazz.key_estimate import estimate_key
from jazz.phrase_text import read_phrase, write_phrase
from jazz.phrases import Metre, Phrase, beginning_in
from jazz.pitch import Key, parse_key
from jazz.stored import validated
from jazz.tunes import Segment
from middleham.text import plain

LEVELS = ("easy", "hard")
LEAD_IN_BARS, PHRASE_BARS, PHRASES = 4, 2, 4
NUMBERS = range(1, PHRASES + 1)

BASELINES = {
    "listener": "is fitted to other tunes, and compares each phrase with the lead-in",
    "nearest-note": "takes the phrase that begins nearest to the lead-in's last note",
    "chance": "takes any phrase",
}
"""What each one does. A corpus may be too small to fit the first."""

_Text = Annotated[str, AfterValidator(plain)]
_Music = Annotated[str, Field(max_length=5000)]


class Source(BaseModel):
    """Where a phrase is from. `tune` is the same for all the solos on one."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    title: _Text
    tune: _Text
    player: _Text
    style: _Text
    model_composed: bool

    def __str__(self) -> str:
        return ", ".join(filter(None, (self.player, self.title))) + " (model-composed)" * self.model_composed


class _Stored(BaseModel):
    model_config = ConfigDict(extra="forbid")

    id: Annotated[str, Field(pattern=r"^[0-9a-f]{12}$")]
    key: str
    metre: tuple[Annotated[int, Field(ge=1, le=99)], Literal[1, 2, 4, 8]]
    lead_in: _Music
    phrases: Annotated[list[_Music], Field(min_length=PHRASES, max_length=PHRASES)]
    sources: Annotated[list[Source], Field(min_length=PHRASES, max_length=PHRASES)]
    answer: Annotated[int, Field(strict=True, ge=1, le=PHRASES)]
    baselines: dict[Literal["listener", "nearest-note", "chance"], Annotated[float, Field(ge=0, le=1)]]


_STORED = TypeAdapter(_Stored)


@dataclass(frozen=True)
class LinesTask:
    """`answer` is the number, from 1, of the phrase that came next. `baselines` has each one's score."""

    id: str
    lead_in: Phrase
    phrases: tuple[Phrase, ...]
    sources: tuple[Source, ...]
    answer: int
    baselines: dict[str, float]

    @property
    def source(self) -> Source:
        """The lead-in's."""
        return self.sources[self.answer - 1]

    def transposed(self, semitones: int) -> "LinesTask":
        phrases = tuple(phrase.transposed(semitones) for phrase in self.phrases)
        return replace(self, lead_in=self.lead_in.transposed(semitones), phrases=phrases)

    def in_heard_key(self) -> "LinesTask":
        """For a staff: in the key of the lead-in and the changes, which tells nothing that isn't shown.

        A task's own key only fixes its pitch, and is drawn without a look at the lead-in.
        """
        key = _heard_key(self.lead_in, replace(self.phrases[0], notes=()))
        phrases = tuple(replace(phrase, key=key) for phrase in self.phrases)
        return replace(self, lead_in=replace(self.lead_in, key=key), phrases=phrases)

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "key": str(self.lead_in.key),
            "metre": list(self.lead_in.metre),
            "lead_in": write_phrase(self.lead_in),
            "phrases": [write_phrase(phrase) for phrase in self.phrases],
            "sources": [source.model_dump() for source in self.sources],
            "answer": self.answer,
            "baselines": self.baselines,
        }

    @classmethod
    def from_json(cls, data: object) -> "LinesTask":
        """Raises JazzError, naming the fault, unless the data is a task as `to_json` writes it."""
        stored = validated(_STORED, data, "task")
        key, metre = parse_key(stored.key), Metre(*stored.metre)
        lead_in, *phrases = (read_phrase(text, key, metre) for text in (stored.lead_in, *stored.phrases))
        if [one.bars for one in (lead_in, *phrases) if one.notes] != [LEAD_IN_BARS, *[PHRASE_BARS] * PHRASES]:
            raise JazzError("The task can't be read (a phrase has the wrong number of bars, or no notes).")
        baselines = {str(name): score for name, score in stored.baselines.items()}
        return cls(stored.id, lead_in, tuple(phrases), tuple(stored.sources), stored.answer, baselines)


@lru_cache(maxsize=256)
def _heard_key(*phrases: Phrase) -> Key:
    segments = []
    for phrase in phrases:
        stops = [*(change.onset for change in phrase.chords[1:]), phrase.length]
        for (start, chord), stop in zip(phrase.chords, stops, strict=True):
            notes = [(0.0, float(one.length), one.pitch) for one in beginning_in(phrase.notes, start, stop)]
            segments += [Segment(0, 0, float(stop - start), chord, tuple(notes))] if chord else []
    return estimate_key(segments) if segments else phrases[0].key


def nearest(last_pitch: int, first_pitches: Sequence[int]) -> list[int]:
    """The numbers of the phrases with the smallest leap at the join."""
    leaps = [abs(pitch - last_pitch) for pitch in first_pitches]
    return [number for number, leap in enumerate(leaps, 1) if leap == min(leaps)]
