"""A running episode and its record, which gets each entry before the player gets the reply."""

import json
import os
import platform
import secrets
from collections.abc import Mapping
from datetime import UTC, datetime
from functools import cache, cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Self

import middleham
from jazz import Horn
from middleham import records
from middleham.actions import Action
from middleham.errors import BadInput
from middleham.files import append_text
from middleham.records import Entry
from middleham.signals import Signal
from scoring.episode import ScoredEpisode, open_episode
from scoring.jazz_episode import ScoredJazz
from scoring.replay import recorded_move
from world.intrigue.loading import middleham_scenario, scenario_from_json
from world.town.content import Room


class RecordedEpisode:
    """`calls` are the judge's since the last entry. A player `on_stage` stays in sight of the open town."""

    def __init__(self, game: ScoredEpisode, folder: Path, about: Entry) -> None:
        now = datetime.now(UTC)
        self._start_from(game, folder / f"{now:%Y%m%d-%H%M%S}-{secrets.token_hex(6)}.jsonl", about)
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

    def _start_from(self, game: ScoredEpisode, path: Path, about: Entry) -> None:
        self.game, self.path = game, path
        self.name: str = about["player"]["name"]
        self.on_stage: bool = about.get("on_stage", False)
        # Whether it goes on the jazz club's leaderboard.
        self.counts: bool = about.get("counts", False)
        self.calls: list[Entry] = []
        self.last_turn: Entry | None = None
        self.rooms: list[str | None] = [game.setup().get("room")]

    @cached_property
    def streets(self) -> Mapping[str, Room]:
        """All the rooms of the place where it is played."""
        own = self.game.setup().get("scenario")
        return (scenario_from_json(own) if own else middleham_scenario()).rooms

    @classmethod
    def reopened(cls, path: Path, horn: Horn = "C") -> Self | None:
        """The episode as its record has it, or None if the player left it. A torn last line is dropped.

        So is the end of one that was played out, for its player to be given the ending that they missed.
        """
        lines = path.read_text(encoding="ascii", errors="replace").split("\n")[:-1]
        try:
            header, *entries = map(json.loads, lines)
        except ValueError:
            raise BadInput("its record is damaged") from None
        turns = [entry for entry in entries if entry["type"] == "turn"]
        if entries != turns and entries[-1]["outcome"] not in records.FINISHED:
            return None
        episode = cls.__new__(cls)
        game = open_episode(header)
        if isinstance(game, ScoredJazz):
            game.horn, game.show_title = horn, header.get("on_stage", False)
        episode._start_from(game, path, header)
        if episode.game.setup().get("content") != header.get("content"):
            raise BadInput("the town's content has changed since it began")
        for turn in turns:
            episode._note(episode.game.play(*recorded_move(turn)))
        os.truncate(path, sum(len(line) + 1 for line in lines[: len(turns) + 1]))
        return episode

    def reminder(self) -> str:
        """Where the episode stands, for someone who comes to it part of the way through."""
        if not self.last_turn:
            return self.game.opening()
        if isinstance(self.game, ScoredJazz) and not self.game.over:
            return self.game.status()
        return f"{self.game.status()}\n\n{self.last_turn['text']}"

    def play(self, line: str, action: Action, signal: Signal | None) -> Entry:
        turn = self.game.play(action, signal) | {"line": line}
        self._append(turn)
        self._note(turn)
        return turn

    def _note(self, turn: Entry) -> None:
        self.last_turn = turn
        self.rooms.append(turn.get("room"))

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
        append_text(self.path, records.entry_line(entry | {"calls": calls} if calls else entry))


@cache
def _versions() -> Entry:
    return {
        "middleham": middleham.__version__,
        "evennia": version("evennia"),
        "python": platform.python_version(),
    }
