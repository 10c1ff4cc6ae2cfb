"""All that a duelling culprit reads: what they know of the night, and what they hear of the inquiry."""

from middleham.records import Entry
from world.contract import Button, PanelRow
from world.inquest import events, prose
from world.inquest.brief import the_case
from world.inquest.case import CULPRIT, Case, Setup
from world.inquest.inquiry import Inquiry
from world.inquest.names import place_name
from world.inquest.schemes import claims

_DOINGS = {
    "ask": "asks {who} about {about}",
    "press": "presses {who} about {about}",
    "ties": "asks the town about {who}",
    "confront": "confronts {who}",
    "promise": "makes a promise to {who}",
    "search": "has {who} searched",
    "return": "returns the warrant",
    "shadow": "shadows {who}",
    "pass": "lets time go by",
}
_HOW_TO_ANSWER = {
    events.Told: "answer PLACE, or answer nothing",
    events.Pressed: "answer seen, or answer NAME for another of that suspect's witnesses",
    events.Confronted: "answer deny, or answer PLACE MARK, to admit to a place and say what the culprit wore",
}


def welcome(case: Case) -> str:
    setup, odds, own = case.setup, case.odds, case.truth.culprit
    other, witness = next(
        (about.title(), who.title())
        for about in setup.suspects
        for who in setup.people[about].witnesses
        if own not in (about, who) and who not in setup.wary
    )
    return f"""{the_case(case)}

{_knowledge(case)}

An investigator has {odds.questions} questions and one search warrant, and you win if they accuse anyone \
else. You hear each question, and what witnesses answer. You speak for every suspect, but choose only your \
own claims. Each of these costs a favour, now or later, and leaves a trace:
  buy {witness} about {other} at {setup.scene}: they swear to it, but shadowing them shows that they were \
paid.
  threaten {witness}: they tell nothing, and give up no secret, until shadowed.
  rumour {other} at {setup.scene}: gossips and tale-bearers repeat it, but if pressed say it is all over town.
You may clear or blame anyone, yourself included. A trace shows that somebody meddled, but not who, so one \
that is meant to be found can mislead too. Join acts with semicolons, or pass. Type help inquest and help \
duel for the rules.
{_means(Inquiry(case))}"""


def doing(question: events.Questioned) -> str:
    """Watchers read this too."""
    who, about = (question.who or "").title(), (question.about or "").title()
    return f"The investigator {_DOINGS[question.verb].format(who=who, about=about)}."


def heard(setup: Setup, event: events.Event) -> list[str]:
    match event:
        case events.Questioned():
            return [doing(event)]
        case events.Told() | events.Pressed() | events.Confronted() | events.Shadowed() | events.Pleaded():
            return [f"Noted: {prose.note(setup, event)}"]
        case events.Bought(who, about, place):
            return [f"You pay {who.title()} to put {about.title()} at {place_name(place)}."]
        case events.Threatened(who):
            return [f"You threaten {who.title()}."]
        case events.RumourSpread(about, place):
            return [f"You put it about that {about.title()} was at {place_name(place)}."]
    return []


def prompt(inquiry: Inquiry) -> list[str]:
    """What the seat is asked, if it is to move."""
    if inquiry.mover != CULPRIT:
        return []
    lines = []
    if answer := inquiry.pending:
        claim = prose.note(inquiry.setup, answer)
        if answer.who == inquiry.truth.culprit:
            lines.append(f"That is you. If you pass, the clerk will note: {claim}")
            lines.append(
                f"Or choose: {_HOW_TO_ANSWER[type(answer)]}. To use your own words, end with: ; say WORDS"
            )
        else:
            lines.append(f"You speak for {answer.who.title()}, and the clerk will note: {claim}")
            lines.append("Type pass for their usual words, or say WORDS for your own.")
    return [*lines, _means(inquiry)]


def status(inquiry: Inquiry) -> str:
    story = [line for _, event in inquiry.log for line in heard(inquiry.setup, event)]
    return "\n".join([the_case(inquiry.case), "", _knowledge(inquiry.case), *story, *_standing(inquiry)])


def view(inquiry: Inquiry) -> Entry:
    is_own = inquiry.pending and inquiry.pending.who == inquiry.truth.culprit
    return {
        "turns": inquiry.turns[CULPRIT],
        "max_turns": inquiry.case.odds.questions + 1,
        "you": inquiry.truth.culprit,
        "favours": inquiry.favours,
        "choices": {"Your move": [*(f"answer {words}" for words in claims(inquiry) if is_own), "pass"]},
    }


def panel(inquiry: Inquiry) -> dict[str, list[PanelRow]]:
    """It offers to clear the culprit, and to blame whoever was last asked about."""
    setup, own = inquiry.setup, inquiry.truth.culprit
    questions = (event for _, event in inquiry.log if isinstance(event, events.Questioned))
    others = [key for one in questions if (key := one.about or one.who) in setup.suspects and key != own]
    targets = {own: setup.people[own].oath} | {key: setup.scene for key in others[-1:] if key}
    known = [PanelRow(line) for line in [*_knowledge(inquiry.case).split("\n"), _means(inquiry)]]
    return {"What you know": known} | {
        f"Put {about.title()} at {place_name(place)}": _offers(inquiry, about, place)
        for about, place in targets.items()
        if inquiry.favours
    }


def _offers(inquiry: Inquiry, about: str, place: str) -> list[PanelRow]:
    setup, name = inquiry.setup, about.title()
    witnesses = (
        who.title()
        for who in setup.people[about].witnesses
        if who not in (inquiry.truth.culprit, *setup.wary) and (who, about) not in inquiry.notebook.said
    )
    rows = [
        PanelRow(
            who, [Button("buy", f"buy {who} about {name} at {place}"), Button("threaten", f"threaten {who}")]
        )
        for who in witnesses
    ]
    return [*rows, PanelRow("The gossips", [Button("rumour", f"rumour {name} at {place}")])]


def _standing(inquiry: Inquiry) -> list[str]:
    return prompt(inquiry) or [_means(inquiry)]


def _means(inquiry: Inquiry) -> str:
    return f"Favours left: {inquiry.favours}. Questions left: {inquiry.questions_left}."


def _knowledge(case: Case) -> str:
    setup, truth = case.setup, case.truth
    own, partner = truth.suspects[truth.culprit], (truth.partner or "").title()
    ties = [f"{who.title()} {told.tie} you." for who, told in own.statements.items() if told.tie != "none"]
    ties += (
        f"You {one.statements[truth.culprit].tie.removesuffix('s')} {key.title()}."
        for key, one in truth.suspects.items()
        if truth.culprit in one.statements and one.statements[truth.culprit].tie != "none"
    )
    plots = {
        "accomplice": f"{partner} is your accomplice, and will back your oath.",
        "confession": f"{partner} will confess if asked about you.",
        "witness": "You are the wary witness too. What you tell for a promise is already settled, and is not "
        "yours to choose or to hear.",
    }
    seen = [
        f"{key.title()} at {place_name(one.place)}"
        for key, one in truth.suspects.items()
        if truth.culprit in one.statements
    ]
    let_slip = [
        f"You have let slip that {key.title()} was at {place_name(told.said)}, and it is being repeated."
        for key, one in truth.suspects.items()
        for told in [told for told in one.statements.values() if told.source == truth.culprit][:1]
    ]
    lines = [
        f"You are {truth.culprit.title()}, and you did it. {prose.motive_story(setup, truth.culprit)}",
        " ".join(ties),
        plots.get(truth.plot, ""),
        f"On your way you saw {', '.join(seen)}." * bool(seen),
        *let_slip,
    ]
    return "\n".join(filter(None, lines))
