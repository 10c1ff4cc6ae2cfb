"""Turns a plan that names several suites into a plan for each, with a run folder of its own."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from harness.plan import AgentPlan, Plan, plan_from, read_plan
from harness.suites import suite_for
from middleham.errors import BadInput
from middleham.places import data_folder
from scoring.report.sources import RUN_FILE
from world.contract import RuleSet
from world.registry import rule_set, rule_sets

# Marks a folder of runs that share a budget.
SUITES_FILE = "middleham-suites.txt"
_WHOLE_PLAN = ("agents", "defaults", "budget", "out", "suites")

Fields = dict[str, Any]


class Plans(NamedTuple):
    """`folder` holds each one's run folder. It is None for a plan of one suite, which is a run by itself."""

    each: list[Plan]
    folder: Path | None = None
    notices: Sequence[str] = ()


def make_plans(file: Path | None, suites: Sequence[str], flags: Fields, model_flags: Fields) -> Plans:
    """As `make_plan`. `suites` are those of the command line, which take the place of the file's."""
    fields = read_plan(file) if file else {}
    tables, suites = _suite_tables(fields, file), list(dict.fromkeys(suites))
    if not tables and len(suites) < 2:
        plan = plan_from(fields, flags | {"suite": suites[0] if suites else None}, model_flags, file)
        if not (plan.out and (plan.out.expanduser() / SUITES_FILE).is_file()):
            return Plans([plan])
        suites = [plan.suite]
    if suites:
        named = (
            [table for table in tables if table["suite"] == name] or [{"suite": name}] for name in suites
        )
        tables = [table for found in named for table in found]
    fields.pop("suite", None)
    rules = [rule_set(table["suite"], "is no suite") for table in tables]
    _check_used({name: value for name, value in flags.items() if value is not None} | fields, rules)
    plans = [
        plan_from(_merged(_usable(fields, own), table), _usable(flags, own), model_flags, file)
        for table, own in zip(tables, rules, strict=True)
    ]
    folder = (plans[0].out or data_folder() / "runs" / "suites").expanduser()
    _check_folder(folder)
    _check_agents(plans[0].agents, rules)
    placed = [_placed(plan, own, folder) for plan, own in zip(plans, rules, strict=True)]
    if twice := [out for out, times in Counter(plan.out for plan in placed).items() if times > 1]:
        raise BadInput(f"two suites would share the run {twice[0]}: name each suite once")
    notices = [
        f"{agent.label} is not built in for {own.brief.name}, so it sits that suite out."
        for own in rules
        for agent in plans[0].agents
        if not _can_play(agent, own)
    ]
    return Plans(placed, folder, notices)


def _suite_tables(fields: Fields, file: Path | None) -> list[Fields]:
    """Takes the list of suites out of the fields."""
    if "suites" in fields and "suite" in fields:
        raise BadInput(f"{file}: give suite or suites, not both")
    key = "suite" if isinstance(fields.get("suite"), list) else "suites"
    if key not in fields:
        return []
    listed = fields.pop(key)
    tables = (
        [{"suite": one} if isinstance(one, str) else one for one in listed] if type(listed) is list else []
    )
    if not (tables and all(isinstance(one, dict) and isinstance(one.get("suite"), str) for one in tables)):
        raise BadInput(
            f'{file}: {key}: write a list of names, or for each a [[suites]] table with suite = "NAME"'
        )
    if misplaced := [name for table in tables for name in _WHOLE_PLAN if name in table]:
        raise BadInput(f"{file}: {misplaced[0]} is for the whole plan: move it above the first table")
    return tables


def _merged(shared: Fields, own: Fields) -> Fields:
    replaced = ("seeds", "seed_list") if own.keys() & {"seeds", "seed_list"} else ()
    return {name: value for name, value in shared.items() if name not in replaced} | own


def _has_use_for(rules: RuleSet, setting: str) -> bool:
    brief = rules.brief
    if setting in ("corpus", "transpose", "scenario", "objectives"):
        return setting in brief.settings
    uses = {
        "judge": brief.judge,
        "judge_api_base": brief.judge,
        "levels": brief.levels,
        "together": brief.seats[1:],
    }
    return bool(uses.get(setting, True))


def _usable(settings: Fields, rules: RuleSet) -> Fields:
    return {name: value for name, value in settings.items() if _has_use_for(rules, name)}


def _check_used(settings: Fields, rules: Sequence[RuleSet]) -> None:
    for name, value in settings.items():
        if value and not any(_has_use_for(one, name) for one in rules):
            raise BadInput(f"none of these suites has a use for {name}")


def _check_folder(folder: Path) -> None:
    if (folder / RUN_FILE).exists():
        raise BadInput(
            f"{folder} is the run of one suite: choose another --out. To build on this run, first move it "
            "into that folder, under its suite's name"
        )


def _can_play(agent: AgentPlan, rules: RuleSet) -> bool:
    return agent.model in rules.players or not any(agent.model in other.players for other in rule_sets())


def _check_agents(agents: Sequence[AgentPlan], rules: Sequence[RuleSet]) -> None:
    for agent in agents:
        if not any(_can_play(agent, one) for one in rules):
            raise BadInput(f"the built-in agent {agent.model} can play none of these suites")
        if agent.prompt and len({one.brief.name for one in rules}) > 1:
            raise BadInput(
                f"a prompt is written for one game: give {agent.label} none, or a plan of one suite"
            )
    for one in rules:
        if agents and not any(_can_play(agent, one) for agent in agents):
            choices = " or ".join(one.players)
            raise BadInput(f"none of the agents can play {one.brief.name}: add {choices}, or a model")


def _placed(plan: Plan, rules: RuleSet, folder: Path) -> Plan:
    """With the agents that can play its suite, and its own run folder."""
    # A model that is asked one question has no use for free commands.
    changes = {"free_commands": False} if rules.brief.prompting.style == "question" else {}
    agents = [agent.model_copy(update=changes) for agent in plan.agents if _can_play(agent, rules)]
    try:
        return plan.model_copy(update={"agents": agents, "out": folder / suite_for(plan).folder})
    except BadInput as error:
        raise BadInput(f"in the {plan.suite} suite: {error}") from None
