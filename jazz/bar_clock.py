"""Time within a MusicXML bar, in quarter notes."""

from fractions import Fraction
from xml.etree.ElementTree import Element

from jazz.errors import CorpusError
from jazz.xml_tree import number_of, text_of

_TYPES = ("breve", "whole", "half", "quarter", "eighth", "16th", "32nd", "64th", "128th", "256th")
_LENGTHS = {name: Fraction(8, 2**halvings) for halvings, name in enumerate(_TYPES)}
_FINEST = 10**40


class BarClock:
    """Exporters round a tuplet's durations to whole divisions, so it keeps the exact time beside theirs."""

    def __init__(self) -> None:
        self.now = self.furthest = self._stated = Fraction(0)
        self._exact_at: dict[Fraction, Fraction] = {}

    def play(self, stated: Fraction, exact: Fraction) -> None:
        self._stated += stated
        self.now = checked_time(self.now + exact)
        self.furthest = max(self.furthest, self.now)
        if self._stated != self.now:
            self._exact_at[checked_time(self._stated)] = self.now

    def move(self, stated: Fraction) -> None:
        """As <forward> does, or <backup> if it is negative."""
        self._stated = checked_time(max(self._stated + stated, Fraction(0)))
        self.now = self._exact_at.get(self._stated, self._stated)
        self.furthest = max(self.furthest, self.now)


def checked_time(time: Fraction) -> Fraction:
    """Sums of ever new fractions would grow without limit."""
    if time.denominator > _FINEST:
        raise CorpusError("its rhythms divide the beat too finely to be read")
    return time


def drawn_length(note: Element) -> Fraction | None:
    """By its shape, dots and tuplet. None if it has no shape."""
    length = _LENGTHS.get(text_of(note, "type"))
    if length is None:
        return None
    length *= 2 - Fraction(1, 2 ** min(len(note.findall("dot")), 4))
    actual, normal = (number_of(note, f"time-modification/{each}-notes") for each in ("actual", "normal"))
    return length * normal / actual if actual > 0 and normal > 0 else length


def exact_length(note: Element, stated: Fraction, divisions: Fraction) -> Fraction:
    if note.find("time-modification") is None or (drawn := drawn_length(note)) is None:
        return stated
    return drawn if abs(drawn - stated) <= max(1 / divisions, drawn / 8) else stated
