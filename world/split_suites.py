"""A rule set's suite in one of the named splits."""

from collections import defaultdict
from dataclasses import replace

from middleham.errors import BadInput
from middleham.splits import Split, in_split
from middleham.text import text_hash
from world.contract import RuleSet
from world.sources import Sources
from world.suites import MOST_EPISODES, Suite, SuiteOptions

# Of a corpus's tunes, validation and test each get one in this many.
_HELD_OUT = 10


def split_suite(rules: RuleSet, options: SuiteOptions, sources: Sources) -> Suite:
    """With no split, it is the suite as it stands."""
    options.check_fit(rules.brief)
    if options.split is None:
        return rules.suite(options, sources)
    if options.seed_list:
        raise BadInput("a split chooses the seeds: give it or a list of seeds, not both")
    if "seed_list" not in rules.brief.settings:
        return _part_of_a_corpus(rules, options, options.split, sources)
    suite = rules.suite(options, sources)
    return replace(suite, cases=in_split(suite.cases, options.split))


def _part_of_a_corpus(rules: RuleSet, options: SuiteOptions, split: Split, sources: Sources) -> Suite:
    """Tasks from one tune overlap, so a tune is never shared between splits."""
    suite = rules.suite(options.model_copy(update={"seeds": MOST_EPISODES}), sources)
    group_of = {case.cell: suite.groups.get(case.cell, case.cell) for case in suite.cases}
    groups = sorted(set(group_of.values()), key=text_hash)
    held = max(1, round(len(groups) / _HELD_OUT))
    if len(groups) <= 2 * held:
        raise BadInput(f"three splits need three tunes or more, and this corpus has {len(groups)}")
    own = set(
        {"test": groups[:held], "validation": groups[held : 2 * held], "train": groups[2 * held :]}[split]
    )
    by_level = defaultdict(list)
    for case in suite.cases:
        if case.repeat == 0 and group_of[case.cell] in own:
            by_level[case.start.get("level")].append(case.cell)
    cells = {cell for at_level in by_level.values() for cell in at_level[: options.seeds]}
    notice = f"The {split} split has {len(own)} of its {len(groups)} tunes."
    cases = [case for case in suite.cases if case.cell in cells]
    return replace(suite, cases=cases, notices=[*suite.notices, notice])
