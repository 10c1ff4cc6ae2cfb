"""A running episode and its record, which gets each entry before the player gets the reply."""

import platform
import secrets
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import version
from pathlib import Path

import middleham
from middleham import records
from middleham.actions import Action
from middleham.records import Entry
from middleham.signals import Signal
from scoring.episode import ScoredEpisode


class RecordedEpisode:
    """`calls` are the judge's since the last entry. A player `on_stage` stays in sight of the open town."""

    on_stage = False
    # Whether it goes on the jazz club's leaderboard.
    counts = False

    def __init__(self, game: ScoredEpisode, folder: Path, about: Entry) -> None:
        now = datetime.now(UTC)
        self.game = game
        self.calls: list[Entry] = []
        self.path = folder / f"{now:%Y%m%d-%H%M%S}-{secrets.token_hex(6)}.jsonl"
        self._append(
            {
                "type": "episode",
                "format": records.FORMAT,
                "version": records.VERSION,
                "id": self.path.stem,
                "started": now.isoformat(timespec="seconds"),
                **game.setup(),
                **about,
                "versions": _versions(),
                "opening": game.opening(),
            }
        )

    def prompt(self) -> str:
        view = self.game.view()
        return f"{view.get('unit', 'turn')} {view['turns'] + 1}/{view['max_turns']}> "

    def play(self, line: str, action: Action, signal: Signal | None) -> Entry:
        turn = self.game.play(action, signal) | {"line": line}
        self._append(turn)
        return turn

    def close(self) -> str:
        """Ends the record, and gives its text. An episode that is not over was left, and has no scores."""
        result = self.game.result()
        if self.game.over:
            self._append({"type": "end", "outcome": "won" if result["success"] else "lost", **result})
        else:
            self._append({"type": "end", "outcome": "left", **result, "scores": None})
        return self.path.read_text(encoding="ascii")

    def _append(self, entry: Entry) -> None:
        calls, self.calls = self.calls, []
        with self.path.open("a", encoding="ascii") as file:
            file.write(records.entry_line(entry | {"calls": calls} if calls else entry))


@cache
def _versions() -> Entry:
    return {
        "middleham": middleham.__version__,
        "evennia": version("evennia"),
        "python": platform.python_version(),
    }
