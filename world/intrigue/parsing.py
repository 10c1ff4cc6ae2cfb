"""Reads a typed line as an action, more forgivingly than classic does. `Action.line` is the way back."""

import re

from middleham.actions import INTRIGUE_VERBS, Action
from world.classic.names import DIRECTIONS, VERB_ALIASES
from world.classic.parsing import first_word, unquoted, whole_name
from world.intrigue.game import Game
from world.intrigue.names import items_named, people_named

WAYS = DIRECTIONS | {"u": "up", "d": "down"}
VERBS = {word: verb for verb in INTRIGUE_VERBS for word in (verb, *VERB_ALIASES.get(verb, ()))} | {
    "walk": "go",
    "read": "use",
    "return": "give",
    "tell": "talk",
    "greet": "talk",
    "z": "wait",
}
_QUOTED_FIRST = re.compile(r'("(?:[^"\\]|\\.)*")\s+(\S.*)')
_FIGURE_OF_SPEECH = re.compile(r"(give me|tell me|take (it )?back|take my word)\b", re.IGNORECASE)
_LONGEST_NAME = 5


def parse_line(game: Game, line: str) -> Action:
    word, rest = first_word(line)
    if not rest and (word in WAYS or word in WAYS.values()):
        return Action("go", word)
    verb = VERBS.get(word, word)
    if verb == "look" and rest.lower() not in ("", "around", "here"):
        verb = "examine"
    if (word not in VERBS or _FIGURE_OF_SPEECH.match(line.strip())) and _only_listener(game):
        # Asked "Will you promise?", people type "yes".
        return Action("talk", _only_listener(game), message=unquoted(line.strip()))
    if verb in ("look", "wait") or word not in VERBS:
        return Action(verb)
    if verb == "talk":
        return _speech(game, rest, names_listener=word != "say")
    if verb == "give":
        item, recipient = _two_names(rest, "to") or _bare_gift(game, rest)
        return Action(verb, item, recipient=recipient)
    if verb == "accuse":
        suspect, evidence = _two_names(rest, "with|using") or (whole_name(rest), "")
        return Action(verb, suspect, evidence=evidence)
    return Action(verb, whole_name(rest))


def _two_names(text: str, joiner: str) -> tuple[str, str] | None:
    match = _QUOTED_FIRST.match(text) or re.match(rf"(.+?) (?:{joiner}) (.+)", text, re.IGNORECASE)
    return (whole_name(match[1]), whole_name(match[2])) if match else None


def _bare_gift(game: Game, text: str) -> tuple[str, str]:
    """Splits `hale the old map` or `old map hale`. With no one named, the gift is for whoever is here."""
    scenario, words = game.scenario, text.lower().split()
    for count in range(1, min(len(words), _LONGEST_NAME + 1)):
        head, tail = " ".join(words[:count]), " ".join(words[count:])
        for item, npc in ((head, tail), (tail, head)):
            if items_named(scenario, item, scenario.items) and people_named(scenario, npc, scenario.people):
                return item, npc
    return whole_name(text), _only_listener(game)


def _speech(game: Game, text: str, names_listener: bool) -> Action:
    """Splits off the listener's name. Speech that names nobody is for whoever is here."""
    text, addressed = re.subn(r"^(to|with)\s+", "", text, flags=re.IGNORECASE)
    if (quoted := _QUOTED_FIRST.match(text)) and names_listener:
        return Action("talk", whole_name(quoted[1]), message=unquoted(quoted[2]))
    if text.startswith(('"', "“")) and not people_named(game.scenario, text, game.scenario.people):
        return Action("talk", _only_listener(game), message=unquoted(text))
    # In `say Bran sent me`, Bran is spoken of. In `talk Bran hello` he is spoken to, even if he isn't here.
    among = game.scenario.people if names_listener or addressed else game.company
    name, message = "", text
    for count in range(1, _LONGEST_NAME + 1):
        parts = text.split(maxsplit=count)
        if len(parts) < count or (count > 1 and parts[count - 1].startswith(('"', "“"))):
            break
        head = " ".join(parts[:count])
        if people_named(game.scenario, head, among) and _adds_a_name(game, parts[count - 1]):
            name, message = whole_name(head.rstrip(",:")), "".join(parts[count:])
    if not name and (before_quote := re.fullmatch(r'([^"“]+?)\s+(["“].*["”])', text)) and names_listener:
        name, message = whole_name(before_quote[1]), before_quote[2]
    if not name and not _only_listener(game) and names_listener:
        name, message = first_word(text)
    return Action("talk", name or _only_listener(game), message=unquoted(message))


def _adds_a_name(game: Game, word: str) -> bool:
    return word.lower() != "the" and bool(people_named(game.scenario, word, game.scenario.people))


def _only_listener(game: Game) -> str:
    return game.company[0] if len(game.company) == 1 else ""
