"""A corpus as stretches of eight bars that begin where a four-bar phrase of the form does."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from math import lcm
from typing import NamedTuple

from jazz.corpus import Corpus
from jazz.errors import JazzError
from jazz.fours.norms import Norms
from jazz.fours.trade import BARS
from jazz.passages import passages
from jazz.phrase_text import write_bars
from jazz.phrases import Phrase
from jazz.tunes import Tune
from middleham.text import plain

_MOST_COUNTED = 400
_MOST_TRIED = 300
_FEWEST_NOTES, _MOST_NOTES = 6, 36
_EASY_GRIDS = (1, 2, 3, 4, 6)
_CREDITS = {
    "omnibook": "From the Omnibook's MusicXML by Déguernel, Vincent and Assayag, CC BY-NC-SA 2.0 UK; "
    "original copyrights Atlantic Music Corp.",
    "weimar": "From the Weimar Jazz Database of the Jazzomat Research Project, ODbL 1.0.",
}


class Place(NamedTuple):
    """Indexes into a corpus's tunes, and into that tune's bars."""

    tune: int
    bar: int


@dataclass(frozen=True)
class Excerpt:
    """`source` names it for a player, and `credit` for a saved file."""

    place: Place
    bars: Phrase
    title: str
    source: str
    credit: str


class FoursBook:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._places = [
            Place(number, bar)
            for number, tune in enumerate(corpus.tunes)
            for bar in _phrase_starts(tune, is_numbered_by_form=corpus.kind == "weimar")
        ]

    def deal(self, dice: random.Random, last: Excerpt | None, go_on: bool) -> Excerpt:
        """The bars after `last` if they will do, else those of another tune. Easy reading comes first."""
        places = dice.sample(self._places, min(len(self._places), _MOST_TRIED))
        if last:
            places.sort(key=lambda place: place.tune == last.place.tune)
            following = last.place._replace(bar=last.place.bar + 2 * BARS)
            places[:0] = [following] * (go_on and following in self._places)
        for is_wanted in (_is_easy_to_read, _can_be_traded):
            for place in places:
                if is_wanted(bars := self._bars(place)):
                    return self._excerpt(place, bars)
        raise JazzError(
            f"The band has nothing to trade from ({self._corpus.label}). It needs eight whole bars in one "
            "metre, with chords throughout and notes in the first four."
        )

    @cached_property
    def norms(self) -> Norms:
        return Norms.of(self._corpus.label, self.sample())

    def sample(self) -> list[tuple[Phrase, Phrase]]:
        """Four bars and the next four: all of a small corpus's, and an even spread of a large one's."""
        count = min(len(self._places), _MOST_COUNTED)
        places = (self._places[at * len(self._places) // count] for at in range(count))
        found = filter(_has_chords, map(self._bars, places))
        return [(one.excerpt(0, BARS), one.excerpt(BARS, BARS)) for one in found]

    def _bars(self, place: Place) -> Phrase:
        tune = self._corpus.tunes[place.tune]
        # The chord that is sounding may have begun some bars before.
        first = next((at for at in reversed(range(place.bar)) if tune.melody[at].chords), 0)
        *_, (_, phrase) = passages(replace(tune, melody=tune.melody[first : place.bar + 2 * BARS]))
        return phrase.excerpt(phrase.bars - 2 * BARS, 2 * BARS)

    def _excerpt(self, place: Place, bars: Phrase) -> Excerpt:
        corpus, tune = self._corpus, self._corpus.tunes[place.tune]
        title, player = plain(tune.title, 60), "Charlie Parker" if corpus.kind == "omnibook" else tune.player
        by = "model-composed" if tune.model_composed else plain(player, 40)
        source = f"{title}{f' ({by})' * bool(by)}, from bar {tune.melody[place.bar].number}"
        credit = f"Bars 1 to {BARS}: {source}. {_CREDITS.get(corpus.kind) or plain(tune.credit, 300)}"
        return Excerpt(place, bars, title, source, credit.strip())


def _phrase_starts(tune: Tune, *, is_numbered_by_form: bool) -> Iterator[int]:
    melody = tune.melody
    first = 1 - melody[0].number if is_numbered_by_form and melody else int(_has_pickup_bar(tune))
    for at in range(first % BARS, len(melody) - 2 * BARS + 1, BARS):
        metre = melody[at].metre
        if all(bar.metre == metre and bar.length == metre.bar for bar in melody[at : at + 2 * BARS]):
            yield at


def _has_pickup_bar(tune: Tune) -> bool:
    """Whether the first bar has notes on its last beat alone, or only leads to the tonic's chord."""
    if len(tune.melody) < 2:
        return False
    first = tune.melody[0]
    on_tonic = [
        any(chord and chord.root == tune.key.tonic for _, chord in bar.chords) for bar in tune.melody[:2]
    ]
    starts_late = bool(first.notes) and first.notes[0].beat >= first.length - 1
    return starts_late or (on_tonic == [False, True] and len(tune.melody) % BARS != 0)


def _has_chords(bars: Phrase) -> bool:
    return all(change.chord for change in bars.chords)


def _can_be_traded(bars: Phrase) -> bool:
    try:
        write_bars(bars)
    except JazzError:
        return False
    return _has_chords(bars) and bool(bars.excerpt(0, BARS).notes)


def _is_easy_to_read(bars: Phrase) -> bool:
    call, grids = bars.excerpt(0, BARS), dict[int, int]()
    for time in (time for note in call.notes for time in (note.onset, note.end)):
        grids[time // 1] = lcm(grids.get(time // 1, 1), time.denominator)
    is_plain = all(grid in _EASY_GRIDS for grid in grids.values())
    return _FEWEST_NOTES <= len(call.notes) <= _MOST_NOTES and is_plain and _can_be_traded(bars)
