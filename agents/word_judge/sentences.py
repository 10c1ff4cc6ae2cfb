"""Splits speech into sentences of plain words, and marks their clauses and what is negated in them."""

import re
import unicodedata
from dataclasses import dataclass

from agents.word_judge.spelling import respell
from agents.word_judge.vocabulary import grammar

NEGATORS = grammar("negators")
_OPENERS = grammar("openers")
_JOINERS = grammar("joiners")
_SUBJECTS = grammar("subjects")
_AUXILIARIES = grammar("auxiliaries")
_CARRIES_NEGATION = grammar("carries_negation")
_ENDS_NEGATION = grammar("ends_negation")
_NEGATION_REACH = 5

_APOSTROPHES = str.maketrans(dict.fromkeys("’‘ʼ`´", "'"))
_SENTENCE = re.compile(r"([^.!?*\n]+)([.!?*\n]*)")
_PAUSE = re.compile(r"[,;:()—–]|\s-|-\s|--")
_WORD = re.compile(r"\d+/\d+|[^\W_]+(?:'[^\W_]+){0,2}")


@dataclass(frozen=True, slots=True)
class Sentence:
    """The sets hold positions in `words`. `opening` is the position after any "well" or "Captain"."""

    words: tuple[str, ...]
    opening: int
    starts: frozenset[int]
    ends: frozenset[int]
    negated: frozenset[int]
    question_mark: bool


def split(npc: str, message: str) -> list[Sentence]:
    names = frozenset(_WORD.findall(_fold(npc))) - {"the"}
    openers = _OPENERS | names
    sentences = []
    for body, stop in _SENTENCE.findall(_fold(message)):
        words: list[str] = []
        pauses = {0}
        for clause in _PAUSE.split(body):
            plain = respell(_WORD.findall(clause))
            words += plain if "?" in stop else _address(plain, names)
            pauses.add(len(words))
        if words:
            opening = next(
                (at for at, word in enumerate(words) if word not in openers and word not in _JOINERS), 0
            )
            starts, ends = _clause_edges(words, pauses, openers)
            sentences.append(
                Sentence(tuple(words), opening, starts, ends, _negated(words, pauses), "?" in stop)
            )
    return sentences


def _fold(text: str) -> str:
    # Accents are dropped so that they don't split a word.
    decomposed = unicodedata.normalize("NFKD", text.translate(_APOSTROPHES)).casefold()
    return (
        decomposed if decomposed.isascii() else "".join(c for c in decomposed if not unicodedata.combining(c))
    )


def _address(words: list[str], names: frozenset[str]) -> list[str]:
    """Reads "Hale is a liar", said to Hale, as "you are a liar", but leaves "Hale is it far" alone."""
    if len(words) > 2 and words[0] in names and words[1] == "is" and words[2] not in _SUBJECTS:
        return ["you", "are", *words[2:]]
    return words


def _clause_edges(
    words: list[str], pauses: set[int], openers: frozenset[str]
) -> tuple[frozenset[int], frozenset[int]]:
    """Words such as "well" and "Captain" may stand between a clause and its edge."""
    starts, ends = set(pauses), set(pauses)
    for index, word in enumerate(words):
        if word in _JOINERS or (index in starts and word in openers):
            starts.add(index + 1)
    for index in reversed(range(len(words))):
        if words[index] in _JOINERS or (index + 1 in ends and words[index] in openers):
            ends.add(index)
    return frozenset(starts), frozenset(ends)


def _negated(words: list[str], pauses: set[int]) -> frozenset[int]:
    negated = set()
    reach = 0
    for index, word in enumerate(words):
        if index in pauses or word in _ENDS_NEGATION:
            reach = 0
        elif reach and _is_subject(words, index):
            # "I don't think you lied" denies the lie; "if you don't pay I will hurt you" still threatens.
            reach = _NEGATION_REACH if words[index - 1] in _CARRIES_NEGATION else 0
        if reach:
            negated.add(index)
            reach -= 1
        if word in NEGATORS:
            reach = _NEGATION_REACH
    return frozenset(negated)


def _is_subject(words: list[str], index: int) -> bool:
    before_verb = index + 1 < len(words) and words[index + 1] in _AUXILIARIES
    return words[index] in ("i", "we") or (words[index] in _SUBJECTS and before_verb)
