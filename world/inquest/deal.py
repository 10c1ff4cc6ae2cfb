"""Deals a case. The setup is drawn first, and the culprit evenly after it, so an opening says nothing."""

import random
from collections.abc import Iterator
from itertools import product

from middleham.records import Entry, Seat
from world.inquest.case import CONFESSION, CULPRIT, DUEL, SELF, case_of
from world.inquest.content import CAST, DUEL_LEVEL, LEVELS, PLACES_SWORN_TO, TOWN, Level

# Change it with any rule, number or word of the game, and with the house's play.
CONTENT = "4"
USUAL_LEVEL = 3
# The odds that are the same at every level, in percent.
ERRS = {"sharp": 5, "dim": 25, "gossip": 10}
TELLER_TIED = 40
SECRET = 30
MISGUIDED = 15
DEFLECTS = 35
BLUFFS = 50
MISLEADS = 75
GUILTY_MOTIVE, INNOCENT_MOTIVE = 80, 40
# How many people a wary witness vouches for, by their price.
VOUCHED = {"warrant": 2, "ward": 3}


def dealt(objective: str, level: int, seed: int) -> Entry:
    about = {} if objective == DUEL else {"level": level}
    dice = random.Random(f"inquest {objective} {about.get('level')} {seed}")
    odds = DUEL_LEVEL if objective == DUEL else LEVELS[level]
    setup = _setup(odds, dice)
    return {"rules": "inquest", "objective": objective, **about, "seed": seed, "content": CONTENT} | {
        "setup": setup,
        "truth": Night(setup, odds, dice, dice.choice(_suspects(setup))).truth(),
    }


def twins(deal: Entry, seat: Seat) -> Iterator[Entry]:
    """For the investigator, one with each culprit. The culprit's differ in all that they did not see."""
    case, dice = case_of(deal), random.Random(0)
    own = case.truth.culprit
    known = {key: one for key, one in deal["truth"]["suspects"].items() if own in (key, *one["statements"])}
    for culprit in [own] * 2 if seat == CULPRIT else case.setup.suspects:
        truth = Night(deal["setup"], case.odds, dice, culprit).truth()
        if seat == CULPRIT:
            truth = deal["truth"] | {"testimony": truth["testimony"], "suspects": truth["suspects"] | known}
        if truth != deal["truth"]:
            yield deal | {"truth": truth}


def _suspects(setup: Entry) -> list[str]:
    return [key for key, person in setup["people"].items() if person["witnesses"]]


def _distances(odds: Level, dice: random.Random) -> list[int]:
    """Everyone's witnesses are at the same distances round a ring, so all have as much to tell."""
    while True:
        distances = dice.sample(range(1, odds.people), odds.witnesses)
        shifted = {frozenset((one + by) % odds.people for one in distances) for by in range(odds.people)}
        # No two suspects have the very same witnesses.
        if len(shifted) == odds.people:
            return distances


def _setup(odds: Level, dice: random.Random) -> Entry:
    crime = dice.choice(list(TOWN.crimes))
    elsewhere = [place for place in TOWN.places if place != TOWN.crimes[crime].scene]
    places, ring = sorted(dice.sample(elsewhere, PLACES_SWORN_TO)), dice.sample(list(CAST), odds.people)
    distances = _distances(odds, dice)
    outfits = list(product(*TOWN.marks))
    worn = [outfit for _ in ring[:: len(outfits)] for outfit in dice.sample(outfits, len(outfits))]
    order = dice.sample(ring, len(ring))
    people = {
        key: {
            "oath": dice.choice(places),
            "marks": list(worn[order.index(key)]),
            "witnesses": []
            if key in order[: odds.bystanders]
            else sorted(ring[(number + distance) % len(ring)] for distance in distances),
        }
        for number, key in enumerate(ring)
    }
    suspects = order[odds.bystanders :]
    wary = {
        key: {
            "plea": dice.choice([number for number, plea in enumerate(TOWN.pleas) if plea.kind == kind]),
            "ward": dice.choice(suspects[len(odds.pleas) :]) if kind == "ward" else None,
            "after": dice.randint(odds.questions // 3, odds.questions // 2),
            "pair": dice.randrange(len(TOWN.marks)),
        }
        for key, kind in zip(suspects, odds.pleas, strict=False)
    }
    return {
        "crime": crime,
        "places": places,
        "people": dict(sorted(people.items())),
        "wary": wary,
        "wording": dice.randrange(1000),
    }


class Night:
    """Draws what happened, and what everyone will say of it."""

    def __init__(self, setup: Entry, odds: Level, dice: random.Random, culprit: str) -> None:
        self.setup, self.people, self.odds, self.dice = setup, setup["people"], odds, dice
        self.scene, self.culprit = TOWN.crimes[setup["crime"]].scene, culprit
        [plot] = dice.choices(list(odds.plots), list(odds.plots.values()))
        self.plot = "witness" if culprit in setup["wary"] else plot
        witnesses = self.people[culprit]["witnesses"]
        partners = {
            "frame": [key for key, person in self.people.items() if culprit in person["witnesses"]],
            "accomplice": [key for key in witnesses if key not in setup["wary"]],
            "confession": witnesses,
        }
        self.partner = dice.choice(partners.get(self.plot) or [None])
        self.guilty = [culprit, *[self.partner] * (self.plot == "accomplice")]

    def truth(self) -> Entry:
        suspects, wary = _suspects(self.setup), self.setup["wary"]
        return {
            "culprit": self.culprit,
            "plot": self.plot,
            "partner": self.partner,
            "suspects": {key: self._suspect(key) for key in suspects},
            "testimony": {key: self._testimony(key, terms) for key, terms in wary.items()},
        }

    def _testimony(self, wary: str, terms: Entry) -> Entry:
        clear = [key for key in _suspects(self.setup) if key not in (wary, self.culprit)]
        vouched = self.dice.sample(clear, VOUCHED["ward" if terms["ward"] else "warrant"])
        return {
            "mark": None if terms["ward"] else self._glimpse(wary, terms["pair"], 0),
            "vouched": sorted(vouched),
        }

    def _chance(self, percent: int) -> bool:
        return self.dice.random() * 100 < percent

    def _other_place(self, *excepted: str) -> str:
        place: str = self.dice.choice(
            [one for one in (*self.setup["places"], self.scene) if one not in excepted]
        )
        return place

    def _glimpse(self, teller: str, pair: int, errs: int) -> str:
        worn = self.people[self.culprit]["marks"][pair]
        is_wrong = self._chance(MISLEADS if teller in self.guilty else errs)
        return next(mark for mark in TOWN.marks[pair] if (mark == worn) != is_wrong)

    def _suspect(self, key: str) -> Entry:
        oath, witnesses = self.people[key]["oath"], self.people[key]["witnesses"]
        is_guilty = key in self.guilty
        elsewhere = self._other_place(oath, self.scene)
        place = (
            self.scene if key == self.culprit else elsewhere if is_guilty or self._chance(SECRET) else oath
        )
        admits = self._chance(BLUFFS) if is_guilty else place != oath
        mark = self._glimpse(key, self.dice.randrange(len(TOWN.marks)), ERRS[CAST[key].nature])
        is_framed = self.plot == "frame" and key == self.partner
        teller = self.culprit if is_framed else self.dice.choice(witnesses)
        first = self._statement(teller, key, place, None)
        tale = oath if first["said"] == CONFESSION else first["said"]
        return {
            "place": place,
            "motive": self._chance(GUILTY_MOTIVE if key == self.culprit else INNOCENT_MOTIVE),
            "admission": {"place": elsewhere, "mark": mark} if admits else None,
            "statements": {
                witness: first if witness == teller else self._statement(witness, key, place, (teller, tale))
                for witness in witnesses
            },
        }

    def _statement(self, witness: str, about: str, place: str, tale: tuple[str, str] | None) -> Entry:
        """With no `tale` yet, this is the witness who begins it."""
        oath, nature, source = self.people[about]["oath"], CAST[witness].nature, SELF
        tied = self.odds.tied if tale else TELLER_TIED
        [tie] = self.dice.choices(["loves", "hates", "none"], [tied, tied, 100 - 2 * tied])
        if witness in self.guilty and about in self.guilty:
            said, tie, why = oath, "none", "cover"
        elif (self.plot, witness, about) == ("frame", self.culprit, self.partner):
            said, tie, why = self.scene, "none", "frame"
        elif (self.plot, witness, about) == ("confession", self.partner, self.culprit):
            said, tie, why = CONFESSION, "loves", "confession"
        elif tie == "loves":
            fears = place not in (oath, self.scene) and witness != self.culprit and self._chance(MISGUIDED)
            said, why = (CONFESSION, "confession") if fears else (oath, "shield")
        elif tie == "hates":
            said, why = self.scene, "smear"
        elif witness == self.culprit:
            said, why = (self.scene, "deflect") if self._chance(DEFLECTS) else (place, "saw")
        elif tale and self._chance(self.odds.repeats[nature]):
            (source, said), why = tale, "hearsay"
        elif self._chance(ERRS[nature]):
            said, why = self._other_place(place), "mistake"
        else:
            said, why = place, "saw"
        return {"said": said, "source": source, "tie": tie, "why": why}
