"""Small tables in the shape of Weimar's, made from the house book, and a way to install them."""

import hashlib
from collections import defaultdict
from math import lcm

import numpy as np
import rdata

from jazz import house_book, weimar_install
from jazz.pitch import name_at
from jazz.weimar.tables import About, Beat, Played

_SPELLING = {"m7": "-7", "m": "-", "m6": "-6", "maj7": "j7", "dim7": "o7", "7b9": "79b", "7#9": "79#"}


def house_rows():
    """Three players and two styles share the tunes."""
    about, beats, notes = [], [], []
    for melid, tune in enumerate(house_book().tunes, 1):
        key = f"{name_at(tune.key.fifths)}-{'min' if tune.key.minor else 'maj'}"
        about.append(About(melid, f"Player {melid % 3}", tune.title, ("BEBOP", "COOL")[melid % 2], key))
        symbol = "NC"
        for bar in tune.melody:
            chords, parts = dict(bar.chords), defaultdict(lambda: 1)
            for beat in range(bar.metre.beats):
                if chord := chords.get(beat):
                    symbol = name_at(chord.root * 7 % 12 - 12 * (chord.root * 7 % 12 > 6))
                    symbol += _SPELLING.get(chord.quality, chord.quality)
                beats.append(Beat(melid, bar.number, beat + 1, bar.metre.beats, symbol, beat in chords))
            for note in bar.notes:
                parts[int(note.beat)] = lcm(parts[int(note.beat)], note.beat.denominator)
            for start, _, pitch in bar.notes:
                grid = parts[int(start)]
                notes.append(
                    Played(melid, bar.number, int(start) + 1, int(start % 1 * grid) + 1, grid, pitch, 0.8)
                )
    return about, beats, notes


def publish(folder, patch, about, beats, notes):
    """Writes the tables as .rda files, and has the installer take their hashes for the published ones."""
    folder.mkdir(exist_ok=True)
    for name, rows in zip(weimar_install.HASHES, (about, beats, notes), strict=True):
        table = dict(zip(rows[0]._fields, map(np.array, zip(*rows, strict=True)), strict=True))
        table["unused"] = np.zeros(len(rows))
        rdata.write_rda(folder / name, {name.removesuffix(".rda"): table})
        patch.setitem(weimar_install.HASHES, name, hashlib.sha256((folder / name).read_bytes()).hexdigest())
    return folder
