"""Reads the labelled lines in tests/agents/speech_lines, whose README gives the format."""

import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from benchmarks.inquest import free_speech
from middleham.speech import ACTS, MANNERS, Act, Context, Subject
from world.inquest.episode import InquestEpisode
from world.inquest.free_speech import hearing
from world.open_town import lore as tables
from world.open_town.background import lasting_answers
from world.open_town.details import follow_ups
from world.open_town.loading import open_town
from world.open_town.lore_loading import town_lore
from world.open_town.subjects import DEEDS, as_subject, lasting_subjects, mentioned_in, with_particulars

LINES = Path(__file__).parents[2] / "tests" / "agents" / "speech_lines"
_ONE_SPARE_IN = 23
TERMS = "You would have ninety turns. Have I your word?"


@dataclass(frozen=True, slots=True)
class Case:
    """Each of `meant` is one thing that the line does, as the acts that would serve for it.

    If it `is_whole`, they include its courtesy and every detail that would serve.
    """

    line: str
    context: Context
    meant: tuple[frozenset[Act], ...]
    is_whole: bool = False


@cache
def choices_of(matter: str) -> dict[str, tables.Named]:
    """Those of an errand, or of the story with this subject."""
    lore = town_lore()
    table = lore.errand_keys.get(matter) or next(
        one for one in lore.stories.values() if one.subject == matter
    )
    own = {key: one for key, one in table if isinstance(one, tables.Choice)} | getattr(table, "choices", {})
    own |= {"silence": lore.errands.silence} if isinstance(table, tables.Secret) else {}
    return {f"{matter}.{key}": one for key, one in own.items()}


def sources_of(errand: tables.Errand) -> dict[str, str]:
    """What each person, or piece of scenery, has to say in it."""
    found = dict(getattr(errand, "clues", {})) | {
        npc: said[0] for npc, said in getattr(errand, "pleas", {}).items()
    }
    found |= {one.source: one.text for _, one in errand if isinstance(one, tables.Lead)}
    return found | ({errand.other: errand.other_side} if isinstance(errand, tables.Quarrel) else {})


@cache
def _lasting() -> dict[str, Subject]:
    return lasting_subjects(open_town(), town_lore())


@cache
def _known(listener: str, flags: frozenset[str]) -> tuple[dict[str, Subject], dict[str, str]]:
    """The subjects and the answers, as the town gives them."""
    lore, town, names = town_lore(), open_town(), {flag.strip("+?") for flag in flags}
    heard = names | {lore.subjects[name].follows or "" for name in names if name in lore.subjects}
    heard |= {part for part, subject in lore.story_parts.items() if f"{subject}?" in flags}
    heard |= {part for part in lore.story_parts if any(part[:-1] == one[:-1] and part < one for one in heard)}
    errands = {key: one for key, one in lore.errand_keys.items() if key in heard}
    here = (listener, town.people[listener].room)
    things = {key: one for key, one in lore.things.items() if key.partition(".")[0] in here}
    general = _lasting() | {key: as_subject("topic", one) for key, one in errands.items()}
    subjects = with_particulars(general, lore, listener, heard, things)
    # A heading doesn't say how far a story or an errand has got.
    for key, one in follow_ups(lore, listener).items():
        if one.subject.detail_of in subjects and one.follows in (None, *heard):
            subjects[key] = one.subject
    subjects |= {f"deed.{kind}": DEEDS[kind] for kind in ("insult", "broken") if "deeds" in flags}
    for flag in sorted(flag for flag in flags if flag.endswith("?")):
        subjects |= {key: as_subject("choice", one) for key, one in choices_of(flag[:-1]).items()}
    texts = [*lasting_answers(lore, town, listener)]
    for npc, story in lore.stories.items():
        told = sum(part.startswith(f"{npc}.") and part in lore.story_parts for part in heard) + (
            npc == listener
        )
        texts += (
            (story.subject, f"{one.text} {one.lead.text if one.lead else ''}") for one in story.layers[:told]
        )
    texts += ((key, " ".join((one.asking, *sources_of(one).values()))) for key, one in errands.items())
    answers: dict[str, str] = defaultdict(str)
    for key, text in texts:
        answers[key] += f" {text}"
    return subjects, {key: text for key, text in answers.items() if key in subjects}


def _speech(listener: str, kind: str, key: str, turn: int) -> str:
    """What the listener says to this act."""
    lore, person = town_lore(), open_town().people[listener]
    if errand := lore.errand_keys.get(key):
        if errand.giver != listener:
            return sources_of(errand).get(listener, "You look as if you have been sent.")
        return f"{errand.asking} {TERMS}" if kind == "offer" else getattr(errand, "secret", errand.asking)
    if key in lore.story_parts:
        layer = lore.stories[key[:-2]].layers[int(key[-1]) - 1]
        return layer.lead.text if layer.lead and layer.lead.source == listener else layer.text
    if listener in lore.stories and lore.stories[listener].subject == key:
        return lore.stories[listener].layers[0].text
    if kind == "offer":
        return (
            f"{person.voice.asking} I have lost the {open_town().items[key].name}. "
            f"{'Hale' if listener != 'keeper' else 'Bran'} may know where it is. "
            "Will you promise to bring it within forty turns?"
        )
    answers = lore.subjects[key].answers if key in lore.subjects else {}
    lines = answers.get(listener) or answers.get(tables.ANYONE)
    if lines:
        return lines[turn % len(lines)]
    others = {name: one.answer for name, one in follow_ups(lore, listener).items()} | lore.characters[
        listener
    ].opinions
    return (others | dict(lasting_answers(lore, open_town(), listener))).get(key, "")


@cache
def scene(heading: str, turn: int = 0) -> Context:
    """`turn` picks among the listeners of a `*`, and among the lines of an answer."""
    listener, last, flags, said = (part.strip() for part in f"{heading}|||".split("|")[:4])
    lore, people, names = town_lore(), [*open_town().people], set(flags.split())
    listener = people[turn % len(people)] if listener == "*" else listener
    kind, _, key = last.partition(":")
    names |= {key} if key in (*lore.errand_keys, *lore.story_parts, *lore.subjects) else set()
    names |= {f"{listener}.1"} if lore.story_parts.get(f"{listener}.1") == key else set()
    said = said or (_speech(listener, kind, key, turn) if key else "")
    names |= {"asked"} if said.endswith((TERMS, "within forty turns?")) and kind == "offer" else set()
    relevant = (one for one in names if one.strip("+>") not in _lasting() and one != "asked")
    subjects, answers = _known(listener, frozenset(relevant))
    key = lore.story_parts.get(key, key)
    chief = (subjects[key].detail_of or key) if key else None
    named = [chief] * (chief is not None and subjects[chief].kind != "question") + mentioned_in(
        said, subjects
    )
    brought = sorted(name[1:] for name in names if name[0] == "+")
    sought = sorted(name[1:] for name in names if name[0] == ">")
    return Context(
        listener,
        subjects,
        Act(kind, key if key and kind != "offer" else None) if kind else None,
        said,
        tuple(dict.fromkeys(one for one in named if one != listener)),
        "asked" in names,
        answers,
        pending=(*(one for one in brought if subjects[one].kind != "item"), *sought),
        wanted=tuple(one for one in brought if subjects[one].kind == "item"),
    )


def text_of(name: str) -> str:
    """A set is a file, or a folder of them."""
    paths = sorted(LINES.glob(f"{name}/*.txt")) or [LINES / f"{name}.txt"]
    return "".join(path.read_text(encoding="utf-8") for path in paths)


def cases(name: str, turn: int = 0) -> Iterator[Case]:
    """The set `spare` is the lines of `talks` that nothing is fitted to."""
    is_talk = name in ("talks", "spare")
    for row in text_of("talks" if is_talk else name).splitlines():
        if row.startswith("@"):
            heading = row[1:]
            continue
        label, lines = row.split(" = ", 1)
        for line in lines.split(" | "):
            lot = zlib.crc32(f"{heading}{line}".encode() if is_talk else line.encode())
            if is_talk and (lot % _ONE_SPARE_IN == 0) != (name == "spare"):
                continue
            # The talks were written to the first of a subject's answers.
            context = scene(heading, 0 if is_talk and "*" not in heading[:3] else (turn + lot) % 5)
            meant = (frozenset(_acts(one, context)) for one in label.split(", ") if one != "none")
            yield Case(line, context, tuple(meant), is_talk)


@cache
def inquest_cases() -> list[Case]:
    """The inquest's examples and tuning lines, as the judge is given them."""
    setting = next(free_speech.scenes())
    inquiry, found = InquestEpisode(setting.deal).inquiry, []
    rows = (free_speech.LINES / "tuning.txt").read_text(encoding="utf-8").splitlines()
    for line, wanted in (setting.filled(row).split(" | ") for row in rows if " | " in row and row[0] != "#"):
        if (heard := hearing(inquiry, line)) and (verb := wanted.split()[0]) in heard[1].subjects:
            found.append((*heard, verb))
    context = found[0][1]
    found += [(line, context, verb) for verb, one in context.subjects.items() for line in one.examples]
    deeds = {"confront": "accuse", "verdict": "accuse", "promise": "promise"}
    return [
        Case(
            line,
            context,
            (frozenset({Act("ask", verb), Act(deeds[verb]) if verb in deeds else Act("ask", verb)}),),
        )
        for line, context, verb in found
    ]


def _acts(label: str, context: Context) -> Iterator[Act]:
    for alternative in label.split(" or "):
        kind, _, keys = alternative.partition(":")
        if kind not in (*ACTS, *MANNERS):
            raise ValueError(f"{label}: there is no act {kind!r}")
        if kind in MANNERS:
            yield Act("remark", manner=kind)
            continue
        for given in keys.split("/"):
            key, subjects = given.removesuffix("~"), context.subjects
            if kind == "choose":
                (key,) = (
                    one for one in subjects if subjects[one].kind == "choice" and one.endswith(f".{key}")
                )
            elif key.startswith("."):
                key = next((one for one in subjects if one.endswith(key)), key)
            if key not in ("", "-", *subjects):
                raise ValueError(f"{label}: {context.listener} has no subject {key!r}")
            yield Act(kind, None if key in ("", "-") else key, "" if given.endswith("~") else None)
