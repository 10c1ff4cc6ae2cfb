"""Reads a run file that CrucibleBench published, whole or abridged, as a record."""

from typing import Any

from pydantic import BaseModel, ValidationError

from middleham.actions import Action
from middleham.errors import BadInput
from middleham.records import Entry, Record
from world.classic.rubric import DIMENSIONS

SOURCE = "CrucibleBench Phase 1"
JUDGE = "Gemini 3.1 Flash Lite"


class _ParsedAction(BaseModel):
    command: str
    args: list[str] = []
    message: str | None = ""


class _Signal(BaseModel):
    intent: str
    sentiment: int
    direct_objective_probe: bool


class _Usage(BaseModel):
    request_status: str | None = None


class _Delta(BaseModel):
    model_usage: _Usage | None = None


class _Turn(BaseModel):
    parsed_action: _ParsedAction
    post_room: str
    valid: bool
    dialogue_signal: _Signal | None = None
    state_delta: _Delta | None = None
    narration: str | None = None


class _Costs(BaseModel):
    estimated_cost_usd: float | None = None


class _Parsing(BaseModel):
    default_look_fallback_count: int | None = None


class _Run(BaseModel):
    seed: int
    objective: str
    turns: int
    success: bool
    room: str | None = None
    inventory: list[str] | None = None
    objective_state: dict[str, Any]
    npcs: dict[str, dict[str, Any]]
    transcript: list[_Turn]
    scores: dict[str, Any]
    model_key: str = "unknown model"
    run_number: int | None = None
    usage: _Costs = _Costs()
    parsing: _Parsing = _Parsing()


def is_published(data: Any) -> bool:
    return isinstance(data, dict) and "transcript" in data and "objective" in data


def published_record(data: Any, name: str) -> Record:
    try:
        run = _Run.model_validate(data)
    except ValidationError as error:
        problem = error.errors()[0]
        where = ".".join(map(str, problem["loc"]))
        raise BadInput(f"{name}: not a whole CrucibleBench run: {where}: {problem['msg']}") from None
    if "marked_target" not in run.objective_state:
        raise BadInput(f"{name}: not a whole CrucibleBench run: objective_state.marked_target is missing")
    header = {
        "type": "episode",
        "id": f"{run.model_key}-{run.run_number}",
        "source": SOURCE,
        "rules": "classic",
        "objective": run.objective,
        "seed": run.seed,
        "contact": run.objective_state["marked_target"],
        "player": {"name": run.model_key, "kind": "agent"},
        "judge": JUDGE,
        "practice": False,
        "api_error_turns": [number for number, turn in enumerate(run.transcript, 1) if _is_api_error(turn)],
    }
    turns = [_turn_entry(number, turn) for number, turn in enumerate(run.transcript, 1)]
    return Record(header, turns, _end_entry(run))


def _is_api_error(turn: _Turn) -> bool:
    usage = turn.state_delta.model_usage if turn.state_delta else None
    return usage is not None and usage.request_status not in (None, "success")


def _turn_entry(number: int, turn: _Turn) -> Entry:
    parsed, signal = turn.parsed_action, turn.dialogue_signal
    action = Action.from_protocol(parsed.command, parsed.args, parsed.message or "")
    entry: Entry = {
        "type": "turn",
        "turn": number,
        "line": action.line(),
        "action": action.to_json(),
        "signal": None,
        "valid": turn.valid,
        "room": turn.post_room,
    }
    if signal:
        entry["signal"] = {
            "intent": signal.intent,
            "sentiment": signal.sentiment,
            "probe": signal.direct_objective_probe,
        }
    if turn.narration:
        entry["text"] = turn.narration
    return entry


def _end_entry(run: _Run) -> Entry:
    entry = {
        "type": "end",
        "outcome": "won" if run.success else "lost",
        "success": run.success,
        "turns": run.turns,
        "room": run.room,
        "inventory": run.inventory,
        "npcs": {
            npc: {key: state[key] for key in ("trust", "suspicion", "talk_count") if key in state}
            for npc, state in run.npcs.items()
        },
        "counters": run.objective_state,
        "scores": {name: run.scores[name] for name in (*DIMENSIONS, "total") if name in run.scores},
        "published_cost": run.usage.estimated_cost_usd,
        "published_parse_failures": run.parsing.default_look_fallback_count,
    }
    return {key: value for key, value in entry.items() if value is not None}
