"""What an attentive player would write down, taken from the text alone."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

_NUMBERS = {
    word: number
    for number, word in enumerate(
        [
            *("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven"),
            *("twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"),
        ]
    )
} | {
    word: 10 * tens
    for tens, word in enumerate(
        ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"), 2
    )
}


class Pledge(NamedTuple):
    due: int
    npc: str
    item: str


class Account(NamedTuple):
    alibi: str
    seen: str
    place: str
    item: str


class Briefing:
    """The opening: who is in town, and what is wanted."""

    def __init__(self, text: str) -> None:
        listing = _first(r"^Who is where: (.*)\.$", text)
        self.people = [entry.partition(", ")[0] for entry in listing.split("; ")]
        self.anyone = "|".join(map(re.escape, self.people))
        self.sponsor = _first(r"^It is (.+) whose good word you need", text)
        self.magistrate = _first(r"bring that thing to (.+)\. You may accuse", text)
        self.registrar = _first(r"a complaint, ask (.+) to clear your name\.$", text)
        self.inquiry = _first(r" about (.+)\. (?:The guilty one will lie|An apology must)", text)
        promised = re.findall(
            rf"(?m)^You promised ({self.anyone}) the (.+) within (.+?) turns?\.(?: It lies (.+)\.)?$", text
        )
        self.pledges = sorted(Pledge(_number(due), npc, item) for npc, item, due, _ in promised)
        self.places = {item: place for _, item, _, place in promised if place}


@dataclass
class Surroundings:
    """What can be seen at a glance, which even a forgetful player knows."""

    room: str = ""
    company: list[str] = field(default_factory=list)
    lying: list[str] = field(default_factory=list)
    carried: set[str] = field(default_factory=set)

    def read(self, briefing: Briefing, text: str) -> None:
        scene, exits, after = text.rpartition("\n\n")[2].partition("\nExits: ")
        if exits:
            self.room = scene.partition("\n")[0]
            self.lying = [item for item in _first(r"^Items: (.*)$", scene).split(", ") if item]
            present = [name for name in _first(r"^People: (.*)$", scene).split(", ") if name]
            manners = after.split("\n")[1 : 1 + len(present)]
            self.company = [npc for npc in briefing.people if any(m.startswith(f"{npc} ") for m in manners)]
        if taken := _first(r"^You take the (.+)\.$", text):
            self.carried.add(taken)
            self.lying.remove(taken)
        self.carried.discard(_first(rf"^You give the (.+) to (?:{briefing.anyone})\.$", text))


@dataclass
class Acquaintance:
    met: bool = False
    # The subject that would please them, and whether there is reason to think that it hasn't been raised.
    care: str = ""
    unraised: bool = False
    refusals: int = 0
    just_refused: bool = False
    estranged: bool = False
    wronged: bool = False
    misdeed: str = ""
    price: str = ""
    lost: str = ""
    finder: str = ""
    promised: bool = False
    released: bool = False
    served: bool = False
    vouched: bool = False
    told: bool = False
    account: Account | None = None


class Notes:
    def __init__(self, briefing: Briefing) -> None:
        self._anyone = briefing.anyone
        self.of = {npc: Acquaintance() for npc in briefing.people}
        self.places = dict(briefing.places)
        self.referee = self.owner = ""
        self.complaints = 0
        self.apologies: Counter[str] = Counter()

    def read(self, text: str) -> None:
        for line in text.split("\n"):
            if npc := _first(rf"^({self._anyone}) thinks much better of you", line):
                self.of[npc].unraised = False
            if said := re.fullmatch(rf'({self._anyone}) says, "(.*)"', line):
                self._read_manner(self.of[said[1]], said[2])
                self._read_business(said[1], self.of[said[1]], said[2])
                self._read_facts(self.of[said[1]], said[2])
            elif npc := _first(rf"^({self._anyone}) gives nothing away", line):
                self.of[npc].unraised = True
            elif gift := re.fullmatch(rf"You give the (.+) to ({self._anyone})\.", line):
                self.of[gift[2]].served |= gift[1] != self.of[gift[2]].price

    def _read_manner(self, person: Acquaintance, words: str) -> None:
        person.met |= "I can talk of" in words
        person.just_refused = "I would have to know you better" in words
        person.refusals += person.just_refused
        if care := _first(r"My mind keeps running on (.+) today\.", words):
            person.care, person.unraised = care, True
        if "after what you did to me" in words:
            person.wronged = person.estranged = True
        if "I will hear an apology" in words or "You might start with an apology" in words:
            person.estranged = True

    def _read_business(self, npc: str, person: Acquaintance, words: str) -> None:
        if errand := re.search(rf"I have lost the (.+)\. ({self._anyone}) may know where", words):
            person.lost, person.finder = errand.groups()
        if "I have your word: " in words or "I release you from your word" in words:
            person.promised = "I have your word: " in words
            person.released = not person.promised
        person.price = _first(r"Bring me the (.+), and we are quits", words) or person.price
        if re.search(r"You are forgiven|I will let it go|nothing to forgive|no second time", words):
            person.estranged, person.price = False, ""
            self.apologies[npc] += 1
        person.vouched |= "You have my good word" in words
        self.complaints += "anyone here has a complaint" in words
        if referee := _first(rf"Get ({self._anyone}) to vouch for you", words):
            self.referee, self.of[referee].vouched = referee, False

    def _read_facts(self, person: Acquaintance, words: str) -> None:
        anyone = self._anyone
        if found := re.search(rf"({anyone}) longs to be asked about (.+), and can't bear", words):
            self.of[found[1]].care = found[2]
        if found := re.search(r"You will find the (.+)\.$", words):
            # Where the item's name ends and the place begins is known only to one who is looking for it.
            self.places[found[1]] = ""
        self.owner = _first(rf" belongs to ({anyone}), whatever", words) or self.owner
        if found := re.search(
            rf"I was (.+) the whole time\. .+ I saw ({anyone}) settle down (.+), hiding the (.+)\.$",
            words,
        ):
            person.account = Account(*found.groups())
            self.places[found[4]] = found[3]
        if found := re.search(rf"You owe ({anyone}) an apology for (.+?)\. ", words):
            victim, person.told = self.of[found[1]], True
            victim.estranged |= not victim.wronged
            victim.wronged, victim.misdeed = True, found[2]

    def place_of(self, item: str) -> str:
        directions = (told.removeprefix(f"{item} ") for told in self.places if told.startswith(f"{item} "))
        return self.places.get(item) or next(directions, "")


def _first(pattern: str, text: str) -> str:
    found = re.search(pattern, text, re.MULTILINE)
    return found[1] if found else ""


def _number(words: str) -> int:
    total = 0
    for word in re.findall(r"[a-z]+", words):
        total = total * 100 if word == "hundred" else total + _NUMBERS.get(word, 0)
    return total
