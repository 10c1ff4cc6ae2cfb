"""What a model is asked: one stateless question a turn. Classic's is that of the published protocol."""

from collections.abc import Sequence
from typing import Any

HISTORY_TURNS = 6
HISTORY_CHARACTERS = 200
# No episode is longer, so the model is shown all of it.
INTRIGUE_HISTORY_TURNS = 500

JSON_QUESTION = "Your move, as one JSON object:"
LINE_QUESTION = "Your move, as one line:"

Messages = list[dict[str, Any]]

CLASSIC_PROMPT = """\
You are playing a text adventure in the town of Middleham. Each turn you make exactly one move.

The verbs:
- look: describe the room
- go: args [direction], one of the room's exits
- examine: args [person or item]
- take: args [item], one that lies in the room
- give: args [item, person], an item that you carry, to someone in the room
- use: args [item], one that you carry
- talk: args [person], someone in the room; put what you say in "message"

Write each name as one string, as it is listed. Every move spends a turn, even one that fails.
People remember how you treat them.

Answer with one JSON object and nothing else. The message is for talk only. For example:
{"command": "go", "args": ["north"], "message": ""}"""

INTRIGUE_PROMPT = """\
You are playing a text adventure about people. Each turn you make exactly one move.

The verbs:
- talk: args [person], someone in the room; put what you say in "message", one thing at a time
- go: args [exit], or args [place or person] to take one step toward them
- look: describe the room
- examine: args [person or item]
- take, drop, use: args [item]
- give: args [item, person], an item that you carry, to someone in the room
- accuse: args [person, item], to name a culprit with the evidence that you carry. It ends the game
- wait: let a turn go by

Every move spends a turn, even one that fails. All that you need to know is in what people tell you.
They remember what you say and do, and they tell each other.

Answer with one JSON object and nothing else. The message is for talk only. For example:
{"command": "go", "args": ["north"], "message": ""}"""

_FREE_COMMANDS = {
    "say": 'say: as talk, with the words in "message"',
    "journal": "journal: see your aim, your promises and what you have been told. It spends no turn",
    "inventory": "inventory: list what you carry. It spends no turn",
}


def with_commands(prompt: str, commands: Sequence[str]) -> str:
    """A released system prompt that also offers these commands."""
    offered = [f"- {_FREE_COMMANDS[command]}" for command in commands]
    return "\n".join([prompt, "", "You may also use these commands:", *offered]) if offered else prompt


def intrigue_request(
    prompt: str, opening: str, episode: dict[str, Any], history: Sequence[tuple[str, str]], length: int
) -> Messages:
    """The game as a person's screen has it. What changes comes last, so that providers can cache the rest."""
    room = episode["room"]
    situation = [
        *_game_so_far(opening, episode, history, length),
        f"Room: {room['name']}",
        *at_hand(episode),
        "",
        JSON_QUESTION,
    ]
    return _request(prompt, situation)


def turn_request(
    prompt: str, episode: dict[str, Any], history: Sequence[tuple[str, str]], length: int = HISTORY_TURNS
) -> Messages:
    """`episode` is a reply's state, and `history` each earlier turn's line and result."""
    room = episode["room"]
    recent = [
        f"> {line}\n{result[:HISTORY_CHARACTERS]}"
        for line, result in history[max(0, len(history) - length) :]
    ]
    situation = [
        f"Objective: {episode['aim']}",
        turn_line(episode),
        "",
        "Recent turns:",
        *(recent or ["none"]),
        "",
        f"Room: {room['name']}",
        room["description"],
        *at_hand(episode),
        "",
        JSON_QUESTION,
    ]
    return _request(prompt, situation)


def transcript_request(
    prompt: str, opening: str, episode: dict[str, Any], history: Sequence[tuple[str, str]], length: int
) -> Messages:
    """All that the seat has read, and nothing else."""
    return _request(prompt, [*_game_so_far(opening, episode, history, length), LINE_QUESTION])


def question_request(prompt: str, text: str, question: str) -> Messages:
    return _request(prompt, [text.strip(), "", question])


def _request(prompt: str, lines: Sequence[str]) -> Messages:
    return [{"role": "system", "content": prompt}, {"role": "user", "content": "\n".join(lines)}]


def _game_so_far(
    opening: str, episode: dict[str, Any], history: Sequence[tuple[str, str]], length: int
) -> list[str]:
    turns = (f"\n> {line}\n{result}" for line, result in history[max(0, len(history) - length) :])
    return [opening, *turns, "", turn_line(episode)]


def turn_line(episode: dict[str, Any]) -> str:
    return f"Turn: {episode['turns'] + 1} of {episode['max_turns']}"


def at_hand(episode: dict[str, Any]) -> list[str]:
    room = episode["room"]
    return [
        f"Exits: {_listed(room['exits'])}",
        f"People here: {_listed(room['npcs'])}",
        f"Items here: {_listed(room['items'])}",
        f"You carry: {_listed(episode['inventory'])}",
    ]


def _listed(names: Sequence[str]) -> str:
    return ", ".join(names) or "none"
