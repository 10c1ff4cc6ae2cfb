"""Compares two judges' signals, and the rankings that follow from each."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from middleham.errors import BadInput
from middleham.records import FINISHED, Entry, Record, Seat
from middleham.signals import Meaning, Signal
from middleham.text import one_line
from scoring.agreement import agreement
from scoring.recording import Recording
from scoring.replay import replay
from scoring.restore import restore
from scoring.statistics import mean, rank_agents
from world.contract import Move, Speech
from world.registry import rule_set

CAVEAT = (
    "The moves are the recorded ones: the players could not react to the second judge's signals. An episode "
    "that is now won sooner stops there, and one whose win is gone is scored on the moves that it has."
)
_SCORES = ("hard", "full")
_LABELS = ("probe", "intent")
_MEANING_LABELS = (*_LABELS, "act", "about")


@dataclass(frozen=True, slots=True)
class Relabelled:
    """One episode. `first` and `second` are its `success` and scores under each judge."""

    agent: str
    cell: tuple[str, int]
    signals: list[tuple[Signal, Signal]]
    first: Entry
    second: Entry


def player_name(record: Record) -> str:
    player = record.header.get("player")
    return one_line(str(player.get("name"))) if isinstance(player, dict) else "unknown"


def heard_lines(record: Record) -> dict[tuple[Seat, int], Speech]:
    """Exactly what the first judge was given, by seat and round."""
    if difference := replay(record).difference:
        raise BadInput(f"the record does not replay: {difference}")
    heard = {}

    def listen(recording: Recording, seat: Seat, number: int, move: Move) -> Move:
        if speech := recording.speech(seat, move):
            heard[seat, number] = speech
        return move

    restore(record, revise=listen)
    return heard


def relabelled(record: Record, signals: Mapping[tuple[Seat, int], Signal]) -> list[Relabelled]:
    """One for each seat that a person or an agent played to the end."""
    pairs = defaultdict(list)

    def relabel(recording: Recording, seat: Seat, number: int, move: Move) -> Move | None:
        second = signals.get((seat, number))
        if move.signal and second:
            pairs[seat].append((move.signal, second))
        playable = seat in recording.awaited() and (second or not recording.speech(seat, move))
        return Move(move.action, second) if playable else None

    first, second = replay(record).by_seat(), restore(record, revise=relabel).recording.game.results()
    cell, scores = (record.header["objective"], record.header["seed"]), _scores(record.header["rules"])
    return [
        Relabelled(
            player_name(own.record),
            cell,
            pairs[seat],
            _outcome(own.result, scores),
            _outcome(second[seat], scores),
        )
        for seat, own in first.items()
        if own.record.end["outcome"] in FINISHED and not own.record.by_house
    ]


def _scores(rules: str) -> dict[str, str]:
    """The keys of the score that leans least on the judge, and of the full one."""
    profile = rule_set(rules).profile
    hard, full = profile.ablation or [next(iter(profile.scores))] * 2
    return {"hard": profile.scores[hard].key, "full": profile.scores[full].key}


def _outcome(result: Entry, scores: Mapping[str, str]) -> Entry:
    return {"success_rate": float(result["success"])} | {
        name: result["scores"][key] for name, key in scores.items()
    }


def compare(episodes: Sequence[Relabelled]) -> Entry:
    """`agents` is in the order of the first judge's full score."""
    by_agent = defaultdict(list)
    for episode in sorted(episodes, key=lambda episode: episode.agent):
        by_agent[episode.agent].append(episode)
    kinds = {type(signal) for episode in episodes for pair in episode.signals for signal in pair}
    labels = _MEANING_LABELS if kinds == {Meaning} else _LABELS
    rows: dict[str, Entry] = {
        name: {"name": name, **_agreement(own, labels)} for name, own in by_agent.items()
    }
    for judge in ("first", "second"):
        for measure in ("success_rate", *_SCORES):
            values = {name: [getattr(one, judge)[measure] for one in own] for name, own in by_agent.items()}
            ranks = rank_agents(values)
            for name, row in rows.items():
                row.setdefault(judge, {})[measure] = mean(values[name])
                if measure in _SCORES:
                    row[judge][f"{measure}_rank"] = ranks[name]
    cells = {tuple(sorted(episode.cell for episode in own)) for own in by_agent.values()}
    return {
        "agents": sorted(rows.values(), key=lambda row: row["first"]["full_rank"]),
        "pooled": _agreement(episodes, labels),
        "same_cells": len(cells) <= 1,
        "caveat": CAVEAT,
    }


def _agreement(episodes: Sequence[Relabelled], names: Sequence[str]) -> Entry:
    pairs = [pair for episode in episodes for pair in episode.signals]
    labels = {
        label: asdict(agreement((getattr(first, label), getattr(second, label)) for first, second in pairs))
        for label in names
    }
    return {"episodes": len(episodes), "lines": len(pairs)} | {
        label: {"agreement": found["share"], "kappa": found["kappa"]} for label, found in labels.items()
    }


def describe(comparison: Entry) -> str:
    agents = comparison["agents"]
    width = max(len("All agents"), *(len(row["name"]) for row in agents))
    labels = [label for label in _MEANING_LABELS if label in comparison["pooled"]]
    heads = "".join(f"{label:>8}   kappa" for label in labels)
    lines = ["How far the judges agree", f"{'':{width}}   lines{heads}"]
    for row in (*agents, {"name": "All agents", **comparison["pooled"]}):
        figures = (
            _shown(row[label][figure], style)
            for label in labels
            for figure, style in (("agreement", ".1%"), ("kappa", ".3f"))
        )
        lines.append(f"{row['name']:{width}}{row['lines']:>8}{''.join(figures)}")
    lines += [
        "A kappa is n/a where there are no lines, or both judges only ever gave the same one label.",
        "",
    ]
    lines += [
        "From the first judge to the second",
        f"{'':{width}}{'won':>14}{'hard':>16}{'rank':>9}{'full':>16}{'rank':>9}",
    ]
    columns = (
        ("success_rate", ".0%", 14),
        ("hard", ".2f", 16),
        ("hard_rank", "d", 9),
        ("full", ".2f", 16),
        ("full_rank", "d", 9),
    )
    for row in agents:
        moves = (
            f"{row['first'][key]:{style}} -> {row['second'][key]:{style}}".rjust(size)
            for key, style, size in columns
        )
        lines.append(f"{row['name']:{width}}{''.join(moves)}")
    if len(agents) == 1:
        lines.append("With one agent there is no ranking to move.")
    elif not comparison["same_cells"]:
        lines.append("The agents did not play the same episodes, so their ranks are not a fair comparison.")
    return "\n".join([*lines, "", CAVEAT])


def _shown(value: Any, style: str) -> str:
    return ("n/a" if value is None else format(value, style)).rjust(8)
