"""The server's records as the pages may see them: only those that have ended."""

import json
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple
from urllib.parse import urlencode

from middleham.errors import BadInput
from middleham.records import FINISHED, SOLO, Record, Seat
from scoring.report.wording import AGAINST
from world.registry import rule_set

FEWEST_EPISODES = 3
_SHOWN_ROWS = 50


class Board(NamedTuple):
    """What must be equal for two episodes to be compared."""

    rules: str
    judge: str | None
    content: str
    against: str


@dataclass(frozen=True, slots=True)
class Ended:
    """One seat of an episode."""

    name: str
    seat: Seat
    started: str
    player: str
    kind: str
    board: Board
    objective: str
    practice: bool
    outcome: str
    turns: int
    scores: dict[str, float]

    @property
    def is_public(self) -> bool:
        return self.outcome in FINISHED

    @property
    def link(self) -> str:
        return f"/replays/{self.name}" + ("" if self.seat == SOLO else f"?{urlencode({'seat': self.seat})}")


class Archive:
    """Reads each record once, since one that has ended never changes."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._read: dict[str, list[Ended]] = {}

    def ended(self) -> list[Ended]:
        """Newest first."""
        names = {path.stem for path in self._folder.glob("*.jsonl")}
        return [found for name in sorted(names, reverse=True) for found in self.find(name)]

    def find(self, name: str) -> list[Ended]:
        """A record's seats, except the house's. It has none while it is unfinished, or its game is closed."""
        if name not in self._read:
            try:
                lines = self.path(name).read_bytes().splitlines()
                record = Record(json.loads(lines[0]), end=json.loads(lines[-1]))
                if record.end["type"] != "end":
                    return []
                seats = {} if rule_set(record.header["rules"]).brief.closed_because else record.by_seat()
                self._read[name] = [ended_seat(name, *seat) for seat in seats.items() if not seat[1].by_house]
            except (OSError, ValueError, LookupError, TypeError, BadInput):
                return []
        return self._read[name]

    def path(self, name: str) -> Path:
        return self._folder / f"{name}.jsonl"


def ended_seat(name: str, seat: Seat, record: Record) -> Ended:
    header, end = record.header, record.end
    return Ended(
        name=name,
        seat=seat,
        started=header["started"][:16].replace("T", " "),
        player=header["player"]["name"],
        kind=header["player"]["kind"],
        board=Board(header["rules"], header["judge"], header["content"], header.get("against", "")),
        objective=header["objective"].replace("_", " "),
        practice=header["practice"],
        outcome=end["outcome"],
        turns=end["turns"],
        scores=end["scores"] or {},
    )


def boards(episodes: list[Ended]) -> list[dict[str, Any]]:
    """A table for each set of episodes that may be compared, the one last played in first."""
    pools: dict[Board, dict[tuple[str, str], list[Ended]]] = defaultdict(lambda: defaultdict(list))
    for episode in episodes:
        if not episode.practice:
            # A guest's name passes from one visitor to the next.
            is_guest = episode.player == "anonymous" or episode.player.rstrip("0123456789") == "Guest"
            pools[episode.board]["Guests, together" if is_guest else episode.player, episode.kind].append(
                episode
            )
    return [board for key, players in pools.items() if (board := _board(key, players))["rows"]]


def _board(board: Board, players: dict[tuple[str, str], list[Ended]]) -> dict[str, Any]:
    scores = list(rule_set(board.rules).profile.scores.values())
    rows: list[dict[str, Any]] = [
        {
            "name": name,
            "kind": kind,
            "ranked": len(finished) >= FEWEST_EPISODES,
            "finished": len(finished),
            "left": len(played) - len(finished),
            "won": 100 * sum(one.outcome == "won" for one in played) / len(played),
            "scores": [fmean(one.scores[score.key] for one in finished) for score in scores],
            "latest": finished[0].link,
        }
        for (name, kind), played in players.items()
        if (finished := [one for one in played if one.is_public])
    ]
    rows.sort(key=lambda row: (not row["ranked"], -row["scores"][0]))
    return board._asdict() | {
        "against": AGAINST.get(board.against, ""),
        "scores": scores,
        "rows": rows[:_SHOWN_ROWS],
    }
