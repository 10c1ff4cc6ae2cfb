"""Which of the answers that are open to the speaker a line gives, if any."""

import re

from agents.speech_judge import clauses, ranking, silence
from agents.speech_judge.kinds import ANSWERING
from agents.speech_judge.parts import ASKING, Line, Part, is_negated
from agents.speech_judge.ranking import Candidates, Features
from agents.speech_judge.subjects import FUNCTION_WORDS, Entry, rarity
from agents.speech_judge.words import stem
from middleham.speech import Act, Reading

_MOST_COMPARED = 3
_PLAIN, _POSSIBLE, _POSSIBLE_IF_EXPECTED = 0.9, 0.45, 0.08
_LIKELY, _CONCEIVABLE = 0.7, 0.004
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
_CONCEDED = re.compile(r"\byou (would (love|like|rather)|want|wish|long)\b")
_PROPOSAL = re.compile(r"^(what if|how about|what about|suppose|why not|why do not|could not)\b")


def read_choice(line: Line, is_expected: bool) -> Reading | None:
    """Where a choice `is_expected`, less is needed for the listener to ask which was meant."""
    if not line.index.of_kind("choice") or not compared(line):
        return None
    said = clauses.whole(line.text)
    quoted = [key for key in line.index.of_kind("choice") if said in line.index.entries[key].examples]
    if len(quoted) == 1:
        return Reading((Act("choose", quoted[0]),), "plain")
    if silence.keeps_silence(line):
        return Reading((Act("choose", silence.silent_choice(line)),), "plain")
    odds = dict(ranking.ranked(candidates(line), ranking.shipped("choices")))
    keys = [key for key in odds if key is not None]
    if 1 - odds[None] < (_POSSIBLE_IF_EXPECTED if is_expected and not _raises_another(line) else _POSSIBLE):
        return None
    acts = tuple(Act("choose", key) for key in keys[:3])
    if silent := silence.silent_choice(line):
        if silence.tells_nothing(line) and _raises_another(line):
            return None
        is_fending_off = keys[0] == silent and odds[silent] >= _LIKELY and line.follows_a_question
        if is_fending_off and silence.tells_nothing(line):
            return Reading((Act("choose", silent),), "plain")
        if len(keys) == 2 and _may_keep(line, keys[0]):
            return Reading(acts[::-1], "unsure")
    is_said = odds[keys[0]] >= _PLAIN and not _is_in_doubt(line, keys)
    if (is_said or (odds[keys[0]] >= _LIKELY and _is_outright(line, keys))) and not _may_keep(line, keys[0]):
        return Reading(acts[:1], "plain")
    return Reading(acts, "likely" if odds[keys[0]] >= _POSSIBLE else "unsure")


def _raises_another(line: Line) -> bool:
    """Whether it names something else that the speaker has come about."""
    return any(one.key in line.context.pending for part in line.parts for one in part.mentions)


def _may_keep(line: Line, key: str) -> bool:
    """Whether a line that is like another choice may yet be meant to keep a secret."""
    if silence.silent_choice(line) in (None, key):
        return False
    has_news = any(silence.news_in(line, part, line.index.entries[key]) for part in line.parts)
    # Whoever only repeats the listener's own words has told them nothing.
    is_echo = not has_news and any(is_negated(part.clause.text) for part in line.parts)
    return is_echo or any(part.is_cued("withhold") or part.is_cued("wish") for part in line.parts)


def _is_outright(line: Line, keys: list[str]) -> bool:
    """Whether a clause states or proposes the first choice, and the rest only deny or pass by the others."""
    first, *others = (line.index.entries[key] for key in keys)
    if line.is_cut or first.withholds or any(part.share("joke") > 0.5 for part in line.parts):
        return False
    is_stated = False
    denies_another = any(_wording(line.parts, one, [first])["own words denied"] for one in others)
    for part in compared(line):
        own, rivals = _wording([part], first, others), [_wording([part], one, [first]) for one in others]
        alike = max(first.likenesses(part.encoding.meaning), default=0)
        rival = max((size for one in others for size in one.likenesses(part.encoding.meaning)), default=0)
        if own["phrase denied"] or any(one["phrase"] for one in rivals):
            return False
        if rival > max(alike, _ALIKE) and not is_negated(part.clause.text):
            return False
        is_proposed = part.has(_PROPOSAL)
        is_advised = (is_proposed or part.odds["advise"] > 0.5) and first.manner.get("advise", 0) > 0.5
        is_hedged = _HEDGE.search(_PROPOSAL.sub("", part.clause.sentence))
        is_firm = (is_proposed or not part.clause.is_question) and not is_hedged
        is_like = alike > rival + 0.1 and alike > (_ALIKE - 0.1 if own["phrase"] else 0.65)
        # A bare statement may only share its words, as "The lad is in the clear" does.
        is_meant = is_advised or (denies_another and bool(own["phrase"]))
        is_stated |= is_firm and is_like and is_meant and not _is_opposed(first, part)
    return is_stated


def possible_choice(line: Line) -> Reading | None:
    """For a statement that seems to do nothing, while a choice is open."""
    if not line.index.of_kind("choice") or not compared(line) or _raises_another(line):
        return None
    odds = dict(ranking.ranked(candidates(line), ranking.shipped("choices")))
    acts = tuple(Act("choose", key) for key in odds if key is not None)
    return Reading(acts[:3], "unsure") if 1 - odds[None] > _CONCEIVABLE else None


def compared(line: Line) -> list[Part]:
    parts = [part for part in line.parts if part.set_kind not in _COURTESIES or line.parts == [part]]
    # In "I know you want to keep him, but let him go" the first is only granted.
    granted = [p for p in parts if p.has(_CONCEDED) and f"{p.clause.text} but " in p.clause.sentence]
    parts = [part for part in parts if part not in granted] or parts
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
            before = " ".join(words[max(at - 5, 0) : at]).rpartition("but ")[2]
            denied = " denied" * (is_negated(before) and not _denies(choice, word))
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
