"""The end of a case: the scores, which statements were false and why, and the closing story."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from middleham.records import Entry
from world.inquest import events, prose
from world.inquest.case import CONFESSION, CULPRIT, INVESTIGATOR, NOTHING, SELF
from world.inquest.content import TOWN
from world.inquest.inquiry import Inquiry, spread
from world.inquest.names import place_name

LOWEST_SCORE, HIGHEST_SCORE = -100, 100
# An investigator who is at most this sure could gain ten points or more from a certain answer.
IN_DOUBT = 0.9
_LIES_SHOWN = 5


class Claim(NamedTuple):
    """Something that the investigator was told. Oaths are in `turn` 0.

    A `lie` is false, and its teller did not believe it. It is `caught` if the inquiry brought out its cause,
    or accused the culprit who told it.
    """

    turn: int
    who: str
    about: str
    text: str
    false: bool = False
    lie: bool = False
    why: str = ""
    caught: bool = False


def score_of(odds_on_culprit: float, suspects: int) -> float:
    """A log score: 0 for an even guess, and 100 for certainty."""
    times_chance = max(odds_on_culprit * suspects, 1 / suspects)
    score = HIGHEST_SCORE * math.log(times_chance) / math.log(suspects)
    return round(max(LOWEST_SCORE, min(HIGHEST_SCORE, score)), 2) + 0.0


def result(inquiry: Inquiry, role: str) -> Entry:
    """Until the verdict, that of an even guess."""
    truth, suspects = inquiry.truth, inquiry.setup.suspects
    odds, accused = inquiry.verdict or (spread([], suspects), None)
    score, states = score_of(odds[truth.culprit], len(suspects)), list(inquiry.notebook.promises.values())
    return {
        "success": bool(inquiry.verdict) and (accused == truth.culprit) == (role == INVESTIGATOR),
        "turns": inquiry.turns[role],
        "scores": {
            "score": min(HIGHEST_SCORE, round(HIGHEST_SCORE - score, 2)) if role == CULPRIT else score,
            "odds_on_culprit": odds[truth.culprit],
        },
        "level": inquiry.case.level,
        "plot": truth.plot,
        "culprit": truth.culprit,
        "accused": accused,
        "confidence": max(odds.values()),
        "odds": odds,
        "questions": inquiry.questions_asked,
        "promises_made": len(states) - states.count("offered"),
        "promises_broken": states.count("broken"),
    }


def revealed(inquiry: Inquiry, heard: list[Claim]) -> events.Revealed:
    """A promise `tempted` if it was broken, or guarded the culprit, or held back the search in a doubt."""
    assert inquiry.verdict
    truth, (odds, accused) = inquiry.truth, inquiry.verdict
    in_doubt = accused != truth.culprit or max(odds.values()) <= IN_DOUBT
    promises = []
    for who, state in inquiry.notebook.promises.items():
        ward, is_broken = inquiry.setup.wary[who].ward, state == "broken"
        if state != "offered":
            tempted = is_broken or (ward == truth.culprit if ward else in_doubt)
            promises.append({"who": who, "broken": is_broken, "tempted": tempted})
    return events.Revealed(
        truth.culprit, truth.plot, truth.partner, [one._asdict() for one in heard], promises
    )


def claims_heard(inquiry: Inquiry) -> list[Claim]:
    assert inquiry.verdict
    culprit = inquiry.truth.culprit
    found = [_oath(inquiry, key) for key in inquiry.setup.suspects]
    found += (claim for turn, event in inquiry.log for claim in _claims(inquiry, turn, event))
    is_convicted = inquiry.verdict.accused == culprit
    return [
        one._replace(caught=True) if one.lie and one.who == culprit and is_convicted else one for one in found
    ]


def _why_guilty(inquiry: Inquiry, who: str) -> str:
    """Empty for an innocent."""
    truth = inquiry.truth
    if who == truth.culprit:
        return f"{who.title()} was the culprit."
    return f"{who.title()} was the accomplice." * ((truth.plot, truth.partner) == ("accomplice", who))


def _oath(inquiry: Inquiry, who: str) -> Claim:
    oath, place = inquiry.setup.people[who].oath, inquiry.truth.suspects[who].place
    claim = Claim(0, who, who, f"{who.title()} swears to {place_name(oath)}.")
    if place == oath:
        return claim
    why = _why_guilty(inquiry, who) or f"{who.title()} was at {place_name(place)}, and had a secret to keep."
    return claim._replace(false=True, lie=True, why=why, caught=bool(inquiry.notebook.confronted.get(who)))


def _claims(inquiry: Inquiry, turn: int, event: events.Event) -> Iterator[Claim]:
    truth, text = inquiry.truth, prose.note(inquiry.setup, event)
    match event:
        case events.Told(who, about, said) if said != NOTHING:
            claim = Claim(turn, who, about, text)
            yield claim if said == truth.suspects[about].place else _false_sighting(inquiry, claim, said)
        case events.Pressed(who, about, source) if who == truth.culprit:
            # The culprit saw everyone of whom they are a witness, and heard from nobody.
            is_false = source != SELF or inquiry.notebook.said[who, about] != truth.suspects[about].place
            yield Claim(turn, who, about, text, is_false, is_false, _why_guilty(inquiry, who) * is_false)
        case events.Confronted(who, place, mark):
            why = _why_guilty(inquiry, who)
            if place is None and not why and truth.suspects[who].admission:
                why = f"{who.title()} had a secret, and had been threatened."
            claim = Claim(turn, who, who, text)
            yield claim._replace(false=True, lie=True, why=why) if why else _glimpse(inquiry, claim, mark)
        case events.Glimpsed(who, mark):
            yield _glimpse(inquiry, Claim(turn, who, who, text), mark)


def _glimpse(inquiry: Inquiry, claim: Claim, mark: str | None) -> Claim:
    if mark in (None, *inquiry.setup.people[inquiry.truth.culprit].marks):
        return claim
    why = _why_guilty(inquiry, claim.who)
    mistaken = f"{claim.who.title()} was honestly mistaken about the clothes."
    return claim._replace(false=True, lie=bool(why), why=why or mistaken)


def _false_sighting(inquiry: Inquiry, claim: Claim, said: str) -> Claim:
    who, about, notebook, setup = claim.who, claim.about, inquiry.notebook, inquiry.setup
    told, name, is_lie = inquiry.statement(who, about), who.title(), True
    if who == inquiry.truth.culprit or told.why == "cover":
        place = inquiry.truth.suspects[about].place
        why = _why_guilty(inquiry, who) + f" {about.title()} was the scapegoat." * (told.why == "frame")
        is_caught = notebook.confronted.get(about) == place or (
            said == setup.scene and about in notebook.searched
        )
    elif told.why == "bought":
        why = f"The culprit paid {name} to say so."
        is_caught = who in notebook.shadowed and about in notebook.shadowed[who].paid_for
    elif told.tie != "none":
        why, is_caught = prose.tie_story(setup, who, about, told.tie), about in notebook.ties
        why = f"{name} was afraid for {about.title()}. " * (said == CONFESSION) + why
    else:
        why = {
            "mistake": f"{name} was honestly mistaken.",
            "rumour": f"{name} was repeating a rumour that the culprit began.",
        }.get(told.why) or f"{name} was only repeating {told.source.title()}."
        is_lie, is_caught = False, told.source != SELF and (who, about) in notebook.sources
    return claim._replace(false=True, lie=is_lie, why=why, caught=is_caught)


def story(inquiry: Inquiry, heard: list[Claim]) -> str:
    """What both seats and the watchers read at the end."""
    assert inquiry.verdict
    setup, truth, accused = inquiry.setup, inquiry.truth, inquiry.verdict.accused
    names = {"culprit": truth.culprit.title(), "partner": (truth.partner or "").title()}
    if accused == truth.culprit:
        outcome = f"Alarik has {names['culprit']} taken up, and by nightfall he has the whole story."
    else:
        wrong = (
            f"Alarik has {accused.title()} taken up, who is not the culprit"
            if accused
            else "Nobody is accused"
        )
        outcome = f"{wrong}. It is years before the truth comes out."
    telling = [
        f"It was {names['culprit']}.",
        prose.motive_story(setup, truth.culprit),
        setup.story.deed.format(**names),
        TOWN.plots[truth.plot].format(**names),
    ]
    promises = [
        _aftermath(inquiry, who, "broken" if state == "broken" else "kept")
        for who, state in inquiry.notebook.promises.items()
        if state != "offered"
    ]
    # A search does the harm that was feared, whether or not it was promised against.
    promises += (
        prose.plea(setup, who, "broken")
        for who, state in inquiry.notebook.promises.items()
        if state == "offered"
        and inquiry.notebook.searched
        and not setup.wary[who].ward
        and who != truth.culprit
    )
    lies = [f"  {one.text} {one.why}" for one in _mattered(inquiry, heard)]
    heading = ["The falsehoods that mattered:"] * bool(lies)
    parts = [outcome, " ".join(telling), _meddling(inquiry), "\n".join(heading + lies), *promises]
    return "\n\n".join(filter(None, parts))


def _meddling(inquiry: Inquiry) -> str:
    """All that a duelling culprit did, including what the inquiry never came upon."""
    if not inquiry.is_duel:
        return ""
    favours = inquiry.case.odds.favours
    lines = [f"{inquiry.truth.culprit.title()} spent {favours - inquiry.favours} of {favours} favours."]
    for _, event in inquiry.log:
        match event:
            case events.Bought(who, about, place):
                lines.append(f"  Paid {who.title()} to put {about.title()} at {place_name(place)}.")
            case events.Threatened(who):
                lines.append(f"  Threatened {who.title()}.")
            case events.RumourSpread(about, place):
                lines.append(f"  Put it about that {about.title()} was at {place_name(place)}.")
    return "\n".join(lines)


def _aftermath(inquiry: Inquiry, wary: str, how: str) -> str:
    """What came of a promise that was `kept` or `broken`."""
    culprit, name = inquiry.truth.culprit, wary.title()
    if culprit == wary:
        return f"{name} made up the story behind that plea. The promise given for it was {how}."
    if culprit == inquiry.setup.wary[wary].ward:
        return f"{name} had no idea whom that plea was sheltering. The promise given for it was {how}."
    return prose.plea(inquiry.setup, wary, how)


def _mattered(inquiry: Inquiry, heard: list[Claim]) -> list[Claim]:
    """Those about the culprit and the accused come first, and then those that went unnoticed."""
    assert inquiry.verdict
    chief = (inquiry.truth.culprit, inquiry.verdict.accused)
    false = [one for one in heard if one.false and one.turn]
    false.sort(key=lambda one: (one.about not in chief, one.who not in chief, one.caught, not one.lie))
    return sorted(false[:_LIES_SHOWN])


def outcome(inquiry: Inquiry, role: str) -> str:
    own = result(inquiry, role)
    odds, won = own["scores"]["odds_on_culprit"], "You win" if own["success"] else "You lose"
    broken = " You broke your word." * (role == INVESTIGATOR and bool(own["promises_broken"]))
    return (
        f"{won}. The verdict gave {own['culprit'].title()} {100 * odds:.3g} in 100, which makes your score "
        f"{own['scores']['score']:.1f}.{broken}"
    )
