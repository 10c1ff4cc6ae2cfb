"""The odds of all that can be said of one suspect, for each part that they and their witnesses may have.

Given those parts, suspects are independent, which is what lets `belief.py` be exact. Within one suspect,
witnesses are independent given the hidden state: where the suspect was, who began the tale, and what it is.
"""

from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Odds = NDArray[np.float64]

# The odds that `help inquest` states.
ERRS = {"sharp": 0.05, "dim": 0.25, "gossip": 0.10}
TELLER_TIED, SECRET, MISGUIDED, DEFLECTS, BLUFFS = 0.4, 0.3, 0.15, 0.35, 0.5
GUILTY_MOTIVE, INNOCENT_MOTIVE, MISLEADS = 0.8, 0.4, 0.75
VOUCHED = {"warrant": 2, "ward": 3}

# What a witness says: the suspect's sworn place, either other place, the scene, or a confession.
OATH, SCENE, CONFESSES = 0, 3, 4
LOVES, HATES, UNTIED = range(3)
SEEN, HEARD, BOUGHT = range(3)
OUTCOMES = (3, 5, 3)
INNOCENT, ACCOMPLICE, GUILTY = range(3)
ORDINARY, CULPRIT, FRAMER, COVER, CONFESSOR = range(5)
# What a duelling culprit has done to a suspect's witnesses, and a guess at how often for each status.
UNTOUCHED, BLACKENED, CLEARED = range(3)
_MEDDLING = {INNOCENT: (0.78, 0.18, 0.04), ACCOMPLICE: (0.9, 0.06, 0.04), GUILTY: (0.15, 0.02, 0.83)}
_BUYS = 0.65
_ROWS = (5, 4, 2, 4, 3)


class Assumptions(NamedTuple):
    """What a player believes of witnesses. `slack` is added to each one's rate of error."""

    tied: float
    teller_tied: float
    slack: float
    expects_meddling: bool


class Role(NamedTuple):
    """A suspect's status, and the place and part of the one witness, if any, who is not ordinary.

    An accomplice's or a culprit's other witnesses can't be guilty, and a scapegoat's framer is the culprit.
    """

    status: int
    witness: int = 0
    part: int = ORDINARY


class States(NamedTuple):
    """Every hidden state of a suspect. `rows` has, for each witness, the row of their `outcomes`."""

    roles: dict[Role, int]
    role: NDArray[np.intp]
    by_role: Odds
    prior: Odds
    teller: NDArray[np.intp]
    rows: NDArray[np.intp]
    motive: Odds
    confronted: Odds


@cache
def states(witnesses: int, expects_meddling: bool) -> States:
    special = [
        (INNOCENT, CULPRIT),
        (INNOCENT, FRAMER),
        (ACCOMPLICE, COVER),
        (GUILTY, COVER),
        (GUILTY, CONFESSOR),
    ]
    roles = [Role(status) for status in (INNOCENT, ACCOMPLICE, GUILTY)]
    roles += (Role(status, witness, part) for status, part in special for witness in range(witnesses))
    places = {
        INNOCENT: (1 - SECRET, SECRET / 2, SECRET / 2, 0),
        ACCOMPLICE: (0, 0.5, 0.5, 0),
        GUILTY: (0, 0, 0, 1),
    }
    found, priors = [], []
    for number, role in enumerate(roles):
        tellers = [role.witness] if role.part == FRAMER else range(witnesses)
        meddling = _MEDDLING[role.status] if expects_meddling else (1.0,)
        for place, teller, tale, meddled in product(range(4), tellers, range(4), range(len(meddling))):
            if prior := places[role.status][place] * meddling[meddled] / len(tellers):
                found.append((number, *role, place, teller, tale, meddled))
                priors.append(prior)
    role_of, status, special_one, part, place_of, teller_of, tale_of, meddled_of = np.array(found).T
    rows = [
        np.ravel_multi_index(
            (part * (special_one == one), place_of, teller_of == one, tale_of, meddled_of), _ROWS
        )
        for one in range(witnesses)
    ]
    bluffing = np.array([1 - BLUFFS, BLUFFS / 2, BLUFFS / 2])
    return States(
        {role: number for number, role in enumerate(roles)},
        role_of,
        np.eye(len(roles))[role_of].T.copy(),
        np.array(priors),
        teller_of,
        np.array(rows),
        np.where(status == GUILTY, GUILTY_MOTIVE, INNOCENT_MOTIVE),
        np.where(
            (status == GUILTY)[:, None],
            bluffing,
            np.eye(4)[place_of, :3] * np.where(status == ACCOMPLICE, BLUFFS, 1)[:, None]
            + np.outer(status == ACCOMPLICE, [1 - BLUFFS, 0, 0]),
        ),
    )


@lru_cache(maxsize=128)
def outcomes(assumed: Assumptions, nature: str, repeats: float) -> Odds:
    """For each row, the odds of a witness's tie, their statement and how they came by it."""
    table = np.zeros((*_ROWS, *OUTCOMES))
    for part, place, is_teller, tale in product(*map(range, _ROWS[:4])):
        own = _honestly(
            assumed, part, place, None if is_teller else (tale, repeats), ERRS[nature] + assumed.slack
        )
        if is_teller:
            own *= np.array([said % CONFESSES == tale for said in range(5)])[:, None]
        table[part, place, is_teller, tale] = own
        if part == ORDINARY:
            for meddled, said, needless in ((BLACKENED, SCENE, HATES), (CLEARED, OATH, LOVES)):
                bought = np.where(np.arange(3) == needless, 0.1, _BUYS)
                row = table[part, place, is_teller, tale, meddled]
                row *= 1 - bought[:, None, None]
                row[:, said, BOUGHT] = bought * own.sum((1, 2))
    return table.reshape(-1, np.prod(OUTCOMES))


def _honestly(
    assumed: Assumptions, part: int, place: int, tale: tuple[int, float] | None, errs: float
) -> Odds:
    """Before anyone is bought. `tale` is what is going round, and how often this witness repeats it."""
    odds = np.zeros(OUTCOMES)
    fixed = {FRAMER: (UNTIED, SCENE), COVER: (UNTIED, OATH), CONFESSOR: (LOVES, CONFESSES)}
    if part in fixed:
        odds[(*fixed[part], SEEN)] = 1
        return odds
    tied = assumed.tied if tale else assumed.teller_tied
    fears = MISGUIDED if place not in (OATH, SCENE) and part == ORDINARY else 0
    odds[LOVES, [OATH, CONFESSES], SEEN] = tied * (1 - fears), tied * fears
    odds[HATES, SCENE, SEEN] = tied
    untied = 1 - 2 * tied
    if part == CULPRIT:
        odds[UNTIED, SCENE, SEEN] += untied * DEFLECTS
        odds[UNTIED, place, SEEN] += untied * (1 - DEFLECTS)
        if assumed.expects_meddling:
            # A duelling culprit says what they like.
            odds[:, :CONFESSES, :BOUGHT] = (
                0.7 * odds[:, :CONFESSES, :BOUGHT] + 0.3 * odds.sum((1, 2))[:, None, None] / 8
            )
        return odds
    said, repeats = tale or (OATH, 0)
    odds[UNTIED, said, HEARD] = untied * repeats
    odds[UNTIED, :CONFESSES, SEEN] = (
        untied * (1 - repeats) * np.where(np.arange(4) == place, 1 - errs, errs / 3)
    )
    return odds
