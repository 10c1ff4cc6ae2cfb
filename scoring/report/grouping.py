"""Sorts episodes into groups that may be pooled, and counts what every kind of report counts."""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from middleham.records import Entry
from scoring.report.summary import SCORE_TABLE, UNREPLAYABLE, Conditions, Player, Summary, fingerprint
from scoring.report.wording import count, first_few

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

    def tally(self) -> Entry:
        """The fields that an agent has in every report. What was paid includes episodes never scored."""
        outcomes = Counter(episode.outcome for episode in self.episodes)
        scored = self.scored
        cost_of_scored = _total([episode.cost for episode in scored])
        parse_failures = _total([episode.parse_failures for episode in scored])
        return {
            "name": self.name,
            "kind": self.player.kind,
            "episodes": len(scored),
            "errors": outcomes["error"],
            "left": outcomes["left"],
            "mismatches": sum(bool(episode.difference) for episode in self.episodes),
            "parse_failures": None if parse_failures is None else int(parse_failures),
            "cost": _total([episode.cost for episode in self.episodes]),
            "cost_per_episode": None if cost_of_scored is None else cost_of_scored / len(scored),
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

    def error_causes(self) -> list[Entry]:
        causes = Counter((name, episode.error) for name, episode in self.episodes() if episode.error)
        return [{"agent": name, "cause": cause, "episodes": n} for (name, cause), n in sorted(causes.items())]

    def mismatches(self) -> list[Entry]:
        return [
            {"agent": name, "file": episode.file, "difference": episode.difference, "scored": episode.scored}
            for name, episode in self.episodes()
            if episode.difference
        ]

    def notes(self) -> Iterator[str]:
        """What a reader must know about which episodes the numbers come from."""
        outcomes = Counter(episode.outcome for _, episode in self.episodes())
        if self.conditions.practice:
            yield (
                "Practice: the player chose the seed or the contact, or had met the task before, "
                "and so could know the answer."
            )
        if self.conditions.source == SCORE_TABLE:
            yield (
                "A score table has no turns to replay, so its scores are taken as they stand, "
                "and its rows are assumed to share their rules, content and settings."
            )
        if outcomes["error"]:
            yield f"Not scored: {count(outcomes['error'], 'episode')} that ended in an error."
        if outcomes["left"]:
            yield (
                f"Not scored: {count(outcomes['left'], 'episode')} that the player left. "
                "Leaving bad games would raise a mean."
            )
        if differences := [f"{found['file']}: {found['difference']}" for found in self.mismatches()]:
            unscored = f", and none for the {outcomes[UNREPLAYABLE]} with no end" * bool(
                outcomes[UNREPLAYABLE]
            )
            yield (
                f"{count(len(differences), 'record')} did not replay as recorded. "
                f"The replay's scores are used{unscored}. {first_few(differences)}."
            )
        for contestant in self.contestants:
            if contestant.player == HUMAN_BASELINE:
                names = sorted({episode.player.name for episode in contestant.episodes})
                yield (
                    f"The {contestant.name} pools the episodes that people played on seeds which the server "
                    f"chose, under {count(len(names), 'name')}: {first_few(names, ', ')}. They chose to "
                    "play, could learn from one episode for the next, and are people only by their own word."
                )
            if contestant.name != contestant.player.name:
                settings = contestant.player.settings or "none recorded"
                yield f"{contestant.name} is kept apart from others of its name. Its settings: {settings}."


def group_episodes(episodes: Sequence[Summary]) -> list[Group]:
    """The groups, with the largest first and practice last."""
    pools: dict[Conditions, dict[Player, list[Summary]]] = defaultdict(lambda: defaultdict(list))
    # Those with the most to say of themselves come first, for the rest to join.
    for episode in sorted(episodes, key=lambda one: (not one.scored, not one.conditions.content)):
        conditions, player = (
            (episode.conditions, _entered_as(episode)) if episode.scored else _place(episode, pools)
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
    namesakes = Counter(player.name for player in players)
    return [
        Contestant(player.name if namesakes[player.name] == 1 else _told_apart(player), player, episodes)
        for player, episodes in sorted(players.items())
    ]


def _told_apart(player: Player) -> str:
    return f"{player.name} ({'person' if player.kind == 'person' else fingerprint(player.settings)[:6]})"


def _total(values: Sequence[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return math.fsum(known) if known and len(known) == len(values) else None
