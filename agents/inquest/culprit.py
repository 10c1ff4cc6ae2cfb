"""The house's culprits in a duel: one that plans, and one that spends the same favours at random."""

import random
import re

from agents.inquest.notes import Cell, Notes

_WHO = re.compile(r"^You are (\w+), and you did it\.", re.M)
_ASKED = re.compile(r"^the investigator asks (\w+) about (\w+)\.$", re.M)
_OWN_QUESTION = re.compile(
    r"^the investigator (\w+) \w+(?: about (\w+))?\.\nthat is you\..*\n.*\nfavours left.*\Z", re.M
)


def is_culprits_opening(text: str) -> bool:
    return bool(_WHO.search(text))


class Planner:
    """It waits to hear who is suspected, and buys their witnesses: to clear itself, or to blame another."""

    def __init__(self, dice: random.Random) -> None:
        self.dice, self.notes = dice, Notes()
        self.name, self.favours = "", 0
        # The suspect whom the investigator asked about last.
        self.focus = ""
        self.loyal: list[str] = []
        self.hostile: list[str] = []
        self.tied_to: list[str] = []
        # The statements that have been asked for or bought, and so can't be changed.
        self.settled: set[Cell] = set()
        self.threatened: list[str] = []

    def move(self, text: str) -> str:
        self._read(text)
        question = _OWN_QUESTION.search(text.lower().rstrip())
        answer = self.answer(question[1], question[2]) if question else ""
        return "; ".join(filter(None, [answer, *self.schemes()])) or "pass"

    def _read(self, text: str) -> None:
        self.notes.read(text)
        lowered = text.lower()
        if not self.name and (who := _WHO.search(text)):
            self.name = who[1].lower()
            self.loyal = re.findall(r"(\w+) (?:loves you|is your accomplice)", lowered)
            self.hostile = re.findall(r"(\w+) hates you", lowered)
            self.tied_to = re.findall(r"\byou (?:love|hate) (\w+)\.", lowered)
        self.settled.update(
            _ASKED.findall(lowered), re.findall(r"^you pay (\w+) to put (\w+)", lowered, re.M)
        )
        self.focus = [self.focus, *re.findall(r"^the investigator .* about (\w+)\.$", lowered, re.M)][-1]
        self.threatened += re.findall(r"^you threaten (\w+)\.$", lowered, re.M)
        self.favours = int(re.findall(r"^Favours left: (\d+)", text, re.M)[-1])

    def for_sale(self, about: str) -> list[str]:
        barred = (self.name, *self.notes.wary)
        witnesses = self.notes.people[about].witnesses
        return [who for who in witnesses if who not in barred and (who, about) not in self.settled]

    def could_be_blamed(self, name: str) -> bool:
        """Whether they were dressed enough like it for the clues to fit."""
        people = self.notes.people
        return name != self.name and bool({*people[name].marks} & {*people[self.name].marks})

    def answer(self, verb: str, about: str) -> str:
        # Anything else would be at odds with a tie that the town knows of.
        if verb == "asks" and about not in self.tied_to:
            place = self.notes.scene if self.could_be_blamed(about) else self.notes.people[about].oath
            return f"answer {place}"
        return {"presses": "answer seen", "confronts": "answer deny"}.get(verb, "")

    def schemes(self) -> list[str]:
        people, focus = self.notes.people, self.focus

        def by_credit(about: str, passed_over: list[str]) -> list[str]:
            witnesses = (who for who in self.for_sale(about) if who not in passed_over)
            return sorted(witnesses, key=lambda who: ("sharp", "dim", "gossip").index(people[who].nature))

        # A foe's word is discounted anyway, and would give the purchase away.
        own = by_credit(self.name, self.loyal + self.hostile)
        alibis = [f"buy {who} about {self.name} at {people[self.name].oath}" for who in own]
        if focus == self.name:
            return alibis[: self.favours]
        if not focus or not self.could_be_blamed(focus):
            return []
        spare = max(0, self.favours - min(2, len(alibis)))
        return [f"buy {who} about {focus} at {self.notes.scene}" for who in by_credit(focus, [])][:spare]


class RandomCulprit(Planner):
    """It spends every favour at the start, and lets its answers stand."""

    def answer(self, verb: str, about: str) -> str:
        return ""

    def schemes(self) -> list[str]:
        notes, acts = self.notes, list[str]()
        places = [*notes.places, notes.scene]
        while len(acts) < self.favours:
            about, place = self.dice.choice(notes.suspects), self.dice.choice(places)
            options = [f"rumour {about} at {place}"]
            if witnesses := self.for_sale(about):
                who = self.dice.choice(witnesses)
                options += [
                    f"buy {who} about {about} at {place}",
                    *[f"threaten {who}"] * (who not in self.threatened),
                ]
            act = self.dice.choice(options)
            if not any(one.startswith(act.partition(" at ")[0]) for one in acts):
                acts.append(act)
        return acts
