"""Makes training lines without end: labelled ones, joined to asides and to each other, and roughened."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial

from agents.speech_judge.encoder import Vector, meaning
from agents.speech_judge.network import PARTS
from agents.speech_judge.subjects import example_of
from benchmarks.speech.scenes import LINES, TERMS, Case, cases, choices_of, inquest_cases, scene
from middleham.speech import Act, Context
from world.open_town.details import follow_ups
from world.open_town.loading import open_town
from world.open_town.lore_loading import town_lore
from world.open_town.subjects import as_subject

# Each set of scenes, with how often one of its lines is drawn.
SETS = {"played": 2, "composed": 2, "tuning": 1, "questions": 1, "choices": 3, "harmless": 4, "details": 1}
SETS["patterns"] = 8
_SHARED_ACTS = ("offer", "delay", "request", "apologise", "praise", "claim", "bribe", "insult")
_SLOT = re.compile(r"\{(.)\}")
_SLOT_KINDS = {"P": ("person",), "I": ("item",), "L": ("place",), "T": ("topic",)}
_NAMES = ("Tom", "Anna", "Kestrel", "Rowan", "Mira", "Aldric", "Li Wei", "Sam", "Carlos", "Isolde Varrow")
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
_POINTS_BACK = re.compile(r"\b(he|she|him|her|his|it|they|them|their|that|this|those|there)\b", re.IGNORECASE)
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
# These come oftener in play than their share of the clauses.
_COMMONER = {
    "farewell": 5,
    "apologise": 2.5,
    "sympathise": 2,
    "no": 2,
    "yes": 1.5,
    "order": 1.5,
    "offer": 1.5,
}
_CLAUSES = {"more": "ask:more", "withdraw": "decline", "yes": "agree", "no": "decline"} | dict.fromkeys(
    ("ack", "advise", "report", "withhold", "aside"), "remark"
)
# How alike a line must be to an example: for its detail to serve, and to be all but the same.
_SERVES, _SAME = 0.62, 0.82
ANY = "*"


@dataclass(slots=True)
class Lesson:
    """`point` is the part of the line that `meant` was given for. A subject of `ANY` is not known.

    `courtesies` are those that the line may be said to have, if that is known. `is_open` lets it do anything
    harmless. `is_answered` is set if its subject's answers are known to meet it.
    """

    context: Context
    point: str
    meant: list[frozenset[Act]]
    before: str = ""
    after: str = ""
    courtesies: set[str | None] | None = None
    is_open: bool = False
    is_answered: bool = False
    roughened: str = field(default="")

    @property
    def line(self) -> str:
        return f"{self.before} {self.roughened or self.point} {self.after}".strip()


def clauses() -> dict[str, list[str]]:
    found = defaultdict(list)
    for path in sorted((LINES / "training").glob("*.txt")):
        found[path.stem] += path.read_text(encoding="utf-8").splitlines()
    # The released judge's lines serve too, where its acts are the same as these.
    for row in (LINES.with_name("paraphrases") / "training.tsv").read_text(encoding="utf-8").splitlines():
        act, line = row.split("\t")
        if act in _SHARED_ACTS and not re.search(r"[.?!;] |[Tt]hank", line):
            found[act].append(line)
    return found


class Teacher:
    def __init__(self, seed: str, left_out: Sequence[str] = ()) -> None:
        self.dice, self.clauses, self.lore = random.Random(seed), clauses(), town_lore()
        self.people = [*open_town().people]
        self.cases = [
            case
            for name, times in SETS.items()
            for turn in range(2 * times)
            for case in cases(name, turn)
            if case.line not in left_out and not (turn % 2 and _is_easy(case))
        ]
        self._due: list[Case] = []

    def __iter__(self) -> Iterator[Lesson]:
        sources = {self._labelled: 60, self._example: 7, self._detail: 10, self._clause: 22, self._named: 3}
        sources[self._choice] = 6
        while True:
            if self._chance(0.035):
                yield self._of_an_inquest()
            (source,) = self.dice.choices([*sources], [*sources.values()])
            lesson = source()
            self._add_business(lesson)
            self._vary_subjects(lesson)
            self._extend(lesson)
            self._roughen(lesson)
            yield lesson

    def _of_an_inquest(self) -> Lesson:
        """Another game's lines keep the judge from leaning on the town's ways."""
        case = self.dice.choice(inquest_cases())
        lesson = Lesson(case.context, case.line, [*case.meant], roughened=case.line)
        self._vary_subjects(lesson)
        return lesson

    def _chance(self, share: float) -> bool:
        return self.dice.random() < share

    def _setting(self, npc: str = "", flags: str = "", may_ask: bool = True) -> Context:
        """In play something has nearly always just been said, and a line may well change the subject."""
        dice, npc = self.dice, npc or self.dice.choice(self.people)
        errands = [key for key, one in self.lore.errand_keys.items() if one.giver == npc]
        if may_ask and self._chance(0.12):
            last = f"offer:{dice.choice([*errands, *open_town().loose_items[:2]])}"
        else:
            told = [*scene(f"{npc} | | {flags}").answers, "news", "rumours", "who", *errands]
            last = f"ask:{dice.choice(told)}"
        return scene(f"{npc} | {last if self._chance(0.8) else ''} | {flags}", dice.randrange(2))

    def _labelled(self) -> Lesson:
        self._due = self._due or self.dice.sample(self.cases, len(self.cases))
        case = self._due.pop()
        context, keys = case.context, {act.about for acts in case.meant for act in acts}
        if context is scene(context.listener, 0) or (context.last is None and not context.said):
            other = self._setting(context.listener, may_ask=False)
            if (
                "more" not in keys
                and not _POINTS_BACK.search(case.line)
                and set(other.mentioned) <= {*context.subjects}
            ):
                last = other.last if other.last and other.last.about in context.subjects else None
                context = replace(context, last=last, said=other.said, mentioned=other.mentioned)
        is_answered = keys.isdisjoint(("more", *context.mentioned[:1], context.last and context.last.about))
        return Lesson(context, case.line, [*case.meant], is_open=not case.meant, is_answered=is_answered)

    def _example(self) -> Lesson:
        """One of the town's own examples, asked in its place."""
        dice, lore = self.dice, self.lore
        errand = dice.choice([*lore.errand_keys])
        flags = dice.choice(["", errand, f"+{errand}", dice.choice([*lore.story_parts])])
        context = self._setting(flags=flags)
        subjects = {k: one for k, one in context.subjects.items() if one.examples and not one.detail_of}
        weights = [len(one.examples) ** 0.5 * (1 + 8 * (key == errand)) for key, one in subjects.items()]
        (key,) = dice.choices([*subjects], weights)
        line = dice.choice(subjects[key].examples)
        if key == "more":
            context = self._setting(may_ask=False)
        elif re.search(r"\b(he|she|him|her|it)\b", line) and subjects[key].kind == "topic":
            context = scene(f"{context.listener} | ask:{key} | {flags}")
        acts = {Act("ask", key), *[Act("locate", key)] * line.startswith("Where")}
        return Lesson(context, line, [frozenset(acts)], is_answered=True)

    def _detail(self) -> Lesson:
        dice, npc = self.dice, self.dice.choice(self.people)
        every = follow_ups(self.lore, npc)
        shared = follow_ups(self.lore, "")
        (key,) = dice.choices([*every], [0.3 if key in shared else 1 for key in every])
        one, parent = every[key], every[key].subject.detail_of
        line, after = dice.choice(one.subject.examples), one.follows or parent
        siblings = [
            other for other in every if every[other].subject.detail_of == parent and not every[other].follows
        ]
        if parent == "errand":
            after = dice.choice([k for k, errand in self.lore.errand_keys.items() if errand.giver == npc])
        is_offer = after in self.lore.errand_keys and self.lore.errand_keys[after].giver == npc
        if is_offer and not after.startswith("secret") and self._chance(0.7):
            context = scene(f"{npc} | offer:{after}")
        elif not _POINTS_BACK.search(line) and len(line.split()) > 4 and self._chance(0.4):
            context = self._setting(npc, one.follows or "")
        else:
            last = (
                dice.choice(siblings) if self._chance(0.25) and after == parent and not one.follows else after
            )
            context = scene(f"{npc} | ask:{last}", dice.randrange(2))
        return Lesson(context, line, [frozenset({Act("ask", key)})])

    def _choice(self) -> Lesson:
        lore, dice = self.lore, self.dice
        matters = {story.subject: (npc, f"ask:{npc}.3") for npc, story in lore.stories.items()}
        for key, one in lore.errand_keys.items():
            npc = (
                getattr(one, "to", "")
                or getattr(one, "other", "")
                or dice.choice([*getattr(one, "pleas", [one.giver])])
            )
            matters |= {key: (npc, dice.choice(["", f"ask:{key}"]))} if choices_of(key) else {}
        matter = dice.choice([*matters])
        key = dice.choice([*choices_of(matter)])
        line = dice.choice(
            self.clauses["withhold"] if key.endswith("silence") else choices_of(matter)[key].examples
        )
        context = scene(f"{' | '.join(matters[matter])} | {matter}?")
        return Lesson(context, self._filled(line, context)[0], [frozenset({Act("choose", key)})])

    def _clause(self) -> Lesson:
        kinds = [kind for kind in self.clauses if kind not in ("passing", "afterthought")]
        (kind,) = self.dice.choices(kinds, [len(self.clauses[k]) ** 0.6 * _COMMONER.get(k, 1) for k in kinds])
        if kind in ("yes", "no") or (kind == "promise" and self._chance(0.5)):
            npc = self.dice.choice(self.people)
            errands = [key for key, one in self.lore.errand_keys.items() if one.giver == npc]
            context = scene(f"{npc} | offer:{self.dice.choice([*errands, 'old_map', 'temple_pass'])}")
        else:
            flags = "deeds" * (kind == "apologise" and self._chance(0.6))
            context = self._setting(flags=flags, may_ask=kind in ("ask", "locate", "more", "thank", "greet"))
        text = self.dice.choice(self.clauses[kind])
        line, keys = self._filled(text, context)
        label, _, about = _CLAUSES.get(
            kind, "agree" if context.asked and kind == "promise" else kind
        ).partition(":")
        is_about = keys and label != "agree" and not (kind == "ask" and "{P}" in text)
        about = about or (keys[-1] if is_about else ANY if kind in ("ask", "locate", "accuse") else None)
        acts = {Act(label, about)} | {Act("ask", key) for key in context.mentioned[:1] if kind == "more"}
        if kind in ("advise", "report"):
            acts |= {Act("ask", ANY)}
        return Lesson(context, line, [frozenset(acts)])

    def _named(self) -> Lesson:
        """A subject is asked after by name, and others are named in passing."""
        context = self._setting(flags=self.dice.choice(["", self.dice.choice([*self.lore.errand_keys])]))
        kind, text = self.dice.choice(self.clauses["passing"]).split(": ", 1)
        key, name = self._a_name(
            context, ("person", "item", "place", *("topic", "scenery") * (kind == "ask"))
        )
        line = self._filled(text.replace("{*}", name), context)[0]
        return Lesson(context, line, [frozenset({Act(kind, key)})], is_answered=True)

    def _a_name(self, context: Context, kinds: Sequence[str]) -> tuple[str, str]:
        kind = self.dice.choice(kinds)
        keys = [k for k, one in context.subjects.items() if one.kind == kind and not one.detail_of]
        key = self.dice.choice([key for key in keys if key != context.listener])
        one = context.subjects[key]
        if kind == "person":
            return key, one.words[0] if self._chance(0.8) else f"the {one.words[1]}"
        name = (
            self.dice.choice(one.words) if kind == "place" and one.words and self._chance(0.7) else one.name
        )
        name = name.split()[-1] if kind == "item" and "letter" not in name and self._chance(0.4) else name
        return key, name if kind in ("topic", "scenery") else f"the {name.removeprefix('The ')}"

    def _filled(self, text: str, context: Context) -> tuple[str, list[str]]:
        keys = []

        def filler(slot: re.Match[str]) -> str:
            if slot[1] == "N":
                return self.dice.choice(_NAMES)
            key, name = self._a_name(
                context, _SLOT_KINDS.get(slot[1], ("person", "item", "place", "topic", "topic"))
            )
            keys.append(key)
            return name

        return _SLOT.sub(filler, text), keys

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
        if not acts or ANY in keys or self._chance(0.65):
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

    def _vary_subjects(self, lesson: Lesson) -> None:
        """Hides the line's own example, or its answer, so that likeness is learned and not lines."""
        subjects, likeness = dict(lesson.context.subjects), partial(_likeness, lesson.point)

        for at, acts in enumerate(lesson.meant):
            asked = {act.about for act in acts if act.kind == "ask" and act.unanswered is None}
            asked |= {*lesson.context.mentioned[:1]} if "more" in asked else set()
            near = {
                k: max(map(likeness, one.examples))
                for k, one in subjects.items()
                if one.detail_of in asked - {None}
            }
            better = {Act("ask", key) for key, size in near.items() if size >= _SAME and "more" not in asked}
            is_pending = not asked.isdisjoint(lesson.context.pending)
            acts |= {Act("ask", key) for key, size in near.items() if size >= _SERVES}
            lesson.meant[at] = acts = frozenset(better) if better and not is_pending else acts
            for key in sorted({act.about for act in acts if act.about in subjects}):
                kept = tuple(one for one in subjects[key].examples if likeness(one) < _SAME)
                if key != "more" and kept and self._chance(0.3 if subjects[key].kind == "choice" else 0.65):
                    subjects[key] = replace(subjects[key], examples=kept)
            (act, *others) = acts
            if (
                not others
                and act.about in subjects
                and (parent := subjects[act.about].detail_of)
                and self._chance(0.22)
            ):
                del subjects[act.about]
                is_present = parent in lesson.context.mentioned[:1] or subjects[parent].kind != "question"
                lesson.meant[at] = frozenset({Act("ask", parent, ""), *[Act("ask")] * (not is_present)})
        keys = {act.about for acts in lesson.meant for act in acts}
        if "more" not in keys and self._chance(0.1):
            # Another game may have no details, and nothing to ask for more by.
            subjects = {
                k: one for k, one in subjects.items() if k in keys or not (one.detail_of or k == "more")
            }
        lesson.context = replace(lesson.context, subjects=subjects)

    def _extend(self, lesson: Lesson) -> None:
        """Adds a second point, and courtesies or asides on either side."""
        kinds = {act.kind for acts in lesson.meant for act in acts}
        is_bare, size = not re.search(r"[.!?,] ", lesson.point), len(lesson.point.split())
        is_chat = not kinds.isdisjoint(PARTS["courtesy"])
        if is_bare and not is_chat and not lesson.is_open:
            lesson.courtesies = {None}
        if size > 16 or self._chance(0.45 if is_bare else 0.7):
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
        dice, context, is_chat = self.dice, lesson.context, not kinds.isdisjoint(PARTS["courtesy"])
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
            added.append(kind if kind in PARTS["courtesy"] else "remark")
        lesson.point = _ended(lesson.point) if lesson.after else lesson.point
        chief = {*added} - {"remark"}
        if is_chat:
            kept = sorted(chief | (kinds & {*PARTS["courtesy"]}), key=PARTS["courtesy"].index)[:2]
            lesson.meant[0] |= {Act(kind) for kind in kept if kind != "remark"}
            if "farewell" in kept and kinds <= {*PARTS["courtesy"]}:
                lesson.meant = [frozenset({Act("farewell")})]
        elif lesson.courtesies:
            lesson.courtesies = {"farewell"} if "farewell" in chief else chief or {None, "remark"}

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


def _is_easy(case: Case) -> bool:
    """One short question. There are many of these, and they are soon learned."""
    is_question = all(act.kind in ("ask", "locate") for acts in case.meant for act in acts)
    return is_question and not re.search(r"[.!?] ", case.line) and not case.context.said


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
