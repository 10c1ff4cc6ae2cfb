"""Varies a labelled line and its context, so that what is learned is more than the line."""

import re
from dataclasses import replace
from functools import cache, partial

from agents.speech_judge.encoder import Vector, meaning
from agents.speech_judge.network import PARTS
from agents.speech_judge.subjects import example_of
from benchmarks.speech.composing import ANY, Composer, Lesson
from benchmarks.speech.scenes import TERMS, choices_of
from middleham.speech import MANNERS, Act
from world.open_town.loading import open_town
from world.open_town.subjects import as_subject

_TITLES = (
    "friend",
    "sir",
    "madam",
    "mister",
    "my dear",
    "good sir",
    "mate",
    "dear lady",
    "my friend",
    "miss",
)
_SMALL_WORD = re.compile(r"\b(the|a|an|to|do|does|did|am|is|are|of) ", re.IGNORECASE)
_LEADS = (
    "praise",
    "sympathise",
    "thank",
    "greet",
    "joke",
    "introduce",
    "ack",
    "ack",
    "remark",
    *["aside"] * 4,
)
_TRAILS = ("remark", "afterthought", "afterthought", "afterthought", "thank", "praise", "aside", "farewell")
_JOINS = ("", "", "And ", "Now, ", "Also, ", "By the way, ", "While I'm here, ")
_ALWAYS_FITTING = (
    "news",
    "rumours",
    "who",
    "road",
    "town",
    "chancellor",
    "family",
    "lodging",
    "advice",
    "mind",
)
# How alike a line must be to an example: for its detail to serve, and to be all but the same.
_SERVES, _SAME = 0.62, 0.82
_CHAT = frozenset((*PARTS["courtesy"], "remark"))


class Varier(Composer):
    def varied(self, lesson: Lesson) -> Lesson:
        self._add_business(lesson)
        self.vary_subjects(lesson)
        self._extend(lesson)
        self._roughen(lesson)
        return lesson

    def _add_business(self, lesson: Lesson) -> None:
        """Whatever else is afoot, a line need not be about it."""
        context, dice, acts = lesson.context, self.dice, [act for some in lesson.meant for act in some]
        kinds, keys = {act.kind for act in acts}, {act.about for act in acts}
        sought = [key for key in keys if key in open_town().loose_items and key not in context.mentioned]
        if (
            sought
            and kinds <= {"ask", "locate"}
            and not (context.wanted or context.pending)
            and self._chance(0.6)
        ):
            lesson.context = replace(context, pending=(min(sought),))
            return
        if not acts or ANY in keys or self._chance(0.75):
            return
        errand, item = dice.choice([*self.lore.errand_keys]), dice.choice(open_town().loose_items)
        subjects = {**context.subjects, errand: as_subject("topic", self.lore.errand_keys[errand])}
        matter = errand if self._chance(0.7) else dice.choice([*self.lore.story_parts.values()])
        is_unrelated = not any(key and key.startswith((errand, matter)) for key in keys)
        business = dice.choice(("wanted", "choice", "choice", "pending", "sought"))
        if business == "wanted" and "claim" not in kinds and item not in keys and not context.wanted:
            lesson.context = replace(context, wanted=(item,))
        elif (
            business == "choice"
            and is_unrelated
            and kinds.isdisjoint(("agree", "decline", "promise", "accuse", "claim", "insult"))
        ):
            is_open = any(one.kind == "choice" for one in subjects.values())
            choices = {key: as_subject("choice", one) for key, one in choices_of(matter).items()}
            lesson.context = replace(context, subjects=subjects | ({} if is_open else choices))
        elif business == "sought" and item not in keys:
            lesson.context = replace(context, pending=(*context.pending, item))
        elif business == "pending" and is_unrelated:
            lesson.context = replace(context, subjects=subjects, pending=(*context.pending, errand))

    def vary_subjects(self, lesson: Lesson) -> None:
        """Hides the line's own example, or its answer, so that likeness is learned and not lines."""
        subjects, likeness = dict(lesson.context.subjects), partial(_likeness, lesson.point)

        for at, acts in enumerate(lesson.meant):
            asked = {act.about for act in acts if act.kind == "ask"}
            asked |= {*lesson.context.mentioned[:1]} if "more" in asked else set()
            near = {
                k: max(map(likeness, one.examples))
                for k, one in subjects.items()
                if one.detail_of in asked - {None}
            }
            better = {Act("ask", key) for key, size in near.items() if size >= _SAME and "more" not in asked}
            may_stay = lesson.is_whole or not asked.isdisjoint(lesson.context.pending)
            least = _SAME if lesson.is_whole else _SERVES
            acts |= {Act("ask", key) for key, size in near.items() if size >= least}
            lesson.meant[at] = acts = frozenset(better) if better and not may_stay else acts
            for key in sorted({act.about for act in acts if act.about in subjects}):
                kept = tuple(one for one in subjects[key].examples if likeness(one) < _SAME)
                is_given_away = key != "more" and 0 < len(kept) < len(subjects[key].examples)
                if is_given_away and self._chance(0.3 if subjects[key].kind == "choice" else 0.65):
                    subjects[key] = replace(subjects[key], examples=kept)
            (act, *others) = acts
            if (
                not others
                and act.about in subjects
                and (parent := subjects[act.about].detail_of)
                and self._chance(0.07)
            ):
                del subjects[act.about]
                is_present = parent in lesson.context.mentioned[:1] or subjects[parent].kind != "question"
                lesson.meant[at] = frozenset({Act("ask", parent, ""), *[Act("ask")] * (not is_present)})
        keys = {act.about for acts in lesson.meant for act in acts}
        if "more" not in keys and self._chance(0.04):
            # Another game may have no details, and nothing to ask for more by.
            subjects = {
                k: one for k, one in subjects.items() if k in keys or not (one.detail_of or k == "more")
            }
        lesson.context = replace(lesson.context, subjects=subjects)

    def _extend(self, lesson: Lesson) -> None:
        """Adds a second point, and courtesies or asides on either side."""
        kinds = {act.kind for acts in lesson.meant for act in acts}
        is_bare, size = not re.search(r"[.!?,] ", lesson.point), len(lesson.point.split())
        is_chat = not kinds.isdisjoint(_CHAT)
        if is_bare and not is_chat and not lesson.is_open:
            lesson.courtesies = {None}
        if size > 16 or self._chance(0.65 if is_bare else 0.8):
            return
        takes_question = kinds & {"offer", "order", "claim", "choose", "decline", "ask"} or (
            "agree" in kinds and size > 2
        )
        if (
            takes_question
            and len(lesson.meant) == 1
            and not is_chat
            and self._chance(0.1 if "ask" in kinds else 0.25)
        ):
            self._add_question(lesson, may_locate="ask" not in kinds)
        else:
            self._add_asides(lesson, kinds)

    def _add_question(self, lesson: Lesson, may_locate: bool) -> None:
        dice, context, kind = self.dice, lesson.context, "ask"
        key, name = self._a_name(context, ("person", "place", "topic"))
        if self._chance(0.6):
            key = dice.choice(_ALWAYS_FITTING)
            line = dice.choice(context.subjects[key].examples)
        elif may_locate and self._chance(0.4):
            kind, line = (
                "locate",
                dice.choice(("Where is {}?", "How do I find {}?", "wheres {}")).format(name),
            )
        else:
            line = dice.choice(("What can you tell me about {}?", "What about {}?", "Tell me of {}.")).format(
                name
            )
        lesson.before, lesson.point = _ended(lesson.point), dice.choice(_JOINS) + line
        lesson.meant.append(frozenset({Act(kind, key)}))

    def _add_asides(self, lesson: Lesson, kinds: set[str]) -> None:
        dice, context, is_chat = self.dice, lesson.context, not kinds.isdisjoint(_CHAT)
        added = []
        for place, pool, share in (
            ("before", _LEADS, 0.85),
            ("before", _LEADS, 0.25),
            ("after", _TRAILS, 0.3),
        ):
            kind = dice.choice(pool)
            is_unfit = (kind == "farewell" and kinds & {"ask", "offer", "order"}) or (
                kind == "afterthought" and not kinds & {"ask", "locate"}
            )
            if (
                not self._chance(share)
                or is_unfit
                or (context.asked and kind in ("ack", "remark") and is_chat)
            ):
                continue
            text = self._filled(dice.choice(self.clauses[kind]), context)[0]
            echoes = [
                one
                for one in re.findall(r"[^.!?]+", context.said.removesuffix(TERMS))
                if len(one.split()) > 2
            ]
            if kind == "remark" and echoes and place == "before" and self._chance(0.5):
                words = dice.choice(echoes).split()[-dice.randint(1, 4) :]
                text = " ".join(words) + dice.choice(["!", ", you say.", ", eh.", "?", ", you say?"])
            if kind == "greet" and self._chance(0.5):
                text += f", {context.subjects[context.listener].words[0]}"
            is_run_on = len(text.split()) < 4 and place == "before" and self._chance(0.5)
            text += "" if text[-1] in ".!?" else "," if is_run_on else "."
            setattr(lesson, place, f"{getattr(lesson, place)} {text}".strip())
            added.append(kind if kind in _CHAT else "remark")
        lesson.point = _ended(lesson.point) if lesson.after else lesson.point
        chief = {*added} - {"remark"}
        if is_chat:
            kept = sorted(chief | (kinds & _CHAT) - {"remark"}, key=PARTS["courtesy"].index)[:2]
            at = next(at for at, acts in enumerate(lesson.meant) if any(act.kind in _CHAT for act in acts))
            lesson.meant[at] |= {Act(kind) for kind in (*kept, *{*added} & {"remark"} & kinds)}
            if "farewell" in kept and kinds <= _CHAT:
                lesson.meant = [frozenset({Act("farewell")})]
        elif lesson.courtesies:
            lesson.courtesies = {"farewell"} if "farewell" in chief else chief or {None, *MANNERS}

    def _roughen(self, lesson: Lesson) -> None:
        """As a learner of English, or somebody in a hurry, might type it."""
        dice, text = self.dice, lesson.point
        if self._chance(0.12) and len(text.split()) > 3:
            text = _SMALL_WORD.sub(lambda found: found[0] * self._chance(0.4), text)
        if self._chance(0.14) and not re.search(r"[.!?] ", text):
            name = dice.choice([*[lesson.context.subjects[lesson.context.listener].words[0]] * 10, *_TITLES])
            body, end = text.rstrip(".!?"), text[len(text.rstrip(".!?")) :]
            text = (
                f"{name}, {text}"
                if self._chance(0.35)
                else f"{body}{dice.choice([',', ',', ''])} {name}{end}"
            )
        if not lesson.after and text[-1] not in ".!?" and self._chance(0.5):
            text = _ended(text)
        elif not lesson.after and self._chance(0.15) and (text[-1] != "?" or _OPENS_QUESTION.search(text)):
            text = text.rstrip(".!?")
        if self._chance(0.06):
            lesson.before = re.sub(r"[.,!]", "", lesson.before)
        lesson.roughened = text


_OPENS_QUESTION = re.compile(
    r"(^|[.!,] )(wh|how|is |are |do |does |did |can |could |have you|any)[^.!]*$", re.IGNORECASE
)


@cache
def _likeness(line: str, example: str) -> float:
    """Of the line's nearest question, or else of its last sentence."""
    sentences = re.findall(r"[^.!?]+\??", line)
    asked = [one for one in sentences if one.endswith("?")] or sentences[-1:]
    return max((float(_meaning_of(one) @ _meaning_of(example)) for one in asked), default=0)


@cache
def _meaning_of(example: str) -> Vector:
    return meaning(example_of(example))


def _ended(text: str) -> str:
    return text if text[-1] in ".!?" else text + ("?" if _OPENS_QUESTION.search(text) else ".")
