"""Reads a typed line as an action. `Action.line` is the way back."""

import re

from middleham.actions import LEAD_WORDS, Action
from world.classic.loading import Content
from world.classic.names import DIRECTIONS, VERB_ALIASES, find_item, find_npc

_VERBS = {word: verb for verb, aliases in VERB_ALIASES.items() for word in (verb, *aliases)}
_QUOTED_NAME = re.compile(r'"((?:[^"\\]|\\.)*)"(?:\s+|$)|[\'“]([^\'”]*)[\'”](?:\s+|$)')
_QUOTE_PAIRS = ('""', "“”")
_LONGEST_NAME = 5


def parse_line(content: Content, line: str) -> Action:
    word, rest = first_word(line)
    if word in DIRECTIONS or word in DIRECTIONS.values():
        return Action("go", word)
    verb = _VERBS.get(word, word)
    if verb == "look" or word not in _VERBS:
        return Action(verb)
    rest = _without_lead_words(rest)
    if verb == "talk":
        name, message = _quoted_name(rest) or _bare_listener(content, rest)
        return Action(verb, name, message=unquoted(message))
    if verb == "give":
        item, recipient = _quoted_name(rest) or _bare_gift(content, rest)
        return Action(verb, item, recipient=whole_name(recipient))
    if verb == "go":
        return Action(verb, (_quoted_name(rest) or first_word(rest))[0])
    return Action(verb, whole_name(rest))


def first_word(text: str) -> tuple[str, str]:
    """The first word in lower case, and the rest as it was typed."""
    parts = text.strip().split(maxsplit=1)
    return (parts[0].lower(), parts[1] if len(parts) > 1 else "") if parts else ("", "")


def whole_name(text: str) -> str:
    """One name from all of the text, or from its quoted start."""
    text = _without_lead_words(text.strip())
    quoted = _quoted_name(text)
    return quoted[0] if quoted else " ".join(text.lower().split())


def unquoted(message: str) -> str:
    """Speech without the quotes around it. Those inside are speech too."""
    if len(message) > 1 and message[0] + message[-1] in _QUOTE_PAIRS:
        return message[1:-1].strip()
    return message


def _without_lead_words(text: str) -> str:
    for _ in range(2):
        word, rest = first_word(text)
        if word in LEAD_WORDS and rest and not (word == "the" and rest.startswith('"')):
            text = rest
    return text


def _quoted_name(text: str) -> tuple[str, str] | None:
    match = _QUOTED_NAME.match(text)
    if not match:
        return None
    name = match[2] if match[1] is None else re.sub(r"\\(.)", r"\1", match[1])
    return name.strip().lower(), text[match.end() :]


def _bare_listener(content: Content, text: str) -> tuple[str, str]:
    """Splits `captain ser alarik good day` into the name and the speech."""
    opening = re.search(r'\s["“]', text)
    if opening and text.endswith(('"', "”")):
        before = text[: opening.start()].lower().split()
        known = _name_words(content)
        # `talk bran they call you "Honest"` quotes a word, where `talk old man "Hello"` quotes the speech.
        if before[0].rstrip(",:") not in known or all(word.rstrip(",:") in known for word in before):
            return " ".join(before).rstrip(",:"), text[opening.start() :].strip()
    for count in range(_LONGEST_NAME, 1, -1):
        parts = text.split(maxsplit=count)
        name = " ".join(parts[:count]).lower().rstrip(",:")
        whole_words = set(name.split()) <= _name_words(content) and not name.endswith(" the")
        if len(parts) >= count and whole_words and find_npc(content, name, content.people):
            return name, "".join(parts[count:])
    name, message = first_word(text)
    return name.rstrip(",:"), message


def _name_words(content: Content) -> set[str]:
    people = content.people.items()
    return {word for key, person in people for word in (key, *person.aliases, *person.name.lower().split())}


def _bare_gift(content: Content, text: str) -> tuple[str, str]:
    """Splits `signet ring to captain`, with or without its `to`."""
    before_quote, quote, quoted = text.partition(' "')
    words = before_quote.lower().split()
    if "to" in words:
        count = words.index("to")
    elif quote or find_item(" ".join(words[:2]), content.items):
        count = len(words) if quote else 2
    else:
        count = 1
    return " ".join(words[:count]), " ".join(words[count:]) + quote + quoted
