"""What a musician would say of four bars. The phrases are at the pitch that the player reads."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from jazz.chord_tones import degree_of, is_tone
from jazz.chords import Chord
from jazz.fours.devices import (
    Approach,
    Landing,
    approaches,
    guide_tone_moves,
    held_notes,
    landings,
    strong_beats,
)
from jazz.fours.motifs import Motif, motifs
from jazz.fours.norms import Norms, count
from jazz.phrases import ChordChange, LineNote, Phrase

_MOST_NAMED = 3
_INTERVALS = (
    *("", "a half step", "a whole step", "a minor third", "a major third", "a fourth", "a tritone"),
    *("a fifth", "a minor sixth", "a major sixth", "a minor seventh", "a major seventh"),
)
_SITS_WELL = {"colour": "For colour", "altered": "For an altered sound", "blue": "For the blues"}


class Remark(NamedTuple):
    topic: str
    text: str


def feedback(call: Phrase, answer: Phrase, norms: Norms) -> list[Remark]:
    if not answer.notes:
        return [Remark("Space", "You laid out. Next time, try the band's last three notes as your first.")]
    line = _Line(answer)
    remarks = [
        Remark("Strong beats", _strong_beats(line)),
        Remark("Tension", _tensions(line)),
        Remark("Approach notes", _approaches(line)),
        Remark("Voice leading", _voice_leading(line)),
        Remark("Motifs", _motifs(_Line(call), line)),
        Remark("Beside the book", _comparison(call, answer, norms) if norms.phrases else ""),
    ]
    return [remark for remark in remarks if remark.text]


class _Line:
    """Names things in a phrase."""

    def __init__(self, phrase: Phrase) -> None:
        self.phrase = phrase

    def names(self, *notes: LineNote) -> str:
        names = [self.phrase.name_of(note).rstrip("-0123456789") for note in notes]
        return " ".join(names if len(names) <= 8 else [*names[:6], "...", names[-1]])

    def figure(self, pitches: Sequence[int], chord: Chord) -> str:
        """The names that these notes would have, one after another over the chord."""
        notes = tuple(LineNote(Fraction(at), Fraction(1), pitch) for at, pitch in enumerate(pitches))
        return _Line(replace(self.phrase, notes=notes, chords=(ChordChange(Fraction(0), chord),))).names(
            *notes
        )

    def degree(self, note: LineNote, chord: Chord) -> str:
        degree, symbol = degree_of(note.pitch, chord), self.phrase.symbol_of(chord)
        # On its way up, the minor third is spelled as a raised second.
        if degree == "minor 3rd" and (ord(self.names(note)[0]) - ord(symbol[0])) % 7 == 1:
            degree = "#9"
        return f"the {degree} of {symbol}"

    def bar(self, time: Fraction) -> int:
        return time // self.phrase.metre.bar + 1

    def bars(self, notes: Sequence[LineNote]) -> str:
        first, last = self.bar(notes[0].onset), self.bar(notes[-1].onset)
        return f"bar {first}" if first == last else f"bars {first}-{last}"

    def landing(self, one: Landing) -> str:
        metre = self.phrase.metre
        beat = one.beat % metre.bar * (2 if metre.unit == 8 else 1) + 1
        early = ", held over" if one.is_held_over else ", played early" * (one.note.onset < one.beat)
        place = f"bar {self.bar(one.beat)}, beat {float(beat):g}{early}"
        return f"{self.names(one.note)}, {self.degree(one.note, one.chord)} ({place})"


def _listed(items: Sequence[str]) -> str:
    named = list(Counter(items).items())[:_MOST_NAMED]
    words = [item + {1: "", 2: ", twice"}.get(times, f", {times} times") for item, times in named]
    others = len(items) - sum(times for _, times in named)
    return "; ".join([*words, *[f"and {others} more"] * bool(others)])


def _some(number: int, noun: str) -> str:
    return f"{number or 'no'} {noun}{'s' * (number != 1)}"


def _strong_beats(line: _Line) -> str:
    played, beats = landings(line.phrase), len(strong_beats(line.phrase))
    if not played:
        return "You started no note on a strong beat. A chord tone on beat 1 tells the room where you are."
    on_tones = [one for one in played if one.role == "chord tone"]
    opening = f"all {beats}" if len(played) == beats else f"{len(played)} of the {beats}"
    text = f"You played on {opening}, with {_some(len(on_tones), 'chord tone')}."
    guides = [one for one in on_tones if degree_of(one.note.pitch, one.chord) in ("3rd", "7th")]
    if guides:
        return f"{text} The 3rds and 7ths spell out the changes: {_listed(list(map(line.landing, guides)))}."
    if on_tones:
        named = _listed([line.landing(one) for one in on_tones])
        return f"{text[:-1]}: {named}. Aim at a 3rd or a 7th too: they say the most about a chord."
    return text


def _tensions(line: _Line) -> str:
    played, sentences = sorted(landings(line.phrase) + held_notes(line.phrase), key=lambda one: one.beat), []
    leaned = {one: one.resolution for one in played if one.resolution and one.role in ("rub", "blue")}
    played = [one for one in played if one not in leaned]
    for role, purpose in _SITS_WELL.items():
        if found := [line.landing(one) for one in played if one.role == role]:
            sentences.append(f"{purpose}: {_listed(found)}.")
    if found := [f"{line.landing(one)}, to {line.names(after)}" for one, after in leaned.items()]:
        sentences.append(f"Leaned on and resolved: {_listed(found)}.")
    if left := [one for one in played if one.role == "rub"]:
        named = _listed([line.landing(one) for one in left])
        sentences.append(f"Rubbing against the chord, with no step to a chord tone: {named}.")
        sentences.append(_way_home(line, left[0]))
    return " ".join(sentences)


def _way_home(line: _Line, rub: Landing) -> str:
    step = next(
        step for size in range(1, 7) for step in (-size, size) if is_tone(rub.note.pitch + step, rub.chord)
    )
    home = line.figure([rub.note.pitch + step], rub.chord)
    way = f"{_INTERVALS[abs(step)]} {'up' if step > 0 else 'down'}"
    return f"From that {line.names(rub.note)}, {home} is {way}."


def _approaches(line: _Line) -> str:
    def told(one: Approach) -> str:
        first, target = one.path[0], one.target
        way = "around" if one.path[1:] else "up to" if first.pitch < target.pitch else "down to"
        aim = f"{line.names(target)}, {line.degree(target, one.chord)}"
        return f"{line.names(*one.path)} {way} {aim} ({line.bars([first, target])})"

    found = approaches(line.phrase)
    kinds = {
        "chromatic approach note": [told(one) for one in found if len(one.path) == 1],
        "enclosure": [told(one) for one in found if len(one.path) > 1],
    }
    sentences = [f"{_some(len(told), kind)}: {_listed(told)}." for kind, told in kinds.items() if told]
    return " ".join(sentences) or f"No chromatic approach or enclosure this time.{_enclosure_to_try(line)}"


def _enclosure_to_try(line: _Line) -> str:
    """Around the first chord tone on a strong beat that has room before it."""
    on_tones = (one for one in landings(line.phrase) if one.role == "chord tone" and one.note.onset >= 1)
    if not (aim := next(on_tones, None)):
        return ""
    pitch = aim.note.pitch
    above = pitch + (1 if (pitch + 1) % 12 in aim.chord.scale else 2)
    figure = line.figure([above, pitch - 1, pitch], aim.chord)
    return f" To enclose your {line.names(aim.note)} in bar {line.bar(aim.beat)}, try {figure}."


def _voice_leading(line: _Line) -> str:
    moves = [
        f"{line.names(one)}, {line.degree(one, old)}, falls to {line.names(other)}, "
        f"{line.degree(other, new)} ({line.bars([one, other])})"
        for one, old, other, new in guide_tone_moves(line.phrase)
    ]
    return f"{_listed(moves)}." if moves else ""


def _motifs(band: _Line, line: _Line) -> str:
    if found := motifs(band.phrase, line.phrase):
        return " ".join(_motif(band, line, motif) for motif in found)
    ending = band.names(*band.phrase.notes[-3:])
    return f"You took up none of the band's ideas. They ended on {ending}: try starting with that."


def _motif(band: _Line, line: _Line, motif: Motif) -> str:
    theirs = f"the band's {band.names(*motif.call)} (their {band.bars(motif.call)})"
    ours, where = line.names(*motif.answer), line.bars(motif.answer)
    if motif.likeness == "rhythm":
        return f"In {where}, your {ours} has the rhythm of {theirs}."
    if motif.likeness == "shape":
        return f"In {where}, your {ours} keeps the shape and rhythm of {theirs}, with the intervals bent."
    rhythm = "in the same rhythm" if motif.keeps_rhythm else "in a rhythm of your own"
    shift = motif.answer[0].pitch - motif.call[0].pitch
    if not shift:
        return f"In {where} you quote {theirs} note for note, {rhythm}."
    octaves, semitones = divmod(abs(shift), 12)
    size = [("an octave" if octaves == 1 else f"{octaves} octaves") * bool(octaves), _INTERVALS[semitones]]
    moved = f"{'up' if shift > 0 else 'down'} {' and '.join(filter(None, size))}"
    return f"In {where}, your {ours} is {theirs} moved {moved}, {rhythm}."


def _comparison(call: Phrase, answer: Phrase, norms: Norms) -> str:
    ours, theirs, size = count(call, answer), norms.total, len(norms.phrases)
    sentences = [f"{norms.label}, counted over {_some(size, 'four-bar phrase')}."]
    if ours.strong_beats and theirs.strong_beats:
        sentences.append(
            f"Chord tones are {theirs.chord_tones / theirs.strong_beats:.0%} of the notes on strong "
            f"beats there, and {ours.chord_tones / ours.strong_beats:.0%} of yours."
        )
    sentences += [
        f"An average phrase has {theirs.notes / size:.0f} notes, {theirs.approaches / size:.1f} approach "
        f"notes and {theirs.enclosures / size:.1f} enclosures; "
        f"you played {ours.notes}, {ours.approaches} and {ours.enclosures}.",
        f"{theirs.with_motif / size:.0%} of the book's phrases take up a motif from the four bars before.",
    ]
    return " ".join(sentences)
