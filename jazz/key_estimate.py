"""The key of a tune, from its chords and its notes.

Each key gets a weighted sum of evidence. `python -m benchmarks.jazz_keys` scores the estimate against the
Weimar Jazz Database, and fits the weights.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from math import sqrt

from jazz.pitch import Key
from jazz.tunes import Segment

KEYS = tuple(Key(tonic, minor) for minor in (False, True) for tonic in range(12))

WEIGHTS = {
    "minor": -1.4,
    "any tonic chord": 2.3,
    "plain tonic chord": 6.1,
    "two chord": 3.9,
    "five chord": 1.7,
    "blues chords": 1.5,
    "begins at home": 1.3,
    "ends near home": 1.1,
    "triad notes": 5.4,
    "scale notes": 3.3,
}

_FAMILIES = {"major-sixth": "major", "augmented": "dominant"}
_LAST_CHORDS = 5

_Outline = tuple[int, str]
"""A chord's root and family."""


def estimate_key(segments: Sequence[Segment]) -> Key:
    """There must be at least one segment."""
    found = key_evidence(segments)
    return max(KEYS, key=lambda key: sum(WEIGHTS[name] * value for name, value in found[key].items()))


def key_evidence(segments: Sequence[Segment]) -> dict[Key, dict[str, float]]:
    outlines = [(each.chord.root, _FAMILIES.get(each.chord.kind, each.chord.kind)) for each in segments]
    lasting = _shares(zip(outlines, (each.length for each in segments), strict=True))
    heard = _shares((pitch % 12, length) for each in segments for _, length, pitch in each.notes)
    chords = [outline for outline, _ in groupby(outlines)]
    return {key: _evidence(key, chords, lasting, heard) for key in KEYS}


def _shares(lengths: Iterable[tuple[object, float]]) -> dict[object, float]:
    totals: defaultdict[object, float] = defaultdict(float)
    for thing, length in lengths:
        totals[thing] += length
    whole = sum(totals.values()) or 1
    return {thing: total / whole for thing, total in totals.items()}


def _evidence(
    key: Key, chords: Sequence[_Outline], lasting: Mapping[object, float], heard: Mapping[object, float]
) -> dict[str, float]:
    def time_on(step: int, *families: str) -> float:
        # The root, so that having a chord at all counts for more than dwelling on it.
        return sqrt(sum(lasting.get(((key.tonic + step) % 12, family), 0) for family in families))

    def notes_on(*steps: int) -> float:
        return sum(heard.get((key.tonic + step) % 12, 0) for step in steps)

    # A blues is in a major key, and its tonic chord is a dominant seventh.
    tonics = ("minor",) if key.minor else ("major", "dominant")
    home = {(key.tonic, family) for family in tonics}
    return {
        "minor": key.minor,
        "any tonic chord": time_on(0, *tonics),
        "plain tonic chord": time_on(0, tonics[0]),
        "two chord": time_on(2, "half-diminished" if key.minor else "minor"),
        "five chord": time_on(7, "dominant"),
        "blues chords": 0 if key.minor else min(time_on(0, "dominant"), time_on(5, "dominant")),
        "begins at home": chords[0] in home,
        "ends near home": not home.isdisjoint(chords[-_LAST_CHORDS:]),
        "triad notes": notes_on(0, 3, 7) if key.minor else notes_on(0, 4, 7),
        "scale notes": notes_on(0, 2, 3, 5, 7, 8, 10) if key.minor else notes_on(0, 2, 4, 5, 7, 9, 11),
    }
