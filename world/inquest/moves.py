"""The investigator's lines, read as moves. A refusal rests only on the notebook, so it tells nothing."""

import re

from middleham.errors import BadInput
from middleham.records import Entry
from middleham.text import shorten
from world.inquest.case import NOTHING
from world.inquest.inquiry import FREE, PASS, Inquiry, accused_in
from world.inquest.names import listed
from world.inquest.notebook import terms_of
from world.inquest.reading import UnknownVerb, check_witness, person, suspect, words_of

FORMS = {
    "ask": "ask WITNESS about SUSPECT",
    "press": "press WITNESS about SUSPECT",
    "ties": "ties SUSPECT",
    "confront": "confront SUSPECT",
    "promise": "promise NAME",
    "search": "search SUSPECT",
    "return": "return warrant",
    "shadow": "shadow NAME",
    "verdict": "verdict NAME ODDS [NAME ODDS]...",
    "pass": "pass",
}
_NUMBER = re.compile(r"-?[0-9]{0,9}\.?[0-9]{1,20}")
# Odds that were rounded may pass 100, or fall short of it, by this much.
_ROUNDING = 0.5


def read_move(inquiry: Inquiry, line: str) -> Entry:
    verb, *words = words_of(line) or [""]
    verbs = [one for one in FORMS if one != "shadow" or inquiry.is_duel]
    if verb not in verbs:
        raise UnknownVerb(f"That is no act. The acts are {', '.join(verbs)}. Type help for their forms.")
    if any(word in FORMS for word in words) and ";" in line:
        raise BadInput("Make one act at a time, since each answer may change your next question.")
    anyway = {"anyway": True} if words[-1:] == ["anyway"] else {}
    return checked(inquiry, _action(inquiry, verb, words[:-1] if anyway else words) | anyway)


def _action(inquiry: Inquiry, verb: str, words: list[str]) -> Entry:
    setup = inquiry.setup
    match verb, words:
        case "pass", []:
            return PASS
        case "return", [] | ["warrant"]:
            return {"verb": verb}
        case "verdict", _:
            return {"verb": verb, "odds": _odds(inquiry, words)}
        case "ask" | "press", [who, about]:
            return {"verb": verb, "who": person(setup, who), "about": suspect(setup, about)}
        case "ties" | "confront" | "search", [who]:
            return {"verb": verb, "who": suspect(setup, who)}
        case "promise" | "shadow", [who]:
            return {"verb": verb, "who": person(setup, who)}
        case "ask", [who]:
            key = person(setup, who)
            known = [about for about, one in setup.people.items() if key in one.witnesses]
            hint = f"can speak of {listed(known)}" if known else "is a witness to no suspect"
            raise BadInput(f"Type: {FORMS[verb]}. {key.title()} {hint}.")
    raise BadInput(f"Type: {FORMS[verb]}")


def _odds(inquiry: Inquiry, words: list[str]) -> list[list[str | float]]:
    suspects = inquiry.setup.suspects
    example = f"as in: verdict {suspects[0].title()} 70 {suspects[1].title()} 20"
    if not words or len(words) % 2 or not all(map(_NUMBER.fullmatch, words[1::2])):
        raise BadInput(f"Give each name its odds out of 100, {example}")
    named = [
        (suspect(inquiry.setup, who), float(odds)) for who, odds in zip(words[::2], words[1::2], strict=True)
    ]
    given, total = dict(named), sum(odds for _, odds in named)
    if len(given) < len(named):
        raise BadInput(f"Name each suspect only once, {example}")
    if wrong := [word for word in words[1::2] if word.startswith("-")]:
        raise BadInput(f"Odds are from 0 to 100, and not {shorten(wrong[0], 20)}.")
    others = len(suspects) - len(given)
    if total > 100 + _ROUNDING or (not others and total < 100 - _ROUNDING):
        raise BadInput(
            f"Those odds add up to {total:g}, and {'may not pass' if others else 'must make'} 100."
        )
    if others and (100 - total) / others > max(given.values()) + _ROUNDING:
        raise BadInput(
            f"Those odds leave {(100 - total) / others:.3g} to each suspect whom you don't name, which is "
            f"more than you give {str(accused_in(named)).title()}. Odds are out of 100, {example}"
        )
    scale = 100 / total if total > 100 or not others else 1
    return [[who, odds * scale] for who, odds in named]


def line_for(action: Entry) -> str:
    """The exact form of any act but a verdict."""
    about = f" about {action['about'].title()}" if "about" in action else ""
    return f"{action['verb']} {action['who'].title()}{about}"


def checked(inquiry: Inquiry, action: Entry) -> Entry:
    """The action, unless it can't be played now."""
    verb = action["verb"]
    if not inquiry.questions_left and verb not in (*FREE, "pass"):
        raise BadInput("You have no questions left. Give your verdict, as in: verdict NAME 70 NAME 20")
    if verb == "return" and not inquiry.owed_the_warrant:
        raise BadInput("You return the warrant only to keep a promise to search nobody.")
    if "about" in action:
        check_witness(inquiry.setup, action["who"], action["about"])
    if "who" in action and (obstacle := _obstacle(inquiry, verb, action["who"], action.get("about", ""))):
        raise BadInput(obstacle)
    if (broken := inquiry.broken_by(action)) and not action.get("anyway"):
        raise BadInput(
            f"You promised {broken[0].title()} {terms_of(inquiry.setup, broken[0])}. To break your word, "
            "type that line again with anyway at its end."
        )
    return action


def _obstacle(inquiry: Inquiry, verb: str, who: str, about: str) -> str:
    notebook, name, said = inquiry.notebook, who.title(), inquiry.notebook.said.get((who, about))
    match verb:
        case "ask" if said == NOTHING:
            return f"{name} won't speak of {about.title()} until you have found out why: shadow {name}"
        case "press" if said in (None, NOTHING):
            return f"{name} has not yet said where {about.title()} was: ask {name} about {about.title()}"
        case "confront" if not notebook.is_contradicted(who):
            return f"Nobody has contradicted {name}'s oath yet, so you have nothing to confront them with."
        case "search" if not inquiry.has_warrant:
            return "You no longer have your one warrant."
        case "promise":
            return _obstacle_to_promise(inquiry, who)
    is_repeated = {
        "ask": said is not None,
        "press": not notebook.can_press(who, about),
        "ties": who in notebook.ties,
        "confront": who in notebook.confronted,
    }
    return "There is no more to be had from that. Type notebook to see it." * is_repeated.get(verb, False)


def _obstacle_to_promise(inquiry: Inquiry, who: str) -> str:
    notebook, terms, name = inquiry.notebook, inquiry.setup.wary.get(who), who.title()
    if terms is None:
        return f"{name} wants no promise from you."
    if notebook.promises.get(who, "offered") != "offered":
        return f"You have already given {name} your word."
    if not inquiry.can_be_promised(who):
        return f"It is too late to promise {name} {terms_of(inquiry.setup, who)}."
    return "" if who in notebook.promises else f"{name} is not ready to talk. Go on with your questions."
