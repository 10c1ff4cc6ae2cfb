"""The file that holds Weimar's solos once they are converted, and the tunes that it gives."""

import hashlib
import json
import re
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from jazz.errors import CorpusError
from jazz.key_estimate import estimate_key
from jazz.melody import Change, MelodyBar, Sound
from jazz.pitch import Key
from jazz.tunes import Segment, Tune, cut_segments
from jazz.weimar.symbols import read_key

_FORMAT = b"middleham-weimar "
_VERSION = 1
# One tune under two titles.
_SAME_TUNE = {
    "Cherokee II": "Cherokee",
    "Thriving on a Riff": "Anthropology",
    "Vierd Blues": "Trane's Blues",
}


class Solo(NamedTuple):
    title: str
    player: str
    style: str
    key: str
    """As Weimar states it: "Bb-maj", or empty."""
    melody: tuple[MelodyBar, ...]


def is_weimar(data: bytes) -> bool:
    return data.startswith(_FORMAT)


def pack(solos: Sequence[Solo]) -> bytes:
    rows = [[*solo[:-1], [bar.to_json() for bar in solo.melody]] for solo in solos]
    body = json.dumps(rows, separators=(",", ":")).encode()
    return _header(body) + b"\n" + body


def unpack(data: bytes) -> list[Solo]:
    header, _, body = data.partition(b"\n")
    if header != _header(body):
        raise CorpusError("it is damaged, or from another release: run `middleham jazz fetch weimar` again")
    return [
        Solo(title, player, style, key, tuple(map(MelodyBar.from_json, bars)))
        for title, player, style, key, bars in json.loads(body)
    ]


def _header(body: bytes) -> bytes:
    return _FORMAT + f"{_VERSION} {hashlib.sha256(body).hexdigest()}".encode()


def tune_of(solo: Solo) -> Tune:
    """A solo over no chords has no segments, and gives no task."""
    segments, stated = _segments(solo.melody), read_key(solo.key)
    key = stated or (estimate_key(segments) if segments else Key(0))
    return Tune(
        solo.title,
        key,
        segments,
        name=f"{solo.player}, {solo.title}",
        group=tune_name(solo.title),
        remark="" if stated else f"the key, {key}, is estimated",
        melody=solo.melody,
        player=solo.player,
        style=solo.style,
    )


def tune_name(title: str) -> str:
    """The same for every solo on a tune, however its title is written."""
    return re.sub(r"[^a-z0-9]", "", _SAME_TUNE.get(title, title).lower())


def _segments(melody: Sequence[MelodyBar]) -> tuple[Segment, ...]:
    changes, sounds, now = [], [], Fraction(0)
    # The first chorus begins at bar 1, and a task's bars can't be numbered below 0.
    lowest = min([0, *(bar.number for bar in melody if any(chord for _, chord in bar.chords))])
    for bar in melody:
        changes += [Change(now + beat, bar.number - lowest, beat, chord) for beat, chord in bar.chords]
        sounds += [Sound(now + beat, length, pitch, tied=False) for beat, length, pitch in bar.notes]
        now += bar.length
    try:
        return cut_segments(changes, sounds, now)
    except CorpusError:
        return ()
