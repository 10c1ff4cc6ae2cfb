"""One suspect's evidence: how likely it is in each role, and how likely each answer to each question."""

from functools import reduce

import numpy as np

from agents.inquest import testimony
from agents.inquest.notes import CONFESSION, NOTHING, SELF, THE_TOWN, Notes
from agents.inquest.testimony import BOUGHT, HEARD, OUTCOMES, SEEN, Assumptions, Odds

# The odds of a statement that the assumptions rule out, so that one can't rule out everything.
_INEXPLICABLE = 1e-4
_TIES = ("loves", "hates", "none")
# For each outcome: 1, and then which tie, statement and way of knowing it has.
_PARTS = np.column_stack(
    [
        np.ones(np.prod(OUTCOMES)),
        *(np.eye(size)[values.ravel()] for size, values in zip(OUTCOMES, np.indices(OUTCOMES), strict=True)),
    ]
)
_TIE, _SAID, _HOW = slice(1, 4), slice(4, 9), slice(9, 12)


class Dossier:
    """`likelihood` is by role. `answers` has, for each open question, the odds of its answers by role."""

    def __init__(self, notes: Notes, name: str, assumed: Assumptions) -> None:
        self.notes, self.name, self.person, self.assumed = notes, name, notes.people[name], assumed
        self.states = testimony.states(len(self.person.witnesses), assumed.expects_meddling)
        others = [place for place in notes.places if place != self.person.oath]
        self._sayings = [self.person.oath, *others, notes.scene, CONFESSION]
        self._evidence: object = None
        self._witnesses: dict[tuple[object, ...], Odds] = {}
        self.likelihood = np.ones(len(self.states.roles))
        self.answers: dict[str, Odds] = {}

    def update(self) -> None:
        notes, name, states = self.notes, self.name, self.states
        known = [
            (who, *(noted.get((who, name)) for noted in (notes.ties, notes.said, notes.sources, notes.paid)))
            for who in self.person.witnesses
        ]
        evidence = known, notes.motives.get(name), notes.confronted.get(name)
        if evidence == self._evidence:
            return
        self._evidence = evidence
        for who, key in zip(self.person.witnesses, known, strict=True):
            if key not in self._witnesses:
                self._witnesses[key] = self._of_witness(who)
        witnesses = [self._witnesses[key] for key in known]
        weights = reduce(np.multiply, (one[:, 0] for one in witnesses), states.prior)
        if name in notes.motives:
            weights = weights * (states.motive if notes.motives[name] else 1 - states.motive)
        if name in notes.confronted:
            admitted = self._sayings.index(notes.confronted[name] or self.person.oath)
            # A threat may have kept an innocent silent.
            weights = weights * (
                states.confronted[:, admitted] + 0.1 * self.assumed.expects_meddling * (not admitted)
            )
        self.likelihood = states.by_role @ weights + 1e-300
        self.answers = {
            question: states.by_role @ (odds * weights[:, None]) / self.likelihood[:, None]
            for question, odds in self._open_questions([one / one[:, :1] for one in witnesses]).items()
        }

    def _of_witness(self, who: str) -> Odds:
        """By hidden state, the odds of what is known of this witness, alone and with each of `_PARTS`."""
        notes, cell, allowed = self.notes, (who, self.name), np.ones(OUTCOMES)
        said, source, paid = notes.said.get(cell, NOTHING), notes.sources.get(cell), notes.paid.get(cell)
        if source == THE_TOWN:
            paid, source = True, None
        if paid and not self.assumed.expects_meddling:
            said, source, paid = NOTHING, None, None
        if cell in notes.ties:
            allowed[np.arange(3) != _TIES.index(notes.ties[cell])] = 0
        if said != NOTHING:
            allowed[:, np.arange(5) != self._sayings.index(said)] = 0
        if source:
            allowed[:, :, HEARD if source == SELF else [SEEN, BOUGHT]] = 0
        if paid is not None:
            allowed[:, :, [SEEN, HEARD] if paid else BOUGHT] = 0
        nature, witnesses = notes.people[who].nature, self.person.witnesses
        table = testimony.outcomes(self.assumed, nature, notes.repeats[nature] / 100)
        odds: Odds = (table @ (_PARTS * allowed.reshape(-1, 1)))[self.states.rows[witnesses.index(who)]]
        if source in witnesses:
            odds *= (self.states.teller == witnesses.index(source))[:, None]
        if not allowed.all():
            odds += (
                _INEXPLICABLE
                * table.sum(1)[self.states.rows[witnesses.index(who)], None]
                * (allowed.ravel() @ _PARTS / allowed.sum())
            )
        odds[:, 0] += 1e-100
        return odds

    def _open_questions(self, witnesses: list[Odds]) -> dict[str, Odds]:
        """For each hidden state, the odds of each answer."""
        notes, name, states, found = self.notes, self.name, self.states, {}
        for who, odds in zip(self.person.witnesses, witnesses, strict=True):
            cell, how = (who, name), odds[:, _HOW]
            if cell not in notes.said:
                found[f"ask {who} about {name}"] = odds[:, _SAID]
            elif notes.said[cell] not in (NOTHING, CONFESSION):
                if cell not in notes.sources:
                    heard = np.eye(len(witnesses))[states.teller] * how[:, [HEARD]]
                    found[f"press {who} about {name}"] = np.column_stack(
                        [how[:, SEEN] + how[:, BOUGHT], heard]
                    )
                if (
                    self.assumed.expects_meddling
                    and cell not in notes.paid
                    and notes.sources.get(cell, SELF) == SELF
                ):
                    found[f"shadow {who}"] = np.column_stack([1 - how[:, BOUGHT], how[:, BOUGHT]])
        if name not in notes.motives:
            found[f"ties {name}"] = reduce(
                lambda joint, odds: (joint[:, :, None] * odds[:, None, _TIE]).reshape(len(joint), -1),
                witnesses,
                np.column_stack([states.motive, 1 - states.motive]),
            )
        if name not in notes.confronted and notes.is_contradicted(name):
            found[f"confront {name}"] = states.confronted
        return found
