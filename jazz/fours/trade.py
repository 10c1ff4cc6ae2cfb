"""Eight bars of a solo: the band plays the first four, and the player answers over the rest."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache

from jazz.fours.typed import add_bars, bars_typed
from jazz.phrase_text import write_phrase
from jazz.phrases import ChordChange, Phrase
from jazz.pitch import HORNS, Horn
from jazz.spelling import spell

BARS = 4
_MIDDLE_OF_THE_STAFF = 71


@dataclass(frozen=True)
class Trade:
    """Phrases are at concert pitch, and text is at the horn's. `draft` has the bars written so far.

    What reads text gives the new trade, and words that name any slip.
    """

    bars: Phrase
    draft: Phrase
    before_slip: Phrase | None = None
    """The draft before a line with a slip, if that line's first bars were kept."""

    @classmethod
    def over(cls, bars: Phrase) -> "Trade":
        return cls(bars, replace(bars.excerpt(BARS, BARS), notes=(), bars=0))

    def call(self, horn: Horn) -> Phrase:
        return self._on_the_staff(horn).excerpt(0, BARS)

    def soloists_answer(self, horn: Horn) -> Phrase:
        return self._on_the_staff(horn).excerpt(BARS, BARS)

    @property
    def answer(self) -> Phrase:
        """The draft, with rests for the bars that are left."""
        return replace(self.draft, bars=BARS)

    def both(self, horn: Horn) -> Phrase:
        call = self.call(horn)
        start = call.length
        notes = (note._replace(onset=start + note.onset) for note in self.draft.notes)
        chords = (ChordChange(start + onset, chord) for onset, chord in self.draft.chords)
        return replace(call, notes=(*call.notes, *notes), chords=(*call.chords, *chords), bars=2 * BARS)

    def text(self, horn: Horn) -> str:
        return write_phrase(self.draft.transposed(HORNS[horn]), chords=False)

    def rewritten(self, text: str, horn: Horn) -> tuple["Trade", str]:
        """With the text as the whole answer. A slip changes nothing."""
        draft, slip = _read(self._first(0), text, horn, runs_on=True)
        return self if slip else Trade(self.bars, draft), slip

    def continued(self, text: str, horn: Horn) -> tuple["Trade", str]:
        """With the text as the next bars, as far as any slip.

        A line of four bars starts from the top, and one that mends the last line replaces it.
        """
        start = self.draft
        if bars_typed(text) >= BARS or _read(self._first(0), text, horn)[0].bars == BARS:
            start = self._first(0)
        elif self.before_slip and "|" in text.strip(" |"):
            again, slip = _read(self.before_slip, text, horn)
            if again.bars + bool(slip) > start.bars and _onsets(again, start.length) == _onsets(
                start, start.length
            ):
                start = self.before_slip
        draft, slip = _read(start, text, horn)
        if slip and draft.bars <= self.draft.bars:
            return self, slip
        return Trade(self.bars, draft, start if slip else None), slip

    def without_last_bar(self) -> "Trade":
        return Trade(self.bars, self._first(self.draft.bars - 1))

    def _first(self, bars: int) -> Phrase:
        return replace(self.draft.excerpt(0, bars), chords=self.draft.chords)

    def _on_the_staff(self, horn: Horn) -> Phrase:
        """In the octave that needs the fewest ledger lines."""
        pitches = [note.pitch + HORNS[horn] for note in self.bars.notes]
        middle = (min(pitches) + max(pitches)) / 2
        return self.bars.transposed(12 * round((_MIDDLE_OF_THE_STAFF - middle) / 12))


@lru_cache(maxsize=256)
def black_keys(trade: Trade, text: str, horn: Horn) -> dict[int, str]:
    """Their names, by pitch class, for the chord under the note that would follow the text."""
    written = trade.rewritten(f"{text} C4", horn)[0].answer.transposed(HORNS[horn])
    chord = written.chord_at(written.notes[-1].onset if written.notes else Fraction(0))
    return {pitch: spell(pitch, written.key, chord) for pitch in (1, 3, 6, 8, 10)} if chord else {}


def _read(draft: Phrase, text: str, horn: Horn, *, runs_on: bool = False) -> tuple[Phrase, str]:
    longer, slip = add_bars(draft.transposed(HORNS[horn]), text, BARS, runs_on=runs_on)
    return longer.transposed(-HORNS[horn]), slip


def _onsets(phrase: Phrase, before: Fraction) -> list[tuple[Fraction, int]]:
    return [(note.onset, note.pitch) for note in phrase.notes if note.onset < before]
