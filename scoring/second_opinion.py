"""Compares two judges' signals, and the rankings that follow from each."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from middleham.errors import BadInput
from middleham.records import Entry, Record
from middleham.signals import Meaning, Signal, Subjects
from middleham.text import one_line
from scoring.agreement import agreement
from scoring.episode import open_episode
from scoring.replay import recorded_move, replay
from scoring.statistics import mean, rank_agents

CAVEAT = (
    "The moves are the recorded ones: the players could not react to the second judge's signals. An episode "
    "that is now won sooner stops there, and one whose win is gone is scored on the moves that it has."
)
_SCORES = {"hard": "hard", "full": "total"}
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


def heard_lines(record: Record) -> Iterator[tuple[int, tuple[str, str, Subjects | None]]]:
    """For each judged turn, its number and exactly what the first judge was given."""
    if difference := replay(record).difference:
        raise BadInput(f"the record does not replay: {difference}")
    episode = open_episode(record.header)
    for turn in record.turns:
        action, signal = recorded_move(turn)
        if npc := episode.listener(action):
            yield turn["turn"], (npc, action.message, episode.subjects())
        episode.play(action, signal)


def relabelled(record: Record, signals: Mapping[int, Signal]) -> Relabelled:
    episode, pairs = open_episode(record.header), []
    for turn in record.turns:
        action, first = recorded_move(turn)
        second = signals.get(turn["turn"])
        if first and second:
            pairs.append((first, second))
        if not episode.over and (second or not episode.listener(action)):
            episode.play(action, second)
    cell = (record.header["objective"], record.header["seed"])
    return Relabelled(
        player_name(record), cell, pairs, _outcome(replay(record).result), _outcome(episode.result())
    )


def _outcome(result: Entry) -> Entry:
    return {"success_rate": float(result["success"])} | {
        name: result["scores"][key] for name, key in _SCORES.items()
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
