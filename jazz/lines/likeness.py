"""Figures for how well a phrase goes on from a lead-in."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable
from itertools import groupby, pairwise
from statistics import fmean, pstdev

from jazz.chord_tones import is_chromatic
from jazz.phrases import Phrase

# Parts of a beat, so that every rhythm of a task is a whole number of them.
_BEAT = 120


class Traits:
    """What is measured of one phrase. `habits` are tallies, each scaled to a length of 1."""

    def __init__(self, phrase: Phrase) -> None:
        self.bar, self.length = int(phrase.metre.bar * _BEAT), int(phrase.length * _BEAT)
        self.pitches = pitches = [note.pitch for note in phrase.notes]
        self.onsets = onsets = [int(note.onset * _BEAT) for note in phrase.notes]
        self.lengths = lengths = [int(note.length * _BEAT) for note in phrase.notes]
        self.steps = steps = [after - before for before, after in pairwise(pitches)]
        self.gaps = gaps = [after - before for before, after in pairwise(onsets)]
        self.rest_after = self.length - onsets[-1] - lengths[-1]
        beats = [tuple(at % _BEAT for at in run) for _, run in groupby(onsets, lambda at: at // _BEAT)]
        directions = [(step > 0) - (step < 0) for step in steps]
        self.habits = [
            _scaled(items)
            for items in (
                pitches,
                (pitch % 12 for pitch in pitches),
                pairwise(pitches),
                steps,
                map(abs, steps),
                pairwise(steps),
                zip(directions, directions[1:], directions[2:], strict=False),
                (onset % _BEAT for onset in onsets),
                (onset % self.bar for onset in onsets),
                beats,
                lengths,
                gaps,
                pairwise(gaps),
                zip(steps, gaps, strict=True),
                ((onset % self.bar, pitch) for onset, pitch in zip(onsets, pitches, strict=True)),
            )
        ]
        chords = [phrase.chord_at(note.onset) for note in phrase.notes]
        self.amounts = [
            fmean(pitches),
            max(pitches),
            min(pitches),
            pstdev(pitches),
            math.log(len(pitches) / self.length),
            math.log(sorted(gaps)[len(gaps) // 2]),
            sum(lengths) / self.length,
            fmean(map(abs, steps)),
            fmean(step == 0 for step in steps),
            fmean(
                bool(chord and is_chromatic(pitch, chord))
                for pitch, chord in zip(pitches, chords, strict=True)
            ),
        ]


def _scaled(items: Iterable[Hashable]) -> dict[Hashable, float]:
    counts = Counter(items)
    total = counts.total()
    return {item: math.sqrt(count / total) for item, count in counts.items()}


def likeness(lead_in: Traits, phrase: Traits) -> list[float]:
    """Shared habits, differences in amount, and the join."""
    shared = [
        sum(weight * theirs.get(item, 0) for item, weight in ours.items())
        for ours, theirs in zip(phrase.habits, lead_in.habits, strict=True)
    ]
    apart = [abs(ours - theirs) for ours, theirs in zip(phrase.amounts, lead_in.amounts, strict=True)]
    return [*shared, *apart, *_join(lead_in, phrase)]


def _join(lead_in: Traits, phrase: Traits) -> list[float]:
    leap = phrase.pitches[0] - lead_in.pitches[-1]
    rest = lead_in.rest_after + phrase.onsets[0]
    gap = lead_in.lengths[-1] + rest
    runs_on = rest == 0
    leaps = [leap == 0, abs(leap) == 1, abs(leap) == 2, abs(leap) <= 4, abs(leap) > 7, math.log1p(abs(leap))]
    return [
        *leaps,
        *(runs_on * figure for figure in leaps),
        *(rest <= limit * _BEAT for limit in (0, 0.5, 1, 2, 4, 6)),
        gap == lead_in.gaps[-1],
        gap == phrase.gaps[0],
        runs_on * abs(math.log(lead_in.gaps[-1] / phrase.gaps[0])),
        abs(math.log(fmean(lead_in.gaps[-4:]) / fmean(phrase.gaps[:4]))),
        abs(fmean(lead_in.pitches[-4:]) - fmean(phrase.pitches[:4])),
        runs_on * (leap * lead_in.steps[-1] > 0),
        runs_on * (leap * phrase.steps[0] > 0),
        runs_on * (phrase.pitches[1] == lead_in.pitches[-1]),
        runs_on * (phrase.pitches[0] == lead_in.pitches[-2]),
    ]
