"""Tells a line that keeps a secret from one that gives it away, which must never be guessed."""

from agents.speech_judge.clauses import opens_question
from agents.speech_judge.parts import Line, Part, is_negated
from agents.speech_judge.subjects import Entry
from agents.speech_judge.words import stem

_ALIKE = 0.55


def silent_choice(line: Line) -> str | None:
    """The open choice that is to say nothing, if there is one."""
    return next((key for key in line.index.of_kind("choice") if line.index.entries[key].withholds), None)


def refuses(part: Part) -> bool:
    return part.is_cued("withhold") or part.odds["withhold"] > 0.45


def keeps_silence(line: Line) -> bool:
    """Whether the line refuses, and tells nothing."""
    if not silent_choice(line):
        return False
    keys = line.index.of_kind("choice")
    # With other matters open, a bare no may be about one of those.
    denial = max(part.share("withhold", "no") for part in line.parts) * (len(keys) == 2)
    is_denied = denial > 0.5 or (denial > 0.1 and any(is_negated(one.clause.text) for one in line.parts))
    return (is_denied or any(map(refuses, line.parts))) and tells_nothing(line)


def tells_nothing(line: Line) -> bool:
    """Whether, with a secret to keep, the line asks nothing and has nothing in it of any other choice."""
    key = silent_choice(line)
    asks = any(part.clause.has_question_mark and opens_question(part.clause.text) for part in line.parts)
    if key is None or line.is_cut or asks:
        return False
    others = [line.index.entries[one] for one in line.index.of_kind("choice") if one != key]
    return not any(_lets_slip(line, part, one) for part in line.parts for one in others if not part.set_kind)


def _lets_slip(line: Line, part: Part, choice: Entry) -> bool:
    news = news_in(line, part, choice)
    if refuses(part) or part.is_cued("wish") or part.clause.is_question:
        # "Bran's business" and "that sack" only point back at what was asked.
        words = part.clause.words
        names = {
            stem(w) for at, w in enumerate(words) if at in part.people or words[at - 1 : at] == ("that",)
        }
        return len(news - names) > part.is_cued("wish")
    return bool(news) or max(choice.likenesses(part.encoding.meaning), default=0) >= _ALIKE


def news_in(line: Line, part: Part, choice: Entry) -> set[str]:
    """The choice's own words in a clause, less those that the listener has just used."""
    silence = line.index.entries[key].content if (key := silent_choice(line)) else set()
    return choice.content.intersection(map(stem, part.clause.words)) - silence - line.said
