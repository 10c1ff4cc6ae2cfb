"""Sorts episodes into groups that may be pooled, and counts what every kind of report counts."""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from middleham.records import Entry
from scoring.report.summary import (
    HALTED,
    RETRIED,
    RUN,
    UNUSABLE_KINDS,
    Conditions,
    Player,
    Summary,
    fingerprint,
)
from scoring.report.wording import UNVERIFIED, Marks

HUMAN_BASELINE = Player("human baseline", "person")


@dataclass(frozen=True, slots=True)
class Contestant:
    """One player with one set of settings. `name` is unique in its group."""

    name: str
    player: Player
    episodes: list[Summary]

    @property
    def scored(self) -> list[Summary]:
        return [episode for episode in self.episodes if episode.scored]

    @property
    def left_out_in_play(self) -> int:
        return sum(episode.as_loss is not None for episode in self.episodes)

    def as_losses(self) -> "Contestant":
        """With each episode that was left out after play had begun scored as a loss at the lowest score."""
        return replace(self, episodes=[episode.as_loss or episode for episode in self.episodes])

    @property
    def marks(self) -> Marks:
        return Marks(self.mostly_unusable, self.left_out_in_play, self.player.unverified)

    @property
    def unusable(self) -> Counter[str]:
        kinds = Counter[str]()
        for episode in self.scored:
            for kind, number in episode.unusable:
                kinds[kind] += number
        return kinds

    @property
    def unusable_share(self) -> float | None:
        """Of the replies in its scored episodes. None where the records can't tell."""
        seen = (one for one in self.scored if one.parse_failures is not None or one.unusable)
        replies = sum(episode.replies for episode in seen)
        return min(1.0, self.unusable.total() / replies) if replies else None

    @property
    def mostly_unusable(self) -> bool:
        return (self.unusable_share or 0) > 0.5

    def versions(self, role: str) -> list[str]:
        """The models that really answered in its scored episodes."""
        return sorted({version for one in self.scored for played, version in one.versions if played == role})

    def tally(self) -> Entry:
        """The fields that an agent has in every report. What was paid includes episodes never scored."""
        outcomes = Counter(episode.outcome for episode in self.episodes)
        scored, unusable, share = self.scored, self.unusable, self.unusable_share
        # A forfeit stops short, and would make an episode look cheaper than it is.
        costs = [episode.cost for episode in scored if episode.finished]
        cost_of_finished = _total(costs)
        parse_failures = _total([episode.parse_failures for episode in scored])
        return {
            "name": self.name,
            "kind": self.player.kind,
            "mode": self.player.mode if self.versions("player") else None,
            "episodes": len(scored),
            "errors": outcomes["error"],
            "left": outcomes["left"],
            "forfeits": sum(episode.forfeit for episode in scored),
            "left_out": sum(
                one.outcome in ("error", "left", HALTED) and not one.forfeit for one in self.episodes
            ),
            "failed_attempts": outcomes[RETRIED],
            "mismatches": sum(bool(episode.difference) for episode in self.episodes),
            "parse_failures": None if parse_failures is None else int(parse_failures),
            "unusable_replies": {kind: None if share is None else unusable[kind] for kind in UNUSABLE_KINDS},
            "unusable_share": share,
            "turnless_lines": sum(episode.turnless for episode in scored),
            **self.marks._asdict(),
            "answered_by": self.versions("player"),
            "cost": _total([episode.cost for episode in self.episodes]),
            "cost_per_episode": None if cost_of_finished is None else cost_of_finished / len(costs),
            # A setting of NaN would make the whole report invalid JSON.
            "settings": json.loads(self.player.settings or "null", parse_constant=str),
        }


@dataclass(frozen=True, slots=True)
class Group:
    conditions: Conditions
    contestants: list[Contestant]

    def episodes(self) -> Iterator[tuple[str, Summary]]:
        return (
            (contestant.name, episode) for contestant in self.contestants for episode in contestant.episodes
        )

    def as_losses(self) -> "Group":
        return replace(self, contestants=[contestant.as_losses() for contestant in self.contestants])

    def error_causes(self) -> list[Entry]:
        causes = Counter((name, one.error) for name, one in self.episodes() if one.outcome == "error")
        return [{"agent": name, "cause": cause, "episodes": n} for (name, cause), n in sorted(causes.items())]

    def mismatches(self) -> list[Entry]:
        return [
            {"agent": name, "file": episode.file, "difference": episode.difference, "scored": episode.scored}
            for name, episode in self.episodes()
            if episode.difference
        ]

    def judge_versions(self) -> list[str]:
        return sorted({version for one in self.contestants for version in one.versions("judge")})


def baseline_tally(name: str, tasks: int) -> Entry:
    """A baseline answers each task once, for nothing."""
    free = {"episodes": tasks, "parse_failures": 0, "cost": 0.0, "cost_per_episode": 0.0}
    return Contestant(name, Player(name, "baseline"), []).tally() | free


def group_episodes(episodes: Sequence[Summary]) -> list[Group]:
    """The groups, with the largest first and practice last."""
    pools: dict[Conditions, dict[Player, list[Summary]]] = defaultdict(lambda: defaultdict(list))
    # Those with the most to say of themselves come first, for the rest to join.
    for episode in sorted(episodes, key=lambda one: (not one.finished, not one.conditions.content)):
        conditions, player = (
            (episode.conditions, _entered_as(episode)) if episode.finished else _place(episode, pools)
        )
        pools[conditions][player].append(episode)
    groups = [Group(conditions, _contestants(players)) for conditions, players in pools.items()]
    return sorted(
        groups,
        key=lambda group: (
            group.conditions.practice,
            -sum(len(contestant.scored) for contestant in group.contestants),
            group.conditions,
        ),
    )


def _entered_as(episode: Summary) -> Player:
    return (
        HUMAN_BASELINE
        if episode.player.kind == "person" and not episode.conditions.practice
        else episode.player
    )


def _place(
    episode: Summary, pools: dict[Conditions, dict[Player, list[Summary]]]
) -> tuple[Conditions, Player]:
    """An episode that failed early may not know its judge, content or settings. It joins those it fits."""
    own, player = episode.conditions, _entered_as(episode)
    fitting = [
        known
        for known in sorted(pools)
        if known == own._replace(judge=own.judge or known.judge, content=own.content or known.content)
    ]
    for conditions in fitting:
        for known in sorted(pools[conditions]):
            if known == player._replace(settings=player.settings or known.settings):
                return conditions, known
    return (fitting[0] if fitting else own), player


def _contestants(players: dict[Player, list[Summary]]) -> list[Contestant]:
    namesakes = defaultdict(list)
    for player in players:
        namesakes[player.name].append(player)
    return [
        Contestant(_told_apart(player, namesakes[player.name]), player, episodes)
        for player, episodes in sorted(players.items())
    ]


def _told_apart(player: Player, namesakes: Sequence[Player]) -> str:
    """A run's agent keeps its name where the others of that name came from elsewhere.

    So does anyone whose namesakes are all unverified.
    """
    in_runs = [one for one in namesakes if one.origin.startswith(RUN)]
    if [player] in (namesakes, in_runs, [one for one in namesakes if not one.unverified]):
        return player.name
    if [one.mode for one in namesakes].count(player.mode) == 1 and all(one.settings for one in namesakes):
        return f"{player.name} ({player.mode})"
    marks = {
        one: "person"
        if one.kind == "person"
        else UNVERIFIED
        if one.unverified
        else fingerprint(one.settings)[:6]
        for one in namesakes
    }
    unique = list(marks.values()).count(marks[player]) == 1
    return f"{player.name} ({marks[player] if unique else fingerprint(*player[:4])[:6]})"


def _total(values: Sequence[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return math.fsum(known) if known and len(known) == len(values) else None
