"""The posterior over who did it, by what plot and with whom, and what each question would tell of it."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import combinations
from math import comb

import numpy as np

from agents.inquest import testimony
from agents.inquest.dossier import Dossier
from agents.inquest.notes import Notes
from agents.inquest.testimony import (
    ACCOMPLICE,
    ERRS,
    GUILTY,
    INNOCENT,
    MISLEADS,
    VOUCHED,
    Assumptions,
    Odds,
    Role,
)

_TINY, _NEVER = 1e-300, 1e-9


@cache
def _vouchings(suspects: int, wary: int, size: int) -> Odds:
    sets = list(combinations([one for one in range(suspects) if one != wary], size))
    possible = np.array([[culprit not in one for one in sets] for culprit in range(suspects)], float)
    table: Odds = possible / possible.sum(1, keepdims=True)
    return table


class Belief:
    """`odds` are each suspect's of being the culprit, as of the last `update`."""

    def __init__(self, notes: Notes, assumed: Assumptions) -> None:
        self.notes, self.assumed, self.suspects = notes, assumed, notes.suspects
        self._dossiers = [Dossier(notes, name, assumed) for name in self.suspects]
        self._theories, shares = zip(*self._all_theories(), strict=True)
        self._prior = self._weights = np.array(shares)
        self._culprit = np.array([self.suspects.index(culprit) for culprit, _, _ in self._theories])
        self._roles = [
            np.array([dossier.states.roles[self._role(dossier.name, *one)] for one in self._theories])
            for dossier in self._dossiers
        ]
        marks = sorted({mark for name in self.suspects for mark in notes.people[name].marks})
        self._wore = {
            mark: np.array([mark in notes.people[name].marks for name in self.suspects]) for mark in marks
        }
        # By culprit, the odds of each mark from one who tells a true one.
        self._told_truly = np.column_stack(list(self._wore.values())) / (len(marks) / 2)
        self._is_guilty = {
            name: np.array(
                [name == one or (plot, other) == ("accomplice", name) for one, plot, other in self._theories]
            )
            for name in notes.people
        }
        self.odds: Odds = np.ones(len(self.suspects)) / len(self.suspects)

    def update(self) -> None:
        notes, weights, culprit = self.notes, self._prior, self._culprit
        for dossier, roles in zip(self._dossiers, self._roles, strict=True):
            dossier.update()
            weights = weights * (dossier.likelihood / dossier.likelihood.max())[roles]
        for teller, mark, for_a_promise in notes.glimpses:
            errs = _NEVER if for_a_promise else ERRS[notes.people[teller].nature]
            wrong = np.where(self._is_guilty[teller], MISLEADS, errs)
            weights = weights * np.where(self._wore[mark][culprit], 1 - wrong, wrong)
        for wary, names in notes.vouched.items():
            others = len(self.suspects) - (wary in self.suspects)
            odds = [(name not in names) / comb(others - (name != wary), len(names)) for name in self.suspects]
            weights = weights * np.array(odds)[culprit]
        for name, found in notes.searched.items():
            weights = weights * ((culprit == self.suspects.index(name)) == found)
        self._weights = weights / weights.sum()
        self.odds = np.bincount(culprit, self._weights).astype(float)

    def gains(self) -> dict[str, float]:
        """For each question that can be asked, the bits that it is expected to tell of the culprit."""
        gains: dict[str, float] = defaultdict(float)
        for dossier, roles in zip(self._dossiers, self._roles, strict=True):
            size = len(dossier.likelihood)
            summed = np.bincount(self._culprit * size + roles, self._weights, len(self.odds) * size)
            by_role = summed.astype(float).reshape(-1, size)
            for question, answers in dossier.answers.items():
                if question.startswith("confront"):
                    gains[question] = self._bits(self._confronting(dossier, by_role, answers))
                else:
                    # Shadowing one witness bears on several suspects, whose gains are taken to add up.
                    gains[question] += self._bits(by_role @ answers)
        for wary in self.notes.open_pleas():
            gains[f"promise {wary}"] = self._bits(self._promising(wary))
        return gains

    def _bits(self, joint: Odds) -> float:
        """`joint` has the odds of each culprit with each answer."""
        independent = self.odds[:, None] * joint.sum(0)
        return float(np.vdot(joint, np.log2((joint + _TINY) / (independent + _TINY))))

    def _confronting(self, dossier: Dossier, by_role: Odds, answers: Odds) -> Odds:
        is_innocent = np.array([role.status == INNOCENT for role in dossier.states.roles])
        honest, guilty = (by_role * is_innocent) @ answers, (by_role * ~is_innocent) @ answers
        truly, falsely = self._told_truly, 2 / len(self._wore) - self._told_truly
        honestly, guiltily = (
            (1 - wrong) * truly + wrong * falsely for wrong in (ERRS[dossier.person.nature], MISLEADS)
        )
        stories = [honest[:, [place]] * honestly + guilty[:, [place]] * guiltily for place in (1, 2)]
        return np.column_stack([honest[:, 0] + guilty[:, 0], *stories])

    def _promising(self, wary: str) -> Odds:
        """What is told at once."""
        if self.notes.pleas[wary]:
            return self.vouching(wary)
        is_wary = np.array([name == wary for name in self.suspects])
        wrong = np.where(is_wary, MISLEADS, _NEVER)
        told = [np.where(self._wore[mark], 1 - wrong, wrong) for mark in self.notes.pairs[wary]]
        joint: Odds = np.column_stack(told) * self.odds[:, None]
        return joint

    def vouching(self, wary: str) -> Odds:
        """The odds of each culprit with each set of people that this witness may clear."""
        own = self.suspects.index(wary) if wary in self.suspects else -1
        table = _vouchings(len(self.suspects), own, VOUCHED["ward" if self.notes.pleas[wary] else "warrant"])
        return table * self.odds[:, None]

    def _all_theories(self) -> Iterator[tuple[tuple[str, str, str], float]]:
        """Each culprit, plot and partner, with its odds."""
        people, wary = self.notes.people, self.notes.wary
        for culprit in self.suspects:
            partners = {
                "frame": [name for name in self.suspects if culprit in people[name].witnesses],
                "accomplice": [name for name in people[culprit].witnesses if name not in wary],
                "confession": people[culprit].witnesses,
            }
            for plot, share in {"witness": 100}.items() if culprit in wary else self.notes.plots.items():
                names = partners.get(plot) or [""]
                yield from (((culprit, plot, name), share / len(names)) for name in names)

    def _role(self, name: str, culprit: str, plot: str, partner: str) -> Role:
        witnesses = self.notes.people[name].witnesses
        if name == culprit:
            part = {"accomplice": testimony.COVER, "confession": testimony.CONFESSOR}.get(plot)
            return Role(GUILTY, witnesses.index(partner), part) if part else Role(GUILTY)
        own_plot = plot if name == partner else ""
        status = ACCOMPLICE if own_plot == "accomplice" else INNOCENT
        part = {"accomplice": testimony.COVER, "frame": testimony.FRAMER}.get(own_plot, testimony.CULPRIT)
        return Role(status, witnesses.index(culprit), part) if culprit in witnesses else Role(status)
