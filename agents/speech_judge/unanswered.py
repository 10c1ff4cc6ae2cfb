"""When a listener does better to admit that they have no answer than to offer the nearest."""

from agents.speech_judge.parts import Line, Part
from agents.speech_judge.subjects import rarity
from middleham.speech import Act

_FAINT = 0.34
# Likenesses to a subject's answers, and to its examples.
_UNLIKE_ANSWERS, _UNLIKE_EXAMPLES = 0.2, 0.3


def is_a_poor_menu(line: Line, part: Part, acts: list[Act], odds: dict[Act, float]) -> bool:
    """Whether no subject is the likeliest, and its rivals are faint guesses that the clause does not name."""
    named = {one.key for one in part.mentions if one.is_name}.union(line.context.pending)
    return acts[0].about is None and not any(act.about in named or odds[act] >= _FAINT for act in acts[1:])


def is_beyond(line: Line, part: Part, key: str | None) -> bool:
    """Whether a follow-up asks for something of which the subject just spoken of has nothing."""
    context = line.context
    if key is None or [key] != line.mentioned[:1] or key not in context.answers or key in context.pending:
        return False
    if context.asked or any(one.key == key for each in line.parts for one in each.mentions):
        return False
    meaning, words = part.encoding.meaning, part.clause.words
    return (
        any(rarity(word) > 0.6 for word in words)
        and key not in line.recall.sharing(words)
        and line.recall.alike(meaning)[key] < _UNLIKE_ANSWERS
        and max(line.index.entries[key].likenesses(meaning), default=0) < _UNLIKE_EXAMPLES
    )
