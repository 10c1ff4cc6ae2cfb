"""How a corpus's soloists play four bars, counted in the same way as a player's answer."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from jazz.fours.devices import approaches, landings
from jazz.fours.motifs import motifs
from jazz.phrases import Phrase


class Counts(NamedTuple):
    notes: int
    strong_beats: int
    chord_tones: int
    approaches: int
    enclosures: int
    with_motif: int
    """Of one phrase, 0 or 1."""


def count(call: Phrase, answer: Phrase) -> Counts:
    roles = [landing.role for landing in landings(answer)]
    paths = [len(approach.path) for approach in approaches(answer)]
    single = paths.count(1)
    with_motif = int(bool(motifs(call, answer)))
    return Counts(
        len(answer.notes), len(roles), roles.count("chord tone"), single, len(paths) - single, with_motif
    )


@dataclass(frozen=True)
class Norms:
    label: str
    phrases: tuple[Counts, ...]

    @classmethod
    def of(cls, label: str, pairs: Iterable[tuple[Phrase, Phrase]]) -> "Norms":
        """Each pair is four bars of a solo and the next four. Silent ones are left out."""
        return cls(label, tuple(count(call, answer) for call, answer in pairs if answer.notes))

    @property
    def total(self) -> Counts:
        return Counts(*map(sum, zip(*self.phrases, strict=True)))
