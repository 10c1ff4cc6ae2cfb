"""What came of the tries at a daily case: a player's result, their streak, and the board."""

from dataclasses import dataclass
from typing import Any

from middleham.records import FINISHED
from runtime import daily_days
from runtime.daily_case import daily_game
from runtime.database_failures import if_it_can_be_saved
from runtime.player import Player, Server
from runtime.stored_records import UNFINISHED, UNREADABLE, record_so_far
from scoring.ranks import shared_ranks
from typeclasses.accounts import agent_accounts
from typeclasses.daily_tries import Try, keep_try, try_of, who_tried

SECOND_AT_ADDRESS = "* The case had already been shown at this player's address."
_ROWS_SHOWN = 10


@dataclass(frozen=True, slots=True)
class Row:
    """A try that was given up has no rank."""

    rank: int | None
    name: str
    is_agent: bool
    tried: Try


def character_of(player: Player) -> Any:
    return player.visit and player.session.account.body


def settled_try(server: Server, character: Any, day: str) -> Try | None:
    """The try, with the outcome that its record has. So a crash at its end can lose no result."""
    tried = try_of(character, day)
    if not tried or tried.outcome:
        return tried
    try:
        record = record_so_far(server.records / f"{tried.record}.jsonl", with_turns=False)
        (end,) = (own.end for own in record.by_seat().values())
    except UNREADABLE:
        end = {"outcome": UNFINISHED}
    if end["outcome"] in FINISHED:
        rules, daily = daily_game()
        score = end["scores"][next(iter(rules.profile.scores.values())).key]
        tried = tried._replace(
            outcome=end["outcome"], score=score, turns=end["turns"], summary=daily.summary(end)
        )
    elif end["outcome"] == UNFINISHED and tried.record in server.unfinished.names():
        return tried
    else:
        tried = tried._replace(outcome="left", summary="given up")
    with if_it_can_be_saved(server):
        keep_try(character, day, tried)
    return tried


def streak_before(server: Server, character: Any, day: str) -> int:
    last = settled_try(server, character, daily_days.day_before(day))
    return last.streak_after if last else 0


def board(server: Server, day: str) -> list[Row]:
    """The accounts whose first try has ended, the best score first."""
    tries = ((one.key, settled_try(server, one, day)) for one in who_tried(day))
    ended = [(name, tried) for name, tried in tries if tried and tried.counts and tried.outcome]
    ended.sort(key=lambda row: (row[1].score is None, -round(row[1].score or 0), row[1].turns, row[0]))
    scores, agents = [tried.score for _, tried in ended if tried.score is not None], agent_accounts()
    ranks = [*shared_ranks(scores, 0), *[None] * (len(ended) - len(scores))]
    return [Row(rank, name, name in agents, tried) for rank, (name, tried) in zip(ranks, ended, strict=True)]


def board_text(server: Server, day: str, reader: str) -> str:
    rows = board(server, day)
    shown = [row for place, row in enumerate(rows) if place < _ROWS_SHOWN or row.name == reader]
    if not shown:
        return f"Nobody is on the board for {day}."
    lines = [f"The board for {day}, of {len(rows):,} who tried:"]
    for row in shown:
        name = row.name + " (agent)" * row.is_agent + "*" * row.tried.second_at_address
        lines.append(f"  {row.rank or '-'}. {name}: {_in_words(row.tried)}")
    return "\n".join(lines + [SECOND_AT_ADDRESS] * any(row.tried.second_at_address for row in shown))


def _in_words(tried: Try) -> str:
    parts = [tried.summary, *([] if tried.score is None else [f"score {tried.score:z.0f}"])]
    return ", ".join(parts + [f"streak {tried.streak_after}"] * bool(tried.streak_after))


def tell_result(player: Player, day: str, tried: Try) -> None:
    """With a line to pass on, which says nothing of the case."""
    shared = f"Middleham daily {day}: {_in_words(tried)}" + " (as a guest)" * (not tried.counts)
    player.tell(f"\nYour result, to share:\n  {shared}", share=shared)
    if not tried.counts:
        player.tell("Only an account's first try goes on the board. To have one: create NAME PASSWORD")
    player.tell(f"\n{board_text(player.server, day, player.visit.player if player.visit else '')}\n")
    hours, minutes = divmod(int(daily_days.time_left(day).total_seconds() // 60) + 1, 60)
    is_today = day == daily_days.today()
    player.tell(
        f"The next case comes in {hours} h {minutes} min." if is_today else "A new case is waiting: daily"
    )


def tell_ending(player: Player, day: str, record: str) -> None:
    """For the end of any episode of a daily case."""
    character = character_of(player)
    tried = character and settled_try(player.server, character, day)
    if tried and tried.record == record:
        tell_result(player, day, tried)
