"""Symmetric groups: four windows from four tunes over the same changes, each treated as the others are.

Nothing that is shown of a group's phrases depends on which member is asked, so they alone can't tell.
"""

import random
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from itertools import islice
from statistics import fmean
from typing import NamedTuple

from jazz.lines.tasks import PHRASE_BARS, PHRASES, Source
from jazz.lines.windows import Window
from jazz.phrases import ChordChange, Phrase
from jazz.pitch import Key
from jazz.tunes import content_hash

MOST_NOTES_APART = 3
"""How far a hard task's phrases may differ in their number of notes."""

_MIDDLE = 70  # Bb4, the middle of the treble staff
_TONICS = (0, 5, 10, 3, 7)
# The degree of the key on which the first chord is put, by its plain quality.
_DEGREES = {"7": 7, "7sus4": 7, "aug": 7, "m7": 2, "m7b5": 11, "dim7": 11, "maj7": 0}


class Member(NamedTuple):
    lead_in: Phrase
    phrase: Phrase
    source: Source


class Group(NamedTuple):
    """`members` are in the order shown, and `asked` is the index of the one whose lead-in is shown."""

    id: str
    members: tuple[Member, ...]
    asked: int


def groups_by_level(windows: Sequence[Window]) -> dict[str, list[Group]]:
    """No bar is in two phrases, even at different levels. The levels share the corpus about evenly."""
    windows = random.Random(0).sample(windows, len(windows))
    hard = _matched(windows, [], alike=True)
    half = (len(hard) + len(_matched(windows, hard, alike=False))) // 2
    hard = random.Random(0).sample(hard, min(half, len(hard)))
    found = {"easy": _matched(windows, hard, alike=False), "hard": hard}
    return {level: _evenly_placed([*map(_group, matches)]) for level, matches in found.items()}


def _evenly_placed(groups: list[Group]) -> list[Group]:
    """In the order of their ids, with the asked member as often in each position."""
    groups.sort(key=lambda group: group.id)
    # Shuffled over the whole level, so that counting earlier answers doesn't help.
    places = [index % PHRASES for index in range(len(groups))]
    random.Random(content_hash([group.id for group in groups])).shuffle(places)
    placed = []
    for group, place in zip(groups, places, strict=True):
        turn = group.asked - place
        placed.append(Group(group.id, group.members[turn:] + group.members[:turn], place))
    return placed


def _matched(windows: Sequence[Window], taken: Iterable[list[Window]], *, alike: bool) -> list[list[Window]]:
    """Phrases that are `alike` have the same first note, and about the same number of notes."""
    used = {bar for match in taken for window in match for bar in _bars(window)}
    pools: defaultdict[Hashable, list[Window]] = defaultdict(list)
    for window in windows:
        pools[window.changes, alike and window.first_note].append(window)
    matches = []
    # Rare changes go first, since a bar that they need may also serve common ones.
    for pool in sorted(pools.values(), key=len):
        pool.sort(key=lambda window: alike and window.notes)
        for index, first in enumerate(pool):
            if not used.isdisjoint(_bars(first)):
                continue
            match = [first]
            for other in islice(pool, index + 1, None):
                if alike and other.notes - first.notes > MOST_NOTES_APART:
                    break
                if used.isdisjoint(_bars(other)) and not any(_clash(one, other) for one in match):
                    match.append(other)
                if len(match) == PHRASES:
                    matches.append(match)
                    used.update(*map(_bars, match))
                    break
    return matches


def _bars(window: Window) -> list[tuple[int, int]]:
    return [(id(window.passage), window.bar + offset) for offset in range(PHRASE_BARS)]


def _clash(one: Window, other: Window) -> bool:
    """Two phrases from one tune can't share a task. Nor can one lick, played twice."""
    if one.tune.group == other.tune.group:
        return True
    return (one.notes, one.first_note) == (other.notes, other.first_note) and _lick(one) == _lick(other)


def _lick(window: Window) -> list[int]:
    return [(note.pitch - window.root) % 12 for note in window.phrase.notes]


def _group(match: list[Window]) -> Group:
    """The draws are seeded by all four lead-ins, three of which are never shown."""
    music = [(window.lead_in, window.phrase) for window in match]
    secret = [[(str(note.onset), note.pitch) for part in pair for note in part.notes] for pair in music]
    dice = random.Random(content_hash(["draws", secret]))
    _, changes = match[0].changes
    assert changes[0].chord
    key = Key(dice.choice(_TONICS))
    root = key.tonic + _DEGREES[changes[0].chord.quality]
    shifts = _shifts(match, music, root)
    moved = [[part.transposed(shift) for part in pair] for pair, shift in zip(music, shifts, strict=True)]
    chords = tuple(_shared_chord(change, root, [phrase for _, phrase in moved]) for change in changes)
    members = [
        Member(replace(lead_in, key=key), replace(phrase, key=key, chords=chords), _source(window))
        for window, (lead_in, phrase) in zip(match, moved, strict=True)
    ]
    dice.shuffle(members)
    return Group(content_hash(["id", secret])[:12], tuple(members), dice.randrange(PHRASES))


def _shifts(match: list[Window], music: list[tuple[Phrase, Phrase]], root: int) -> list[int]:
    """To the root, and to the middle of the staff. Phrases that begin on one degree begin on one note."""
    middles = [fmean(note.pitch for part in pair for note in part.notes) for pair in music]
    shifts = [root - window.root for window in match]
    if len({window.first_note for window in match}) == 1:
        shifts = [root + match[0].first_note - phrase.notes[0].pitch for _, phrase in music]
        together = fmean(middle + shift for middle, shift in zip(middles, shifts, strict=True))
        return [shift + _octaves_to_middle(together) for shift in shifts]
    return [shift + _octaves_to_middle(middle + shift) for middle, shift in zip(middles, shifts, strict=True)]


def _octaves_to_middle(pitch: float) -> int:
    return 12 * round((_MIDDLE - pitch) / 12)


def _shared_chord(change: ChordChange, root: int, phrases: list[Phrase]) -> ChordChange:
    """The symbol that all four were played over, or else its plain form."""
    played = {phrase.chord_at(change.onset) for phrase in phrases}
    return change._replace(
        chord=played.pop() if len(played) == 1 else change.chord and change.chord.transposed(root)
    )


def _source(window: Window) -> Source:
    tune = window.tune
    return Source(
        title=tune.title,
        tune=tune.group,
        player=tune.player,
        style=tune.style,
        model_composed=tune.model_composed,
    )
