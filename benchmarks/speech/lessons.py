"""Makes training lines without end: labelled ones, the town's own examples, and clauses in a setting."""

import re
from collections.abc import Iterator
from dataclasses import replace

from benchmarks.speech.composing import ANY, Composer, Lesson
from benchmarks.speech.scenes import Case, cases, choices_of, inquest_cases, scene
from benchmarks.speech.variations import Varier
from middleham.speech import MANNERS, Act, Context
from world.open_town.details import follow_ups
from world.open_town.loading import open_town

# Each set of scenes, with how often one of its lines is drawn.
SETS = {"played": 2, "composed": 1, "tuning": 1, "questions": 1, "choices": 2, "harmless": 3, "details": 1}
SETS |= {"patterns": 5, "talks": 1}
_POINTS_BACK = re.compile(r"\b(he|she|him|her|his|it|they|them|their|that|this|those|there)\b", re.IGNORECASE)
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


class Teacher(Composer):
    def __init__(self, seed: str) -> None:
        super().__init__(seed)
        self.people, self.varier = [*open_town().people], Varier(f"{seed} varied")
        self.cases = [
            case
            for name, times in SETS.items()
            for turn in range(2 * times)
            for case in cases(name, turn)
            if not (turn % 2 and _is_easy(case))
        ]
        self._due: list[Case] = []

    def __iter__(self) -> Iterator[Lesson]:
        sources = {self._labelled: 80, self._example: 3, self._detail: 6, self._clause: 9, self._named: 2}
        sources[self._choice] = 2
        while True:
            if self._chance(0.02):
                yield self._of_an_inquest()
            (source,) = self.dice.choices([*sources], [*sources.values()])
            yield self.varier.varied(source())

    def _of_an_inquest(self) -> Lesson:
        """Another game's lines keep the judge from leaning on the town's ways."""
        case = self.dice.choice(inquest_cases())
        lesson = Lesson(case.context, case.line, [*case.meant], roughened=case.line)
        self.varier.vary_subjects(lesson)
        return lesson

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
        is_unset = context.last is None and not context.said
        if (is_unset or self._chance(0.3)) and _stands_alone(case):
            other = self._setting(context.listener, may_ask=False)
            if set(other.mentioned) <= {*context.subjects} and (self._chance(0.7) or not case.is_whole):
                last = other.last if other.last and other.last.about in context.subjects else None
                context = replace(context, last=last, said=other.said, mentioned=other.mentioned)
        told = () if case.is_whole else (*context.mentioned[:1], context.last and context.last.about)
        lesson = Lesson(context, case.line, [*case.meant], is_open=not case.meant, is_whole=case.is_whole)
        lesson.is_answered = keys.isdisjoint(("more", *told))
        lesson.courtesies = {None, *MANNERS} if case.is_whole else None
        return lesson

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
        flags = one.follows or getattr(self.lore.subjects.get(parent), "follows", None) or ""
        if parent == "errand":
            after = dice.choice([k for k, errand in self.lore.errand_keys.items() if errand.giver == npc])
        is_offer = after in self.lore.errand_keys and self.lore.errand_keys[after].giver == npc
        if is_offer and not after.startswith("secret") and self._chance(0.7):
            context = scene(f"{npc} | offer:{after}")
        elif not _POINTS_BACK.search(line) and len(line.split()) > 4 and self._chance(0.4):
            context = self._setting(npc, flags)
        else:
            last = (
                dice.choice(siblings) if self._chance(0.25) and after == parent and not one.follows else after
            )
            context = scene(f"{npc} | ask:{last} | {flags}", dice.randrange(2))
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
        manner = {"ack": "nod", "advise": "advise", "report": "report"}.get(kind)
        acts = {Act(label, about, manner=manner)} | {
            Act("ask", key) for key in context.mentioned[:1] if kind == "more"
        }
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


def _stands_alone(case: Case) -> bool:
    """Whether the line would mean the same after any other speech."""
    context, acts = case.context, [act for some in case.meant for act in some]
    if _POINTS_BACK.search(case.line) or context.asked or any(act.about == "more" for act in acts):
        return False
    if context.last is None and not context.said:
        return True
    present = (None, *context.mentioned, context.last and context.last.about)
    return (
        len(case.line.split()) > 2
        and all(
            act.about not in present and not context.subjects[act.about].detail_of and act.unanswered is None
            for act in acts
            if act.kind in ("ask", "locate")
        )
        and any(act.kind in ("ask", "locate", "offer", "farewell") for act in acts)
    )


def _is_easy(case: Case) -> bool:
    """One short question, asked cold. There are many of these, and they are soon learned."""
    is_question = all(act.kind in ("ask", "locate") for acts in case.meant for act in acts)
    return is_question and not re.search(r"[.!?] ", case.line) and not case.context.said
