"""A chord as its degrees, and the way from a symbol's quality to them and back."""

import re
from collections.abc import Iterable

from jazz.chords import standard_quality

Tone = tuple[int, int]
"""A degree, and its semitones above that degree in a dominant chord: (3, -1) is minor, and (7, 1) major."""

ALTERED = ((5, -1), (5, 1), (9, -1), (9, 1))
"""What "alt" stands for."""

_STEPS = (0, 2, 4, 5, 7, 9, 10)
_TRIADS = {
    "": ((3, 0), (5, 0)),
    "m": ((3, -1), (5, 0)),
    "dim": ((3, -1), (5, -1)),
    "aug": ((3, 0), (5, 1)),
}
_SIGNS = {"b": -1, "": 0, "#": 1}
_BASE = re.compile(r"(dim|aug|m(?!aj)|)([mM]aj|)(69|1[13]|[0-9]|)")
_CHANGE = re.compile(r"(alt)|(sus|add|no|)([b#]?)(1[13]|[0-9])")


def semitones(tone: Tone) -> int:
    """Above the root, within an octave."""
    return (_STEPS[(tone[0] - 1) % 7] + tone[1]) % 12


def without(tones: Iterable[Tone], degree: int) -> list[Tone]:
    return [tone for tone in tones if tone[0] != degree]


def tones_of(quality: str) -> list[Tone]:
    """All but the root, of a quality as `standard_quality` writes it."""
    base = _BASE.match(quality)
    assert base
    triad, major, number = base.groups()
    tones = list(_TRIADS[triad])
    if number in ("7", "9", "11", "13"):
        tones.append((7, 1 if major else -1 if triad == "dim" else 0))
        tones += [(degree, 0) for degree in range(9, int(number) + 1, 2)]
    elif number == "69":
        tones += [(6, 0), (9, 0)]
    elif number == "5":
        tones = tones if triad else without(tones, 3)
    elif number:
        tones.append((int(number), 0))
    for alt, action, sign, digits in _CHANGE.findall(quality, base.end()):
        if alt:
            tones += ALTERED
        elif action == "no":
            tones = without(tones, int(digits))
        else:
            replaced = without(tones, 3) if action == "sus" else tones
            natural = (int(digits), 0) if not action and digits in ("5", "9", "11", "13") else None
            tones = [*(tone for tone in replaced if tone != natural), (int(digits), _SIGNS[sign])]
    return list(dict.fromkeys(tones))


def quality_of(tones: Iterable[Tone]) -> str | None:
    """None if no symbol has these tones. Alterations keep their order."""
    left = [tone for tone in dict.fromkeys(tones) if tone != (1, 0)]
    if left == [(5, 0)]:
        return "5"

    def take(*wanted: Tone) -> bool:
        found = all(tone in left for tone in wanted)
        if found:
            left[:] = [tone for tone in left if tone not in wanted]
        return found

    no_fifth = left == without(left, 5)
    take((5, 0))
    alt = take(*ALTERED)
    if alt:
        left[:] = [tone for tone in left if tone not in ((11, 1), (13, -1))]
    if take((3, 0), (3, -1)):
        left += [(3, 0), (9, 1)]
    triad, third = "", ""
    if take((3, -1)):
        triad = "m"
    elif not take((3, 0)):
        third = "sus4" if take((4, 0)) or take((3, 1)) else "sus2" if take((2, 0)) else "no3"
    if triad and (7, 0) not in left and take((5, -1)):
        triad = "dim"
        left[:] = [(7, -1) if tone == (6, 0) else tone for tone in left]

    number = ""
    major = take((7, 1))
    if (triad == "dim" and take((7, -1))) or major or take((7, 0)):
        number = "7"
        # An eleventh or thirteenth chord may have its ninth altered, as in "13b9".
        if take((9, 0)) or ((11, 0) in left and left != without(left, 9)):
            number = "11" if take((11, 0)) else "9"
            number = "13" if take((13, 0)) else number
    elif take((6, 0)) or take((7, -1)):
        number = "69" if take((9, 0)) else "6"
    elif not triad + third and take((5, 1)):
        triad = "aug"

    if any(degree in (1, 3, 7) or abs(alter) > 1 for degree, alter in left):
        return None
    # A flat fifth goes first, as it does in "m7b5".
    left.sort(key=lambda tone: tone != (5, -1))
    changes = "".join(("add", "#", "b")[alter] + str(degree) for degree, alter in dict.fromkeys(left))
    return standard_quality(
        f"{triad}({'Maj' * major}{number}){third}{'alt' * alt}{changes}{'no5' * no_fifth}"
    )
