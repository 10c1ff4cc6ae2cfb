"""The report that any rule set gets from its profile: scores, wins, comparisons, failures and costs."""

from collections import defaultdict
from collections.abc import Sequence

from middleham.records import SOLO, VERSION, Entry
from scoring.replay import Replay
from scoring.report import plots
from scoring.report.calibration import calibration_figures, calibration_tables
from scoring.report.comparison import fair_comparison
from scoring.report.conduct import conduct_cases, conduct_figures, conduct_of
from scoring.report.grouping import Contestant, Group
from scoring.report.levels import Levels
from scoring.report.paired import Cell, Measure, Play, Side, all_pairs
from scoring.report.paired_tables import paired_tables
from scoring.report.section import Section
from scoring.report.sides import side_figures, side_tables
from scoring.report.standard_tables import standard_tables
from scoring.report.summary import UNREPLAYABLE, Summary
from scoring.report.table import Table
from scoring.report.table_ratings import ratings_table, table_ratings
from scoring.report.viewer import episode_view, usual_town
from scoring.report.wins import win_figures
from scoring.statistics import mean
from world.contract import RuleSet

_NO_SHIFT = dict.fromkeys(("rank_shift", "shift_interval", "shift_beyond_noise"))


class StandardReport:
    template = "standard.html"
    assets = ()
    unit = "seed"

    def __init__(self, rules: RuleSet) -> None:
        self.profile, self._fallback = rules.profile, rules.brief.prompting.fallback
        self.measures = {
            name: Measure(score.key, score.title, widest=score.highest - score.lowest)
            for name, score in self.profile.scores.items()
        }
        # Programs read these rule sets' `_interval` as CrucibleBench's bootstrap.
        self._keeps_bootstrap = rules.record_version == VERSION
        self._levels, self._first_score = Levels(rules), next(iter(self.profile.scores.values()))

    def measure(self, replayed: Replay, summary: Summary) -> None:
        result = replayed.result
        if summary.difference and not (replayed.over and result["scores"]):
            summary.outcome = UNREPLAYABLE
            return
        summary.outcome = "won" if result["success"] else "lost"
        summary.turns = result["turns"]
        summary.scores = result["scores"]
        # A published run played `look` where its request failed, which was not the model's choice.
        unchosen = replayed.record.header.get("api_error_turns", ())
        turns = [turn for turn in replayed.turns if turn["action"] and turn["turn"] not in unchosen]
        summary.counts = {"actions": len(turns), "invalid": sum(not turn["valid"] for turn in turns)}
        summary.conduct = conduct_of(replayed, self.profile)
        if self.profile.confidence:
            summary.confidence = self.profile.confidence(result, summary.seat or SOLO)
        for key, mode in self.profile.failure_modes.items():
            if found := mode.find(turns):
                summary.failures[key] = [turn["turn"] for turn in found]

    def forfeit(self, replayed: Replay, summary: Summary) -> None:
        summary.scores = {score.key: float(score.lowest) for score in self.profile.scores.values()}

    def sides(self, group: Group) -> list[Side]:
        return [_side(contestant) for contestant in group.contestants]

    def transcript(self, replayed: Replay) -> Entry:
        return episode_view(replayed, self.profile)

    def totals(self, sections: Sequence[Section]) -> Entry:
        return {}

    def analyse(self, group: Group) -> Entry:
        profile = self.profile
        comparison = fair_comparison(group.contestants, profile.scores)
        shifts = comparison.shifts(*profile.ablation) if profile.ablation else {}
        objectives = sorted({episode.objective for _, episode in group.episodes() if episode.scored})
        has_sides = profile.rated_by_seat and group.conditions.against
        agents: list[Entry] = [
            contestant.tally()
            | comparison.standing(contestant.name)
            | shifts.get(contestant.name, _NO_SHIFT)
            | win_figures(contestant.scored, objectives)
            | self._play(contestant)
            | ({"conduct": conduct_figures(contestant, profile)} if profile.conduct else {})
            | self._levels.figures(contestant, group)
            | ({"calibration": calibration_figures(contestant.scored)} if profile.confidence else {})
            | ({"by_seat": side_figures(contestant, self._first_score)} if has_sides else {})
            for contestant in group.contestants
        ]
        for agent in agents if "full" in profile.scores else ():
            # Where no term leans on the judge, the hard score is the full one.
            agent.setdefault("hard", agent["full"])
        for agent in () if self._keeps_bootstrap else agents:
            agent |= {f"{score}_interval": agent[f"{score}_t_interval"] for score in profile.scores}
        first = next(iter(profile.scores))
        agents.sort(
            key=lambda agent: (
                not agent["episodes"],
                agent["mostly_unusable"],
                not agent[f"{first}_rank"],
                -(agent[first] or 0),
            )
        )
        sides = {side.name: side for side in self.sides(group)}
        of_tables: Entry = {"conduct_cases": conduct_cases(group)} if profile.conduct else {}
        if group.conditions.against == "players":
            of_tables["ratings"] = table_ratings(group, profile.scores[first].key, profile.rated_by_seat)
        return {
            **of_tables,
            **self._levels.about(group),
            "unit": self.unit,
            "paired": all_pairs([sides[agent["name"]] for agent in agents], self.measures),
            "agents": agents,
            "objectives": objectives,
            "limits": comparison.limits(self._keeps_bootstrap),
            "caveats": [caveat for caveats in profile.caveats.values() for caveat in caveats],
            "comparisons": {score: comparison.tests(score) for score in profile.scores},
            "failures": [
                {"agent": name, "mode": mode, "file": episode.file, "turns": turns}
                for name, episode in group.episodes()
                for mode, turns in episode.failures.items()
            ],
        }

    def tables(self, results: Entry) -> dict[str, Table]:
        rest = standard_tables(self.profile, self._fallback, results, self._keeps_bootstrap)
        rated = {"ratings": ratings_table(results["ratings"])} if "ratings" in results else {}
        agents = results["agents"]
        parts = (
            self._levels.tables(results) | side_tables(agents, self._first_score) | calibration_tables(agents)
        )
        leading = {key: rest[key] for key in ("leaderboard", "success") if key in rest}
        return paired_tables(results, self.measures) | rated | leading | parts | rest

    def drawings(self, results: Entry) -> Entry:
        profile, agents = self.profile, results["agents"]
        return {
            "profile": profile,
            "intervals": plots.interval_axis(agents, list(profile.scores)),
            "slopes": profile.ablation and plots.slopes(agents, *profile.ablation),
            "costs": {score: plots.cost_scatter(agents, score) for score in profile.scores},
            "browser": {
                "town": usual_town(profile),
                "modes": {key: mode.label for key, mode in profile.failure_modes.items()}
                | {key: conduct.label for key, conduct in profile.conduct.items()},
                **({"modes_title": "Conduct"} if profile.conduct else {}),
                "scores": {score.key: score.label for score in profile.scores.values()},
            },
        }

    def _play(self, contestant: Contestant) -> Entry:
        episodes = contestant.scored
        replayed = [episode for episode in episodes if episode.counts]
        actions = sum(episode.counts["actions"] for episode in replayed)
        return {
            "turns_to_win": _mean_of([episode.turns for episode in episodes if episode.outcome == "won"]),
            "invalid_share": sum(one.counts["invalid"] for one in replayed) / actions if actions else None,
            "dimensions": {
                part: _mean_of([episode.scores.get(part) for episode in episodes])
                for part in self.profile.parts
            },
            "failure_modes": {
                mode: _mean_of([mode in episode.failures for episode in replayed])
                for mode in self.profile.failure_modes
            },
        }


def _side(contestant: Contestant) -> Side:
    cells = defaultdict(list)
    for one in contestant.scored:
        cells[Cell(one.seed or 0, one.game)].append(Play(one.scores, one.seat, one.table))
    if_lost = _side(contestant.as_losses()).cells if contestant.left_out_in_play else None
    return Side(contestant.name, dict(cells), contestant.marks, if_lost=if_lost)


def _mean_of(values: Sequence[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return mean(known) if known else None
