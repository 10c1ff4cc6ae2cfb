"""What the investigator has been told. It is filled from events alone, so it can hold no secret."""

from middleham.records import Entry
from world.inquest import events
from world.inquest.case import CONFESSION, NOTHING, Setup
from world.inquest.content import CAST
from world.inquest.names import place_name

# A witness, and the suspect of whom they speak.
Cell = tuple[str, str]


class Notebook:
    """`promises` has, for each wary witness who has come forward, `offered`, `given` or `broken`."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.said: dict[Cell, str] = {}
        self.sources: dict[Cell, str] = {}
        self.ties: dict[str, events.TiesShown] = {}
        self.confronted: dict[str, str | None] = {}
        self.glimpses: list[tuple[str, str]] = []
        self.vouched: dict[str, list[str]] = {}
        self.searched: dict[str, bool] = {}
        self.shadowed: dict[str, events.Shadowed] = {}
        self.promises: dict[str, str] = {}
        self.has_warrant = True

    def add(self, event: events.Event) -> None:
        match event:
            case events.Told(who, about, said):
                self.said[who, about] = said
            case events.Pressed(who, about, source):
                self.sources[who, about] = source
            case events.TiesShown(about):
                self.ties[about] = event
            case events.Confronted(who, place, mark):
                self.confronted[who] = place
                self.glimpses += [(who, mark)] if mark else []
            case events.Pleaded(who):
                self.promises[who] = "offered"
            case events.Promised(who):
                self.promises[who] = "given"
            case events.Glimpsed(who, mark):
                self.glimpses.append((who, mark))
            case events.Vouched(who, vouched):
                for key in vouched:
                    self.vouched.setdefault(key, []).append(who)
            case events.WarrantReturned():
                self.has_warrant = False
            case events.Breached(who):
                self.promises[who] = "broken"
            case events.Searched(who, found):
                self.searched[who], self.has_warrant = found, False
            case events.Shadowed(who):
                self.shadowed[who] = event
                # One who was silent may now be questioned again.
                if event.threatened and self.confronted.get(who, "") is None:
                    del self.confronted[who]
                self.said = {
                    cell: said for cell, said in self.said.items() if (cell[0], said) != (who, NOTHING)
                }

    def tie(self, who: str, about: str) -> str | None:
        shown = self.ties.get(about)
        return shown and ("loves" if who in shown.loves else "hates" if who in shown.hates else "none")

    def can_press(self, who: str, about: str) -> bool:
        said = self.said.get((who, about), NOTHING)
        return said not in (NOTHING, CONFESSION) and (who, about) not in self.sources

    def is_contradicted(self, about: str) -> bool:
        person = self.setup.people[about]
        agreeing = (None, NOTHING, person.oath)
        return any(self.said.get((who, about)) not in agreeing for who in person.witnesses)

    def to_json(self) -> Entry:
        """`cells` has only those of which something is known."""
        setup = self.setup
        return {
            "scene": setup.scene,
            "places": {place: place_name(place) for place in (*setup.places, setup.scene)},
            "people": [self._person(key) for key in setup.people],
            "cells": [
                {
                    "who": who,
                    "about": about,
                    "said": self.said.get((who, about)),
                    "source": self.sources.get((who, about)),
                    "tie": self.tie(who, about),
                }
                for about, person in setup.people.items()
                for who in person.witnesses
                if about in self.ties or (who, about) in self.said
            ],
            "glimpses": [{"who": who, "mark": mark} for who, mark in self.glimpses],
            "promises": [
                {"who": who, "terms": terms_of(setup, who), "state": state}
                for who, state in self.promises.items()
            ],
        }

    def _person(self, key: str) -> Entry:
        person, ties, shadowed = self.setup.people[key], self.ties.get(key), self.shadowed.get(key)
        return {
            "key": key,
            "name": key.title(),
            "trade": CAST[key].trade,
            "nature": CAST[key].nature,
            "marks": person.marks[:],
            "suspect": bool(person.witnesses),
            "oath": person.oath if person.witnesses else None,
            "witnesses": person.witnesses[:],
            "motive": ties and ties.motive,
            "confronted": (self.confronted[key] or "firm") if key in self.confronted else None,
            "searched": self.searched.get(key),
            "vouched": key in self.vouched,
            "shadowed": shadowed and traces_on(shadowed),
        }


def terms_of(setup: Setup, wary: str) -> str:
    ward = setup.wary[wary].ward
    return f"to leave {ward.title()} alone" if ward else "to search nobody"


def traces_on(shadowed: events.Shadowed) -> list[str]:
    paid = [f"was paid to speak of {about.title()}" for about in shadowed.paid_for]
    return paid + ["was threatened"] * shadowed.threatened
