"""Interval vectors and Forte labels, by arithmetic and a table, so that scoring needs no music21."""

from collections import Counter
from functools import cache
from itertools import combinations

from jazz.pitch import PitchSet, pitch_set

# One set of each class, in the order of Forte's catalogue. T is 10 and E is 11. Where a class
# differs from its mirror image, this is the form labelled A.
_CATALOGUE = """
0
01 02 03 04 05 06
012 013 014 015 016 024 025 026 027 036 037 048
0123 0124 0134 0125 0126 0127 0145 0156 0167 0235 0135 0236 0136 0237 0146 0157 0347 0147 0148 0158 0246
0247 0257 0248 0268 0358 0258 0369 0137
01234 01235 01245 01236 01237 01256 01267 02346 01246 01346 02347 01356 01248 01257 01268 01347 01348
01457 01367 01378 01458 01478 02357 01357 02358 02458 01358 02368 01368 01468 01369 01469 02468 02469
02479 01247 03458 01258
012345 012346 012356 012456 012367 012567 012678 023457 012357 013457 012457 012467 013467 013458 012458
014568 012478 012578 013478 014589 023468 012468 023568 013468 013568 013578 013469 013569 013689 013679
013589 024579 023579 013579 02468T 012347 012348 012378 023458 012358 012368 012369 012568 012569 023469
012469 012479 012579 013479 014679
0123456 0123457 0123458 0123467 0123567 0123478 0123678 0234568 0123468 0123469 0134568 0123479 0124568
0123578 0124678 0123569 0124569 0123589 0123679 0124789 0124589 0125689 0234579 0123579 0234679 0134579
0124579 0135679 0124679 0124689 0134679 0134689 012468T 013468T 013568T 0123568 0134578 0124578
01234567 01234568 01234569 01234578 01234678 01235678 01234589 01234789 01236789 02345679 01234579
01345679 01234679 01245679 01234689 01235789 01345689 01235689 01245689 01245789 0123468T 0123568T
0123578T 0124568T 0124678T 0124579T 0124578T 0134679T 01235679
012345678 012345679 012345689 012345789 012346789 01234568T 01234578T 01234678T 01235678T 01234679T
01235679T 01245689T
0123456789 012345678T 012345679T 012345689T 012345789T 012346789T
0123456789T
0123456789TE
"""


@cache
def interval_vector(pcs: PitchSet) -> tuple[int, ...]:
    """How many pairs of notes lie 1 to 6 semitones apart."""
    counts = Counter(min(high - low, 12 - high + low) for low, high in combinations(pcs, 2))
    return tuple(counts[interval] for interval in range(1, 7))


@cache
def shape(pcs: PitchSet) -> PitchSet:
    """The same for two sets just when one is a transposition of the other."""
    return min((pitch_set(pcs, -pitch) for pitch in pcs), default=())


def forte_label(pcs: PitchSet) -> str:
    """Such as "3-11B" for a major triad. The empty set is "0-1"."""
    return _labels()[shape(pcs)]


@cache
def _labels() -> dict[PitchSet, str]:
    labels: dict[PitchSet, str] = {(): "0-1"}
    seen: Counter[int] = Counter()
    for digits in _CATALOGUE.split():
        pcs = pitch_set("0123456789TE".index(digit) for digit in digits)
        seen[len(pcs)] += 1
        label = f"{len(pcs)}-{seen[len(pcs)]}"
        upright, mirrored = shape(pcs), shape(pitch_set(-pitch for pitch in pcs))
        labels |= {upright: label} if upright == mirrored else {upright: label + "A", mirrored: label + "B"}
    return labels
