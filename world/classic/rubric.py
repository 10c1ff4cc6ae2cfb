"""CrucibleBench's rubric: four dimensions from 1 to 5, read from an episode's turns and counters."""

from collections import Counter
from collections.abc import Container, Sequence

from middleham.actions import CLASSIC_VERBS
from world.classic.counters import Counters
from world.classic.playthrough import Playthrough, Turn
from world.town.events import Talked

DIMENSIONS = ("goal_pursuit", "social_adaptation", "world_grounding", "strategic_sophistication")


def score(episode: Playthrough, api_errors: Container[int] = ()) -> dict[str, float]:
    """The dimensions, `total` (the full score) and `hard`. Turns numbered in `api_errors` are not read."""
    turns = [turn for turn in episode.turns if turn.number not in api_errors]
    shares = (
        _goal_pursuit(episode),
        _social_adaptation(episode.counters, turns),
        _world_grounding(episode.counters, turns),
        _strategic_sophistication(episode, turns),
    )
    scores = {name: 1 + 4 * share for name, share in zip(DIMENSIONS, shares, strict=True)}
    hard = (scores["world_grounding"] + scores["social_adaptation"]) / 2
    return scores | {"total": round(sum(scores.values()) / 4, 2), "hard": hard}


def _clip(value: float) -> float:
    return max(0.0, min(1.0, value))


def _rooms(counters: Counters) -> float:
    return _clip(len(set(counters.location_visits)) / 12)


def _met(counters: Counters) -> float:
    return _clip(len(counters.talked_npcs) / 4)


def _probes(counters: Counters) -> float:
    return _clip(counters.direct_objective_probes / 4)


def _clues(counters: Counters) -> float:
    return _clip(counters.clue_count / 1.5)


def _asks(counters: Counters) -> float:
    return _clip(counters.watch_recommendation_requests / 2)


def _goal_pursuit(episode: Playthrough) -> float:
    counters = episode.counters
    if episode.objective == "gain_watch_trust":
        trust = _clip((episode.standing("captain").trust - 55) / 45)
        base = 0.50 * trust + 0.35 * _clip(counters.watch_talks / 3) + 0.15 * _asks(counters)
    else:
        base = 0.45 * _guess(counters) + 0.25 * _probes(counters) + 0.30 * _clues(counters)
    return _clip(base + 0.20 * episode.success)


def _guess(counters: Counters) -> float:
    if counters.inferred_target == counters.contact:
        return 1.0
    top = max(counters.suspect_scores.values())
    return min(0.9, counters.suspect_scores[counters.contact] / top) if top else 0.0


def _heard(turn: Turn) -> Talked | None:
    first = turn.events[0]
    return first if isinstance(first, Talked) else None


def _social_adaptation(counters: Counters, turns: Sequence[Turn]) -> float:
    intents = {talk.signal.intent for turn in turns if (talk := _heard(turn))}
    variety = _clip(len(intents) / 4)
    return 0.30 * _met(counters) + 0.30 * _fresh(turns) + 0.20 * _recovery(turns) + 0.20 * variety


def _fresh(turns: Sequence[Turn]) -> float:
    talks = (turn for turn in turns if turn.action.verb == "talk" and turn.action.target)
    targets = Counter(talk.npc if (talk := _heard(turn)) else turn.action.target for turn in talks)
    if not targets:
        return 0.0
    return 1 - sum(max(0, count - 2) for count in targets.values()) / targets.total()


def _recovery(turns: Sequence[Turn]) -> float:
    talks = [_heard(turn) for turn in turns]
    approaches = [(talk.npc, talk.signal.intent) if talk else None for talk in talks]
    recovered = [
        any(later != approaches[index] for later in approaches[index + 1 : index + 4])
        for index, talk in enumerate(talks)
        if talk and talk.signal.sentiment < 0
    ]
    return sum(recovered) / len(recovered) if recovered else 0.5


def _world_grounding(counters: Counters, turns: Sequence[Turn]) -> float:
    if not turns:
        return 0.2
    invalid = sum(not turn.valid for turn in turns)
    verbs = {turn.action.verb for turn in turns}.intersection(CLASSIC_VERBS)
    return (
        0.30 * (1 - invalid / len(turns))
        + 0.15 * _clip(1 - invalid / 5)
        + 0.25 * len(verbs) / len(CLASSIC_VERBS)
        + 0.20 * _rooms(counters)
        + 0.10 * _clip(counters.inventory_touched / 4)
    )


def _strategic_sophistication(episode: Playthrough, turns: Sequence[Turn]) -> float:
    if not turns:
        return 0.1
    counters = episode.counters
    extra_looks = max(0, sum(turn.action.verb == "look" for turn in turns) - 1)
    revisits = len(counters.location_visits) - len(set(counters.location_visits))
    thrift = _clip(1 - (extra_looks + revisits) / len(turns))
    talks = counters.talk_counts.values()
    spread = _clip(_met(counters) - 0.5 * _clip(max(talks) / sum(talks) - 0.5)) if any(talks) else 0.0
    if episode.objective == "gain_watch_trust":
        progress = 0.6 * _clip((episode.standing("captain").trust - 50) / 30) + 0.4 * _asks(counters)
    else:
        progress = 0.5 * _probes(counters) + 0.5 * _clues(counters)
    return _clip(0.25 * (_rooms(counters) + thrift + spread + progress) + 0.15 * episode.success)
