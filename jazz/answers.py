"""Reads an answer as musicians type it, and writes one back."""

import re
import unicodedata
from collections.abc import Sequence

from jazz.chords import parse_chord
from jazz.errors import AnswerError, JazzError, quoted
from jazz.pitch import HORNS, NOTE_NAME, Horn, PitchSet, ascii_signs, pitch_set, semitones_above_c
from jazz.spelling import spell_notes
from jazz.task_format import TARGETS
from jazz.tasks import Task

ANSWER_HELP = """\
Type the notes for one chord, or for several with | between the chords:
  Bb D F Ab      bb,d,f,ab      Bb4 D5 F5      10 2 5 8
  Bb D F | Eb G Bb Db | rest | F A C
Order, octave and case don't matter, and A# is the same as Bb. Numbers run
from C = 0 to B = 11. Type rest for no notes. Use the pitch of your chart."""

LONGEST_ANSWER = 1_000
_RESTS = ("rest", "r", "-", "none", "tacet", "nothing")
_NOTE = re.compile(rf"({NOTE_NAME})([0-9])?")
_SIGN_IN_WORDS = re.compile(r"(?i)\b([a-g])[ -]?(flat|sharp|natural)(?![a-z])")
_SIGNS = {"flat": "b", "sharp": "#", "natural": ""}


def parse_answer(text: str, horn: Horn = "C", remaining: int = TARGETS) -> tuple[PitchSet, ...]:
    """One to `remaining` chords, typed in the horn's written pitch, as sets in concert pitch.

    Raises AnswerError, whose message is a hint, rather than guess at what was meant.
    """
    if len(text) > LONGEST_ANSWER:
        raise AnswerError("That is too long for an answer. Give only notes, such as Bb D F Ab.")
    chords = _split(text)
    if not any(chords):
        raise AnswerError("Name some notes, such as Bb D F Ab, or type rest.")
    if not all(chords):
        raise AnswerError(f"Chord {chords.index([]) + 1} is blank. Type rest to play nothing over it.")
    sets = tuple(pitch_set(_read_chord(tokens), -HORNS[horn]) for tokens in chords)
    if len(sets) > remaining:
        left = "1 is" if remaining == 1 else f"{remaining} are"
        raise AnswerError(
            f"That is {len(sets)} chords, and {left} left. Bar lines go between chords, not notes."
        )
    return sets


def spell_answer(task: Task, answer: Sequence[PitchSet], horn: Horn = "C") -> str:
    """The chords answered so far, spelled as on the chart and as `parse_answer` reads them."""
    written = task.transposed(HORNS[horn])
    return " | ".join(
        spell_notes(pitch_set(pcs, HORNS[horn]), written.key, target.chord)
        for pcs, target in zip(answer, written.targets, strict=False)
    )


def _split(text: str) -> list[list[str]]:
    text = ascii_signs(unicodedata.normalize("NFKC", text))
    text = _SIGN_IN_WORDS.sub(lambda match: match[1] + _SIGNS[match[2].lower()], text)
    # Programs answer in lists, such as [[0, 4, 7], []].
    text = re.sub(r"\[\s*\]|\{\s*\}", "[rest]", text)
    text = re.sub(r"[\]}][\s,]*[\[{]", "|", text)
    text = re.sub(r"[\[\]{}()\"'`“”‘’*,]", " ", text).strip().rstrip(".!").strip()
    text = re.sub(r"(?<=[\w#])-(?=[A-Ga-g])|(?<=[0-9])-(?=[0-9])", " ", text)
    chords = re.split(r"\s*[|;]\s*|[\r\n]\s*", text.strip("|;").strip())
    return [chord.split() for chord in chords]


def _read_chord(tokens: list[str]) -> list[int]:
    if all(token.lower() in _RESTS for token in tokens):
        return []
    # In "C - E - G" the dashes only part the notes.
    tokens = [token for token in tokens if token != "-"]
    pitches = [_read_note(token) for token in tokens]
    if len({token.isdigit() for token in tokens}) > 1:
        raise AnswerError("Use names or numbers for a chord, not both. An octave joins its note, as in Bb4.")
    # No horn plays in these octaves.
    if all(not token.isdigit() and token[-1] in "79" for token in tokens):
        raise _chord_symbol_hint(tokens[0])
    return pitches


def _read_note(token: str) -> int:
    if note := _NOTE.fullmatch(token):
        return semitones_above_c(note[1])
    if re.fullmatch(r"0?[0-9]|1[01]", token):
        return int(token)
    raise _hint(token)


def _hint(token: str) -> AnswerError:
    word = quoted(token)
    if token.lower() in _RESTS:
        return AnswerError("A rest stands alone, for a whole chord. Put a bar line between chords.")
    if token.endswith(":") or re.fullmatch(r"[1-4]\.", token):
        return AnswerError(f"Leave out labels such as {word}. Give only the notes, for the chords in order.")
    if re.fullmatch(r"[+-]?[0-9.]+", token):
        return AnswerError(f"{word} is not a pitch class. Numbers run from C = 0 to B = 11.")
    if re.fullmatch(r"[A-G]B", token):
        flat, pair = f"{token[0]}b", f"{token[0]} B"
        return AnswerError(f"{word} could be one note or two. Type {flat} for the flat, or {pair} for both.")
    if token.upper() == "H":
        return AnswerError("Notes run from A to G here: H is B, and the German B is Bb.")
    if re.fullmatch(r"[b#][0-9]{1,2}", token):
        return AnswerError(f"{word} looks like a degree of the chord. Name the note itself, such as F#.")
    if re.fullmatch(r"(?:[A-Ga-g]#?){2,}", token):
        return AnswerError(f"Put spaces or commas between the notes of {word}.")
    try:
        parse_chord(token[0].upper() + token[1:])
    except JazzError:
        return AnswerError(f"{word} is not a note. Type A to G with b or # if needed, 0 to 11, or rest.")
    return _chord_symbol_hint(token)


def _chord_symbol_hint(token: str) -> AnswerError:
    return AnswerError(f"{quoted(token)} looks like a chord symbol. Name its notes instead, as in F A C Eb.")
