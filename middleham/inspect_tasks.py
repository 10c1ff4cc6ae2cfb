"""The suites as Inspect AI tasks: `inspect eval middleham/classic`. `docs/agents.md` is the manual."""

from dataclasses import asdict
from typing import Any

from middleham.chat import check_mode
from middleham.client import Client
from middleham.extras import require
from middleham.places import records_folder
from middleham.private_server import shared_servers
from middleham.records import Entry

require("inspect", "inspect_ai")

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import GenerateConfig

from middleham.inspect_play import game_scores, play

__all__ = ["classic", "game", "inquest", "intrigue", "jazz", "lines", "market"]


@task
def game(
    rules: str,
    seeds: int | None = None,
    repeats: int | None = None,
    objectives: str | list[str] | None = None,
    records: str | None = None,
    free_commands: bool = False,
    level: int | str | list[int | str] | None = None,
    mode: str = "prompt",
    split: str | None = None,
    corpus: str | None = None,
) -> Task:
    """The suite of any rule set, by name. The house fills any other seats."""
    options = {"seeds": seeds, "repeats": repeats, "objectives": objectives, "levels": level, "split": split}
    return _task(rules, options, records, corpus, free_commands=free_commands, mode=mode)


@task
def market(**options: Any) -> Task:
    """Haggle for six days with three house traders. It takes the options of `game`."""
    return game("market", **options)


@task
def inquest(**options: Any) -> Task:
    """Find the culprit among witnesses who lie, or with `objectives=duel` play either side."""
    return game("inquest", **options)


@task
def lines(**options: Any) -> Task:
    """Say which of four real phrases came next in a jazz solo. It takes the options of `game`."""
    return game("lines", **options)


@task
def classic(
    seeds: int | None = None,
    repeats: int | None = None,
    objectives: str | list[str] | None = None,
    records: str | None = None,
    free_commands: bool = False,
    mode: str = "prompt",
) -> Task:
    """CrucibleBench's two objectives, by its published protocol."""
    return game("classic", seeds, repeats, objectives, records, free_commands, mode=mode)


@task
def intrigue(
    seeds: int | None = None,
    repeats: int | None = None,
    objectives: str | list[str] | None = None,
    scenario: str | None = None,
    records: str | None = None,
    free_commands: bool = False,
    mode: str = "prompt",
) -> Task:
    """Seeded plots that are won by reading what people say."""
    options = {"seeds": seeds, "repeats": repeats, "objectives": objectives}
    return _task("intrigue", options, records, scenario=scenario, free_commands=free_commands, mode=mode)


@task
def jazz(
    seeds: int | None = None,
    repeats: int | None = None,
    transpose: bool = False,
    corpus: str | None = None,
    records: str | None = None,
    mode: str = "prompt",
) -> Task:
    """Predict the notes that a soloist plays over the next four chords."""
    options = {"seeds": seeds, "repeats": repeats, "transpose": transpose}
    return _task("jazz", options, records, corpus=corpus, mode=mode)


def _task(
    suite: str,
    options: Entry,
    records: str | None,
    corpus: str | None = None,
    scenario: str | None = None,
    free_commands: bool = False,
    mode: str = "prompt",
) -> Task:
    check_mode(mode)
    folder = str(records_folder(records))
    # Inspect doesn't say when a task is over, so its server lasts as long as the process.
    with Client(shared_servers.take(corpus, scenario), records=False) as client:
        cases = client.suite(suite, **options)
    return Task(
        dataset=[
            Sample(id=case.name, input=f"Play {case.start['objective']}.", metadata={"case": asdict(case)})
            for case in cases
        ],
        solver=play(folder, corpus, scenario, free_commands, mode),
        scorer=game_scores(),
        # The defaults of `middleham bench`.
        config=GenerateConfig(temperature=0.3, max_tokens=2048),
        version=1,
    )
