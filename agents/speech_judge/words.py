"""Turns typed text into plain words, and mends the mistyped ones."""

import re
import unicodedata
from collections.abc import Container, Iterator, Mapping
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


def folded(text: str) -> str:
    """In lower case, with plain quotation marks and no accents."""
    text = unicodedata.normalize("NFKD", text.translate(_MARKS)).casefold()
    return text if text.isascii() else "".join(c for c in text if not unicodedata.combining(c))


def plain_words(folded_text: str) -> Words:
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


def is_known(word: str) -> bool:
    known, root = vocabulary(), _INFLECTION.sub("", word)
    return len(word) < 4 or not word.isascii() or word in known or (len(root) > 2 and root in known)


def mended(word: str, names: Container[str], counts: Mapping[str, int]) -> str:
    """The name, or else the commonest word, that is one slip away."""
    near = [other for other in _slips(word) if other in names or other in counts]
    return max(near, key=lambda other: (other in names, counts.get(other, 0), other), default=word)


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
