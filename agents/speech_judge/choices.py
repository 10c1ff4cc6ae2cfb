"""Which of the answers that are open to the speaker a line gives, if any."""

import re

from agents.speech_judge import clauses, ranking
from agents.speech_judge.kinds import ANSWERING
from agents.speech_judge.parts import ASKING, Line, Part, is_negated
from agents.speech_judge.ranking import Candidates, Features
from agents.speech_judge.subjects import FUNCTION_WORDS, Entry, rarity
from agents.speech_judge.words import stem
from middleham.speech import Act, Reading

_MOST_COMPARED = 3
_PLAIN, _POSSIBLE, _POSSIBLE_IF_EXPECTED = 0.9, 0.45, 0.08
_CONCEIVABLE = 0.004
# Likenesses to an example.
_SAME, _ALIKE = 0.82, 0.55
_COURTESIES = ("greet", "farewell", "thank", "ack", "apologise", "yes", "introduce", "sympathise", "more")
_DECIDING = (*ANSWERING, "accuse", "claim", "no", "promise", "insult")
_HEDGE = re.compile(
    r"\b(you (want|wish|are afraid|would like|suspect\w*|thought)|part of me|hard to|mistake|hate to see|"
    r"maybe|perhaps|might|whether|either|unless|suppose|"
    r"or(?! (be|get|pay|face|suffer|else|you|there|he will|she will|it will)\b)|"
    r"wonder|sure|at first|thought it|could be|"
    r"if(?! i were)|on one hand|tempted|would like to say|not (know|decide|tell) (what|which|yet))\b"
)


def read_choice(line: Line, is_expected: bool) -> Reading | None:
    """Where a choice `is_expected`, less is needed for the listener to ask which was meant."""
    if not line.index.of_kind("choice") or not compared(line):
        return None
    said = clauses.whole(line.text)
    quoted = [key for key in line.index.of_kind("choice") if said in line.index.entries[key].examples]
    if len(quoted) == 1:
        return Reading((Act("choose", quoted[0]),), "plain")
    odds = dict(ranking.ranked(candidates(line), ranking.shipped("choices")))
    keys = [key for key in odds if key is not None]
    if 1 - odds[None] < (_POSSIBLE_IF_EXPECTED if is_expected else _POSSIBLE):
        return None
    acts = tuple(Act("choose", key) for key in keys[:3])
    if silence := _gives_nothing_away(line, keys):
        return Reading((Act("choose", silence),), "plain")
    if odds[keys[0]] >= _PLAIN and not _is_in_doubt(line, keys):
        return Reading(acts[:1], "plain")
    return Reading(acts, "likely" if odds[keys[0]] >= _POSSIBLE else "unsure")


def _gives_nothing_away(line: Line, keys: list[str]) -> str | None:
    """The choice that keeps a secret, for a line that refuses and has nothing of the secret in it."""
    entries = [line.index.entries[key] for key in keys]
    silent = [one.manner.get("withhold", 0) > 0.5 for one in entries]
    if (
        silent.count(True) != 1
        or len(keys) != 2
        or line.is_cut
        or any(p.clause.is_question for p in line.parts)
    ):
        return None
    silence, telling = entries if silent[0] else entries[::-1]
    parts, own = compared(line), telling.content - silence.content
    shared = {word for part in line.parts for word in part.clause.words if stem(word) in own}
    alike = max(size for part in parts for size in telling.likenesses(part.encoding.meaning) or [0])
    withheld = max(part.share("withhold", "no") for part in line.parts)
    is_refusal = withheld > 0.5 or (
        withheld > 0.1 and is_negated(" ".join(p.clause.text for p in line.parts))
    )
    is_kept = is_refusal and alike < _ALIKE and len(shared) <= (withheld > 0.5)
    return keys[silent.index(True)] if is_kept and not _HEDGE.search(line.text) else None


def possible_choice(line: Line) -> Reading | None:
    """For a statement that seems to do nothing, while a choice is open."""
    if not line.index.of_kind("choice") or not compared(line):
        return None
    odds = dict(ranking.ranked(candidates(line), ranking.shipped("choices")))
    acts = tuple(Act("choose", key) for key in odds if key is not None)
    return Reading(acts[:3], "unsure") if 1 - odds[None] > _CONCEIVABLE else None


def compared(line: Line) -> list[Part]:
    parts = [part for part in line.parts if part.set_kind not in _COURTESIES or line.parts == [part]]
    return sorted(parts, key=lambda part: -part.share(*_DECIDING))[:_MOST_COMPARED]


def candidates(line: Line) -> Candidates:
    parts, keys = compared(line), line.index.of_kind("choice")
    entries = [line.index.entries[key] for key in keys]
    alike = [[max(one.likenesses(part.encoding.meaning), default=0) for part in parts] for one in entries]
    found: Candidates = {
        None: {
            "none": 1,
            "none, deciding": max(part.share(*_DECIDING) for part in parts),
            "none, advising": max(part.share(*ANSWERING) for part in parts),
            "none, asking": max(part.share(*ASKING, "offer", "order") for part in parts),
            "none, only asking": min(part.share(*ASKING, "offer", "order") for part in parts),
            "none, courteous": min(part.share(*_COURTESIES, "praise", "confide", "delay") for part in parts),
        }
    }
    for number, (key, one) in enumerate(zip(keys, entries, strict=True)):
        at = max(range(len(parts)), key=alike[number].__getitem__)
        best, rivals = alike[number][at], [row[at] for row in alike if row is not alike[number]]
        found[key] = {
            "alike": 2 * best,
            "much alike": 3 * max(best - 0.6, 0),
            "lead": 3 * (best - max(rivals, default=0.4)),
            "in a question": float(parts[at].clause.is_question),
            "opposed": (opposed := float(_is_opposed(one, parts[at]))),
            "alike but opposed": 2 * best * opposed,
            "in an answer": parts[at].share(*_DECIDING),
            "in its manner": _manner(one, parts[at]),
            "withheld": max(part.odds["withhold"] for part in parts)
            * (2 * one.manner.get("withhold", 0) - 1),
            "in a remark": parts[at].share("remark", "order", "farewell"),
        } | _wording(parts, one, [other for other in entries if other is not one])
    return found


def _wording(parts: list[Part], choice: Entry, others: list[Entry]) -> Features:
    own = choice.content.difference(*(other.content for other in others))
    features = dict.fromkeys(("own words", "own words denied", "phrase", "phrase denied"), 0.0)
    for part in parts:
        words = part.clause.words
        stems = tuple(map(stem, words))
        for at, word in enumerate(stems):
            denied = " denied" * (
                is_negated(" ".join(words[max(at - 5, 0) : at])) and not _denies(choice, word)
            )
            if word in own:
                features[f"own words{denied}"] = min(features[f"own words{denied}"] + rarity(words[at]), 2)
            for phrase, *_ in choice.phrases:
                if stems[at : at + len(phrase)] == phrase and (phrase[1:] or word not in FUNCTION_WORDS):
                    features[f"phrase{denied}"] = 1
    features["own words alone"] = features["own words"] * (sum(len(part.clause.words) for part in parts) < 4)
    return features


def _manner(choice: Entry, part: Part) -> float:
    return sum(part.odds[kind] * share for kind, share in choice.manner.items() if kind != "remark")


def _denies(choice: Entry, word: str) -> bool:
    """Whether the choice's own examples have the word in a denial, as "Don't sign it" has "sign"."""
    return any(is_negated(one.text) and word in map(stem, one.words) for one in choice.examples)


def _is_opposed(choice: Entry, part: Part) -> bool:
    """The encoder finds a line much like its own denial."""
    likenesses = choice.likenesses(part.encoding.meaning)
    if not likenesses:
        return False
    near = [
        one for one, size in zip(choice.examples, likenesses, strict=True) if size > max(likenesses) - 0.05
    ]
    return all(is_negated(one.text) != is_negated(part.clause.text) for one in near)


def _is_in_doubt(line: Line, keys: list[str]) -> bool:
    """Whether the first choice is only hinted at, or is hedged, asked about, denied or rivalled."""
    first, *others = (line.index.entries[key] for key in keys)
    parts = compared(line)
    alike = [max(first.likenesses(part.encoding.meaning), default=0) for part in parts]
    best, chief = max(alike), parts[alike.index(max(alike))]
    for part, own in zip(parts, alike, strict=True):
        rivals = [one for one in others if part is chief or not _is_opposed(one, part)]
        rival = max((size for one in rivals for size in one.likenesses(part.encoding.meaning)), default=0)
        if rival > max(own - 0.04, 0.5) and (part is chief or rival > best - 0.15):
            return True
    withheld = max(part.odds["withhold"] for part in parts)
    if first.manner.get("withhold", 0) > 0.5:
        return (withheld < 0.5 and best < _SAME) or any(
            part.share("report", "accuse") > 0.5 for part in parts
        )
    if withheld > 0.2 or (best < _SAME and (best < _ALIKE or _manner(first, chief) < 0.3)):
        return True
    # A name in common is not enough: "Wick is innocent" is much like "Wick took it".
    shared = first.content.intersection(map(stem, chief.clause.words))
    unshared = sum(rarity(word) for word in chief.clause.words if stem(word) not in first.content)
    if best < _SAME and len(shared) < 2 and unshared > 0.7:
        return True
    if line.is_cut or any(part.share("joke") > 0.5 for part in line.parts):
        return True
    is_asked = chief.clause.is_question and best < 0.95
    return is_asked or _is_opposed(first, chief) or bool(_HEDGE.search(chief.clause.sentence))
