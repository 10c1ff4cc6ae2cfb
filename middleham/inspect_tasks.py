"""The suites as Inspect AI tasks: `inspect eval middleham/classic`. `docs/inspect.md` is the manual."""

from dataclasses import asdict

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

__all__ = ["classic", "game", "intrigue", "jazz"]


@task
def game(
    rules: str,
    seeds: int | None = None,
    repeats: int | None = None,
    objectives: str | list[str] | None = None,
    records: str | None = None,
    free_commands: bool = False,
) -> Task:
    """The suite of any rule set, by name. The house fills any other seats."""
    options = {"seeds": seeds, "repeats": repeats, "objectives": objectives}
    return _task(rules, options, records, free_commands=free_commands)


@task
def classic(
    seeds: int | None = None,
    repeats: int | None = None,
    objectives: str | list[str] | None = None,
    records: str | None = None,
    free_commands: bool = False,
) -> Task:
    """CrucibleBench's two objectives, by its published protocol."""
    return game("classic", seeds, repeats, objectives, records, free_commands)


@task
def intrigue(
    seeds: int | None = None,
    repeats: int | None = None,
    objectives: str | list[str] | None = None,
    scenario: str | None = None,
    records: str | None = None,
    free_commands: bool = False,
) -> Task:
    """Seeded plots that are won by reading what people say."""
    options = {"seeds": seeds, "repeats": repeats, "objectives": objectives}
    return _task("intrigue", options, records, scenario=scenario, free_commands=free_commands)


@task
def jazz(
    seeds: int | None = None,
    repeats: int | None = None,
    transpose: bool = False,
    corpus: str | None = None,
    records: str | None = None,
) -> Task:
    """Predict the notes that a soloist plays over the next four chords."""
    return _task("jazz", {"seeds": seeds, "repeats": repeats, "transpose": transpose}, records, corpus=corpus)


def _task(
    suite: str,
    options: Entry,
    records: str | None,
    corpus: str | None = None,
    scenario: str | None = None,
    free_commands: bool = False,
) -> Task:
    folder = str(records_folder(records))
    # Inspect doesn't say when a task is over, so its server lasts as long as the process.
    with Client(shared_servers.take(corpus, scenario), records=False) as client:
        cases = client.suite(suite, **options)
    return Task(
        dataset=[
            Sample(id=case.name, input=f"Play {case.start['objective']}.", metadata={"case": asdict(case)})
            for case in cases
        ],
        solver=play(folder, corpus, scenario, free_commands),
        scorer=game_scores(),
        # The defaults of `middleham bench`.
        config=GenerateConfig(temperature=0.3, max_tokens=2048),
        version=1,
    )
