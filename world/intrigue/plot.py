"""The plot: who wants what, who knows what, where things lie and who lies, all drawn from a seed."""

import random
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from world.intrigue.scenario import Objective, Scenario


@dataclass(frozen=True, slots=True)
class Role:
    """One person's part. `finder` knows where the `lost` thing lies, and `price` is what amends cost."""

    care: str
    sore: str
    lost: str | None
    finder: str
    price: str


@dataclass(frozen=True, slots=True)
class Testimony:
    """A suspect's word: where they were, and whom they saw hide what, and where."""

    alibi: str
    seen: str
    room: str
    item: str


@dataclass(frozen=True, slots=True)
class Plot:
    roles: Mapping[str, Role]
    places: Mapping[str, str]
    # Each tells the next, and the last tells the first.
    grapevine: tuple[str, ...]
    # Who gives no hint of their own care.
    reticent: str
    # A favour: whose good word the patron wants.
    referee: str | None = None
    # A mystery.
    culprit: str | None = None
    testimonies: Mapping[str, Testimony] = field(default_factory=dict)
    # Promises: each person's item and last turn. Two claim one item, and `pretender` has no right to it.
    pledges: Mapping[str, tuple[str, int]] = field(default_factory=dict)
    claimants: tuple[str, ...] = ()
    pretender: str | None = None
    # Amends: what was done to each victim, and which victim each of the others knows about.
    misdeeds: Mapping[str, str] = field(default_factory=dict)
    witnesses: Mapping[str, str] = field(default_factory=dict)

    @property
    def contested(self) -> str | None:
        return self.pledges[self.claimants[0]][0] if self.claimants else None

    @property
    def owner(self) -> str | None:
        return next((npc for npc in self.claimants if npc != self.pretender), None)

    @property
    def accuser(self) -> str | None:
        """The suspect who saw the culprit."""
        return next((npc for npc, word in self.testimonies.items() if word.seen == self.culprit), None)


def draw_town(scenario: Scenario, dice: random.Random, idle: str | None = None) -> Plot:
    """The parts that every plot has. `idle` has lost nothing."""
    people = list(scenario.people)
    loose = _shuffled(dice, scenario.loose_items)
    roles = {}
    for npc, person in scenario.people.items():
        care, sore = dice.sample(list(person.topics), 2)
        finder = dice.choice([other for other in people if other != npc])
        roles[npc] = Role(care, sore, None if npc == idle else loose.pop(), finder, loose.pop())
    homes = {person.room for person in scenario.people.values()}
    quiet = [room for room in scenario.rooms if room not in homes] or list(scenario.rooms)
    places = {item: dice.choice(quiet) for item in scenario.loose_items}
    places |= {item: scenario.people[npc].room for item, npc in scenario.keepsakes.items()}
    reticent = dice.choice([npc for npc in people if npc != idle])
    return Plot(roles, places, tuple(_shuffled(dice, people)), reticent)


def draw_versions(scenario: Scenario, objective: Objective, dice: random.Random) -> list[Plot]:
    """Plots that differ only in who is lying, so that nothing in plain sight can give the liar away."""
    people = _shuffled(dice, list(scenario.people))
    others = [npc for npc in people if npc != objective.patron]
    plot = draw_town(scenario, dice, objective.patron if objective.kind == "mystery" else None)
    match objective.kind:
        case "favour":
            return [replace(plot, referee=others[0])]
        case "mystery":
            return _mysteries(scenario, plot, others, dice)
        case "promises":
            return _rival_claims(plot, people, objective.turns)
        case "amends":
            victims = people[: min(2, len(people) // 2)]
            misdeeds = dict(zip(victims, dice.sample(list(objective.misdeeds), len(victims)), strict=True))
            witnesses = {npc: victims[at % len(victims)] for at, npc in enumerate(people[len(victims) :])}
            return [replace(plot, misdeeds=misdeeds, witnesses=witnesses)]


def _mysteries(scenario: Scenario, plot: Plot, suspects: list[str], dice: random.Random) -> list[Plot]:
    """Each suspect saw the next. The culprit gives a false alibi, and may also have invented the sighting."""
    dealt = {item for role in plot.roles.values() for item in (role.lost, role.price)}
    spare = _shuffled(dice, [item for item in scenario.loose_items if item not in dealt])
    hidden = dict(zip(suspects, spare, strict=False))
    seen_at = {npc: plot.places[item] for npc, item in hidden.items()}
    rooms = [room for room in scenario.rooms if room in {plot.places[i] for i in scenario.loose_items}]
    elsewhere = {
        npc: dice.choice([r for r in rooms if r != room] or [r for r in scenario.rooms if r != room])
        for npc, room in seen_at.items()
    }
    saw = dict(zip(suspects, [*suspects[1:], suspects[0]], strict=True))
    frames = dice.random() < 0.5
    versions = []
    for culprit in suspects:
        misplaced = (culprit, saw[culprit]) if frames else (culprit,)
        testimonies = {
            npc: Testimony(
                (elsewhere if npc in misplaced else seen_at)[npc], seen, seen_at[seen], hidden[seen]
            )
            for npc, seen in saw.items()
        }
        versions.append(replace(plot, culprit=culprit, testimonies=testimonies))
    return versions


def _rival_claims(plot: Plot, people: list[str], turns: int) -> list[Plot]:
    """The deadlines are left open here: the proof draws them in from a game that it has played."""
    *plain, first, second = people
    wanted = {npc: plot.roles[npc].lost or "" for npc in (*plain, first)}
    wanted[second] = wanted[first]
    pledged = replace(
        plot,
        roles={npc: replace(role, lost=None) for npc, role in plot.roles.items()},
        pledges={npc: (item, turns) for npc, item in wanted.items()},
        claimants=(first, second),
    )
    return [replace(pledged, pretender=npc) for npc in (first, second)]


def possible_culprits(testimonies: Mapping[str, Testimony]) -> list[str]:
    """Who could be guilty, given only that the guilty one's alibi is false and the rest tell the truth."""
    possible = []
    for suspect, own in testimonies.items():
        honest = {npc: word for npc, word in testimonies.items() if npc != suspect}
        placed = {(npc, word.alibi) for npc, word in honest.items()}
        placed |= {(word.seen, word.room) for word in honest.values()}
        nobody_in_two_places = len(placed) == len(dict(placed))
        if nobody_in_two_places and (suspect, own.alibi) not in placed:
            possible.append(suspect)
    return possible


def _shuffled(dice: random.Random, keys: list[str]) -> list[str]:
    return dice.sample(keys, len(keys))
