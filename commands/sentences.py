"""Tells a command from a sentence that begins with its word, and a slip of the fingers from a real word."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher

from middleham.sentences import COMMON_WORDS, PERSONAL_WORDS
from middleham.text import folded_words
from world.classic.names import VERB_ALIASES
from world.classic.parsing import first_word
from world.intrigue.parsing import WAYS

_TAKE_NOTHING = frozenset(
    {"i", "inv", "inventory", "wait", "who", "map", "journal", "j", "quit", "guest", "leaderboard", "board"}
    | {"z", "exits", "score", "again", "g", *WAYS, *WAYS.values()}
)
_HARMLESS_ENDING = re.compile(r"\d+|all|now|here|game|please|online|list|stairs|a (bit|while|turn|moment)")
_TAKE_NAMES = frozenset(
    {"drop", "read", "walk", "return"}
    | {word for verb, aliases in VERB_ALIASES.items() if verb != "talk" for word in (verb, *aliases)}
)
_TAKE_OPTIONS = frozenset(
    {"help", "watch", "table", "tables", "episode", "colour", "color", "width", "horn", "play", "sit", "jam"}
    | {"whisper", "me", "pose", "topics"}
)
_OPTIONS = re.compile(
    r"(watch|colou?r|width) (on|off)|sit (in|down|on|at)( \w+){0,2}|help \w+|whisper to (?!me|us).*"
    r"|(me|pose) (is|was|just|quietly|softly|carefully) .*|play( [a-g]b?\d?)+"
)
TRADE_WORDS = ("fours", "four", "4s", "new", "undo", "again", "save", "stop", "help", "try", "done")
_TAKE_SET_WORDS = {
    "trade": re.compile(r"(?i)(fours?|4s|new|undo|again|save|stop|help)\b[^?]{0,20}|(try|done)( .*)?"),
    "phrase": re.compile(r"\S+"),
}
_ONESELF = re.compile(r"(look|l|x|examine|inspect)( at)? (me|myself|self)")
_SAYINGS = re.compile(
    r"take (care|heart|courage|note|pity|no notice|that back|back (what|my)|my (word|advice|thanks|leave)"
    r"|it (back|easy|slow|from)|your (time|pick|word))\b.*"
    r"|get (lost|out|away|real|well|stuffed|bent|off|going"
    r"|a (life|grip|move|drink|pint|room)|on with|to the point|some)\b.*"
    r"|go (on|ahead|away|well|easy|figure|in peace|with|to hell|for it|boil|and|safely|carefully)\b.*"
    r"|give (up|over|my (regards|best|love|thanks|word)|it (a|some|time|up))\b.*"
    r"|look (out|after|sharp|alive|lively|who|what|how|no further)\b(?! (of |the )*(window|door|gate)).*"
    r"|drop (dead|by|the (act|subject|matter))\b.*|move (on|along|over|aside)\b.*|pick (a|one|on)\b.*"
    r"|(use|read) (your|between) .+|walk (away|with)\b.*|return (the favou?r|soon)"
    r"|offer (\w+ ){0,5}help\b.*|help (me|us)|watch (out|it)|me (too|neither|again|either)\b.*"
)
_LONGEST_COMMAND = 10
# Real words that are one slip away from a command's.
_REAL_WORDS = """
accused aid any are ash asked asks ass bad bait beast bed best bet bid big bit book born boy bribed bribes
bud busy but buys bye came cat catch chap cheat come comforts cook cool corn crop dawn day did done doom
drip east easy eats eyes fake fast feast find fine five forth gave gay given gives got great greed green
greets guess guy half hall hat have held hell hello here hey hid hit home hope horns how insulted insults
jam joked joker jokes kid last late least let lid lies like live lock long look looks lost love luck mad
made make man match may meet met mouth move moved moves nap nest nice none nor nose not now odd okay old
older once ooh ordered orders other our out past pay pest pet pity place pose pray promised prop quiet quite
raise read rest rose sad said same sat saw say says see sell set shank she sir six sorry south spoke stay
sure taken takes tale talks tall teller tells test than thanks that the thick think those too took top torn
town try two used users vast vest wail waits walk want was watched way well went were wet what wheat when
who whoa whom whose why will witch work worn worth yea yeah yep yes yet you youth
dairy daisy dally news phase trace traded trader trades
"""


def is_sentence(line: str) -> bool:
    """Whether a line that begins with the word of one of the open town's commands is speech all the same."""
    word, rest = first_word(line)
    if word == "daily":
        return bool(rest) and (is_written_as_prose(line) or reads_as_speech(rest))
    if word == "trade" and trade_word_meant(rest) and not is_written_as_prose(line):
        return False
    if word in _TAKE_SET_WORDS:
        return bool(rest) and not _TAKE_SET_WORDS[word].fullmatch(rest)
    if not rest or not (word in _TAKE_NOTHING or word in _TAKE_NAMES or word in _TAKE_OPTIONS):
        return False
    words = folded_words(rest)
    if not words or rest.startswith('"'):
        return False
    said = " ".join([word, *words])
    if word in _TAKE_NOTHING:
        return not _HARMLESS_ENDING.fullmatch(" ".join(words))
    if _SAYINGS.fullmatch(said):
        return True
    if word in _TAKE_OPTIONS:
        if (word in ("watch", "help") and len(words) > 3) or (word == "jam" and words[1:]):
            return True
        if word == "me" and "i" in words:
            return True
        return words[0] in COMMON_WORDS and not _OPTIONS.fullmatch(said)
    return not (_ONESELF.fullmatch(said) or said == "go u") and reads_as_speech(rest)


def trade_word_meant(text: str) -> str | None:
    """The word after `trade` that the text's first is a slip for."""
    word = first_word(text)[0]
    if word in TRADE_WORDS or word in COMMON_WORDS or word in _REAL_WORDS.split() or reads_as_speech(text):
        return None
    meant = max(TRADE_WORDS, key=lambda known: _likeness(word[:40], known))
    return meant if _likeness(word[:40], meant) >= 0.85 else None


def reads_as_speech(text: str) -> bool:
    words = folded_words(text)
    return "?" in text or len(words) > _LONGEST_COMMAND or not PERSONAL_WORDS.isdisjoint(words)


def is_written_as_prose(line: str) -> bool:
    """With a sentence's marks, which nobody types in a command."""
    return bool(re.search(r"[,?]|[.!] |^[A-Z]\S* .*[.!]$|^[\"“]", line))


def command_meant(line: str, commands: Iterable[str], *, may_be_speech: bool) -> str | None:
    """The command that the first word is a slip for. Where it `may_be_speech`, the slip must be plain."""
    word, rest = first_word(line)
    word = word[:40].rstrip(".")
    if may_be_speech and (
        word in _REAL_WORDS.split() or word in COMMON_WORDS or not word.isalpha() or is_written_as_prose(word)
    ):
        return None
    scored = [(_likeness(word, command), command) for command in sorted(commands) if command[2:]]
    likeness, command = max(scored, key=lambda pair: pair[0], default=(0, ""))
    if not may_be_speech:
        return command if likeness >= 0.7 else None
    if likeness < 0.85 or not word[2:]:
        return None
    takes_speech = command in ("say", "talk", "ask", "tell", "whisper", "emote")
    is_prose = is_written_as_prose(line) or reads_as_speech(rest) or len(rest.split()) > 5
    if takes_speech:
        return None if is_prose and line[0].isupper() else command
    return None if is_prose or is_sentence(f"{command} {rest}") else command


def _likeness(word: str, command: str) -> float:
    """One wrong, missing, added or swapped letter counts as close, however short the word."""
    if abs(len(word) - len(command)) > 3:
        return 0
    ratio = SequenceMatcher(None, word, command).ratio()
    at = next((n for n, pair in enumerate(zip(word, command, strict=False)) if pair[0] != pair[1]), None)
    if at is None:
        return 0.85 + ratio / 10 if abs(len(word) - len(command)) == 1 else ratio
    ours, theirs = word[at:], command[at:]
    is_swap = ours[:2] == theirs[1::-1] and ours[2:] == theirs[2:]
    if is_swap or ours[1:] in (theirs, theirs[1:]) or ours == theirs[1:]:
        return 0.85 + (1 if is_swap else ratio) / 10
    return ratio
