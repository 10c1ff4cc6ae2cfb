"""The report for lines: agents beside chance and the baselines, on tasks that the records themselves hold."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from jazz import install, omnibook, weimar
from jazz.lines.listener import FEWEST_TO_LEARN_FROM
from middleham.records import Entry
from middleham.text import plain
from scoring.replay import Replay
from scoring.report.breakdown import Origin
from scoring.report.grouping import Contestant, Group, baseline_tally
from scoring.report.lines.figures import Answer, Tasks, position_figures, task_scores
from scoring.report.lines.tables import lines_tables, ranked
from scoring.report.paired import Cell, Measure, Play, Side, all_pairs
from scoring.report.paired_tables import paired_tables
from scoring.report.section import Section
from scoring.report.summary import UNREPLAYABLE, Summary
from scoring.report.table import Table
from scoring.report.viewer import episode_view
from scoring.report.wording import BASELINE, count, first_few
from world.lines.episode import LinesEpisode
from world.lines.rule_set import Lines

_MEASURES = {"score": Measure("score", "Accuracy", widest=1)}
_LICENCES = {weimar.LABEL: weimar.LICENCE, omnibook.LABEL: install.LICENCE}


class LinesReport:
    template = "lines.html"
    assets = ()
    unit = "tune"
    measures = _MEASURES

    def totals(self, sections: Sequence[Section]) -> Entry:
        return {}

    def measure(self, replayed: Replay, summary: Summary) -> None:
        if not (replayed.over and replayed.result["scores"]):
            summary.outcome = UNREPLAYABLE
            return
        summary.outcome = "won" if replayed.result["success"] else "lost"
        summary.scores, summary.details = replayed.result["scores"], _answer(replayed)

    def forfeit(self, replayed: Replay, summary: Summary) -> None:
        summary.scores, summary.details = {"score": 0.0}, _answer(replayed)._replace(chosen=0)

    def sides(self, group: Group) -> list[Side]:
        """The agents, and the baselines. One whose name an agent has is told apart."""
        tasks = Tasks(_answers(*group.as_losses().contestants))

        def cells(scores: Mapping[str, float]) -> dict[Cell, list[Play]]:
            return {Cell(tasks.origins[task].tune, task): [Play({"score": scores[task]})] for task in scores}

        taken = {contestant.name for contestant in group.contestants}
        sides = [Side(name + BASELINE * (name in taken), cells(own)) for name, own in tasks.baselines.items()]
        for one in group.contestants:
            if_lost = cells(task_scores(_answers(one.as_losses()))) if one.left_out_in_play else None
            sides.append(Side(one.name, cells(task_scores(_answers(one))), one.marks, if_lost=if_lost))
        return [replace(side, is_right_or_wrong=True) for side in sides]

    def transcript(self, replayed: Replay) -> Entry:
        return episode_view(replayed, Lines.profile)

    def analyse(self, group: Group) -> Entry:
        answers = _answers(*group.contestants)
        tasks = Tasks(answers)
        agents: list[Entry] = [
            contestant.tally() | tasks.standing(task_scores(own)) | {"positions": position_figures(own)}
            for contestant in group.contestants
            for own in [_answers(contestant)]
        ]
        agents.sort(key=lambda agent: (not agent["tasks"], agent["mostly_unusable"], -(agent["score"] or 0)))
        sides = {side.name: side for side in self.sides(group)}
        return {
            "unit": self.unit,
            "paired": all_pairs([sides[agent["name"]] for agent in agents], _MEASURES),
            "corpus": min((answer.corpus for answer in answers), default=None),
            "tasks": len(tasks.origins),
            "tunes": len({origin.tune for origin in tasks.origins.values()}),
            "levels": tasks.levels,
            "agents": agents,
            "baselines": [
                baseline_tally(name, len(scores)) | tasks.standing(scores)
                for name, scores in tasks.baselines.items()
            ],
            "limits": list(_limits(answers, agents, len(tasks.origins))),
            "comparisons": {},
        }

    def tables(self, results: Entry) -> dict[str, Table]:
        return paired_tables(results, _MEASURES) | lines_tables(results)

    def drawings(self, results: Entry) -> Entry:
        return {
            "ranked": {level: ranked(results, level) for level in results["levels"]},
            "browser": {"town": None, "modes": {}, "scores": {"score": "Score"}},
            "credit": _LICENCES.get(results["corpus"]),
        }


def _answer(replayed: Replay) -> Answer:
    game = replayed.game
    assert isinstance(game, LinesEpisode)
    task, source = game.task, game.task.source
    return Answer(
        task.id,
        game.deal["level"],
        plain(str(game.deal.get("corpus", ""))),
        Origin(source.tune, source.player, source.style),
        source.model_composed,
        task.answer,
        game.chosen or 0,
        task.baselines,
    )


def _answers(*contestants: Contestant) -> list[Answer]:
    return [episode.details for contestant in contestants for episode in contestant.scored]


def _limits(answers: Sequence[Answer], agents: Sequence[Entry], tasks: int) -> Iterator[str]:
    if not answers:
        yield "No episode was scored, so nothing can be concluded."
    if any(answer.model_composed for answer in answers):
        yield "Some or all of these solos are model-composed, and say nothing about hearing a real musician."
    if unfitted := sorted({answer.level for answer in answers if "listener" not in answer.baselines}):
        yield (
            f"This corpus is too small to fit the listener at the {' or the '.join(unfitted)} level. For "
            f"each task, it needs {FEWEST_TO_LEARN_FROM} others that share no tune with it."
        )
    if short := [f"{agent['name']} {agent['tasks']:,}" for agent in agents if 0 < agent["tasks"] < tasks]:
        yield (
            f"Not every agent answered all {count(tasks, 'task')} ({first_few(short)}). The baselines' "
            "accuracy is over all of them. Differences use only the tasks that both sides have."
        )
    if single := [agent["name"] for agent in agents if agent["tunes"] == 1]:
        yield f"One tune gives no interval: nothing can be concluded about {first_few(single)}."
