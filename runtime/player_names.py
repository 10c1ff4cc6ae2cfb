"""The name under which a seat's player is shown to others. Only an account can prove a name."""

import re
import unicodedata
from collections.abc import Container, Iterable
from functools import lru_cache
from typing import NamedTuple

from middleham.records import Entry
from middleham.text import plain

# Shown in place of a program's own name, where that would pass for someone else's.
UNNAMED = "unnamed"
_LONGEST_SHOWN = 60
_GUEST = re.compile(r"Guest\d+|anonymous")
_LOOK_ALIKES = (("i", "l"), ("1", "l"), ("0", "o"), ("rn", "m"), ("vv", "w"))
# The likenesses of the names that the server itself gives out.
_RESERVED = re.compile(r"guest[\dlo]*|anonymous|mlddleham|thehouse|unnamed")


class ShownName(NamedTuple):
    """`is_account` says that the player gave this account's password."""

    name: str
    is_agent: bool
    is_account: bool

    @property
    def mark(self) -> str:
        return ("agent" if self.is_account else "unverified agent") if self.is_agent else ""

    @property
    def label(self) -> str:
        return f"{self.name} ({self.mark})" if self.mark else self.name


@lru_cache(maxsize=2**15)
def likeness(name: str) -> str:
    """The same for names that differ only in case, spaces, punctuation or letters that look alike."""
    letters = re.sub(r"[^a-z0-9]", "", name.lower().replace("|", "l"))
    for one, other in _LOOK_ALIKES:
        letters = letters.replace(one, other)
    return letters


def likenesses(names: Iterable[str]) -> frozenset[str]:
    return frozenset(map(likeness, names))


def is_taken(name: str, taken: Container[str]) -> bool:
    """`taken` has the likenesses of the accounts' names."""
    return likeness(name) in taken or _RESERVED.fullmatch(likeness(name)) is not None


def shown_name(who: Entry, taken: Container[str]) -> ShownName:
    """`who` is a record's `player`. A person's name there is their account's, unless it is a guest's."""
    if who["kind"] != "agent":
        return ShownName(who["name"], False, not _GUEST.fullmatch(who["name"]))
    if "account" in who:
        return ShownName(who["account"], True, True)
    name = _in_ascii(who["name"])
    passes_for_another = is_taken(name, taken) or is_taken(name.partition(" ")[0], taken)
    return ShownName(UNNAMED if passes_for_another or not likeness(name) else name, True, False)


@lru_cache(maxsize=2**12)
def _in_ascii(name: str) -> str:
    """With ? for any other character, since another script has a twin for almost every Latin letter."""
    bare = "".join(one for one in unicodedata.normalize("NFKD", name) if not unicodedata.combining(one))
    return plain(bare, _LONGEST_SHOWN).strip().encode("ascii", "replace").decode()
