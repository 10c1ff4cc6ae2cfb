"""Tries a scenario's names on the default judge."""

from collections.abc import Iterator

from agents.word_judge.meaning import understand
from middleham.signals import Subjects

_TABLES = {"person": "people", "item": "items", "topic": "topics", "secret": "topics"}


def misheard(subjects: Subjects, objective: str) -> Iterator[tuple[str, str]]:
    """The dotted key of each subject that a player can't bring up by its name, and what is heard instead."""
    for key, subject in subjects.items():
        kind = subject["kind"]
        act, opening = ("apologise", "I am sorry about") if kind == "misdeed" else ("chat", "Tell me about")
        for name in subject["words"] if kind == "person" else [subject["name"]]:
            meaning = understand("", f"{opening} {name}.", subjects)
            if (meaning.act, meaning.about) != (act, key):
                own = f"objectives.{objective}.{'inquiry' if kind == 'inquiry' else f'misdeeds.{key}'}"
                heard = f"'{meaning.act}' about {meaning.about or 'nothing'}"
                yield (
                    f"{_TABLES[kind]}.{key}" if kind in _TABLES else own,
                    f"the default judge takes '{opening} {name}' as {heard}: choose a more distinct name",
                )
