"""The report that any rule set gets from its profile: scores, wins, comparisons, failures and costs."""

from collections.abc import Sequence

from middleham.records import Entry
from scoring.replay import Replay
from scoring.report import plots
from scoring.report.comparison import Comparison
from scoring.report.grouping import Contestant, Group
from scoring.report.section import Section, Table
from scoring.report.standard_tables import standard_tables
from scoring.report.summary import UNREPLAYABLE, Summary
from scoring.report.viewer import episode_view, usual_town
from scoring.statistics import mean
from world.contract import RuleSet

_NO_SHIFT = dict.fromkeys(("rank_shift", "shift_interval", "shift_beyond_noise"))


class StandardReport:
    template = "standard.html"
    assets = ()

    def __init__(self, rules: RuleSet) -> None:
        self.profile, self._fallback = rules.profile, rules.brief.prompting.fallback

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
        for key, mode in self.profile.failure_modes.items():
            if found := mode.find(turns):
                summary.failures[key] = [turn["turn"] for turn in found]

    def transcript(self, replayed: Replay) -> Entry:
        return episode_view(replayed, self.profile)

    def totals(self, sections: Sequence[Section]) -> Entry:
        return {}

    def analyse(self, group: Group) -> Entry:
        profile = self.profile
        comparison = Comparison(
            group.contestants, {name: score.key for name, score in profile.scores.items()}
        )
        shifts = comparison.shifts(*profile.ablation) if profile.ablation else {}
        objectives = sorted({episode.objective for _, episode in group.episodes() if episode.scored})
        agents = [
            contestant.tally()
            | comparison.standing(contestant.name)
            | shifts.get(contestant.name, _NO_SHIFT)
            | self._play(contestant, objectives)
            for contestant in group.contestants
        ]
        for agent in agents if "full" in profile.scores else ():
            # Where no term leans on the judge, the hard score is the full one.
            agent.setdefault("hard", agent["full"])
        first = next(iter(profile.scores))
        agents.sort(
            key=lambda agent: (not agent[f"{first}_rank"], not agent["episodes"], -(agent[first] or 0))
        )
        return {
            "agents": agents,
            "objectives": objectives,
            "limits": comparison.limits(),
            "caveats": [caveat for caveats in profile.caveats.values() for caveat in caveats],
            "comparisons": {score: comparison.tests(score) for score in profile.scores},
            "failures": [
                {"agent": name, "mode": mode, "file": episode.file, "turns": turns}
                for name, episode in group.episodes()
                for mode, turns in episode.failures.items()
            ],
        }

    def tables(self, results: Entry) -> dict[str, Table]:
        return standard_tables(self.profile, self._fallback, results)

    def drawings(self, results: Entry) -> Entry:
        profile, agents = self.profile, results["agents"]
        return {
            "profile": profile,
            "intervals": plots.interval_axis(agents, list(profile.scores)),
            "slopes": profile.ablation and plots.slopes(agents, *profile.ablation),
            "costs": {score: plots.cost_scatter(agents, score) for score in profile.scores},
            "browser": {
                "town": usual_town(profile),
                "modes": {key: mode.label for key, mode in profile.failure_modes.items()},
                "scores": {score.key: score.label for score in profile.scores.values()},
            },
        }

    def _play(self, contestant: Contestant, objectives: Sequence[str]) -> Entry:
        episodes = contestant.scored
        replayed = [episode for episode in episodes if episode.counts]
        actions = sum(episode.counts["actions"] for episode in replayed)
        return {
            "success_rate": _success_rate(episodes),
            "success_by_objective": {
                objective: _success_rate([episode for episode in episodes if episode.objective == objective])
                for objective in objectives
            },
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


def _success_rate(episodes: Sequence[Summary]) -> float | None:
    return _mean_of([episode.outcome == "won" for episode in episodes])


def _mean_of(values: Sequence[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return mean(known) if known else None
