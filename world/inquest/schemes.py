"""A duelling culprit's lines, read as moves. A refusal rests only on what that seat has been told."""

import re

from middleham.errors import BadInput
from middleham.records import Entry
from middleham.text import plain, shorten
from world.inquest import events
from world.inquest.case import NOTHING, SELF
from world.inquest.content import MARKS
from world.inquest.inquiry import Inquiry
from world.inquest.reading import UnknownVerb, check_witness, one_of, person, suspect, words_of

LONGEST_SPEECH = 300
FORMS = {
    "buy": "buy WITNESS about SUSPECT at PLACE",
    "threaten": "threaten NAME",
    "rumour": "rumour SUSPECT at PLACE",
    "answer": "answer CLAIM",
    "say": "say WORDS",
    "pass": "pass",
}
# Speech runs to the end of the line, so none of it is taken for an act, nor any act shown as speech.
_SPEECH = re.compile(r"(?:^|;)\s*say\b(.*)", re.I | re.S)
_LATE_ACT = re.compile(r";\s*(?:buy|threaten|rumou?r|answer|say|pass)\b", re.I)
_MOST_PARTS = 10


def read_scheme(inquiry: Inquiry, line: str) -> Entry:
    action: Entry = {"verb": "scheme", "acts": []}
    if speech := _SPEECH.search(line):
        action["words"], line = _words(inquiry, speech[1]), line[: speech.start()]
    parts = [words for part in line.split(";") if (words := words_of(part))]
    if not (parts or speech) or len(parts) > _MOST_PARTS:
        raise BadInput(f"Type up to {_MOST_PARTS} acts with semicolons between them, or pass.")
    for verb, *words in parts:
        try:
            _add(inquiry, action, verb.replace("rumor", "rumour"), words)
        except BadInput as refusal:
            raise type(refusal)(
                f"'{shorten(' '.join([verb, *words]), 40)}': {refusal}\nNothing was played."
            ) from None
    return action


def claims(inquiry: Inquiry) -> dict[str, Entry]:
    """What the culprit may answer to the question in hand, by the words that follow `answer`."""
    setup, question = inquiry.setup, inquiry.pending
    match question:
        case events.Told():
            return {said: {"said": said} for said in (*setup.places, setup.scene, NOTHING)}
        case events.Pressed(who, about):
            others = [key for key in setup.people[about].witnesses if key != who]
            return {"seen": {"source": SELF}} | {key: {"source": key} for key in others}
        case events.Confronted(who):
            places = [place for place in setup.places if place != setup.people[who].oath]
            stories = {
                f"{place} {mark}": {"place": place, "mark": mark} for place in places for mark in MARKS
            }
            return {"deny": {"place": None, "mark": None}} | stories
    return {}


def _words(inquiry: Inquiry, typed: str) -> str:
    if _LATE_ACT.search(typed):
        raise BadInput("Put say last in your line, and only once. Nothing was played.")
    if inquiry.pending is None:
        raise BadInput("No suspect has been asked anything, so there is nobody to speak for.")
    words = re.sub('["“”]', "'", plain(typed, LONGEST_SPEECH + 3).strip(' "“”'))
    if not 0 < len(words) <= LONGEST_SPEECH:
        raise BadInput(f"Say from 1 to {LONGEST_SPEECH} characters.")
    if re.search(r"noted\W*:", words, re.I):
        raise BadInput("Only the clerk may write 'Noted:'. Put it another way.")
    return words


def _add(inquiry: Inquiry, action: Entry, verb: str, words: list[str]) -> None:
    setup, places = inquiry.setup, (*inquiry.setup.places, inquiry.setup.scene)
    match verb, words:
        case "pass", []:
            return
        case "answer", [_, *_]:
            action["answer"] = _claim(inquiry, action, " ".join(words))
            return
        case "buy", [who, about, place]:
            act = {"who": person(setup, who), "about": suspect(setup, about), "place": one_of(places, place)}
        case "threaten", [who]:
            act = {"who": person(setup, who)}
        case "rumour", [about, place]:
            act = {"about": suspect(setup, about), "place": one_of(places, place)}
        case _ if verb in FORMS:
            raise BadInput(f"Type: {FORMS[verb]}")
        case _:
            raise UnknownVerb(f"That is no act of yours. They are {', '.join(FORMS)}.")
    act["verb"] = verb
    _check(inquiry, act, action["acts"])
    action["acts"].append(act)


def _claim(inquiry: Inquiry, action: Entry, words: str) -> Entry:
    if inquiry.pending is None or inquiry.pending.who != inquiry.truth.culprit:
        raise BadInput(f"You choose the answer only when {inquiry.truth.culprit.title()} is questioned.")
    if "answer" in action:
        raise BadInput("Give only one answer.")
    return claims(inquiry)[one_of(claims(inquiry), words)]


def _check(inquiry: Inquiry, act: dict[str, str], earlier: list[Entry]) -> None:
    who, about = act.get("who", ""), act.get("about", "")
    if len(earlier) >= inquiry.favours:
        raise BadInput(f"That is more than you can afford. Favours left: {inquiry.favours}.")
    done = [(one["verb"], one.get("who", ""), one.get("about", "")) for one in earlier]
    if (act["verb"], who, about) in done or (act["verb"] == "threaten" and who in inquiry.threatened):
        raise BadInput("You have done that already.")
    if who == inquiry.truth.culprit:
        raise BadInput(f"You are {who.title()}, and choose your own answers when you are questioned.")
    if who in inquiry.setup.wary:
        raise BadInput(f"{who.title()} is wary, and won't open the door to you.")
    if act["verb"] == "buy":
        check_witness(inquiry.setup, who, about)
        pending = inquiry.pending
        is_asked = isinstance(pending, events.Told) and (pending.who, pending.about) == (who, about)
        if is_asked or inquiry.notebook.said.get((who, about), NOTHING) != NOTHING:
            raise BadInput(f"Too late: {who.title()} has been asked about {about.title()}.")
