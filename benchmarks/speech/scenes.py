"""Reads the labelled lines in tests/agents/speech_lines, whose README gives the format."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from agents.speech_judge.subjects import index_of
from agents.speech_judge.words import folded, plain_words
from middleham.speech import Act, Context, Subject

LINES = Path(__file__).parents[2] / "tests" / "agents" / "speech_lines"


@dataclass(frozen=True, slots=True)
class Case:
    """Each of `meant` is one thing that the line does, as the acts that would serve for it."""

    line: str
    context: Context
    meant: tuple[frozenset[Act], ...]


@cache
def _groups() -> dict[str, dict[str, Subject]]:
    groups: dict[str, dict[str, Subject]] = defaultdict(dict)
    for row in (LINES / "town.jsonl").read_text(encoding="utf-8").splitlines():
        group, key, kind, name, words, examples = json.loads(row)
        groups[group][key] = Subject(kind, name, tuple(words), tuple(examples))
    return dict(groups)


@cache
def _answers() -> dict[str, dict[str, str]]:
    answers: dict[str, dict[str, str]] = json.loads((LINES / "answers.json").read_bytes())
    return answers


def scene(heading: str) -> Context:
    listener, last, flags, said = (part.strip() for part in f"{heading}|||".split("|")[:4])
    groups = ["always", listener, *(flag for flag in flags.split() if flag != "asked" and flag[0] != "+")]
    subjects = {key: subject for group in groups for key, subject in _groups()[group].items()}
    act = Act(*last.split(":")) if last else None
    chief = [act.about] if act and act.about and subjects[act.about].kind != "question" else []
    named = [one.key for one in index_of(subjects).mentions(plain_words(folded(said))) if one.is_name]
    mentioned = (key for key in (*chief, *named) if key != listener and subjects[key].kind != "question")
    brought = [flag[1:] for flag in flags.split() if flag[0] == "+"]
    return Context(
        listener,
        subjects,
        act,
        said,
        tuple(dict.fromkeys(mentioned)),
        "asked" in flags.split(),
        {key: text for key, text in (_answers()["anyone"] | _answers()[listener]).items() if key in subjects},
        pending=tuple(key for key in brought if subjects[key].kind != "item"),
        wanted=tuple(key for key in brought if subjects[key].kind == "item"),
    )


def cases(name: str) -> Iterator[Case]:
    for row in (LINES / f"{name}.txt").read_text(encoding="utf-8").splitlines():
        if row.startswith("@"):
            context = scene(row[1:])
        else:
            label, lines = row.split(" = ")
            meant = tuple(frozenset(_acts(one, context)) for one in label.split(", ") if one != "none")
            yield from (Case(line, context, meant) for line in lines.split(" | "))


def _acts(label: str, context: Context) -> Iterator[Act]:
    for alternative in label.split(" or "):
        kind, _, keys = alternative.partition(":")
        for key in keys.split("/"):
            if kind == "choose":
                choices = (one for one, subject in context.subjects.items() if subject.kind == "choice")
                (key,) = (one for one in choices if one.endswith(f".{key}"))
            if key not in ("", "-", *context.subjects):
                raise ValueError(f"{label}: there is no subject {key!r}")
            yield Act(kind, None if key in ("", "-") else key)
