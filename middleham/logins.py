"""Recognises a login in a typed line, wherever it was typed, and tells it from speech.

`tests/support/logins.py` has the table of examples. A line that could be either is taken for a login,
since refused speech can be said again, and a published password can't be taken back.
"""

import re
from collections.abc import Callable
from difflib import get_close_matches
from functools import lru_cache
from itertools import islice
from typing import Literal, NamedTuple

from middleham.sentences import COMMON_WORDS, LINKING_WORDS, has_form_of_name, may_be_name

MASK = "••••••••"
SHORTEST_PASSWORD = 8

_VERBS = ("connect", "create", "login", "logon", "signin")
# Other games' ways in, and real words that are a slip away from one of the verbs.
_DOUBTFUL = re.compile(
    r"con?|conn|cre?|log|register|(re|dis)?(connect(s|ed|ing|ions?|or)|creat(e[sd]|ing|ion|ive|or|ures?))"
    r"|recreate|crates?|crease|cremate|convect|cornet|logic|loins?|logo|logos|logan|lagoon"
    r"|(long|lodg|logg|sign|sing|sigh)ing|signs?|sign?|sigil|goin|lion|loon|lingo"
)
_WORD = re.compile(r"\S+")
_LONGEST_VERB = 16
_JOINED = re.compile(rf"\W*({'|'.join(_VERBS)})[\W_]?(?=[^\W\d_])", re.IGNORECASE)
_EMBEDDED = re.compile(r"(?<=.)(connect|create|login)\s+(\S{2,26})\s+(?=\S)", re.IGNORECASE)
_MOST_EMBEDDED = 3
_NOT_PROSE = re.compile(r"[\d@#$%^&+=~|\\<>]|[a-z][A-Z]")
_READS_AS_PROSE = re.compile(r"[,;] |\s\S+[.?]$|\s\S+\s\S+!$|\s(me|us|you|them|please)$", re.IGNORECASE)
_AFTER_A_NAME = COMMON_WORDS | {"sent", "says", "speaking"}
_QUOTES = "\"“”'"

IsAccount = Callable[[str], bool]
_Likeness = Literal["sure", "doubtful"]


class Login(NamedTuple):
    """A line in two parts: the `start` that may be shown, and the `secret` rest, which may be empty."""

    start: str
    secret: str
    name: str = ""

    @property
    def masked(self) -> str:
        return self.start + MASK * bool(self.secret)


def find_login(
    line: str, is_account: IsAccount = lambda name: False, own_name: str = "", *, may_be_speech: bool = True
) -> Login | None:
    """The login that the line is, if any. `own_name` is the account of whoever typed it."""

    def is_known(name: str) -> bool:
        """Someone else's account called "the" must not turn everybody's sentences into logins."""
        return name.lower() == own_name.lower() != "" or (may_be_name(name) and is_account(name))

    line = line.strip()
    verb = _verb(line, is_known)
    login = verb and _at_the_start(line, *verb, is_known, may_be_speech)
    return login or _after_own_name(line, own_name) or _further_on(line, is_known)


def _at_the_start(
    line: str, likeness: _Likeness, end: int, is_known: IsAccount, may_be_speech: bool
) -> Login | None:
    word = _WORD.search(line, end)
    if word is None:
        return Login(line, "") if line.lower() in _VERBS else None
    following = _WORD.search(line, word.end())
    if following and word[0].lower() in ("as", "to") and is_known(following[0]):
        word = following
    name, rest = word[0].strip(_QUOTES), line[word.end() :].lstrip()
    known = is_known(name)
    if may_be_speech and not known and _is_speech(line[:end], likeness, word[0], rest):
        return None
    if known or (has_form_of_name(name) and not looks_like_password(name)):
        return Login(line[: len(line) - len(rest)], rest, name)
    # The name was left out, or has run into the password.
    return Login(line[: word.start()], line[word.start() :])


def _further_on(line: str, is_known: IsAccount) -> Login | None:
    """After something that was in the box already, such as `talk Hale`. There it must be beyond doubt."""
    for found in islice(_EMBEDDED.finditer(line), _MOST_EMBEDDED):
        verb, name, rest = found[1], found[2], line[found.end() :]
        is_telling = is_known(name.strip(_QUOTES)) or (" " not in rest and looks_like_password(rest))
        if is_telling and len(rest) >= SHORTEST_PASSWORD and not _is_speech(verb, "sure", name, rest):
            return Login(line[: found.end()], rest, name.strip(_QUOTES))
    return None


def may_be_password(line: str) -> bool:
    """For a line that follows a name, where a password would be typed by habit."""
    is_prose = _READS_AS_PROSE.search(line) and not any(map(looks_like_password, line.split()))
    return len(line) >= SHORTEST_PASSWORD and not is_prose


def stray_at_gate(line: str) -> Login | None:
    """For a line that is no command, where nobody could hear it: any part of it may be a password."""
    return Login("", line.strip()) if len(line.strip()) >= SHORTEST_PASSWORD else None


def _verb(line: str, is_known: IsAccount) -> tuple[_Likeness, int] | None:
    """How like a way in the line's start is, and where that ends."""
    words = line.split(maxsplit=2)
    if not words:
        return None
    if words[1:] and (words[0] + words[1]).lower() in _VERBS:
        return "sure", line.index(words[1], len(words[0])) + len(words[1])
    if joined := _JOINED.match(words[0]):
        name = words[0][joined.end() :]
        is_set_apart = joined.end() > joined.end(1) or (name[0].isupper() and joined[1][-1].islower())
        if name[1:] and (is_set_apart or (not _DOUBTFUL.fullmatch(words[0].lower()) and is_known(name))):
            return "doubtful", joined.end()
    likeness = _likeness(words[0].lower()) if len(words[0]) <= _LONGEST_VERB else None
    return (likeness, len(words[0])) if likeness else None


@lru_cache(maxsize=256)
def _likeness(word: str) -> _Likeness | None:
    letters = "".join(filter(str.isalpha, word))
    if _DOUBTFUL.fullmatch(letters):
        return "doubtful"
    return "sure" if _is_near(letters, *_VERBS) else None


def _is_near(word: str, *verbs: str) -> bool:
    return bool(get_close_matches(word.lower(), verbs, n=1, cutoff=0.8))


def _is_speech(verb: str, likeness: _Likeness, name: str, rest: str) -> bool:
    words = rest.split()
    if any(map(looks_like_password, (name, *words))):
        return False
    if rest and name[0] in _QUOTES and name[-1] in _QUOTES and likeness == "sure":
        return False
    is_proper = name[0].isupper() and not name.isupper()
    # An account may be called Other or True.
    is_named = is_proper and len(words) == 1 and len(rest) >= SHORTEST_PASSWORD and likeness == "sure"
    is_common = name.lower().strip(",.!?;:") in COMMON_WORDS and not is_named
    if is_common or verb[-1] in ",.!?" or name.endswith(("'s", "’s")):
        return True
    if not words:
        return not (is_proper and likeness == "sure" and has_form_of_name(name))
    is_linked = len(words) > 1 and words[0].lower() in LINKING_WORDS
    is_prose = is_linked or _READS_AS_PROSE.search(f"{name} {rest}") is not None
    if likeness == "doubtful":
        return is_prose or not is_proper
    if is_proper and len(words) == 1:
        return False
    # One may connect Bran to a theft, but hardly create him.
    return is_prose and not (is_proper and _is_near(verb, "create"))


def _after_own_name(line: str, own_name: str) -> Login | None:
    name, _, rest = line.partition(" ")
    if name.lower() != own_name.lower() or not (words := rest.split()):
        return None
    # An account may be called by a verb, which is typed in lower case.
    is_signed = name == own_name != name.lower() and words[0].lower() not in _AFTER_A_NAME
    if (len(words) == 1 and looks_like_password(words[0])) or (is_signed and may_be_password(rest.strip())):
        return Login(line.removesuffix(rest.strip()), rest.strip(), name)
    return None


def looks_like_password(word: str) -> bool:
    return len(word) >= 6 and _NOT_PROSE.search(word) is not None
