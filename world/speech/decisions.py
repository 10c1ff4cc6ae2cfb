"""What is done with a judge's readings of a line: the acts to play, or the ones to ask back about."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from middleham.speech import Act, Context, Reading

SMALL_TALK = frozenset(
    {"greet", "farewell", "introduce", "thank", "praise", "sympathise", "confide", "joke", "remark"}
)
_ANSWERS = frozenset({"agree", "decline"})
_NEVER_GUESSED = frozenset({"insult", "bribe", "claim", "promise", "accuse", "choose"})
_MOST_OFFERED = 4

# Whether an act would cost the speaker something, once the acts before it in the line have been played.
WouldHarm = Callable[[Act, Sequence[Act]], bool]


@dataclass(frozen=True, slots=True)
class Decision:
    """`acts` are the clear parts of a line. While anything is `offered` none is played, and all are kept."""

    acts: tuple[Act, ...]
    offered: tuple[Act, ...] = ()
    before: tuple[Reading, ...] = ()
    after: tuple[Reading, ...] = ()

    def answered(self, act: Act | None) -> list[Reading]:
        """The line with one of the offered acts in place of its doubtful part, or without that part."""
        return [*self.before, *([as_plain(act)] if act else []), *self.after]

    def followed_by(self, readings: Sequence[Reading]) -> list[Reading]:
        """The clear parts, and then a new line. A new yes, no or promise replaces an earlier one."""
        final = _ANSWERS | {"promise", "choose"}
        is_replaced = any(reading.likely[0].kind in final for reading in readings)
        return [*(as_plain(act) for act in self.acts if not (is_replaced and act.kind in final)), *readings]


def as_plain(act: Act) -> Reading:
    return Reading((act,), "plain")


def decide(readings: Sequence[Reading], context: Context, would_harm: WouldHarm) -> Decision:
    readings = _in_playing_order(readings, context)
    acts: list[Act] = []
    doubts: list[int] = []
    for number, reading in enumerate(readings):
        if reading.likely[0] in acts:
            continue
        if _is_clear(reading, context, lambda act: would_harm(act, acts)):
            acts.append(reading.likely[0])
        else:
            doubts.append(number)
    has_point = any(act.kind not in SMALL_TALK for act in acts)
    weighty = [number for number in doubts if not _is_aside(readings[number], has_point, bool(acts))]
    if acts and not weighty:
        return Decision(tuple(acts))
    number = next((one for one in weighty if readings[one].likely[0].kind not in SMALL_TALK), weighty[0])
    before, doubt, after = readings[:number], readings[number], readings[number + 1 :]
    return Decision(tuple(acts), doubt.likely[:_MOST_OFFERED], tuple(before), tuple(after))


def _in_playing_order(readings: Sequence[Reading], context: Context) -> list[Reading]:
    """A yes or no answers what was asked before the line, and never a question that the line itself draws."""
    answers = [one for one in readings if one.likely[0].kind in _ANSWERS and one.likely[0].about is None]
    others = [one for one in readings if one not in answers]
    if all(one.likely[0].kind in SMALL_TALK for one in others):
        return list(readings)
    if context.asked:
        return [*answers, *others]
    # With nothing asked, a no may still take back a promise.
    return [*(one for one in answers if one.likely[0].kind == "decline"), *others]


def _is_clear(reading: Reading, context: Context, would_harm: Callable[[Act], bool]) -> bool:
    act = reading.likely[0]
    if reading.certainty == "plain":
        return True
    if act.kind in _NEVER_GUESSED or (act.kind == "agree" and context.asked) or would_harm(act):
        return False
    return reading.certainty == "likely" or all(one.kind in SMALL_TALK for one in reading.likely)


def _is_aside(reading: Reading, has_point: bool, has_acts: bool) -> bool:
    """Whether a doubtful part can be passed over, beside the line's clear parts."""
    light = [act.kind in SMALL_TALK for act in reading.likely]
    if has_point:
        return light[0] or (reading.certainty == "unsure" and any(light))
    return has_acts and all(light)
