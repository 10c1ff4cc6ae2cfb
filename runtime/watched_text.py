"""What a watcher reads: what a lone player types and reads, and at a table only what is public."""

from collections.abc import Container

from middleham.records import Record, Seat
from runtime.player_names import ShownName, shown_name
from world.registry import rule_set


def players_of(record: Record, taken: Container[str]) -> dict[Seat, ShownName]:
    """Of every seat but the house's. Only the record's header is read."""
    seats = rule_set(record.header["rules"]).brief.seats_of(record.header["objective"])
    heads = {seat: record.head_of(seat) for seat in seats}
    return {
        seat: shown_name(head["player"], taken) for seat, head in heads.items() if not Record(head).by_house
    }


def lone_turn(player: str, line: str | None, text: str) -> str:
    return f"{player}> {line or ''}\n{text}"


def passages(record: Record, taken: Container[str]) -> list[str]:
    """The opening, and then one for each round. Any may be empty."""
    if len(record.header.get("seats", ())) > 1:
        return ["", *(entry["public"] for entry in record.turns if entry["type"] == "round")]
    [own], [player] = record.by_seat().values(), players_of(record, taken).values()
    turns = (lone_turn(player.label, turn.get("line"), turn["text"]) for turn in own.turns)
    return [own.header["opening"], *turns]


def ending(record: Record, taken: Container[str]) -> str:
    """How it came out for each player."""
    score = next(iter(rule_set(record.header["rules"]).profile.scores.values()))
    lines = ["The episode is over."]
    for seat, player in players_of(record, taken).items():
        end = record.end_of(seat)
        scored = f"{end['outcome']}. {score.label}: {end['scores'][score.key]:.2f}" if end["scores"] else ""
        lines.append(f"{player.label} {scored or 'left before the end'}.")
    return " ".join(lines)
