"""A phrase as a MIDI file: the line, the piano and the bass, on a track each."""

import io
from collections.abc import Sequence
from math import ceil, lcm

from mido import Message, MetaMessage, MidiFile, MidiTrack, bpm2tempo

from jazz.accompaniment import bass_line, piano_chords
from jazz.phrases import LineNote, Phrase

_USUAL_TICKS = 480
# Each with its General MIDI program and its loudness.
_INSTRUMENTS = {"Solo": (65, 96), "Piano": (0, 56), "Bass": (32, 80)}


def midi_of(phrase: Phrase, *, title: str, credit: str, tempo: int) -> bytes:
    """At concert pitch and with even eighths, so that a notation program reads the rhythm as written."""
    parts = (phrase.notes, piano_chords(phrase), bass_line(phrase))
    exact = lcm(*(time.denominator for part in parts for note in part for time in (note.onset, note.end)))
    file = MidiFile(ticks_per_beat=exact * ceil(_USUAL_TICKS / exact), charset="utf-8")
    file.add_track(title).extend(
        [
            MetaMessage("copyright", text=credit),
            MetaMessage("time_signature", numerator=phrase.metre.beats, denominator=phrase.metre.unit),
            MetaMessage("key_signature", key=phrase.key.short_name),
            MetaMessage("set_tempo", tempo=bpm2tempo(tempo)),
        ]
    )
    for channel, (name, notes) in enumerate(zip(_INSTRUMENTS, parts, strict=True)):
        _fill(file.add_track(name), channel, notes, file.ticks_per_beat, *_INSTRUMENTS[name])
    file.save(file=(out := io.BytesIO()))
    return out.getvalue()


def _fill(
    track: MidiTrack, channel: int, notes: Sequence[LineNote], ticks: int, program: int, loudness: int
) -> None:
    track.append(Message("program_change", channel=channel, program=program))
    # In this order a repeated note ends before it starts again.
    events = [(note.end, "note_off", note.pitch) for note in notes]
    events += [(note.onset, "note_on", note.pitch) for note in notes]
    now = 0
    for time, kind, pitch in sorted(events):
        wait = int(time * ticks) - now
        track.append(Message(kind, channel=channel, note=pitch, velocity=loudness, time=wait))
        now += wait
