"""A report's shape, and what a rule set provides to be reported on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from middleham.records import Entry
from scoring.replay import Replay
from scoring.report.grouping import Group
from scoring.report.left_out import add_both_ways, left_out_table
from scoring.report.notes import group_notes
from scoring.report.overview import Column, overview_table
from scoring.report.paired import Measure, Side
from scoring.report.summary import Summary
from scoring.report.table import Table
from scoring.report.wording import AGAINST, count

FORMAT = "middleham-report"
VERSION = 1


class RulesReport(Protocol):
    @property
    def template(self) -> str:
        """The file in `templates/` that draws a section."""

    @property
    def assets(self) -> Sequence[str]:
        """The files in `static/` that the template needs, besides those of every report."""

    @property
    def unit(self) -> str:
        """What episodes share when they are not independent, such as a seed."""

    @property
    def measures(self) -> Mapping[str, Measure]:
        """The scores that two agents can be compared on, the usual one first."""

    def totals(self, sections: Sequence["Section"]) -> Entry:
        """Fields for the top of the JSON, from all of its sections."""

    def measure(self, replayed: Replay, summary: Summary) -> None:
        """Adds a finished episode's recomputed scores and counts to its summary."""

    def forfeit(self, replayed: Replay, summary: Summary) -> None:
        """Gives the lowest scores to an episode that its player ended."""

    def sides(self, group: Group) -> list[Side]:
        """Everyone who can be named in a paired comparison."""

    def transcript(self, replayed: Replay) -> Entry:
        """What the page needs to show the episode."""

    def analyse(self, group: Group) -> Entry:
        """The section's JSON. Its `agents` start from `Contestant.tally`, and its `limits` are warnings."""

    def tables(self, results: Entry) -> dict[str, Table]:
        """What `analyse` gave, for people to read."""

    def drawings(self, results: Entry) -> Entry:
        """Whatever else the template needs."""


@dataclass(frozen=True, slots=True)
class Section:
    """Episodes that may be pooled, and what they show."""

    group: Group
    rules: RulesReport
    results: Entry

    @classmethod
    def of(cls, group: Group, rules: RulesReport) -> "Section":
        results = rules.analyse(group)
        is_whole = not any(contestant.left_out_in_play for contestant in group.contestants)
        add_both_ways(results, results if is_whole else rules.analyse(group.as_losses()), rules.measures)
        return cls(group, rules, results)

    @property
    def title(self) -> str:
        conditions = self.group.conditions
        title = f"{conditions.rules.capitalize()} rules{AGAINST.get(conditions.against, '')}"
        title += conditions.split and f", {conditions.split} split"
        title += ", practice" * conditions.practice
        return f"{title}: {corpus}" if (corpus := self.results.get("corpus")) else title

    @property
    def facts(self) -> list[str]:
        conditions, agents = self.group.conditions, self.results["agents"]
        facts = [
            count(len(agents), "agent"),
            count(sum(agent["episodes"] for agent in agents), "scored episode"),
            count(self.results["tasks"], "task")
            if "tasks" in self.results
            else f"judge: {conditions.judge or 'not stated'}",
            conditions.content and f"content: {conditions.content}",
            conditions.source and f"source: {conditions.source}",
        ]
        return [fact for fact in facts if fact]

    @property
    def warnings(self) -> list[str]:
        return [*group_notes(self.group), *self.results["limits"]]

    def tables(self) -> dict[str, Table]:
        tables = self.rules.tables(self.results)
        if left_out := left_out_table(self.results, self.rules.measures):
            paired = {key: table for key, table in tables.items() if key.startswith("paired-")}
            tables = paired | {"left-out": left_out} | tables
        if causes := self.group.error_causes():
            rows = [[cause["agent"], str(cause["episodes"]), cause["cause"]] for cause in causes]
            tables["errors"] = Table("Errors", ["Agent", "Episodes", "Cause"], rows, text_columns=(0, 2))
        return tables

    def to_json(self) -> Entry:
        conditions = self.group.conditions._asdict()
        return {
            **{name: None if value == "" else value for name, value in conditions.items()},
            "warnings": list(group_notes(self.group)),
            **self.results,
            "error_causes": self.group.error_causes(),
            "mismatches": self.group.mismatches(),
            "judge_answered_by": self.group.judge_versions(),
        }


@dataclass(frozen=True, slots=True)
class Report:
    sections: list[Section]
    notices: list[str]

    def agents(self, key: str = "agents") -> list[Entry]:
        """Every section's `agents`, `baselines` or `paired`, each with the index of its section."""
        return [
            agent | {"section": index}
            for index, section in enumerate(self.sections)
            for agent in section.results.get(key, ())
        ]

    def overview(self) -> Table | None:
        """A row for each agent, where there are several rule sets."""
        if len({section.group.conditions.rules for section in self.sections}) < 2:
            return None
        return overview_table(
            [
                Column(one.title, *next(iter(one.rules.measures.items())), one.results["agents"])
                for one in self.sections
            ]
        )

    def assets(self, suffix: str) -> list[str]:
        """The styles or the scripts that its sections need, besides those of every report."""
        names = (name for section in self.sections for name in section.rules.assets)
        return [name for name in dict.fromkeys(names) if name.endswith(suffix)]

    def _totals(self) -> Entry:
        totals: Entry = {}
        for rules in dict.fromkeys(section.rules for section in self.sections):
            totals |= rules.totals([section for section in self.sections if section.rules is rules])
        return totals | (
            {"baselines": baselines} if (baselines := self.agents("baselines")) or totals else {}
        )

    def to_json(self) -> Entry:
        return {
            "format": FORMAT,
            "version": VERSION,
            "paired": self.agents("paired"),
            "agents": self.agents(),
            **self._totals(),
            "sections": [section.to_json() for section in self.sections],
            "notices": self.notices,
        }
