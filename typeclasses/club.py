"""The jazz club in the database: its room, its bandleader, and what each player has been dealt."""

from typing import Any

from evennia.objects.objects import DefaultObject

from scoring.club_board import Take
from typeclasses.database_town import DatabaseTown
from typeclasses.objects import Character, Lasting, Room
from world.open_town.club import CLUB, club


class Bandleader(Lasting, DefaultObject):
    """No NPC of the town's rules: she keeps no standing, and needs no judge."""

    _content_types = ("npc",)


def build_club(town: DatabaseTown) -> None:
    content = club()
    room = town.rooms[CLUB] = town.build(Room, CLUB, content.name, content.description)
    town.build(Bandleader, "bandleader", content.bandleader.name, content.bandleader.description, room)
    town.connect(content.under, "down", CLUB)
    town.connect(CLUB, "up", content.under)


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
