"""Hides the passwords in a record. The first release took a login in an episode for a move, and stored it."""

import re
from collections.abc import Collection
from typing import Any

from middleham.logins import MASK, SHORTEST_PASSWORD, Login, find_login
from middleham.records import Entry, Record, parse_record
from middleham.wire import MAX_LINE

# What a player wrote, which the rules only repeat.
_TYPED = frozenset({"line", "message"})
# In a turn that was refused, so are these.
_REFUSED = _TYPED | {"verb", "target", "recipient", "evidence", "name", "text"}
_MODELS_WORDS = frozenset({"reply", "reasoning", "error"})
_SHORTEST_QUOTED_WORD = 4
# No server took a longer one. A control code is stored as two characters.
_LONGEST_LINE = 2 * MAX_LINE


def logins_in(record: Record) -> list[Login]:
    """Those of its lines that hold a password."""
    player = record.header.get("player")
    own_name = str(player.get("name")) if isinstance(player, dict) else ""

    def is_account(name: str) -> bool:
        """A record lists no accounts, so any proper name that the game never uses may be one."""
        texts = (entry.get(key) for entry in (record.header, *record.turns) for key in ("opening", "text"))
        return name.isalpha() and name.istitle() and not any(name in str(text) for text in texts)

    lines = (entry.get("line") for entry in record.turns)
    typed = (line for line in lines if isinstance(line, str) and len(line) <= _LONGEST_LINE)
    found = (find_login(line, is_account, own_name) for line in typed)
    return [login for login in found if login and _bare(login) not in ("", MASK)]


def without_passwords(record: Record) -> Record:
    """A copy that still replays, with `"hidden": true` in each changed turn. With none, the record itself."""
    logins = logins_in(record)
    if not logins:
        return record
    typed = _any_of([_pattern(login) for login in logins])
    # A judge may quote any part of what it was asked about, and in another turn's calls if it failed.
    words = {word for login in logins for word in re.findall(r"[^\s\"“”]+", login.secret)}
    shortest = min(_SHORTEST_QUOTED_WORD, *(len(_bare(login)) for login in logins))
    quoted = _any_of([typed.pattern, *(re.escape(word) for word in words if len(word) >= shortest)])

    def hide(entry: Entry) -> Entry:
        hidden: Entry = _masked(entry, typed, _REFUSED if entry.get("valid") is False else _TYPED)
        marked = hidden if hidden == entry else hidden | {"hidden": True}
        return dict(_masked(marked, quoted, _MODELS_WORDS))

    return Record(record.header, [hide(entry) for entry in record.turns], hide(record.end))


def text_without_passwords(text: str, name: str) -> str:
    """The same for a whole record's text, which is kept byte for byte if it holds none."""
    record = parse_record(text, name)
    hidden = without_passwords(record)
    return text if hidden is record else hidden.text()


def _bare(login: Login) -> str:
    return login.secret.strip('"“” ')


def _pattern(login: Login) -> str:
    """A short secret may be any common word, so it is looked for only after its name."""
    secret, before = _bare(login), login.start.lstrip('"“ ')
    if len(secret) >= SHORTEST_PASSWORD:
        return re.escape(secret)
    return f"(?<={re.escape(before + login.secret.partition(secret)[0])}){re.escape(secret)}"


def _any_of(patterns: list[str]) -> re.Pattern[str]:
    return re.compile("|".join(sorted(patterns, key=len, reverse=True)), re.IGNORECASE)


def _masked(value: Any, secrets: re.Pattern[str], keys: Collection[str], key: str = "") -> Any:
    if isinstance(value, dict):
        return {name: _masked(part, secrets, keys, name) for name, part in value.items()}
    if isinstance(value, list):
        return [_masked(part, secrets, keys, key) for part in value]
    return secrets.sub(MASK, value) if isinstance(value, str) and key in keys else value
