"""Makes a corpus's tasks, and says what it lacks where it gives none."""

from collections.abc import Sequence
from typing import Any

from jazz.lines.groups import MOST_NOTES_APART, Group, groups_by_level
from jazz.lines.listener import listener_choices
from jazz.lines.tasks import PHRASES, LinesTask, nearest
from jazz.lines.windows import FEWEST_IN_A_LEAD_IN, NOTES_IN_A_PHRASE, Window, windows
from jazz.tunes import Tune


def make_tasks(tunes: Sequence[Tune]) -> tuple[dict[str, list[dict[str, Any]]], dict[str, str]]:
    """Each level's tasks in their stored form, and for a level that has none, what the corpus lacks."""
    # In an order that no renaming of files can change.
    found = [window for tune in sorted(tunes, key=lambda tune: tune.fingerprint) for window in windows(tune)]
    levels = groups_by_level(found)
    tasks = {level: [task.to_json() for task in tasks_of(groups)] for level, groups in levels.items()}
    return tasks, {level: _lack(level, tunes, found) for level, own in tasks.items() if not own}


def tasks_of(groups: Sequence[Group]) -> list[LinesTask]:
    """One for each group. A second would show the same phrases, and so narrow the choice in the first."""
    choices = listener_choices(groups)
    tasks = []
    for index, group in enumerate(groups):
        lead_in, answer = group.members[group.asked].lead_in, group.asked + 1
        _, phrases, sources = zip(*group.members, strict=True)
        tied = nearest(lead_in.notes[-1].pitch, [phrase.notes[0].pitch for phrase in phrases])
        baselines = {"listener": float(choices[index] == group.asked)} if choices else {}
        baselines |= {"nearest-note": (answer in tied) / len(tied), "chance": 1 / PHRASES}
        tasks.append(LinesTask(group.id, lead_in, phrases, sources, answer, baselines))
    return tasks


def _lack(level: str, tunes: Sequence[Tune], found: Sequence[Window]) -> str:
    if (named := len({tune.group for tune in tunes})) < PHRASES:
        return f"a task needs solos on {PHRASES} different tunes, and it has {named}"
    if (usable := len({window.tune.group for window in found})) < PHRASES:
        return (
            f"a task needs {PHRASES} tunes that each have six bars in a row under chord symbols, with at "
            f"least {FEWEST_IN_A_LEAD_IN} notes in the first four and {NOTES_IN_A_PHRASE[0]} to "
            f"{NOTES_IN_A_PHRASE[-1]} in the last two, and it has {usable}"
        )
    tunes_over: dict[object, set[str]] = {}
    for window in found:
        tunes_over.setdefault(window.changes, set()).add(window.tune.group)
    advice = "Add solos on common changes, such as the blues"
    if (most := max(map(len, tunes_over.values()))) < PHRASES:
        return (
            f"a task needs the same two bars of changes, in any key, in {PHRASES} tunes, "
            f"and none are in more than {most}. {advice}"
        )
    needs = f"a task needs phrases from {PHRASES} tunes over the same changes, each unlike the others"
    if level == "hard":
        needs += f", that begin on the same degree and differ by at most {MOST_NOTES_APART} notes in length"
    return f"{needs}, and it has too few. {advice}"
