"""Mends mistyped words that matter to intrigue, which are its cues and a scenario's own names."""

import json
import re
from collections.abc import Iterator
from functools import cache, lru_cache

from agents.word_judge.spelling import slips
from agents.word_judge.vocabulary import table
from agents.word_judge.weights import shipped
from middleham.signals import Subjects

_WORD = re.compile(r"[a-z]{4,}")
_WORD_LISTS = ("mend", "keep", "keep_in_intrigue")
_VOWELS = "aeiou"
_SHORTEST_WITH_A_WRONG_VOWEL = 7
# A guess must never get the player into trouble.
_NEVER_GUESSED = ("insult", "bribe")


def mend(message: str, subjects: Subjects) -> str:
    mendings = _mendings(json.dumps(subjects))
    return re.sub(r"[A-Za-z]{4,}", lambda word: mendings.get(word[0].lower(), word[0]), message)


@lru_cache(maxsize=32)
def _mendings(subjects: str) -> dict[str, str]:
    """Each slip of a word that is no word itself, as far as the judge knows words."""
    names = [
        " ".join([subject["name"], *subject["words"]]).lower()
        for subject in json.loads(subjects).values()
        if subject["kind"] != "secret"
    ]
    acts = [groups for act, groups in table("acts").items() if act not in _NEVER_GUESSED]
    cues = [group["patterns"] for groups in acts for group in groups]
    targets = dict.fromkeys(_WORD.findall(" ".join([*cues, *names])))
    known = everyday_words() | targets.keys()
    return {typo: word for word in targets for typo in _typos(word) if typo not in known}


@cache
def everyday_words() -> frozenset[str]:
    spelling = table("spelling")
    lists = [*shipped(), *spelling["variants"].values(), *(spelling[key] for key in _WORD_LISTS)]
    return frozenset(_WORD.findall(" ".join(lists)))


def _typos(word: str) -> Iterator[str]:
    yield from slips(word)
    if len(word) >= _SHORTEST_WITH_A_WRONG_VOWEL:
        for at in (at for at in range(1, len(word)) if word[at] in _VOWELS):
            yield from (word[:at] + vowel + word[at + 1 :] for vowel in _VOWELS)
