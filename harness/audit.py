"""Has a second judge label the speech of recorded episodes, and replays them under its signals."""

import json
from collections import deque
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from agents import llm_judge, word_judge
from agents.calls import ModelFailed
from agents.entrant import describe_model
from agents.journal import Journal, read_journal
from agents.model_settings import ModelSettings
from harness.families import family_warnings
from harness.meter import Halted, Meter
from harness.progress import Progress
from harness.run_folder import locked
from harness.scheduling import Job, Lane, run_lanes
from middleham.connection import AskJudge
from middleham.errors import BadInput, MiddlehamError
from middleham.places import data_folder, file_stem
from middleham.records import FINISHED, Record
from middleham.signals import Signal, Subjects
from middleham.text import text_hash
from scoring.replay import load_record
from scoring.report.sources import Run, find_sources
from scoring.second_opinion import Relabelled, heard_lines, player_name, relabelled
from world.registry import rule_set


class Audit:
    """With no settings, the second judge is the built-in one."""

    def __init__(self, path: Path, settings: ModelSettings | None, budget: float | None) -> None:
        self.meter = Meter(budget)
        self.second_judge = settings.model if settings else word_judge.NAME
        self.episodes: list[Relabelled] = []
        self.failures: dict[str, str] = {}
        self._files, self.first_judge, rules, models = _finished_records(path)
        self._caller = self.meter.caller(settings, "judge") if settings else None
        self.warnings = [
            warning
            for judge in dict.fromkeys((self.first_judge, self.second_judge))
            for warning in family_warnings(judge, models)
        ]
        # Other settings would give other labels, so they get journals of their own.
        described = (
            describe_model(settings, llm_judge.prompt_for(rule_set(rules).brief)) if settings else None
        )
        identity = text_hash(json.dumps(described))
        is_run = isinstance(next(find_sources(path)), Run) and (path / "episodes").is_dir()
        self._folder = (
            (path if is_run else data_folder()) / "audits" / f"{file_stem(self.second_judge)}-{identity[:8]}"
        )

    def run(self, concurrency: int) -> None:
        with locked(self._folder):
            for journal in self._folder.glob("*.calls"):
                for _, call in read_journal(journal):
                    self.meter.count(call.to_json())
            jobs: deque[Job] = deque(partial(self._relabel, path) for path in self._files)
            with Progress(len(jobs), 0, self.meter) as self._progress:
                work = run_lanes([Lane(jobs, concurrency)], concurrency, lambda: self.meter.halt is not None)
                self.meter.run(work, self._progress.tick)

    async def _relabel(self, path: Path) -> None:
        try:
            record = load_record(path)
            judge = self._judge_for(record)
            signals = {move: await judge(*speech) for move, speech in heard_lines(record).items()}
            self.episodes += relabelled(record, signals)
            self._progress.done += 1
        except Halted:
            pass
        except (ModelFailed, BadInput) as failure:
            self.failures[str(path)] = str(failure)
            self._progress.failed(path.stem, str(failure))
        except OSError as error:
            self.meter.stop(MiddlehamError(f"can't write to {self._folder}: {error.strerror}"))

    def _judge_for(self, record: Record) -> AskJudge:
        if self._caller is None:
            return _by_words
        return self._caller.as_judge(
            Journal(self._folder / f"{file_stem(str(record.header.get('id')))}.calls")
        )[1]


async def _by_words(npc: str, message: str, subjects: Subjects | None) -> Signal:
    return word_judge.signal_for(npc, message, subjects)


def _finished_records(path: Path) -> tuple[Sequence[Path], str, str, list[str]]:
    """The files to audit, their judge and rules, and the models that played."""
    files: dict[object, Path] = {}
    conditions: set[tuple[str, ...]] = set()
    models: list[str] = []
    for source in find_sources(path):
        for file in source.files() if isinstance(source, Run) else [source]:
            record = load_record(file)
            header = record.header
            if any(seat.end["outcome"] in FINISHED for seat in record.by_seat().values()):
                files[str(header.get("id", file))] = file
                conditions.add(tuple(str(header.get(key)) for key in ("judge", "rules", "content")))
                played = [call["model"] for call in record.calls() if call.get("role") == "player"]
                models += dict.fromkeys(played) or [player_name(record)] * ("source" in header)
    if not files:
        raise BadInput(f"{path} holds no finished episode")
    if len(conditions) > 1:
        raise BadInput(
            f"the episodes in {path} differ in their rules, judge or content: audit one run at a time"
        )
    judge, rules, _ = conditions.pop()
    if rule_set(rules).brief.judge == "speech":
        raise BadInput(
            f"the judge of a {rules} run gives no labels to audit: it only turns free speech into exact "
            "lines, which the viewer shows"
        )
    if not rule_set(rules).brief.judge:
        raise BadInput(f"a {rules} run has no speech and no judge, so there is nothing to audit")
    return list(files.values()), judge, rules, list(dict.fromkeys(models))
