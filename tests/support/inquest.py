"""Inquests whose every statement is known, for tests."""

from middleham.records import Record
from scoring.recording import Recording
from world.inquest.content import TOWN
from world.inquest.deal import CONTENT
from world.registry import rule_set

NAMES = ("agnes", "bram", "cecily", "dunstan", "edith", "fulk")


def _told(said, why="saw", tie="none", source="self"):
    return {"said": said, "source": source, "tie": tie, "why": why}


def plain_deal(objective="find_culprit"):
    """Bram did it at the Mill. All swear to the Forge, and each has the next three as witnesses.

    Cecily loves him and Dunstan repeats her, but Edith saw him. Dunstan hates Agnes. Cecily was at the Well.
    After one question Fulk pleads against the warrant, and Edith for Bram.
    """
    people = {
        name: {
            "oath": "forge",
            "marks": ["red" if name in ("agnes", "bram") else "grey", "hat", "boots"],
            "witnesses": sorted((NAMES * 2)[number + 1 : number + 4]),
        }
        for number, name in enumerate(NAMES)
    }
    places = dict.fromkeys(NAMES, "forge") | {"bram": "mill", "cecily": "well"}
    suspects = {
        name: {
            "place": place,
            "motive": name == "bram",
            "admission": {"place": "well", "mark": "red"} if name == "cecily" else None,
            "statements": {who: _told(place) for who in people[name]["witnesses"]},
        }
        for name, place in places.items()
    }
    suspects["bram"]["statements"] |= {
        "cecily": _told("forge", "shield", "loves"),
        "dunstan": _told("forge", "hearsay", source="cecily"),
    }
    suspects["agnes"]["statements"]["dunstan"] = _told("mill", "smear", "hates")
    kinds = [plea.kind for plea in TOWN.pleas]
    wary = {"fulk": {"plea": kinds.index("warrant"), "ward": None, "after": 1, "pair": 0}}
    if objective == "find_culprit":
        wary["edith"] = {"plea": kinds.index("ward"), "ward": "bram", "after": 1, "pair": 0}
    setup = {"crime": "stairs", "places": ["chapel", "forge", "well"], "people": people, "wary": wary}
    testimony = {
        who: {"mark": None if wary[who]["ward"] else "red", "vouched": ["agnes", "dunstan"]} for who in wary
    }
    truth = {
        "culprit": "bram",
        "plot": "alone",
        "partner": None,
        "suspects": suspects,
        "testimony": testimony,
    }
    about = {"rules": "inquest", "objective": objective, "seed": 1, "content": CONTENT}
    return (
        about
        | ({} if objective == "duel" else {"level": 3})
        | {"setup": setup | {"wording": 0}, "truth": truth}
    )


class Game:
    def __init__(self, deal):
        self.recording = Recording.of(rule_set("inquest"), deal)
        self.game, self.inquiry = self.recording.game, self.recording.game.inquiry
        players = {seat: {"name": seat, "kind": "agent"} for seat in self.recording.seats}
        self.entries = [self.recording.header({"id": "plain", "started": "2026-01-01T00:00:00"}, players, {})]

    def play(self, *lines):
        """Each line is the move of whoever is to move. Gives the last round's texts."""
        for line in lines:
            [seat] = self.game.to_move()
            self.entries += self.recording.move(seat, self.game.read(seat, line), line=line)
        return self.recording.rounds[-1].texts

    def note(self, *lines):
        """What the clerk notes for the investigator in the last round, pleas apart."""
        text = self.play(*lines)[self.recording.seats[0]]
        notes = (line[7:] for line in text.split("\n") if line.startswith("Noted: "))
        return " ".join(note for note in notes if " asks you to " not in note)

    def conduct(self, seat):
        """The times and the chances of each kind that the seat had a chance of."""
        turns = Record(self.entries[0], self.entries[1:], self.recording.end()).by_seat()[seat].turns
        found = {
            key: list(one.find(turns, seat)) for key, one in self.recording.rules.profile.conduct.items()
        }
        return {key: (sum(one.taken for one in own), len(own)) for key, own in found.items() if own}
