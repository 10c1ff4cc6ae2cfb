"""The exact typed form of every act, which needs no judge, and the way back from an act to its line."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Literal, NamedTuple

from middleham.errors import BadInput
from middleham.sentences import COMMON_WORDS, PERSONAL_WORDS
from middleham.speech import Act, Context, Reading
from middleham.text import folded_words, shorten
from world.speech.subjects import is_whole_name, name_of, subjects_named

_THINGS = ("item", "scenery")
_TOPICS = ("topic", "secret", "question", "deed")
_LONGEST_LINE, _LONGEST_NAME, _LONGEST_UNKNOWN = 40, 6, 4
_MARKS = re.compile(r"[,;:?!.…]")
_SPELLINGS = {"apologize": "apologise", "sympathize": "sympathise"}
_BEGIN_A_CLAUSE = COMMON_WORDS - {"the", "a", "an", "his", "her", "some", "it", "that", "this", "him"}
_LISTENER = ("him", "her", "them")


@dataclass(frozen=True, slots=True)
class Form:
    """A part of `pattern` in brackets may be left out, and `a|b` is either word.

    `kinds` are the subjects that it is meant for, and with `only` it takes no others. `if_unknown` is what
    becomes of it with a subject that nobody knows. `about` is the key of a subject that the words imply.
    """

    kind: str
    pattern: str
    kinds: tuple[str, ...] = ()
    only: bool = False
    if_unknown: Literal["refused", "no subject", "speech"] = "refused"
    about: str | None = None


def _light(kind: str, pattern: str) -> Form:
    return Form(kind, pattern, if_unknown="no subject")


def _only(kind: str, pattern: str, *kinds: str) -> Form:
    return Form(kind, pattern, kinds, only=True, if_unknown="speech")


# An act is written in the first form that leads back to it. The later ones are other ways to type it.
FORMS = (
    Form("ask", "ask [NAME] to go on", about="more"),
    _only("ask", "ask [NAME] SUBJECT", "question"),
    Form("ask", "ask [NAME] about SUBJECT", _TOPICS),
    Form("ask", "ask [NAME] a question"),
    Form("locate", "ask [NAME] where SUBJECT is|are", ("person", "place", "item")),
    Form("locate", "ask [NAME] the way [to SUBJECT]", ("person", "place", "item")),
    Form("offer", "offer [NAME] help [with SUBJECT]"),
    Form("agree", "tell [NAME] yes [about SUBJECT]"),
    Form("decline", "tell [NAME] no [about SUBJECT]"),
    Form("promise", "promise [NAME] [SUBJECT]", _THINGS),
    Form("delay", "ask [NAME] for more time [with|for SUBJECT]", _THINGS),
    Form("request", "ask [NAME] for a good word [with SUBJECT]", ("person",)),
    _only("choose", "tell [NAME] SUBJECT", "choice"),
    Form("choose", "answer [NAME] [with SUBJECT]", ("choice",), if_unknown="speech"),
    Form("apologise", "apologise [to NAME] [for|about SUBJECT]", ("deed", *_THINGS)),
    _light("greet", "greet [NAME] [from SUBJECT]"),
    _light("farewell", "bid [NAME] farewell|goodbye [from SUBJECT]"),
    _light("introduce", "introduce myself [to NAME] [through SUBJECT]"),
    _light("thank", "thank [NAME] [for SUBJECT]"),
    _light("praise", "praise|compliment [NAME] [for|on SUBJECT]"),
    _light("sympathise", "comfort|console [NAME] [about|over SUBJECT]"),
    _light("confide", "confide [in NAME] [about SUBJECT]"),
    _light("joke", "joke [with NAME] [about SUBJECT]"),
    _light("remark", "chat [with|to NAME] [about SUBJECT]"),
    _light("order", "order|buy [SUBJECT] [from NAME]"),
    _only("claim", "tell [NAME] that SUBJECT sent me", "person"),
    _only("claim", "tell [NAME] that I have SUBJECT", "item"),
    Form("claim", "make a claim [to NAME] [about SUBJECT]"),
    _light("bribe", "bribe [NAME] [over|with|for SUBJECT]"),
    _light("insult", "insult|threaten [NAME] [about SUBJECT]"),
    _only("accuse", "accuse SUBJECT", "person"),
    _only("accuse", "accuse SUBJECT to NAME", "person"),
    Form("accuse", "make an accusation [to NAME] [about SUBJECT]"),
    Form("agree", "yes|y|agree|nod"),
    Form("decline", "no|decline|refuse"),
    Form("ask", "talk|speak [to|with NAME] about SUBJECT", _TOPICS),
    Form("ask", "talk NAME about SUBJECT", _TOPICS),
    Form("locate", "ask [NAME] where is|are SUBJECT", ("person", "place", "item")),
    Form("offer", "offer help [to NAME]"),
    Form("offer", "offer to help [NAME]"),
    Form("offer", "ask [NAME] for work"),
    Form("promise", "promise SUBJECT to NAME", _THINGS),
    Form("promise", "promise [NAME] about SUBJECT", _THINGS),
    _light("order", "order [from NAME] about SUBJECT"),
    Form("apologise", "apologise NAME [for SUBJECT]", ("deed", *_THINGS)),
    _light("sympathise", "sympathise [with NAME] [about SUBJECT]"),
    _light("introduce", "introduce [self] [to NAME]"),
    _only("ask", "ask [NAME] SUBJECT", "topic", "place", *_THINGS),
)


class UnknownSubject(BadInput):
    """An exact form whose subject the listener doesn't know."""

    def __init__(self, name: str) -> None:
        super().__init__(f"There is no subject called '{shorten(name, 60)}'.")
        self.name = name


class _Fit(NamedTuple):
    form: Form
    listener: str
    subject: str


def listener_named(line: str, is_person: Callable[[str], bool]) -> str:
    """The NAME in a line that has the shape of an exact form, or nothing."""
    names = (fit.listener for fit in _fits(line, is_person) if not fit.form.only or not _MARKS.search(line))
    return next(filter(None, names), "")


def read_exact(line: str, context: Context) -> Reading | None:
    """What an exact form says to this listener, or None for free speech.

    The reading is unsure if several subjects have the name. Raises `UnknownSubject` if none has.
    """

    alone = Context(context.listener, {context.listener: context.subjects[context.listener]})

    def is_listener(name: str) -> bool:
        return name in _LISTENER or bool(subjects_named(alone, name))

    marks, unknown = set(_MARKS.findall(line.rstrip(' .!"”'))), []
    for form, listener, name in _fits(line, is_listener):
        # "Promise?" and "insult, Hale" are no commands, but a subject's own name may have any mark.
        stray = marks - {"?"} if form.pattern.startswith("ask") else marks
        keys = _subjects(context, form, name)
        if stray and not (keys and stray <= set(context.subjects[keys[0]].name + keys[0])):
            continue
        if keys or not name:
            acts = tuple(Act(form.kind, key) for key in keys) or (Act(form.kind),)
            return Reading(acts, "unsure" if acts[1:] else "plain")
        is_set_off = listener or not _is_object(form) or name.startswith(("the ", "a "))
        if form.if_unknown != "speech" and is_set_off and _may_be_subject(name):
            unknown.append((form, name))
    if unknown and unknown[0][0].if_unknown == "refused":
        raise UnknownSubject(unknown[0][1])
    return Reading((Act(unknown[0][0].kind),), "plain") if unknown else None


def exact_line(act: Act, context: Context) -> str:
    """The line that a player types for exactly this act."""
    listener = name_of(context, context.listener, ("person",))
    lines = []
    for form in FORMS:
        if form.kind != act.kind:
            continue
        if act.about in (None, form.about):
            pattern = re.sub(r"\[[^\[]*SUBJECT\]", "", form.pattern)
            if "SUBJECT" not in pattern:
                lines.append(_written(pattern, listener, ""))
        elif _takes(form, context, act.about):
            lines.append(_written(form.pattern, listener, name_of(context, act.about, form.kinds)))
    return next((line for line in lines if _leads_to(act, line, context)), lines[0])


def _takes(form: Form, context: Context, key: str) -> bool:
    says_who_hears = "NAME" in form.pattern or key == context.listener
    subject = context.subjects[key]
    is_for_it = not form.only or subject.kind in form.kinds
    if form.only and subject.kind == "question":
        is_for_it = is_for_it and subject.name.startswith(("wh", "how"))
    return "SUBJECT" in form.pattern and says_who_hears and is_for_it


def _leads_to(act: Act, line: str, context: Context) -> bool:
    try:
        return read_exact(line, context) == Reading((act,), "plain")
    except UnknownSubject:
        return False


def _written(pattern: str, listener: str, subject: str) -> str:
    words = (word.partition("|")[0] for word in re.sub(r"[\[\]]", "", pattern).split())
    return " ".join({"NAME": listener, "SUBJECT": subject}.get(word, word) for word in words)


def _subjects(context: Context, form: Form, name: str) -> list[str]:
    if not name:
        return [form.about] if form.about and form.about in context.subjects else []
    keys = subjects_named(context, name, form.kinds)
    if _is_object(form):
        # "Promise me" and "promise nothing" are no promises, whatever a question or a choice is called.
        return [key for key in keys if context.subjects[key].kind not in ("question", "choice")]
    if not form.only:
        return keys
    # Many a sentence has such a form's shape, so a part of a name won't do.
    fitting = [key for key in keys if context.subjects[key].kind in form.kinds]
    whole = [key for key in fitting if is_whole_name(context.subjects[key], name)]
    return whole or [key for key in fitting if name.endswith(" ".join(folded_words(key)))]


def _is_object(form: Form) -> bool:
    """Whether the subject follows the verb with no word such as "about" to mark it."""
    return form.kind in ("promise", "order") and "about" not in form.pattern


def _may_be_subject(name: str) -> bool:
    """Whether it is a few words for a thing, and not the rest of a sentence."""
    words = name.split()
    is_clause = words[0] in _BEGIN_A_CLAUSE
    return len(words) <= _LONGEST_UNKNOWN and PERSONAL_WORDS.isdisjoint(words) and not is_clause


def _shapes(pattern: str) -> Iterator[tuple[str, ...]]:
    """The pattern with each choice made, and the fullest first."""
    parts = re.findall(r"\[[^\]]+\]|\S+", pattern)
    for chosen in product(*((part[1:-1], "") if part[0] == "[" else (part,) for part in parts)):
        words = (word if word in ("NAME", "SUBJECT") else word.lower() for word in " ".join(chosen).split())
        yield from product(*(word.split("|") for word in words))


def _by_first_word() -> dict[str, list[tuple[Form, tuple[str, ...]]]]:
    """Shapes with more words of their own come first, so that SUBJECT swallows none of another's."""
    shapes = [(form, shape) for form in FORMS for shape in _shapes(form.pattern)]
    index: dict[str, list[tuple[Form, tuple[str, ...]]]] = {}
    for form, shape in sorted(shapes, key=lambda pair: -sum(word != "SUBJECT" for word in pair[1])):
        index.setdefault(shape[0], []).append((form, shape[1:]))
    return index


_SHAPES = _by_first_word()
FIRST_WORDS = frozenset({*_SHAPES, *_SPELLINGS})


def _fits(line: str, is_person: Callable[[str], bool]) -> Iterator[_Fit]:
    first, *words = folded_words(line) or [""]
    for form, shape in _SHAPES.get(_SPELLINGS.get(first, first), ()) if len(words) < _LONGEST_LINE else ():
        for slots in _filled(shape, words, is_person):
            yield _Fit(form, slots.get("NAME", ""), slots.get("SUBJECT", ""))


def _filled(
    shape: Sequence[str], words: Sequence[str], is_person: Callable[[str], bool]
) -> Iterator[dict[str, str]]:
    """Each way to share the words out among the shape's slots."""
    if not (shape and words):
        if not (shape or words):
            yield {}
    elif shape[0] in ("NAME", "SUBJECT"):
        for count in range(1, 1 + min(len(words), _LONGEST_NAME if shape[0] == "NAME" else len(words))):
            for slots in _filled(shape[1:], words[count:], is_person):
                if shape[0] == "SUBJECT" or is_person(" ".join(words[:count])):
                    yield {shape[0]: " ".join(words[:count]), **slots}
    elif shape[0] == words[0]:
        yield from _filled(shape[1:], words[1:], is_person)
