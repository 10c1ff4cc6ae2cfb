"""What a question is about: a subject that it names or resembles, what was just said, or nothing known."""

import re

from agents.speech_judge import ranking, unanswered
from agents.speech_judge.parts import Line, Part
from agents.speech_judge.ranking import Candidates, Features
from agents.speech_judge.subjects import Mention, rarity
from agents.speech_judge.words import stem
from middleham.speech import Act, Reading

# The candidate that stands for whatever was just spoken of.
FOLLOWING = ""
_MOST_ALIKE, _MOST_RECALLED = 5, 2
# The subjects' examples were written with the training questions in view, which makes the weights too sure.
_DOUBT = 1.4
_SURE, _SURE_OF_A_NAME, _SURE_OF_NOTHING, _RIVAL, _RIVAL_TO_NOTHING = 0.62, 0.42, 0.75, 0.09, 0.11
_SAME = 0.9
_PERSONAL = re.compile(r"\b(he|she|him|her|his)\b")
_POINTING = re.compile(r"\b(it|they|them|their|that|those|this|there$|then)\b")
_YOU = re.compile(r"\byour?\b")
_OF_SOMEBODY = re.compile(r"\b(about|of|know|trust|like|in) (him|her)$|^who is (he|she)$|is (he|she) like$")
_SETTING = re.compile(
    r"\b(in|at|on|by|from|through|around|(?<!think )(?<!know )(?<!make )of)( (the|this|these|your))?$"
)
_OF_A_WORD = re.compile(
    r"^what (means|is the word) \w+$|^what (does|is) (an? |the word )?(?!that |it |this |he |she )\w+ mean$"
)
_FOLLOWS_ON = re.compile(r"(and|(and )?(what|how) about) ")
_GOING_ON_WORDS = """
happen happened next continue rest story tale further hear listening details explain
exactly earth come came stop keep going talking love end
"""
_GOING_ON = frozenset(_GOING_ON_WORDS.split())
_DETERMINERS = frozenset(
    {"the", "a", "an", "your", "that", "this", "those", "these", "his", "her", "my", "any"}
)
_BEFORE = {
    "topic": ("about", "with", "regarding", "know", "seen", "find", "for"),
    "of": ("of",),
    "verb": ("is", "are", "was", "were", "does", "did", "has"),
    "setting": ("in", "at", "around", "from", "on", "round"),
    "subject": ("i", "you", "we", "they", "he", "she", "it", "not", "will"),
}


def read_question(line: Line, part: Part, kind: str) -> Reading:
    """`kind` is ask or locate."""
    last = line.context.last
    if last and last.kind == "locate" and part.mentions and _FOLLOWS_ON.match(part.clause.text):
        kind = kind if line.kind_of(part.mentions[-1].key) in ("topic", "question") else "locate"
    if general := _by_its_form(line, part):
        return Reading((Act("ask", general),), "likely")
    if kind == "ask" and (quoted := _all_but_quoted(line, part)):
        return Reading((Act(kind, quoted),), "likely" if part.is_mended else "plain")
    odds: dict[Act, float] = {}
    for key, share in ranking.ranked(candidates(line, part), ranking.shipped("questions"), _DOUBT):
        act = meant(line, part, kind, key)
        odds[act] = odds.get(act, 0) + share
    acts = sorted(odds, key=lambda act: -odds[act])
    rivals = [act for act in acts[1:3] if odds[act] >= _RIVAL and not _are_namesakes(part, act, acts[0])]
    # To hear more and to ask again about what was just spoken of come to much the same.
    alike = [act for act in acts if act.about and act.about in (line.index.more, *line.mentioned[:1])]
    share = sum(odds[act] for act in alike) if acts[0] in alike else odds[acts[0]]
    # To be told "I don't know" of something that the listener does know is worse than being asked.
    share += sum(odds[act] for act in acts[1:] if act not in alike and _serve_alike(line, act, acts[0]))
    is_in_the_line = any(
        one.key == acts[0].about and one.is_name for each in line.parts for one in each.mentions
    )
    is_in_the_line |= acts[0].about in line.context.pending
    least = _SURE_OF_NOTHING if acts[0].about is None else _SURE_OF_A_NAME if is_in_the_line else _SURE
    if acts[0].about is None:
        rivals = [act for act in acts[1:4] if odds[act] >= _RIVAL_TO_NOTHING]
    if line.context.asked and line.index.more and _strays_from_the_offer(line, part, acts[0]):
        return Reading((Act("ask", line.index.more),), "likely")
    is_beyond = kind == "ask" and not asks_to_go_on(part) and unanswered.is_beyond(line, part, acts[0].about)
    if (is_beyond and share >= least) or unanswered.is_a_poor_menu(line, part, [acts[0], *rivals], odds):
        return Reading((Act(kind),), "likely")
    if (share < least and any(act.about for act in rivals)) or (share < _SURE_OF_A_NAME and rivals):
        # "Ask a question" is no help in a list.
        return Reading(tuple(act for act in (acts[0], *rivals) if act.about) or (acts[0],), "unsure")
    own = [one for one in part.mentions if one.key == acts[0].about and not one.is_partial]
    # One of a subject's other words may be only part of something else, as in "sea monsters".
    is_named = any(one.is_name or one.end == len(part.clause.words) for one in own)
    is_plain = is_named and odds[acts[0]] > 0.8 and part.clause.is_question and not part.is_mended
    return Reading((acts[0], *rivals), "plain" if is_plain else "likely")


def _by_its_form(line: Line, part: Part) -> str | None:
    if part.clause.text == "why not":
        return line.index.more
    is_known = any(one.is_name and line.kind_of(one.key) != "question" for one in part.mentions)
    return line.index.meaning if part.has(_OF_A_WORD) and not is_known else None


def _strays_from_the_offer(line: Line, part: Part, act: Act) -> bool:
    """While a yes or no is awaited, "Is it dangerous?" is about the work, and not about the road."""
    is_other = line.kind_of(act.about) == "topic" and act.about not in line.mentioned
    return is_other and _points(part) and not any(one.mentions for one in line.parts)


def _all_but_quoted(line: Line, part: Part) -> str | None:
    """The person that is all it names, or the question that it all but quotes, whatever else is said."""
    named = {at for one in part.mentions if one.is_name for at in range(one.start, one.end)}
    is_bare = not any(rarity(word) for at, word in enumerate(part.clause.words) if at not in named)
    if is_bare and len(keys := {one.key for one in part.mentions}) == 1 and not points_back(part):
        key = keys.pop()
        return key if line.kind_of(key) == "person" and key != line.context.listener else None
    if points_back(part) or any(
        line.kind_of(one.key) != "question" and not _is_setting(part, one) for one in part.mentions
    ):
        return None
    alike = {
        key: max(line.index.entries[key].likenesses(part.encoding.meaning), default=0)
        for key in line.index.of_kind("question")
    }
    best = max(alike, key=alike.__getitem__, default=None)
    return best if best and best != line.index.more and alike[best] >= _SAME else None


def _are_namesakes(part: Part, one: Act, other: Act) -> bool:
    """Whether the same words name both, so that asking back would offer the same thing twice."""
    spans = [{(m.start, m.end) for m in part.mentions if m.key == act.about} for act in (one, other)]
    return bool(spans[0] & spans[1])


def _serve_alike(line: Line, one: Act, other: Act) -> bool:
    """Whether the line names both, so that an answer about either is to its point."""
    named = {mention.key for each in line.parts for mention in each.mentions if not mention.is_partial}
    kinds = {line.kind_of(one.about), line.kind_of(other.about)}
    return {one.about, other.about} <= named and (kinds == {"scenery"} or one.kind == "locate")


def points_back(part: Part) -> bool:
    return part.has(_PERSONAL) or _points(part)


def _points(part: Part) -> bool:
    """ "Those stairs" and "is that a piano" say what they point at."""
    words, starts = part.clause.words, {one.start for one in part.mentions}
    bare = (
        word
        for at, word in enumerate(words)
        if word not in ("this", "that", "those", "their")
        or not (at + 1 in starts or words[at + 1 : at + 2] == ("a",))
    )
    return bool(_POINTING.search(" ".join(bare)))


def meant(line: Line, part: Part, kind: str, key: str | None) -> Act:
    if key is None and any(one.key == line.context.listener for one in part.mentions):
        return Act(kind, line.context.listener)
    if key != FOLLOWING:
        return Act("ask" if line.kind_of(key) in ("question", "scenery") else kind, key)
    mentioned, is_personal = line.mentioned, part.has(_PERSONAL)
    people = [one for one in mentioned if line.kind_of(one) == "person"]
    if kind == "locate":
        things = [one for one in mentioned if line.kind_of(one) in ("item", "place")]
        if "there" in part.clause.words:
            things.sort(key=lambda one: line.kind_of(one) != "place")
        return Act(kind, next(iter((people if is_personal else things) or mentioned), None))
    if part.has(_OF_SOMEBODY):
        named = [key for key in _named_nearby(line, part) if line.kind_of(key) == "person"]
        if named or (people and line.kind_of(mentioned[0]) != "topic"):
            return Act(kind, (named or people)[0])
    if line.index.more and asks_to_go_on(part):
        return Act(kind, line.index.more)
    if line.index.more and not _has_a_subject(line):
        is_echo = any(stem(word) in line.said for word in part.clause.words)
        return Act(kind, line.index.more if is_echo or (points_back(part) and not part.has(_YOU)) else None)
    return Act(kind, next(iter(_pointed_at(line, part)), None))


def _pointed_at(line: Line, part: Part) -> list[str]:
    """What was just spoken of that a question may be about. A thing or a place is no he or she."""
    beings = [key for key in line.mentioned if line.kind_of(key) in ("person", "topic")]
    return beings if part.has(_PERSONAL) and not part.has(_POINTING) else line.mentioned


def asks_to_go_on(part: Part) -> bool:
    """Whether it asks for nothing in particular."""
    is_empty = not any(rarity(word) for word in part.clause.words if word not in _GOING_ON)
    return (part.set_kind == "more" or is_empty) and not part.has(_PERSONAL)


def _has_a_subject(line: Line) -> bool:
    """After the news, say, what was named is only a detail of it."""
    last = line.context.last
    return bool(line.mentioned) and not (
        last and line.kind_of(last.about) == "question" and last.about != line.index.more
    )


def candidates(line: Line, part: Part) -> Candidates:
    entries, mentioned, more = line.index.entries, line.mentioned, line.index.more
    alike = {
        key: sorted(one.likenesses(part.encoding.meaning), reverse=True)
        for key, one in entries.items()
        if one.examples and one.kind != "choice"
    }
    nearest = sorted(alike, key=lambda key: -alike[key][0])[:_MOST_ALIKE]
    content = {stem(word): rarity(word) for word in part.clause.words if rarity(word)}
    weight = sum(content.values()) + 0.3
    nearby = _named_nearby(line, part)
    elsewhere = {stem(w): rarity(w) for other in line.parts if other is not part for w in other.clause.words}
    told, told_alike = line.recall.sharing(part.clause.words), line.recall.alike(part.encoding.meaning)
    told_elsewhere = line.recall.sharing(
        w for other in line.parts if other is not part for w in other.clause.words
    )
    recalled = [
        key
        for sizes in (told, told_alike, told_elsewhere)
        for key in sorted(sizes, key=sizes.__getitem__, reverse=True)[:_MOST_RECALLED]
    ]
    has_context = bool(line.context.said or line.context.last)
    shape = {
        "personal": float(part.has(_PERSONAL)),
        "pointing": float(_points(part)),
        "you": float(part.has(_YOU)),
        "more": part.odds["more"],
        "locate": part.odds["locate"],
        "content": min(weight, 3) / 3,
        "names something": float(
            any(
                line.kind_of(one.key) != "question" and one.key != line.context.listener
                for one in part.mentions
            )
        ),
        "names nearby": max(nearby.values(), default=0),
        "echo": sum(size for word, size in content.items() if word in line.said) / weight,
        "goes on": float(asks_to_go_on(part)),
        "new words": min(sum(size for word, size in content.items() if word not in line.said), 2) / 2,
    }
    found: Candidates = {None: {"none": 1} | {f"none, {name}": size for name, size in shape.items()}}
    for key in dict.fromkeys(
        [
            *(one.key for one in part.mentions if one.key != line.context.listener),
            *nearby,
            *nearest,
            *recalled,
            *line.context.pending,
            *mentioned[:1],
        ]
    ):
        one, likeness = entries[key], alike.get(key, [])
        own = [mention for mention in part.mentions if mention.key == key]
        is_elsewhere = any(mention.key == key for other in line.parts for mention in other.mentions)
        if (
            key in (more, line.context.listener)
            or one.kind == "choice"
            or (one.kind == "secret" and not is_elsewhere)
        ):
            continue
        group = "question" if one.kind == "question" else "thing"
        found[key] = features = {
            f"{group} shares words": sum(content.get(w, 0) for w in one.content & set(content)) / weight
        }
        features |= _likeness(group, likeness) if likeness else {}
        features |= {"chief": float(key in mentioned[:1]), "mentioned": float(key in mentioned)}
        features["no he or she"] = shape["personal"] * (not own and one.kind in ("place", "scenery", "item"))
        is_pending = key in line.context.pending
        features |= {
            "in its answers": min(told.get(key, 0), 2),
            "all in its answers": told.get(key, 0) / weight,
            "the line in its answers": min(told_elsewhere.get(key, 0), 2),
            "like its answers": 4 * max(told_alike.get(key, 0) - 0.25, 0),
            "pending": float(is_pending),
            "pending and named": float(is_pending and is_elsewhere),
            "pending and in its answers": is_pending * min(told.get(key, 0) + told_elsewhere.get(key, 0), 2),
        }
        features["chief, adrift"] = (key in mentioned[:1] and not own and not points_back(part)) * shape[
            "new words"
        ]
        features["nearness"] = nearby.get(key, 0)
        features["named twice"] = float(sum(m.key == key for other in line.parts for m in other.mentions) > 1)
        features["shares the line's words"] = min(
            sum(elsewhere[word] for word in one.content & set(elsewhere)), 2
        )
        if not own and shape["names something"] and not points_back(part):
            features["shares the line's words"] = 0
            features["passed over for a name"] = 1
        features[f"nearby {one.kind}"] = float(key in nearby and not own)
        features["named and shares words"] = features[f"{group} shares words"] * bool(own)
        features["question, pointing"] = max(shape["personal"], shape["pointing"]) * (group == "question")
        features["out of the blue"] = shape["personal"] * bool(
            mentioned and not own and key not in (*mentioned, *nearby)
        )
        if own:
            features["named by an echo"] = float(stem(part.clause.words[own[0].end - 1]) in line.said)
            features["echo of another sense"] = features["named by an echo"] * (key not in mentioned)
            features["question by a phrase"] = float(
                group == "question" and any(m.end - m.start > 1 for m in own)
            )
            features |= _naming(part, max(own, key=lambda m: m.end - m.start), one.kind, weight)
        else:
            place = "nearby" if key in nearby else "chief" if key in mentioned[:1] else group
            features |= {place: 1} | {f"{place}, {name}": size for name, size in shape.items()}
            features["nearby person, not pointed at"] = float(key in nearby and one.kind == "person") * (
                1 - shape["personal"]
            )
    # "Where can I eat?" is no question about the last thing spoken of.
    if has_context and (part.odds["locate"] < 0.5 or points_back(part) or shape["new words"] < 0.45):
        found[FOLLOWING] = {"following": 1, "following a subject": float(bool(mentioned))}
        found[FOLLOWING] |= {f"following, {name}": size for name, size in shape.items()}
        chief = next(iter(_pointed_at(line, part)), "")
        is_adrift = not (points_back(part) or shape["echo"])
        found[FOLLOWING] |= {
            "following, like its answers": 4 * max(told_alike.get(chief, 0) - 0.15, 0),
            "following, adrift": is_adrift * shape["new words"],
            "following, adrift and of you": is_adrift * shape["new words"] * shape["you"],
        }
        found[FOLLOWING] |= _likeness("following", alike[more]) if more else {}
    return found


def _likeness(group: str, likeness: list[float]) -> Features:
    best = likeness[0]
    return {
        "alike": 2 * max(best - 0.25, 0),
        "rather alike": 5 * min(max(best - 0.4, 0), 0.2),
        f"{group} alike": 2 * max(best - 0.25, 0),
        f"{group} much alike": 3 * max(best - 0.55, 0),
        "all but the same": 4 * max(best - 0.8, 0),
        "twice alike": 2 * max(sum(likeness[1:3]) / 2 - 0.3, 0),
    }


def _naming(part: Part, mention: Mention, kind: str, weight: float) -> Features:
    words = part.clause.words
    own = [rarity(word) for word in words[mention.start : mention.end]]
    before = list(words[: mention.start])
    has_determiner = words[mention.start] in _DETERMINERS or (bool(before) and before[-1] in _DETERMINERS)
    while before and before[-1] in _DETERMINERS:
        before.pop()
    features = {
        "named": 1.0,
        f"named {kind}": 1.0,
        "by its name": float(mention.is_name),
        "by a part": float(mention.is_partial),
        "by a phrase": float(len(own) > 1),
        "by a rare word": max(own),
        "covers": sum(own) / weight,
        "pointed at": float(
            bool({"that", "this", "those", "these", "your"} & set(words[len(before) : mention.start + 1]))
        ),
        "any one": float(bool({"a", "an", "any"} & set(words[len(before) : mention.start]))),
        "only the setting": float(_is_setting(part, mention) and len({one.key for one in part.mentions}) > 1),
        "the setting of more": _is_setting(part, mention) * (1 - sum(own) / weight) * (kind == "place"),
        "whose": float(
            any(0 <= other.start - mention.end < 2 for other in part.mentions) and kind == "person"
        ),
        "qualifies the next": float(
            not mention.is_name and any(map(rarity, words[mention.end : mention.end + 1]))
        ),
        "last": float(mention.end == len(words)),
        "owns the next": float(any(other.start == mention.end for other in part.mentions)),
        "with no determiner": float(not has_determiner and kind != "person"),
        "located": part.odds["locate"] * (kind in ("person", "place", "item")),
    }
    return features | {
        f"after {name}": float(bool(before) and before[-1] in some) for name, some in _BEFORE.items()
    }


def _is_setting(part: Part, mention: Mention) -> bool:
    return bool(_SETTING.search(" ".join(part.clause.words[: mention.start])))


def _named_nearby(line: Line, part: Part) -> dict[str, float]:
    """The subjects of the other clauses, and how near each is, as in: I saw the pegs. What happened?"""
    at = next(at for at, other in enumerate(line.parts) if other is part)
    found: dict[str, float] = {}
    for number, other in enumerate(line.parts):
        for one in other.mentions if other is not part else ():
            is_vague = line.kind_of(one.key) == "question" and rarity(other.clause.words[one.end - 1]) < 0.9
            if not is_vague and one.key != line.context.listener:
                nearness = (1 if number < at else 0.6) / abs(at - number) / (1 + other.clause.is_question)
                # A clause's first noun is likelier to be its point.
                nearness *= 1 if one.start == other.mentions[0].start else 0.7
                nearness *= 0.5 if _is_setting(other, one) else 1
                found[one.key] = max(found.get(one.key, 0), nearness)
    return found
