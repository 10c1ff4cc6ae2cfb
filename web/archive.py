"""The server's records as the pages may see them: only those that have ended."""

import json
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from middleham.records import FINISHED
from scoring.report.rules import REPORTS
from scoring.report.town import TownReport

FEWEST_EPISODES = 3
_SHOWN_ROWS = 50


@dataclass(frozen=True, slots=True)
class Ended:
    """`board` is what must be equal for two episodes to be compared: rules, judge and content."""

    name: str
    started: str
    player: str
    kind: str
    board: tuple[str, str, str]
    objective: str
    practice: bool
    outcome: str
    turns: int
    scores: dict[str, float]

    @property
    def is_public(self) -> bool:
        return self.outcome in FINISHED


def town_report(rules: str) -> TownReport | None:
    """A jazz record holds its task's answer, so the pages show only episodes played in a town."""
    report = REPORTS.get(rules)
    return report if isinstance(report, TownReport) else None


class Archive:
    """Reads each record once, since one that has ended never changes."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._read: dict[str, Ended | None] = {}

    def ended(self) -> list[Ended]:
        """Newest first."""
        names = {path.stem for path in self._folder.glob("*.jsonl")}
        return [found for name in sorted(names, reverse=True) if (found := self.find(name))]

    def find(self, name: str) -> Ended | None:
        if name not in self._read:
            try:
                lines = self.path(name).read_bytes().splitlines()
                header, end = json.loads(lines[0]), json.loads(lines[-1])
                if end["type"] != "end":
                    return None
                self._read[name] = _ended(name, header, end) if town_report(header["rules"]) else None
            except (OSError, ValueError, LookupError, TypeError):
                return None
        return self._read[name]

    def path(self, name: str) -> Path:
        return self._folder / f"{name}.jsonl"


def _ended(name: str, header: dict[str, Any], end: dict[str, Any]) -> Ended:
    return Ended(
        name=name,
        started=header["started"][:16].replace("T", " "),
        player=header["player"]["name"],
        kind=header["player"]["kind"],
        board=(header["rules"], header["judge"], header["content"]),
        objective=header["objective"].replace("_", " "),
        practice=header["practice"],
        outcome=end["outcome"],
        turns=end["turns"],
        scores=end["scores"] or {},
    )


def boards(episodes: list[Ended]) -> list[dict[str, Any]]:
    """A table for each set of episodes that may be compared, the one last played in first."""
    pools: dict[tuple[str, str, str], dict[tuple[str, str], list[Ended]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for episode in episodes:
        if not episode.practice:
            # A guest's name passes from one visitor to the next.
            is_guest = episode.player == "anonymous" or episode.player.rstrip("0123456789") == "Guest"
            pools[episode.board]["Guests, together" if is_guest else episode.player, episode.kind].append(
                episode
            )
    return [board for key, players in pools.items() if (board := _board(*key, players))["rows"]]


def _board(
    rules: str, judge: str, content: str, players: dict[tuple[str, str], list[Ended]]
) -> dict[str, Any]:
    report = town_report(rules)
    assert report
    scores = list(report.profile.scores.values())
    rows: list[dict[str, Any]] = [
        {
            "name": name,
            "kind": kind,
            "ranked": len(finished) >= FEWEST_EPISODES,
            "finished": len(finished),
            "left": len(played) - len(finished),
            "won": 100 * sum(one.outcome == "won" for one in played) / len(played),
            "scores": [fmean(one.scores[score.key] for one in finished) for score in scores],
            "latest": finished[0].name,
        }
        for (name, kind), played in players.items()
        if (finished := [one for one in played if one.is_public])
    ]
    rows.sort(key=lambda row: (not row["ranked"], -row["scores"][0]))
    return {"rules": rules, "judge": judge, "content": content, "scores": scores, "rows": rows[:_SHOWN_ROWS]}
