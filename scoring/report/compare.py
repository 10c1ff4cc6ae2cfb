"""Compares two named agents, and says what came of it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from middleham.errors import BadInput
from middleham.records import Entry
from middleham.text import shorten
from scoring.estimates import MOST_UNITS, POWER
from scoring.report.grouping import Group, group_episodes
from scoring.report.loading import load_episodes
from scoring.report.notes import group_notes
from scoring.report.paired import Side, compare_sides
from scoring.report.paired_tables import cautions, method, names
from scoring.report.rules import report_for
from scoring.report.section import Section
from scoring.report.wording import BASELINE, count, figure, p_value, percent, signed_span

_MOST_NAMES = 30


def compare(
    paths: Sequence[Path], a: str, b: str, score: str | None = None, section: int | None = None
) -> Entry:
    """`a` less `b`. Sections are numbered from 0, as in a report's JSON."""
    if a == b:
        raise BadInput("--a and --b name the same agent: name two")
    episodes, notices = load_episodes(paths, None)
    groups = group_episodes(episodes)
    sides = [{side.name: side for side in report_for(one.conditions.rules).sides(one)} for one in groups]
    index = _section_of(groups, sides, (a, b), section)
    group = groups[index]
    rules = report_for(group.conditions.rules)
    score = next(iter(rules.measures)) if score is None else score
    if score not in rules.measures:
        raise BadInput(
            f"the {group.conditions.rules} rules have no score '{shorten(score, 40)}': "
            f"choose {', '.join(rules.measures)}"
        )
    one, other, measure = sides[index][a], sides[index][b], rules.measures[score]
    pair = compare_sides(one, other, measure.key, measure.widest)
    if pair is None:
        raise BadInput(
            f"{a} and {b} have no scored cell in common: {a} has {count(len(one.cells), 'cell')} and {b} "
            f"{len(other.cells):,}. Play both on the same {rules.unit}s, and at shared tables together"
        )
    both = [player for player in group.contestants if any(_stands_for(name, player.name) for name in (a, b))]
    two = replace(group, contestants=both)
    warnings = [*group_notes(two), *cautions([pair], rules.unit)]
    warnings += [
        f'{name} is the agent of that name. For the baseline, name "{name}{BASELINE}".'
        for name in (a, b)
        if name + BASELINE in sides[index]
    ]
    if pair["if_lost"]:
        pair["if_lost"]["agents"] = {
            agent["name"]: {
                "score": agent[f"{score}_if_lost"],
                "success_rate": agent.get("success_rate_if_lost"),
            }
            for agent in Section.of(two, rules).results["agents"]
            if agent["left_out_in_play"]
        }
    if left_out := len(one.cells.keys() | other.cells.keys()) - pair["cells"]:
        warnings.append(f"Left out: {count(left_out, 'cell')} that they don't share.")
    about = {"score": score, "higher_is_better": measure.higher_is_better, "unit": rules.unit}
    return pair | about | {"section": index, "warnings": warnings, "notices": notices}


def in_words(pair: Entry) -> list[str]:
    (a, b), unit, more = names(pair), pair["unit"], pair["more_units"]
    lines = [
        f"{a} less {b}, on {pair['score']}{'' if pair['higher_is_better'] else ' (lower is better)'}",
        f"  Difference    {pair['difference']:+z.3f}",
        f"  95% interval  {signed_span(pair['interval'])}",
        f"  p             {p_value(pair['p'])}",
        f"  Cells         {pair['cells']:,}, in {count(pair['units'], unit)}",
    ]
    if lost := pair["if_lost"]:
        lines += [
            "If the episodes left out were losses",
            f"  Difference    {lost['difference']:+z.3f}",
            f"  95% interval  {signed_span(lost['interval'])}",
            f"  p             {p_value(lost['p'])}",
        ]
        for name, own in lost["agents"].items():
            wins = "" if own["success_rate"] is None else f", and wins {percent(own['success_rate'])}"
            lines.append(f"  {name} scores {figure(own['score'], '.3f')}{wins}")
    if pair["in_doubt"]:
        lines.append("The comparison is in doubt: it hangs on the episodes that were left out.")
    elif more == 0:
        lines.append(f"{a if (pair['difference'] > 0) == pair['higher_is_better'] else b} is ahead.")
    elif more:
        lines.append(
            f"The comparison is open. About {count(more, f'more {unit}')} would settle it {POWER:.0%} of the "
            "time, if the true difference is the one seen."
        )
    elif pair["p"] is not None:
        lines.append(
            f"The comparison is open. A difference so small would not show in {MOST_UNITS:,} {unit}s."
        )
    return [
        *lines,
        f"{method(unit)} p is not adjusted for any other pairs that you compare.",
        *pair["warnings"],
    ]


def _stands_for(side: str, contestant: str) -> bool:
    """A report may split a contestant into rows by the keys of its jazz tasks."""
    return side in (contestant, f"{contestant} (transposed)")


def _section_of(
    groups: Sequence[Group], sides: Sequence[dict[str, Side]], wanted: tuple[str, str], chosen: int | None
) -> int:
    known = sorted({name for found in sides for name in found})
    for name in wanted:
        if name not in known:
            listed = ", ".join(known[:_MOST_NAMES]) + ", ..." * (len(known) > _MOST_NAMES)
            raise BadInput(
                f"there is no agent '{shorten(name, 200)}' in these episodes: choose from {listed}"
            )
    shared = [index for index, found in enumerate(sides) if found.keys() >= set(wanted)]
    if chosen in shared or (chosen is None and len(shared) == 1):
        return shared[0] if chosen is None else chosen
    both = " and ".join(wanted)
    if not shared:
        places = (
            f"{name} is in {_described(groups, [at for at, found in enumerate(sides) if name in found])}"
            for name in wanted
        )
        raise BadInput(f"{both} are in different sections, which can't be compared: {'. '.join(places)}")
    trouble = "are in several sections" if chosen is None else f"are not both in section {chosen}"
    raise BadInput(f"{both} {trouble}: choose with --section from {_described(groups, shared)}")


def _described(groups: Sequence[Group], indexes: Sequence[int]) -> str:
    def conditions(group: Group) -> str:
        fields = group.conditions._asdict().items()
        return ", ".join(name if value is True else f"{name} {value}" for name, value in fields if value)

    return "; ".join(f"section {index} ({conditions(groups[index])})" for index in indexes)
