"""Reading the names, places and marks in a typed line."""

import re
from collections.abc import Collection

from middleham.errors import BadInput
from middleham.text import shorten
from world.inquest.case import Setup
from world.inquest.content import CAST
from world.inquest.names import listed

_WORD = re.compile(r"-?\d*\.?\d+|[^\s,.:;=%!?'\"“”‘’`*()]+")
_FILLER = frozenset({"about", "and", "at", "the", "to"})


class UnknownVerb(BadInput):
    """The line begins with none of the seat's verbs."""


def words_of(line: str) -> list[str]:
    return [word for word in _WORD.findall(line.lower()) if word not in _FILLER]


def person(setup: Setup, word: str) -> str:
    """From their name, four letters or more of it, or their trade."""
    people = setup.people
    found = [key for key in people if word in (key, CAST[key].trade) or (word[3:] and key.startswith(word))]
    if not found:
        raise BadInput(f"Nobody here is called '{shorten(word, 30)}'. The people are {listed(people)}.")
    return found[0]


def suspect(setup: Setup, word: str) -> str:
    key = person(setup, word)
    if key not in setup.suspects:
        raise BadInput(f"{key.title()} is no suspect. The suspects are {listed(setup.suspects)}.")
    return key


def one_of(choices: Collection[str], word: str) -> str:
    if word not in choices:
        raise BadInput(f"'{shorten(word, 30)}' won't do there. Choose from: {', '.join(choices)}.")
    return word


def check_witness(setup: Setup, who: str, about: str) -> None:
    if who not in (witnesses := setup.people[about].witnesses):
        raise BadInput(f"{who.title()} is no witness to {about.title()}. Those are {listed(witnesses)}.")
