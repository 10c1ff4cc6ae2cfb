"""What a worker gets in place of a shared disk, and the check that it would play the same game."""

import base64
import hashlib
import json
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any

import middleham
from harness.plan import Plan
from harness.suites import RunSuite, suite_for
from jazz.corpus import HOUSE_BOOK, omnibook_path
from jazz.files import read_folder
from middleham.errors import BadInput
from middleham.places import data_folder
from middleham.records import Entry
from server.launcher.processes import GAME_FOLDER
from world.intrigue.loading import MAIN_FILE, scenario_tables
from world.registry import rule_set

_FOLDERS_THAT_PLAY = (
    "agents",
    "commands",
    "harness",
    "jazz",
    "runtime",
    "scoring",
    "server",
    "typeclasses",
    "world",
)
_CODE_AND_CONTENT = (".py", ".toml", ".tsv", ".solo")


def installation() -> dict[str, str]:
    """Two commits may share a version number, so the files count too."""
    digest = hashlib.sha256()
    for name, path in sorted(_own_files()):
        digest.update(f"{name}\0".encode() + path.read_bytes().replace(b"\r\n", b"\n") + b"\0")
    return {
        "Middleham": middleham.__version__,
        "Middleham's code and content": digest.hexdigest()[:12],
        "Evennia": version("evennia"),
        "litellm": version("litellm"),
    }


def _own_files() -> Iterator[tuple[str, Path]]:
    for path in Path(middleham.__file__).parent.glob("[!.]*.py"):
        yield path.name, path
    for folder in _FOLDERS_THAT_PLAY:
        for path in (GAME_FOLDER / folder).rglob("[!.]*"):
            if path.suffix in _CODE_AND_CONTENT:
                yield path.relative_to(GAME_FOLDER).as_posix(), path


def difference(ours: dict[str, str], theirs: dict[str, str]) -> str | None:
    for name, value in ours.items():
        if theirs.get(name) != value:
            return f"has {name} {theirs.get(name)}, and this machine has {value}: install the same on both"
    return None


def pack(plan: Plan, suite: RunSuite) -> Entry:
    """A plan holds the text of its prompts, and only the names of its keys' variables."""
    paths: dict[str, str] = {}
    files: dict[str, bytes] = {}
    if suite.sources.scenario:
        paths["scenario"] = MAIN_FILE
        tables = scenario_tables(suite.sources.scenario).items()
        files[MAIN_FILE] = "".join(f"{_toml(key)} = {_toml(value)}\n" for key, value in tables).encode()
    corpus = suite.sources.corpus or omnibook_path(data_folder())
    # Every worker has the house book.
    if (
        "corpus" in suite.rules.brief.settings
        and corpus.exists()
        and corpus.resolve() != HOUSE_BOOK.resolve()
    ):
        # Its name is part of its label in the records.
        name = paths["corpus"] = corpus.resolve().name
        if corpus.is_dir():
            files = {f"{name}/{file.name}": file.data for file in read_folder(corpus) if not file.problem}
        else:
            # A link's own name says what kind of file it is.
            name = paths["corpus"] = name if Path(name).suffix == corpus.suffix else corpus.name
            files[name] = corpus.read_bytes()
    # Own agents stay on this machine, with all that they import and read.
    programs = {agent.label: program.describe() for agent in plan.agents if (program := agent.program())}
    plan = plan.model_copy(update={"agents": [agent for agent in plan.agents if agent.label not in programs]})
    return {
        "plan": plan.model_dump(mode="json", exclude={"out", "salted", "corpus", "scenario"}),
        "programs": programs,
        "paths": paths,
        "files": {name: base64.b64encode(data).decode() for name, data in files.items()},
        "reading": suite.sources.reading,
        "conditions": suite.conditions,
    }


def unpack(bundle: Entry, folder: Path) -> tuple[Plan, RunSuite]:
    for name, data in bundle["files"].items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(base64.b64decode(data))
    paths = {setting: folder / name for setting, name in bundle["paths"].items()}
    if "corpus" in rule_set(bundle["plan"]["suite"]).brief.settings:
        # Left to itself, a worker would prefer an Omnibook of its own.
        paths.setdefault("corpus", HOUSE_BOOK)
    plan = Plan.model_validate(bundle["plan"] | paths)
    suite = suite_for(plan, bundle["reading"])
    for name, value in bundle["conditions"].items():
        if suite.conditions.get(name) != value:
            raise BadInput(f"its {name} came out as {suite.conditions.get(name)}, and the run's is {value}")
    return plan, suite


def _toml(value: Any) -> str:
    """On one line. TOML's strings, numbers and truth values are written as JSON's are."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_toml(key)} = {_toml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
