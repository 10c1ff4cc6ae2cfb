"""Turns contractions, slang, archaisms and typos into the plain words that the cues are written in."""

import re
from collections.abc import Iterator
from functools import cache

from agents.word_judge.vocabulary import grammar, table

NUMBER = "#"
_ENDINGS = {"n't": "not", "'re": "are", "'ve": "have", "'ll": "will", "'d": "would", "'m": "am"}
_STRETCHED = re.compile(r"(.)\1\1+")
_TAKES_IS = grammar("takes_is")
_BEFORE_ILL = grammar("before_ill")
_AFTER_YOU_ARE = grammar("after_you_are")
_QUALITIES = grammar("qualities")


def respell(words: list[str]) -> list[str]:
    """The words of one clause in standard spelling."""
    plain = [part for word in words for part in _standard(word)]
    result: list[str] = []
    for index, word in enumerate(plain):
        following = plain[index + 1] if index + 1 < len(plain) else ""
        if word == "ill" and following and not (result and result[-1] in _BEFORE_ILL):
            result += ["i", "will"]
        elif word in ("ur", "your") and following in _AFTER_YOU_ARE:
            result += ["you", "are"]
        elif word == "ur":
            describes = following in _QUALITIES or following.endswith("ing")
            result += ["you", "are"] if describes else ["your"]
        else:
            result.append(word)
    return result


def _standard(word: str) -> list[str]:
    known = _replacements()
    if word in known:
        return known[word]
    if word.isdigit():
        return [NUMBER]
    if "'" in word:
        return _uncontract(word)
    if _STRETCHED.search(word):
        # "sooo" and "goood": the tables list the words whose stretched letter is really double.
        double, single = _STRETCHED.sub(r"\1\1", word), _STRETCHED.sub(r"\1", word)
        return known.get(double) or known.get(single) or [single]
    return [word]


def _uncontract(word: str) -> list[str]:
    stem = word.partition("'")[0]
    for ending, meaning in _ENDINGS.items():
        if word.endswith(ending):
            stem = stem.removesuffix("n") if ending == "n't" else stem
            # In "do n't" the ending stands alone.
            return [*_standard(stem), meaning] if stem else [meaning]
    plain = _standard(stem)
    return [*plain, "is"] if word.endswith("'s") and plain[-1] in _TAKES_IS else plain


@cache
def _replacements() -> dict[str, list[str]]:
    spelling = table("spelling")
    targets = spelling["mend"].split()
    known = {slip: [word] for word in targets for slip in slips(word)}
    known.update({word: [word] for word in targets + spelling["keep"].split()})
    for meaning, variants in spelling["variants"].items():
        known.update({variant: meaning.split() for variant in variants.split()})
    return known


def slips(word: str) -> Iterator[str]:
    """Likely mistypings. A wrong letter isn't one: it too often makes a real word, such as market."""
    for index in range(1, len(word)):
        head, letter, tail = word[:index], word[index], word[index + 1 :]
        yield head + letter * 2 + tail
        if tail:
            yield head + tail[0] + letter + tail[1:]
        if (tail and len(word) >= 6) or (letter == head[-1] and len(word) >= 5):
            yield head + tail
