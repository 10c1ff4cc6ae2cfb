"""What a run is to do: from a TOML file, from the command line, or both."""

import os
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, ValidationError, model_validator

from agents.entrant import Caller, Entrant
from agents.model_settings import JUDGE_DEFAULTS, ModelSettings, PlayerSettings, first_problem
from agents.programs import Program, is_program
from middleham.errors import BadInput
from middleham.files import read_text, read_toml
from middleham.places import WEIMAR, data_folder, weimar_path
from world.contract import RuleSet
from world.registry import rule_set_taking
from world.suites import Count, SuiteOptions


def _as_table(value: Any) -> Any:
    """A bare name stands for a table with only that `model`."""
    return {"model": value} if isinstance(value, str) else value


class AgentPlan(PlayerSettings):
    """`model` may name a built-in agent, or an own one that runs in `folder`. `name` tells entries apart."""

    model: str = Field(pattern=r"^(\S{1,150}|exec:[^\x00-\x1f]*|[^\x00-\x1f]+\.py(:\w*)?)$")
    folder: Path | None = None
    name: str | None = Field(default=None, pattern=r"^\S([^\x00-\x1f\x7f]{0,148}\S)?$")
    concurrency: Count | None = None
    prompt: str | None = Field(default=None, min_length=1)
    history: int | None = Field(default=None, ge=0)
    free_commands: bool = False

    @property
    def label(self) -> str:
        return self.name or self.model

    def program(self) -> Program | None:
        return Program.named(self.model, self.timeout, self.folder) if is_program(self.model) else None

    def entrant(self, rules: RuleSet, model: Caller | None = None) -> Entrant:
        return Entrant(
            self.model, rules, model, self.prompt, self.history, self.program(), self.free_commands, self.mode
        )


class Plan(SuiteOptions):
    """What is left out comes from the suite."""

    suite: str = "classic"
    agents: list[Annotated[AgentPlan, BeforeValidator(_as_table)]] = Field(default_factory=list)
    judge: ModelSettings | None = None
    concurrency: Annotated[Count, Field(le=1000)] | None = None
    budget: float | None = Field(default=None, ge=0)
    out: Path | None = None
    corpus: Path | None = None
    scenario: Path | None = None
    together: bool = False
    salted: bool = False

    @model_validator(mode="before")
    @classmethod
    def _scenario_implies_its_suite(cls, fields: dict[str, Any]) -> dict[str, Any]:
        return (
            {"suite": rule_set_taking("scenario").brief.name} | fields if fields.get("scenario") else fields
        )

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        labels = [agent.label for agent in self.agents]
        if twice := [label for label in labels if labels.count(label) > 1]:
            raise ValueError(f"the agent {twice[0]} is listed twice: give each entry its own name")
        return self


def make_plan(file: Path | None, flags: dict[str, Any], model_flags: dict[str, Any]) -> Plan:
    """A flag that is None was not given. One that was given overrides the file, and `agents` adds to it.

    `model_flags` apply to every agent whose own table doesn't set them.
    """
    return plan_from(read_plan(file) if file else {}, flags, model_flags, file)


def plan_from(
    fields: dict[str, Any], flags: dict[str, Any], model_flags: dict[str, Any], file: Path | None
) -> Plan:
    """As `make_plan`, with the `fields` that were read from the file."""
    fields, flags, model_flags = dict(fields), _given(flags), _given(model_flags)
    listed = fields.pop("agents", [])
    if not isinstance(listed, list):
        raise BadInput(f"{file}: agents: write each as an [[agents]] table, with two brackets")
    shared = fields.pop("defaults", {})
    if not isinstance(shared, dict):
        raise BadInput(f"{file}: defaults: must be a table of model settings")
    shared = shared | model_flags
    tables = map(_as_table, [*listed, *flags.pop("agents", [])])
    fields["agents"] = [shared | table if isinstance(table, dict) else table for table in tables]
    judge_url = _given({"api_base": flags.pop("judge_api_base", None)})
    if "seeds" in flags:
        fields.pop("seed_list", None)
    fields |= flags
    if isinstance(judge := _as_table(fields.get("judge")), dict):
        inherited = {key: shared[key] for key in ("api_base", "timeout", "attempts") if key in shared}
        fields["judge"] = JUDGE_DEFAULTS | inherited | judge | judge_url
    try:
        return Plan.model_validate(fields)
    except ValidationError as error:
        is_plans_own = len(error.errors()[0]["loc"]) == 1
        problem = first_problem(error, Plan.model_fields if is_plans_own else PlayerSettings.model_fields)
        raise BadInput(f"{file}: {problem}" if file else problem) from None


def _given(flags: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in flags.items() if value is not None}


def _in_folder(table: Any, file: Path) -> Any:
    if isinstance(table, dict) and is_program(str(table.get("model"))):
        return table | {"folder": _beside(file, str(table.get("folder", ""))).absolute()}
    return table


def _beside(file: Path, path: str) -> Path:
    if "\0" in path:
        raise BadInput(f"{file}: no file can have the name {path!r}")
    return file.parent / os.path.expanduser(path)  # noqa: PTH111 - Path.expanduser raises on an unknown user


def _names_weimar(corpus: str, file: Path) -> bool:
    """Until the database is installed, the word may be a folder beside the plan."""
    return corpus == WEIMAR and (weimar_path(data_folder()).exists() or not _beside(file, corpus).exists())


def read_plan(file: Path) -> dict[str, Any]:
    """Paths in the file are relative to the file."""
    fields = read_toml(file)
    if not fields:
        raise BadInput(f"{file}: the plan is empty")
    suites = fields.get("suites")
    for table in [fields, *(suites if isinstance(suites, list) else ())]:
        if isinstance(table, dict):
            _read_suite(table, file)
    agents = fields.get("agents")
    if isinstance(agents, list):
        agents = fields["agents"] = [_in_folder(_as_table(table), file) for table in agents]
    for table in [fields.get("defaults"), *(agents if isinstance(agents, list) else ())]:
        if isinstance(table, dict) and "prompt_file" in table:
            if "prompt" in table:
                raise BadInput(f"{file}: give an agent prompt or prompt_file, not both")
            table["prompt"] = read_text(file.parent / str(table.pop("prompt_file")))
    return fields


def _read_suite(fields: dict[str, Any], file: Path) -> None:
    if isinstance(fields.get("seeds"), list):
        fields["seed_list"] = fields.pop("seeds")
    if "level" in fields:
        if "levels" in fields:
            raise BadInput(f"{file}: give level or levels, not both")
        level = fields.pop("level")
        fields["levels"] = level if isinstance(level, list) else [level]
    for key in ("out", "corpus", "scenario"):
        if isinstance(fields.get(key), str) and not (key == "corpus" and _names_weimar(fields[key], file)):
            fields[key] = _beside(file, fields[key])
