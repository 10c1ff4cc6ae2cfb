"""Turns typed text into plain words, and mends the mistyped ones."""

import math
import re
import unicodedata
from collections.abc import Container, Iterator
from functools import lru_cache
from string import ascii_lowercase

from agents.speech_judge.encoder import vocabulary
from agents.word_judge.spelling import NUMBER, respell

Words = tuple[str, ...]

_MARKS = str.maketrans(dict.fromkeys("’‘ʼ`´", "'") | dict.fromkeys("“”«»", '"'))
_WORD = re.compile(r"[^\W_]{1,40}(?:'[^\W_]{1,4}){0,2}")
_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve"
_SPELT = {str(number): word for number, word in enumerate(_NUMBERS.split())} | {
    "where'd": "where did",
    "what'd": "what did",
    "how'd": "how did",
    "howd": "how did",
    "whered": "where did",
    "whyd": "why did",
    "st": "street",
    "why'd": "why did",
    "middleham": "this town",
    "sry": "sorry",
    "wherefore": "why",
    "whither": "where",
    "whence": "from where",
    "gramercy": "thank you",
    "wain": "wagon",
    "kith": "friends",
    "ere": "before",
    "anon": "soon",
    "nvm": "never mind",
    "abt": "about",
    "wht": "what",
    "hw": "how",
    "tel": "tell",
    "wich": "which",
    "thier": "their",
}
_WERE_FOR_WHERE = re.compile(r"\b(were|wear)(?= (is|are|can|do|does|did|i can)\b)")
_INFLECTION = re.compile(r"(s|es|ed|d|ing|ly|er|est|ness|ful|less)$")
_VERB_FORM = re.compile(r"(\w\wx)(?:ed|ing)|(\w{4,}[^aeiou])(?:ed|ing)")
_VOWELS = "aeiouy"
# How far down the encoder's list the words are ones that a slip may be mended into.
_EVERYDAY = 6000
_PAUSE = re.compile(r"([.!?;\n]+|[,:()—–]|\s-+\s|--)")
_GESTURE = re.compile(r"\*[^*]* [^*]*\*|\*\w+s\*|\[[^][]*\]")
_NEGATION = re.compile(r"\b(not|no|never|nobody|nothing|none|neither|nor|hardly|without)\b")
MARKS = frozenset(".,?")
_FUNCTION_WORDS = """
a about after again all also am an and any anyone anything are as at be because been before being but by can
could did do does doing else even ever for from get go got had has have he her here him his how i if in into
is it just know let like may me mean might mind more much must my no not now of on one only or our out
please quite really said say says shall she should so some someone something still tell than that the their
them then there these they think this those to too up us very want was we well were what when where which
who whom whose why will with would yes yet you your
"""
FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split()) | MARKS


def folded(text: str) -> str:
    """In lower case, with plain quotation marks and no accents."""
    text = unicodedata.normalize("NFKD", text.translate(_MARKS)).casefold()
    return text if text.isascii() else "".join(c for c in text if not unicodedata.combining(c))


def spoken(text: str) -> Words:
    """The plain words, without gestures such as *bows*, and with one of `MARKS` at each pause."""
    text = folded(text)
    said = _GESTURE.sub(".", text)
    pieces = _PAUSE.split(said if re.search(r"\w", said) else text)
    words: list[str] = []
    for piece, pause in zip(pieces[::2], [*pieces[1::2], ""], strict=True):
        if found := _plain_words(piece):
            words += found
            words += ["?" if "?" in pause else "." if pause[0] in ".!;\n" else ","] if pause else []
    return tuple(words)


def _plain_words(folded_text: str) -> Words:
    """Without contractions, slang or archaisms."""
    text = _WERE_FOR_WHERE.sub("where", folded_text)
    words = [part for word in _WORD.findall(text) for part in _SPELT.get(word, word).split()]
    return tuple("twenty" if word == NUMBER else word for word in respell(words))


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    """Without a plural ending, and for a long word without -ed or -ing."""
    if found := _VERB_FORM.fullmatch(word):
        return found[1] or found[2]
    if len(word) < 4 or word.endswith(("ss", "us", "is")) or word in ("news", "goods"):
        return word
    return re.sub(r"ies$", "y", re.sub(r"(?<=ch|sh|ss)es$|(?<=x)es$|(?<!ie)s$", "", word))


@lru_cache(maxsize=8192)
def rarity(word: str) -> float:
    """From 0 for a function word to 1 for a rare one. The encoder's words are listed commonest first."""
    if word in FUNCTION_WORDS:
        return 0
    return min(1, max(0.2, math.log10(vocabulary().get(word, 10_000)) / 2 - 0.9))


def is_negated(text: str) -> bool:
    return bool(_NEGATION.search(text))


def is_known(word: str) -> bool:
    known, root = vocabulary(), _INFLECTION.sub("", word)
    return len(word) < 4 or not word.isascii() or word in known or (len(root) > 2 and root in known)


def mended(word: str, names: Container[str]) -> str:
    """The name, or else the commonest everyday word, that is one slip away."""
    known = vocabulary()
    near = [other for other in _slips(word) if other in names or known.get(other, _EVERYDAY) < _EVERYDAY]
    return min(near, key=lambda other: (other not in names, known.get(other, _EVERYDAY), other), default=word)


def _slips(word: str) -> Iterator[str]:
    for at in range(1, len(word) + 1):
        head, tail = word[:at], word[at:]
        yield from (head + letter + tail for letter in ascii_lowercase)
        if tail:
            yield head + tail[1:]
            yield head + tail[1:2] + tail[0] + tail[2:]
            # In a short word, another consonant too often makes another word.
            letters = ascii_lowercase if len(word) > 5 else _VOWELS if tail[0] in _VOWELS and word[4:] else ""
            yield from (head + letter + tail[1:] for letter in letters)
