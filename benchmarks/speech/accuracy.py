"""How often the speech judge's readings are acted on rightly, and how long a line takes.

python -m benchmarks.speech.accuracy [SET...] [--show]
"""

import argparse
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np

from agents import speech_judge
from benchmarks.speech.scenes import Case, cases
from middleham.speech import Act, Context, Reading
from middleham.wire import MAX_LINE
from world.speech.decisions import SMALL_TALK, decide

Outcome = Literal["right", "asked back", "wrong", "harmful"]
_HARMFUL = ("insult", "bribe", "claim", "promise", "accuse", "choose")


def outcome(case: Case, readings: Sequence[Reading]) -> Outcome:
    """Right is all of a line's business played and no other. With none, it is a courtesy that was meant."""
    context = case.context

    def would_harm(act: Act, _: Sequence[Act]) -> bool:
        is_secret = act.about is not None and context.subjects[act.about].kind == "secret"
        return act.kind in _HARMFUL or is_secret or (act.kind == "agree" and context.asked)

    decision = decide(readings, context, would_harm)
    if decision.offered:
        return "asked back"
    played = {_answered_as(act, context) for act in decision.acts}
    meant = [
        {_answered_as(act, context) for act in _serving(acts, decision.acts, context)} for acts in case.meant
    ]
    unmeant = [act for act in played.difference(*meant) if not _is_courtesy(act, context)]
    # To keep a secret costs nothing.
    if any(would_harm(act, ()) and not (act.about or "").endswith(".silence") for act in unmeant):
        return "harmful"
    business = [acts for acts in meant if not any(act.kind in SMALL_TALK for act in acts)]
    is_met = all(acts & played for acts in business) if business else any(acts & played for acts in meant)
    return "right" if is_met and not unmeant else "wrong"


def _serving(meant: frozenset[Act], played: Sequence[Act], context: Context) -> Iterator[Act]:
    """The acts that were meant, and those of `played` that get as good an answer."""
    yield from meant
    # A remark with no manner gets an answer that fits any.
    manners = {act.manner for act in meant if act.kind == "remark"}
    if manners:
        yield from (a for a in played if a.kind == "remark" and (None in manners or a.manner is None))
    keys = {act.about for act in meant if act.kind in ("ask", "locate")}
    keys |= {*context.mentioned[:1]} if "more" in keys else set()
    parents = {context.subjects[key].detail_of for key in keys if key} - {None}
    has_no_answer = None in keys or any(act.unanswered is not None for act in meant)
    for act in (act for act in played if act.kind == "ask"):
        parent = act.about and context.subjects[act.about].detail_of
        # It is honest to own to having no answer on a detail.
        is_owned_up = act.unanswered is not None and (has_no_answer or act.about in parents)
        if is_owned_up or (act.about in keys or (parent in keys - {None} and not has_no_answer)):
            yield act


def _answered_as(act: Act, context: Context) -> Act:
    """The town gives one answer to "where is it?" and "what of it?" for an item or a topic."""
    if act.kind == "locate" and act.about and context.subjects[act.about].kind in ("item", "topic"):
        return Act("ask", act.about)
    return Act(act.kind, manner=act.manner) if act.kind in SMALL_TALK else act


def _is_courtesy(act: Act, context: Context) -> bool:
    """The town passes over a "sorry" for which there is no wrong."""
    has_wrong = any(subject.kind == "deed" for subject in context.subjects.values())
    return act.kind in SMALL_TALK or (act.kind == "apologise" and not has_wrong)


def _label(act: Act) -> str:
    return f"{act.manner or act.kind}:{act.about or ''}{'~' * (act.unanswered is not None)}"


def _timed(case: Case, line: str) -> tuple[list[Reading], float]:
    """The quickest of three, to leave out first-time costs. No reading is ever cached."""
    times = []
    for _ in range(3):
        start = time.process_time()
        readings = speech_judge.read(line, case.context)
        times.append(1000 * (time.process_time() - start))
    return readings, min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=["spare", "held_out"])
    parser.add_argument("--show", action="store_true", help="print each line that was not read rightly")
    options = parser.parse_args()
    for name in options.sets:
        every, counts, times = list(cases(name)), Counter[Outcome](), []
        for case in every:
            readings, taken = _timed(case, case.line)
            times.append(taken)
            counts[result := outcome(case, readings)] += 1
            if options.show and result != "right":
                found = [(*map(_label, one.likely), one.certainty) for one in readings]
                print(
                    f"{result}: {case.line} {found}, not {[sorted(map(_label, acts)) for acts in case.meant]}"
                )
        shares = ", ".join(
            f"{result} {count} ({count / len(every):.1%})" for result, count in counts.most_common()
        )
        median, slow, slowest = np.percentile(times, (50, 95, 100))
        longest = _timed(every[0], " ".join(case.line for case in every)[:MAX_LINE])[1]
        print(f"{name}: {len(every)} lines: {shares}")
        print(f"  ms: median {median:.1f}, 95th centile {slow:.1f}, most {slowest:.1f}")
        print(f"  ms for {MAX_LINE} characters: {longest:.1f}")


if __name__ == "__main__":
    main()
