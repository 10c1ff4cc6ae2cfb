"""What a reader must know about which episodes a section's numbers come from."""

from collections import Counter
from collections.abc import Iterator

from middleham.overflow import OVERFLOW_ADVICE, overflowed
from scoring.report.grouping import HUMAN_BASELINE, Contestant, Group
from scoring.report.summary import SCORE_TABLE, UNREPLAYABLE
from scoring.report.wording import count, first_few, percent


def group_notes(group: Group) -> Iterator[str]:
    if group.conditions.practice:
        yield (
            "Practice: the player chose the seed or the contact, or had met the task before, "
            "and so could know the answer."
        )
    if group.conditions.source == SCORE_TABLE:
        yield (
            "A score table has no turns to replay, so its scores are taken as they stand, "
            "and its rows are assumed to share their rules, content and settings."
        )
    if differences := [f"{found['file']}: {found['difference']}" for found in group.mismatches()]:
        endless = sum(episode.outcome == UNREPLAYABLE for _, episode in group.episodes())
        unscored = f", and none for the {endless} with no end" * bool(endless)
        yield (
            f"{count(len(differences), 'record')} did not replay as recorded. "
            f"The replay's scores are used{unscored}. {first_few(differences)}."
        )
    yield from _unfinished(group)
    if len(judges := group.judge_versions()) > 1:
        yield f"The judge's version changed within this section: {first_few(judges, ', ')}."
    if modes := [
        f"{one.name}: {one.player.mode}" for one in group.contestants if one.player.mode != "prompt"
    ]:
        yield (
            "Asked in another mode than the usual one, which is a fresh prompt each turn. A gap to another "
            f"row may be the mode's doing: {first_few(modes)}."
        )
    for contestant in group.contestants:
        yield from _about(contestant)
    if by_name := [one.name for one in group.contestants if one.player.unverified and len(one.scored) > 1]:
        yield (
            f"Known only by the name that the player gave, so a row may pool several programs: "
            f"{first_few(by_name, ', ')}."
        )


def _unfinished(group: Group) -> Iterator[str]:
    tallies = [contestant.tally() for contestant in group.contestants]

    def told(key: str, noun: str) -> str:
        counts = Counter({tally["name"]: tally[key] for tally in tallies if tally[key]})
        whose = first_few([f"{name} {number:,}" for name, number in counts.most_common()], ", ")
        return f"{count(counts.total(), noun)} ({whose})" if counts else ""

    if forfeits := told("forfeits", "forfeit"):
        yield (
            f"Scored as losses at the lowest score: {forfeits}, which the player left or ended by its own "
            "failure."
        )
    if left_out := told("left_out", "episode"):
        yield f"Not scored: {left_out} that ended in an error which was not the player's, or had no end."
    if in_play := told("left_out_in_play", "episode"):
        yield (
            f"Left out after play had begun: {in_play}. Errors and halts tend to drop long, losing episodes, "
            "so what remains may flatter an agent. Its rank and any verdict are given only if they also hold "
            "with those counted as losses."
        )
    if attempts := told("failed_attempts", "earlier attempt"):
        yield f"Failed and tried again: {attempts}. They are not scored, and the cost has each call once."


def _about(contestant: Contestant) -> Iterator[str]:
    name, player = contestant.name, contestant.player
    if contestant.mostly_unusable:
        kinds = ", ".join(f"{kind} {number:,}" for kind, number in contestant.unusable.most_common())
        yield (
            f"{percent(contestant.unusable_share)} of the replies of {name} were unusable ({kinds}). Its "
            "scores are mostly those of the move played in their place, so it comes after every other agent."
        )
    if too_long := sum(one.outcome == "error" and overflowed(one.error) for one in contestant.episodes):
        yield f"The prompt outgrew the context of {name} in {count(too_long, 'episode')}. {OVERFLOW_ADVICE}"
    if len(versions := contestant.versions("player")) > 1:
        yield f"The model that answered for {name} changed, and its row pools {first_few(versions, ', ')}."
    if player == HUMAN_BASELINE:
        names = sorted({episode.player.name for episode in contestant.episodes})
        yield (
            f"The {name} pools the episodes that people played on seeds which the server "
            f"chose, under {count(len(names), 'name')}: {first_few(names, ', ')}. They chose to "
            "play, could learn from one episode for the next, and are people only by their own word."
        )
    if name != player.name:
        yield (
            f"{name} is kept apart from others of its name. It comes from {player.came_from}. "
            f"Its settings: {player.settings or 'none recorded'}."
        )
