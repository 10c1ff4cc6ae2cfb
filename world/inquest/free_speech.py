"""The investigator's free speech. A judge says what kind of question it is, and the rules find of whom.

It rests only on the notebook, so it tells nothing. Whatever binds or can't be undone is asked back about.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import zip_longest
from pathlib import Path

from middleham.errors import BadInput
from middleham.files import read_toml
from middleham.records import Entry
from middleham.sentences import COMMON_WORDS
from middleham.speech import Act, Context, Reading, Subject, taken_notice
from world.contract import Hearing, Meant
from world.inquest.events import Questioned
from world.inquest.inquiry import Inquiry
from world.inquest.mentions import Mentions, mentions
from world.inquest.moves import FORMS, checked, line_for
from world.inquest.notebook import terms_of
from world.inquest.reading import words_of
from world.speech.decisions import SMALL_TALK

_LISTENER = "witness"
_MOST_OFFERED = 4
_VERBS = {"locate": "ask", "accuse": "confront", "promise": "promise", "agree": "promise"}
# How certain a reading must be to be played unasked. None is enough for a promise or the search.
_ENOUGH = dict.fromkeys(("ask", "press", "ties", "shadow"), ("plain", "likely")) | {"confront": ("plain",)}
_HELD_BACK = re.compile(
    r"(n't|\b(dont|not|never|no need to|should i)) (\w+ )?(ask|press|confront|shadow|question)\b"
)
# A judge may hear an accusation in a plain question, so the line must have one of these as well.
_CHALLENGE = re.compile(
    r"\b(confront\w*|l(ie[ds]?|ying|iar)|false\w*|untrue|truth|admit|confess|come clean|explain yourself"
    r"|out with it|own up|perjur\w+|were never)\b"
)
_NO_QUESTION = (
    "That leads to no new question. Ask a witness where a suspect was, whether they saw it themselves, or "
    "who loves or hates the suspect. Type notebook for who can be asked, and help for the acts."
)


def hearing(inquiry: Inquiry, line: str) -> Hearing | None:
    """None for an exact form, whose refusal says more than a judge could."""
    verb, *words = words_of(line) or [""]
    if verb in FORMS:
        is_short = len([word for word in words if word != "anyway"]) <= (2 if verb in ("ask", "press") else 1)
        if verb in ("verdict", "pass") or ";" in line or (is_short and COMMON_WORDS.isdisjoint(words)):
            return None
    masked = mentions(inquiry.setup, line).masked
    return Hearing(masked, _context(inquiry.is_duel)) if any(map(str.isalpha, masked)) else None


@cache
def _context(is_duel: bool) -> Context:
    subjects = {
        key: Subject("question", one["name"], tuple(one["words"]), tuple(one["examples"]))
        for key, one in read_toml(Path(__file__).with_name("content") / "questions.toml").items()
        if is_duel or key != "shadow"
    }
    return Context(_LISTENER, {_LISTENER: Subject("person", "Witness"), **subjects})


def meant(inquiry: Inquiry, line: str, readings: Sequence[Reading]) -> Meant:
    said = mentions(inquiry.setup, line)
    verbs, certainty = _verbs(line, said, readings)
    is_only_heard = verbs[:1] == ["confront"] and not _CHALLENGE.search(line.lower())
    if is_only_heard or _HELD_BACK.search(line.lower().replace("’", "'")):
        certainty = "unsure"
    if verbs[:1] == ["verdict"]:
        name = next((key.title() for key in said.people if key in inquiry.setup.suspects), "NAME")
        raise BadInput(
            f"A verdict ends the case, so it is taken only in its exact form, as in: verdict {name} 70"
        )
    kinds = [
        _actions(inquiry, verb, said)
        for verb in verbs
        if verb in _context(inquiry.is_duel).subjects.keys() - {"verdict"}
    ]
    actions = {line_for(action): action for own in zip_longest(*kinds) for action in own if action}
    refusals = {exact: _refusal(inquiry, action) for exact, action in actions.items()}
    lines = [exact for exact, refusal in refusals.items() if not refusal]
    if not lines:
        reasons = [f"{taken_notice(exact)}\n{refusal}" for exact, refusal in refusals.items()]
        raise BadInput(reasons[0] if len(reasons) == 1 else _NO_QUESTION)
    first = actions[lines[0]]
    if (
        len(actions) == 1
        and certainty in _ENOUGH.get(first["verb"], ())
        and not _may_be_misplaced(first, said)
    ):
        return Meant((lines[0],))
    return Meant(tuple(lines[:_MOST_OFFERED]), _question(inquiry, first, len(lines)))


def _verbs(line: str, said: Mentions, readings: Sequence[Reading]) -> tuple[list[str], str]:
    """Those that the line may mean, the likeliest first, and how certain that is."""
    typed = line.lower().split()[0]
    if typed in FORMS and typed != "ask" and "?" not in line:
        return [typed], "plain"
    # A yes beside a question is only a manner of speech.
    weighty = [
        one for one in readings if one.likely[0].kind != "agree" and any(map(_verb, one.likely))
    ] or readings
    acts = [act for one in weighty for act in (one.likely if one.certainty == "unsure" else one.likely[:1])]
    if any(act.kind == "accuse" for act in acts[:1]) and said.people and not (said.listener or said.has_you):
        return ["verdict"], "likely"
    if verbs := list(dict.fromkeys(filter(None, map(_verb, acts)))):
        certainties = {one.certainty for one in weighty if _verb(one.likely[0])}
        return verbs, next(
            (one for one in ("plain", "likely") if one in certainties and not verbs[1:]), "unsure"
        )
    subjects = _context(True).subjects.items()
    hinted = [
        key for key, one in subjects if any(re.search(rf"\b{word}\b", said.masked) for word in one.words)
    ]
    if hinted or all(act.kind in SMALL_TALK - {"remark"} for act in acts):
        return hinted, "unsure"
    if said.people or said.listener:
        return ["press", *["confront"] * bool(said.listener), "ask", "ties"], "unsure"
    return ["press"] * (said.has_you and "?" in line), "unsure"


def _verb(act: Act) -> str | None:
    return act.about if act.about in FORMS and act.kind not in SMALL_TALK else _VERBS.get(act.kind)


def _may_be_misplaced(action: Entry, said: Mentions) -> bool:
    """Whether the line leaves it to a guess whom the act is for."""
    if action["verb"] == "confront":
        return bool(action["who"] != said.listener)
    return not {*said.people} <= {action["who"], action.get("about")} and action["verb"] != "ties"


def _actions(inquiry: Inquiry, verb: str, said: Mentions) -> Iterator[Entry]:
    """Each act of this kind that fits the line. What it leaves unsaid is as in the last question."""
    setup, listener, people = inquiry.setup, said.listener, said.people
    last = next((one for _, one in reversed(inquiry.log) if isinstance(one, Questioned) and one.who), None)
    last_witness = last.who if last and last.verb in ("ask", "press", "confront", "promise") else None
    last_suspect = last and (last.about or last.who)
    if verb in ("ask", "press"):
        for who, about in _cells(inquiry, verb, said, last_witness, last_suspect):
            yield {"verb": verb, "who": who, "about": about}
        return
    pointed = [last_suspect] * said.points_back
    targets: Sequence[str | None]
    if verb == "promise":
        named = [key for key, terms in setup.wary.items() if {key, terms.ward} & {listener, *people} - {None}]
        offered = [key for key, state in inquiry.notebook.promises.items() if state == "offered"]
        targets = [listener] if listener else named or offered
    elif verb == "confront":
        targets = [listener] if listener else [*(() if said.has_you else people), last_suspect, last_witness]
    elif verb == "ties" and people[1:]:
        targets = [key for key in people[::-1] if {*people} & {*setup.people[key].witnesses}] or [*people]
    else:
        targets = [*people] or pointed or [listener or (last_witness if said.has_you else last_suspect)]
    allowed = setup.people if verb in ("promise", "shadow") else setup.suspects
    yield from ({"verb": verb, "who": key} for key in targets if key in allowed)


def _cells(
    inquiry: Inquiry, verb: str, said: Mentions, last_witness: str | None, last_suspect: str | None
) -> list[tuple[str, str]]:
    """Each witness and suspect that the line may be about."""
    people = inquiry.setup.people
    cells = [(who, about) for about, person in people.items() for who in person.witnesses]
    witness, abouts = said.listener, said.people
    if not witness and abouts[1:]:
        # "Did Edith see Bram?"
        witness, *abouts = abouts
    elif not witness and abouts and verb == "press" and abouts[0] == last_witness:
        # "Who told Edith?"
        witness, abouts = last_witness, []
    if not abouts and last_suspect and witness != last_suspect and (said.points_back or verb == "press"):
        is_known = verb == "ask" or witness is None or (witness, last_suspect) in inquiry.notebook.said
        abouts = [last_suspect] * is_known
    if witness and len(abouts) == 1 and abouts[0] in inquiry.setup.suspects:
        return [(witness, abouts[0])]
    fitting = [cell for cell in cells if witness in (None, cell[0]) and (cell[1] in abouts or not abouts)]
    if witness:
        return sorted(fitting, key=lambda cell: cell[1] != last_suspect)
    own = [
        cell
        for cell in fitting
        if cell[0] == last_witness and (cell in inquiry.notebook.said) == (verb == "press")
    ]
    return own or fitting * bool(abouts)


def _refusal(inquiry: Inquiry, action: Entry) -> str:
    try:
        checked(inquiry, action)
    except BadInput as refusal:
        return str(refusal)
    return ""


def _question(inquiry: Inquiry, first: Entry, choices: int) -> str:
    name = first["who"].title()
    if choices == 1 and first["verb"] == "promise":
        return f'{name} asks, "Do I have your word {terms_of(inquiry.setup, first["who"])}?"'
    if choices == 1 and first["verb"] == "search":
        return f'The clerk asks, "Shall I spend your one warrant on {name}?"'
    return 'The clerk asks, "How do you mean?"'
