"""Who a free line is said to and who it speaks of, which the rules find without a judge."""

import re
from typing import NamedTuple

from world.inquest.case import Setup
from world.inquest.content import CAST

_TOKEN = re.compile(r"[^\W_]+(?:'[a-z]+)?|[^\w\s]")
_TURNS_TO = re.compile(
    r"(?:^|[.!?] |, |\b(?:to|me|us|let's|i|i'll|will|please|now|then|and|go) )"
    r"(?:ask|tell|question|interview|interrogate|confront|promise|assure"
    r"|(?:say|talk|speak|turn) (?:to|with)) $"
)
_SPEAKS_THROUGH = re.compile(r"\b(?:according to|by) $")
_CLAUSE_BEGINS = re.compile(r"(?:^|[.!?,:;\"] |^(?:so|now|hey|ok|okay|well|and|but|hello|hi|mr|mrs|miss) )$")
_AFTER_A_CALL = re.compile(
    r"$|[,:!;-]|(?:wh(?:o|at|ere|y|en)|how|you|your|i|tell|please"
    r"|(?:did|do|are|were|have|can|could|would) (?:you|u))\b"
)
_PRONOUNS = {"he": "", "she": "", "him": "", "his": "'s", "her": ""}


class Mentions(NamedTuple):
    """`points_back` is for a "he" or "she". `masked` is the line with no names, and without its listener."""

    listener: str | None
    people: list[str]
    points_back: bool
    masked: str

    @property
    def has_you(self) -> bool:
        return bool(re.search(r"\b(u|your?)\b", self.masked))


def mentions(setup: Setup, line: str) -> Mentions:
    names = {name: key for key in setup.people for name in (key, CAST[key].trade)}
    tokens = _TOKEN.findall(line.lower().replace("’", "'").replace("“", '"').replace("”", '"'))
    tokens = _without_titles(tokens, names)
    listener, people, points_back, masked = None, [], False, list[str]()
    for at, token in enumerate(tokens):
        word, has_s, _ = token.partition("'s")
        before = "".join(f"{one} " for one in tokens[max(0, at - 6) : at])
        if (
            (key := names.get(word))
            and not (has_s or listener)
            and _is_called(before, tokens[at + 1 : at + 3])
        ):
            listener = key
            if _TURNS_TO.search(before) and not before.endswith(("confront ", "promise ", "assure ")):
                masked.clear()
        elif key:
            people.append(key)
            masked.append(f"the suspect{has_s}")
        elif word in _PRONOUNS:
            points_back = True
            masked.append(f"the suspect{has_s or _PRONOUNS[word]}")
        else:
            masked.append("place" if word in (*setup.places, setup.scene) else token)
    text = re.sub(r" ([.,!?:;])", r"\1", " ".join(one for one in masked if one != '"'))
    text = re.sub(r",+([.,!?])", r"\1", text).strip(" ,:;-").lstrip(".!? ")
    return Mentions(listener, [key for key in dict.fromkeys(people) if key != listener], points_back, text)


def _without_titles(tokens: list[str], names: dict[str, str]) -> list[str]:
    """ "Bram the carter" and "the carter" are both one word."""
    kept: list[str] = []
    for token in tokens:
        key = names.get(token.partition("'s")[0])
        if key and kept[-1:] == ["the"]:
            kept.pop()
        if key and kept and names.get(kept[-1]) == key:
            kept.pop()
        kept.append(token)
    return kept


def _is_called(before: str, after: list[str]) -> bool:
    if _TURNS_TO.search(before) or _SPEAKS_THROUGH.search(before):
        return True
    is_last = before.endswith(", ") and after[:1] in (["?"], ["."])
    return is_last or bool(_CLAUSE_BEGINS.search(before) and _AFTER_A_CALL.match(" ".join(after)))
