"""What a seat knows of an inquest, read from its text: the opening, and the clerk's notes."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

CONFESSION, NOTHING, SELF, THE_TOWN = "confession", "nothing", "self", "town"
_NATURES = {"sharp-eyed": "sharp", "short-sighted": "dim", "a gossip": "gossip"}
_PERSON = re.compile(
    rf"^  (\w+) the \w+, ({'|'.join(_NATURES)}), "
    r"(?:is no suspect|wore (.+?)\. Swears to the (\w+)\. Witnesses: (.+))\.$",
    re.M,
)
_PLACES = re.compile(
    r"The scene is the (\w+)\. Across the square from it stand the (\w+), the (\w+) and the (\w+)"
)
_WARY = re.compile(r"^(.+) (?:is|are) wary, and not yet ready", re.M)
_ODDS = re.compile(r"^in this town (\d+)%.*?(\d+)%.*?(\d+)%.*?(\d+)%.*? its plots: (.+)\.$", re.M | re.I)

# A witness, and the suspect of whom they speak.
Cell = tuple[str, str]


@dataclass
class Person:
    nature: str
    marks: list[str]
    oath: str
    witnesses: list[str]


@dataclass
class Notes:
    """Names are in lower case.

    `pleas` leads from a wary witness to the one whom they protect, or to "" if their price is the warrant.
    `pairs` has the two marks that they offer to tell between.
    `paid` says, of statements whose witness has been shadowed, whether they were bought.
    """

    people: dict[str, Person] = field(default_factory=dict)
    scene: str = ""
    places: list[str] = field(default_factory=list)
    wary: list[str] = field(default_factory=list)
    pleas: dict[str, str] = field(default_factory=dict)
    pairs: dict[str, list[str]] = field(default_factory=dict)
    promised: list[str] = field(default_factory=list)
    has_warrant: bool = True
    tied: int = 0
    repeats: dict[str, int] = field(default_factory=dict)
    plots: dict[str, int] = field(default_factory=dict)
    is_duel: bool = False
    questions_left: int = 0
    said: dict[Cell, str] = field(default_factory=dict)
    sources: dict[Cell, str] = field(default_factory=dict)
    ties: dict[Cell, str] = field(default_factory=dict)
    motives: dict[str, bool] = field(default_factory=dict)
    confronted: dict[str, str] = field(default_factory=dict)
    glimpses: list[tuple[str, str, bool]] = field(default_factory=list)
    vouched: dict[str, list[str]] = field(default_factory=dict)
    broken: list[str] = field(default_factory=list)
    searched: dict[str, bool] = field(default_factory=dict)
    paid: dict[Cell, bool] = field(default_factory=dict)
    shadowed: list[str] = field(default_factory=list)

    @property
    def suspects(self) -> list[str]:
        return [name for name, person in self.people.items() if person.witnesses]

    def read(self, text: str) -> None:
        if not self.people:
            self._read_opening(text)
        for line in text.split("\n"):
            if line.startswith("Noted: "):
                for sentence in line.lower().removeprefix("noted: ").removesuffix(".").split(". "):
                    self._read_note(sentence)
            elif left := re.match(r"(?:Favours left: \d+\. )?Questions left: (\d+)", line):
                self.questions_left = int(left[1])

    def is_contradicted(self, name: str) -> bool:
        person = self.people[name]
        return any(self.said.get((who, name)) not in (None, NOTHING, person.oath) for who in person.witnesses)

    def is_protected(self, name: str) -> bool:
        """Whether a promise that still stands says to leave them alone. For "", to search nobody."""
        return any(self.pleas[who] == name and who not in self.broken for who in self.promised)

    def open_pleas(self) -> list[str]:
        """The wary who would still take a promise."""
        return [
            who
            for who, ward in self.pleas.items()
            if who not in self.promised
            and not (ward in (*self.searched, *self.confronted) if ward else not self.has_warrant)
        ]

    def _read_opening(self, text: str) -> None:
        places, odds = _PLACES.search(text), _ODDS.search(text)
        if not (places and odds):
            raise ValueError("this is not the opening of an inquest")
        self.scene, *self.places = (place.lower() for place in places.groups())
        for name, nature, marks, oath, witnesses in _PERSON.findall(text):
            worn = [_mark(words) for words in marks.split(", ") if words]
            self.people[name.lower()] = Person(
                _NATURES[nature], worn, oath.lower(), _names(witnesses.lower())
            )
        self.wary = _names(" ".join(_WARY.findall(text)).lower())
        self.tied, *repeats = map(int, odds.groups()[:4])
        self.repeats = dict(zip(("gossip", "dim", "sharp"), repeats, strict=True))
        self.plots = {plot: int(share) for plot, share in re.findall(r"(\w+) (\d+)%", odds[5])}
        self.is_duel = len(self.suspects) < len(self.people)

    def _read_note(self, sentence: str) -> None:
        for pattern, take in _NOTES:
            if found := pattern.fullmatch(sentence):
                take(self, *found.groups())
                return

    def _take_motive(self, name: str, article: str) -> None:
        self.motives[name] = article == "a"
        for who in self.people[name].witnesses:
            self.ties.setdefault((who, name), "none")

    def _take_warrant(self, outcome: str = "", name: str = "") -> None:
        self.has_warrant = False
        self.searched |= {name: outcome == "convicts"} if name else {}

    def _take_shadowing(self, who: str) -> None:
        self.shadowed.append(who)
        for cell, said in list(self.said.items()):
            if cell[0] == who and said == NOTHING:
                del self.said[cell]
            elif cell[0] == who:
                self.paid.setdefault(cell, False)


def _mark(words: str) -> str:
    return words.removeprefix("a ").split()[0]


def _names(listed: str) -> list[str]:
    return [name for name in re.findall(r"\w+", listed) if name != "and"]


_TAKERS: dict[str, Callable[..., object]] = {
    r"(\w+) puts (\w+) at the (\w+), .*": lambda notes, *told: notes.said.update({told[:2]: told[2]}),
    r"(\w+) confesses when asked about (\w+)": lambda notes, *cell: notes.said.update({cell: CONFESSION}),
    r"(\w+) won't speak of (\w+)": lambda notes, *cell: notes.said.update({cell: NOTHING}),
    r"(\w+) claims to have seen (\w+)": lambda notes, *cell: notes.sources.update({cell: SELF}),
    r"(\w+) only heard about (\w+) from (?:the )?(\w+).*": lambda notes, *told: notes.sources.update(
        {told[:2]: told[2]}
    ),
    r"(\w+) (loves|hates) (\w+)": lambda notes, who, tie, about: notes.ties.update({(who, about): tie}),
    r"(\w+) has (a|no known) motive": Notes._take_motive,
    r"(\w+) admits to the (\w+)": lambda notes, who, place: notes.confronted.update({who: place}),
    r"(\w+) stands by the oath": lambda notes, who: notes.confronted.update({who: ""}),
    r"(\w+) says that the culprit wore (.+)": lambda notes, who, mark: notes.glimpses.append(
        (who, _mark(mark), False)
    ),
    r"(\w+) is certain that the culprit wore (.+)": lambda notes, who, mark: notes.glimpses.append(
        (who, _mark(mark), True)
    ),
    r"(\w+) vouches for (.+)": lambda notes, who, names: notes.vouched.update({who: _names(names)}),
    r"(\w+) asks you to (?:leave (\w+) alone|search nobody)": lambda notes, who, ward: notes.pleas.update(
        {who: ward or ""}
    ),
    r"(\w+) can say whether the culprit wore (.+) or (.+?), .*": lambda notes, who, *marks: (
        notes.pairs.update({who: list(map(_mark, marks))})
    ),
    r"you promised (\w+) to .*": lambda notes, who: notes.promised.append(who),
    r"you returned the warrant": Notes._take_warrant,
    r"you broke your word to (\w+)": lambda notes, who: notes.broken.append(who),
    r"the search (convicts|clears) (\w+)": Notes._take_warrant,
    r"(\w+) was paid to speak of (\w+)": lambda notes, *cell: notes.paid.update({cell: True}),
    r"(\w+) was shadowed": Notes._take_shadowing,
}
_NOTES = [(re.compile(pattern), take) for pattern, take in _TAKERS.items()]
