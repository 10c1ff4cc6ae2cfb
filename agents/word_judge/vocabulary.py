"""Reads the tables in cues/, and expands the notation for sets of words that they share.

a|b     either word
a_b     the two words in a row
rob+    also robs, robbed and robbing
fool/   also the plural
@name   anything in that class of classes.toml
"""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

Phrase = tuple[str, ...]


@cache
def table(name: str) -> dict[str, Any]:
    return tomllib.loads((files("agents.word_judge") / "cues" / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def phrases(choices: str) -> frozenset[Phrase]:
    """Every phrase that `choices` stands for."""
    found: set[Phrase] = set()
    for choice in choices.split("|"):
        runs: list[Phrase] = [()]
        for part in choice.split("_"):
            runs = [run + ending for run in runs for ending in _expand(part)]
        found.update(runs)
    return frozenset(found)


def grammar(name: str) -> frozenset[str]:
    """The single words in one list of grammar.toml."""
    return frozenset(p[0] for p in phrases("|".join(table("grammar")[name].split())) if len(p) == 1)


def _expand(part: str) -> frozenset[Phrase]:
    if part.startswith("@"):
        return phrases("|".join(table("classes")[part[1:]].split()))
    stem = part.rstrip("+/")
    forms = [stem]
    if part.endswith(("+", "/")):
        forms += _plurals(stem)
    if part.endswith("+"):
        forms += _tenses(stem)
    return frozenset((form,) for form in forms)


def _plurals(stem: str) -> list[str]:
    if stem.endswith("y") and stem[-2] not in "aeiou":
        return [stem[:-1] + "ies"]
    return [stem + ("es" if stem.endswith(("s", "x", "ch", "sh")) else "s")]


def _tenses(stem: str) -> list[str]:
    if stem.endswith("e"):
        return [stem + "d", stem[:-1] + "ing"]
    if stem.endswith("y") and stem[-2] not in "aeiou":
        return [stem[:-1] + "ied", stem + "ing"]
    # Doubling depends on stress, so both spellings are made: the wrong one is a likely typo anyway.
    return [base + ending for base in (stem, stem + stem[-1]) for ending in ("ed", "ing")]
