"""Turns the network's odds for each part of a line into readings, and says how sure each is."""

from collections.abc import Mapping
from dataclasses import replace

from agents.speech_judge.guards import (
    has_set_phrase,
    is_outright,
    is_silence,
    may_apologise,
    only_calls_names,
    opens_with_good_day,
)
from agents.speech_judge.line import Line
from agents.speech_judge.network import GRAVE, Guess
from agents.speech_judge.questions import detail_beside, read_question
from middleham.speech import MANNERS, Act, Reading

MOST_READINGS = 4
_RIVAL, _CONCEIVABLE, _EVEN, _LIKELY, _SURE, _PLAIN = 0.15, 0.3, 0.5, 0.65, 0.8, 0.88
_BARE_ANSWERS = {"yes": Act("agree"), "no": Act("decline")}
_ORDER = ("courtesy", "answer", "choice", "deed", "earlier question", "question", "detail")


def readings_of(line: Line, guesses: Mapping[str, Guess]) -> list[Reading]:
    if bare := _BARE_ANSWERS.get(" ".join(line.words).removesuffix(" .")):
        return [Reading((bare,), "plain" if line.context.asked else "likely")]
    if guesses["deed"].chance < _LIKELY and (formal := _deed(line, guesses["deed"])).certainty == "plain":
        return [formal]
    if only_calls_names(line):
        # It may be meant for someone else, but is no courtesy.
        return [Reading((Act("insult"), Act("remark")), "unsure")]
    business = {part: guesses[part] for part in _READERS}
    if business["deed"].kind == "apologise" and not may_apologise(line):
        if business["deed"].chance >= _SURE and line.index.of_kind("deed"):
            return [Reading((Act("apologise"), Act("remark")), "unsure")]
        del business["deed"]
    chief, courtesy = max(business, key=lambda part: business[part].chance), guesses["courtesy"]
    chat = _chat(line, courtesy)
    is_courteous = chat.kind != "remark" and courtesy.kinds[chat.kind] >= _SURE
    if business[chief].chance < (_EVEN if is_courteous else _CONCEIVABLE):
        if line.context.asked and chat.kind == "remark":
            return [replace(_answer(line, guesses["answer"]), certainty="unsure")]
        return [Reading((chat,), "likely")]
    is_offer = chief == "deed" and guesses["deed"].kind == "offer" and guesses["answer"].chance < _CONCEIVABLE
    if is_offer and line.context.asked and "?" in line.words:
        # With an errand on offer already, "What do you need it for?" asks about it.
        return [read_question(line, guesses["question"])]
    if business[chief].chance < _LIKELY:
        return [_doubtful(line, business, chief, chat)]
    found = {
        part: _READERS[part](line, one)
        for part, one in business.items()
        if one.chance >= (_EVEN if part == "answer" and line.context.asked else _LIKELY)
    }
    if "question" in found and guesses["earlier question"].chance >= _EVEN:
        earlier = read_question(line, guesses["earlier question"])
        if earlier.certainty != "unsure" and earlier.likely[0].about and earlier.likely[0].unanswered is None:
            found["earlier question"] = earlier
    if "question" in found and (detail := detail_beside(line, guesses["question"], found["question"])):
        found["detail"] = detail
    if is_courteous:
        found["courtesy"] = Reading((chat,), "likely")
    return list(dict.fromkeys(found[part] for part in _ORDER if part in found))[-MOST_READINGS:]


def _chat(line: Line, guess: Guess) -> Act:
    """A remark whose manner is in doubt has none, and gets an answer that fits any."""
    if guess.kind == "farewell" and opens_with_good_day(line):
        return Act("greet")
    if guess.kind not in MANNERS:
        return Act(guess.kind, _about(guess) if guess.kind in ("praise", "sympathise") else None)
    is_clear = guess.kinds[guess.kind] >= _CONCEIVABLE * guess.chance
    return Act("remark", _about(guess), manner=guess.kind if is_clear else None)


def _doubtful(line: Line, business: Mapping[str, Guess], chief: str, chat: Act) -> Reading:
    """For a line that may do one thing or another, or only pass the time."""
    reading = _READERS[chief](line, business[chief])
    rivals = [part for part, one in business.items() if part != chief and one.chance >= _RIVAL]
    # With nothing asked, a yes binds nobody, and the answer on its subject serves for it too.
    if not line.context.asked and {chief, *rivals} == {"answer", "question"}:
        asked = read_question(line, business["question"])
        if business["answer"].kind == "agree" and asked.certainty != "unsure":
            return asked
    others = [_READERS[part](line, business[part]).likely[0] for part in rivals[:1]]
    is_light = reading.likely[0].kind in ("ask", "locate", "apologise", "order") or (
        reading.likely[0].kind == "agree" and not line.context.asked
    )
    if is_light and not others and business[chief].chance >= _EVEN:
        return reading
    return Reading(tuple(dict.fromkeys((*reading.likely[:2], *(others or [chat])))), "unsure")


def _about(guess: Guess) -> str | None:
    key, chance = next(iter(guess.subjects.items()))
    return key if chance >= _EVEN else None


def _answer(line: Line, guess: Guess) -> Reading:
    act, other = (Act(kind) for kind in sorted(guess.kinds, key=lambda kind: -guess.kinds[kind]))
    if not line.context.asked:
        return Reading((act,), "likely")
    chance = guess.kinds[act.kind]
    is_sure = chance >= (_EVEN if has_set_phrase(line, act) else _PLAIN)
    if is_sure and is_outright(line, act):
        return Reading((act,), "plain")
    # The rules would play a likely no.
    is_likely = chance >= _SURE and (act.kind == "agree" or is_outright(line, act))
    return Reading((act, other), "likely" if is_likely else "unsure")


def _deed(line: Line, guess: Guess) -> Reading:
    act, chance = Act(guess.kind, _about(guess)), guess.kinds[guess.kind]
    named, wanted = {one.key for one in line.mentions}, line.context.wanted
    if act.kind == "claim" and wanted and (act.about not in named or line.index.kind_of(act.about) != "item"):
        act = Act("claim", wanted[0])
    elif act.kind == "accuse" and line.words[:1] in (("you",), ("your",)):
        act = Act("accuse", line.context.listener)
    elif act.kind in ("order", "bribe", "insult") or act.about not in named:
        act = Act(act.kind)
    if act.kind not in GRAVE:
        rivals = [Act(kind) for kind, one in guess.kinds.items() if one >= _CONCEIVABLE and kind != act.kind]
        return Reading((act, *rivals), "unsure" if rivals and chance < _LIKELY else "likely")
    # The other grave acts must have one of a few forms, which says as much as the network.
    is_formal = act.kind != "promise" and act.about not in wanted
    if chance >= (_RIVAL if is_formal else _SURE) and is_outright(line, act):
        return Reading((act,), "plain")
    if act.kind == "promise" and not line.context.asked:
        # Neither of these binds: at most the errand is put again, for a plain yes or no.
        is_errand = act.about or guess.kinds["offer"] >= _RIVAL
        return Reading((Act("offer", act.about) if is_errand else Act("agree"),), "likely")
    return Reading((act, Act("ask", act.about) if act.about in wanted else Act("remark")), "likely")


def _choice(line: Line, guess: Guess) -> Reading:
    keys = [key for key in guess.subjects if key and line.index.kind_of(key) == "choice"][:3]
    if not keys:
        return Reading((Act("remark"),), "likely")
    acts, chance = tuple(Act("choose", key) for key in keys), guess.chance * guess.subjects[keys[0]]
    least = (
        _PLAIN if not is_silence(line, keys[0]) else _CONCEIVABLE if has_set_phrase(line, acts[0]) else _SURE
    )
    if chance >= least and is_outright(line, acts[0]):
        return Reading(acts[:1], "plain")
    return Reading(acts, "likely" if chance >= _EVEN else "unsure")


_READERS = {"answer": _answer, "deed": _deed, "choice": _choice, "question": read_question}
