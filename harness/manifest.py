"""The resolved plan that a run folder keeps, and the check that a resumed run is still the same run."""

import json
import platform
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from typing import Any

import middleham
from agents import llm_judge, llm_speech_judge, speech_judge, word_judge
from agents.entrant import describe_model, is_built_in, is_model
from harness.plan import AgentPlan, Plan
from harness.run_folder import RunFolder
from harness.suites import PlannedEpisode, RunSuite, agent_prefix
from middleham.errors import BadInput
from middleham.records import Entry
from scoring.report.sources import RUN_FORMAT, RUN_VERSION
from world.contract import RuleSet


def resolve(
    plan: Plan, suite: RunSuite, episodes: Sequence[PlannedEpisode], folder: RunFolder
) -> tuple[Entry, list[str]]:
    """The manifest with this plan added to it, and the prefixes of errors that no longer belong to the run.

    Only settings under which something was played or paid for are binding, so a mistyped name can be mended.
    """
    stored, begun = folder.manifest() or {}, folder.begun()
    conditions = {"suite": plan.suite, **suite.conditions, "judge": _describe_judge(plan, suite)}
    if suite.rules.brief.seats[1:]:
        # Who else is at the table is part of the game.
        conditions["together"] = sorted(agent.label for agent in plan.agents) if plan.together else False
    agents = {agent.label: _describe_agent(agent, suite.rules) for agent in plan.agents}
    try:
        earlier = {
            label: described
            for label, described in stored.get("agents", {}).items()
            if any(stored.get("together") or name.startswith(agent_prefix(label)) for name in begun)
        }
        binding = {key: stored[key] for key in conditions if key in stored and begun}
        if not folder.finished() and all(call["role"] != "judge" for call in folder.unfinished_calls()):
            binding.pop("judge", None)
        changes = list(_changes(binding, conditions))
        changes += _changes(stored.get("split"), suite.split, key="split") if begun else ()
        for label in earlier.keys() & agents.keys():
            changes += _changes(earlier[label], agents[label], f"{label}'s ")
        planned = {label: stored["planned"][label] for label in earlier}
        plans, versions = list(stored.get("plans", [])), list(stored.get("versions", []))
    except (AttributeError, KeyError, TypeError):
        raise BadInput(f"the plan in {folder.path} is damaged: choose another --out") from None
    if changes:
        raise BadInput(
            f"the run in {folder.path} was made with other settings ({'; '.join(changes[:3])}): "
            "go back to them, or choose another --out"
        )
    for label in agents:
        wanted = {episode.name for episode in episodes if label in episode.agents.values()}
        wanted |= {name for name in begun if name.startswith(agent_prefix(label))}
        planned[label] = max(planned.get(label, 0), len(wanted))
    manifest = {
        "format": RUN_FORMAT,
        "version": RUN_VERSION,
        **conditions,
        **({"split": suite.split} if suite.split else {}),
        "agents": earlier | agents,
        "planned": planned,
        "plans": _with(plans, _resolved(plan, suite)),
        "versions": _with(versions, _versions()),
    }
    stale = [label for label, was in stored.get("agents", {}).items() if manifest["agents"].get(label) != was]
    return manifest, [agent_prefix(label) for label in stale]


def _describe_judge(plan: Plan, suite: RunSuite) -> Entry | str | None:
    if not (brief := suite.rules.brief).judge:
        return None
    if brief.judge == "speech":
        return describe_model(plan.judge, llm_speech_judge.PROMPT) if plan.judge else speech_judge.NAME
    return describe_model(plan.judge, llm_judge.prompt_for(brief)) if plan.judge else word_judge.NAME


def _describe_agent(agent: AgentPlan, rules: RuleSet) -> Entry:
    if is_built_in(agent.model, rules):
        return {"built_in": agent.model}
    if program := agent.program():
        return program.describe()
    return describe_model(agent, **agent.entrant(rules).prompting())


def _changes(was: Any, now: Any, owner: str = "", key: str = "") -> Iterator[str]:
    if isinstance(was, dict) and isinstance(now, dict):
        for name in was | now if key or owner else was:
            yield from _changes(
                was.get(name), now.get(name), "the judge's " if key == "judge" else owner, name
            )
    elif was != now:
        shown = (value["settings"]["model"] if isinstance(value, dict) else value for value in (was, now))
        before, after = (json.dumps(value) if value is not None else "not set" for value in shown)
        yield f"{owner}{key} was {before}, and is now {after}"


def _resolved(plan: Plan, suite: RunSuite) -> Entry:
    """The plan with every default filled in, as one command asked for it."""
    agents = [
        {"model": agent.model, "name": agent.label}
        if not is_model(agent.model, suite.rules)
        else agent.model_dump(mode="json", exclude={"free_commands", "mode"})
        | agent.entrant(suite.rules).prompting()
        for agent in plan.agents
    ]
    return plan.model_dump(mode="json", include={"judge", "concurrency", "budget", "corpus", "scenario"}) | {
        "agents": agents,
        "cells": list(dict.fromkeys(case.cell for case in suite.cases)),
        "repeats": suite.cases[-1].repeat + 1,
    }


def _versions() -> Entry:
    libraries = {name: version(name) for name in ("evennia", "litellm")}
    return {"middleham": middleham.__version__, **libraries, "python": platform.python_version()}


def _with(entries: list[Entry], entry: Entry) -> list[Entry]:
    return entries if entry in entries else [*entries, entry]
