"""The jazz club in the database: its bandleader, and what each player has been dealt."""

from typing import Any

from scoring.club_board import Take
from typeclasses.objects import Character, Npc


class Bandleader(Npc):
    """Stored towns have her under this class's path and tag."""


def takes_of(character: Any, corpus_hash: str) -> dict[str, Take]:
    """By task id. Each corpus has its own, so that the house book is never pooled with Parker."""
    stored = character.attributes.get(corpus_hash, default={}, category="jazz")
    return {task: Take(*figures) for task, figures in stored.items()}


def keep_take(character: Any, corpus_hash: str, task: str, take: Take | None) -> None:
    takes = takes_of(character, corpus_hash) | {task: take}
    character.attributes.add(
        corpus_hash, {task: tuple(take) for task, take in takes.items() if take}, category="jazz"
    )


def all_takes(corpus_hash: str) -> dict[str, list[Take]]:
    players = Character.objects.get_by_attribute(key=corpus_hash, category="jazz")
    return {character.key: list(takes_of(character, corpus_hash).values()) for character in players}
