"""What makes a name and a password acceptable, and the list of admins.

Admins are kept in a file and not in the database, so that `middleham admin` needs no Django, and takes
effect at once whether or not the town is running.
"""

import base64
import hashlib
import json
import re
import secrets
from functools import cache
from pathlib import Path

from middleham.errors import BadInput
from middleham.files import write_whole
from middleham.logins import SHORTEST_PASSWORD
from middleham.sentences import has_form_of_name
from middleham.text import folded_words
from runtime.player_names import likeness
from world.classic.loading import middleham
from world.open_town.loading import open_town

VERSION = 1
_ITERATIONS = 1_000_000


def check_name(name: str) -> None:
    if not has_form_of_name(name):
        raise BadInput("A name is 2 to 24 letters from A to Z, digits, _ or -, and starts with a letter.")
    if re.fullmatch(r"guest\d*", name.lower()):
        raise BadInput("That name is kept for guests. Choose another.")
    # Evennia's own superuser, and the name in the record of someone who never logged in.
    if name.lower() in ("middleham", "anonymous"):
        raise BadInput(f"The name {name} is taken. Choose another.")
    if any(_is_made_of(name, words) for words in _townsfolks_names()):
        raise BadInput(f"One of the townsfolk already answers to {name}. Choose another name.")


@cache
def _townsfolks_names() -> list[set[str]]:
    """For each of them, every word that they are known by."""
    classic, names = middleham().people, []
    for key, person in open_town().people.items():
        names.append(
            [
                key,
                person.name,
                person.called,
                *person.aliases,
                *(classic[key].aliases if key in classic else ()),
            ]
        )
    return [set(folded_words(" ".join(own))) for own in names]


def _is_made_of(name: str, words: set[str]) -> bool:
    """As are Hale, Ha1e, Captain_Alarik, the-innkeeper and OdileMarsh."""
    return re.fullmatch(f"({'|'.join(map(likeness, {*words, 'the'}))})+", likeness(name)) is not None


def check_new_password(password: str) -> None:
    if len(password) < SHORTEST_PASSWORD:
        raise BadInput(f"A password needs at least {SHORTEST_PASSWORD} characters.")


def digest(secret: str) -> str:
    """For a secret that is too random to be guessed, such as a key, or a password's salted hash."""
    return hashlib.sha256(secret.encode()).hexdigest()


class Admins:
    """The file holds each name with its password's hash, in the form that Django checks."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def hashes(self) -> dict[str, str]:
        try:
            stored = json.loads(self._path.read_bytes())
            if stored["version"] == VERSION:
                return dict(stored["admins"])
        except FileNotFoundError:
            return {}
        except (OSError, ValueError, LookupError, TypeError):
            pass
        raise BadInput(f"the list of admins, {self._path.name}, is damaged or from a newer Middleham")

    def find(self, name: str) -> tuple[str, str] | None:
        """The name as it was entered, and its hash."""
        return next((admin for admin in self.hashes().items() if admin[0].lower() == name.lower()), None)

    def stamp(self, name: str) -> str | None:
        """Changes with the admin's password, so that whoever came in by an old one loses their powers."""
        admin = self.find(name)
        return admin and digest(admin[1])

    def add(self, name: str, password: str) -> None:
        salt = secrets.token_hex(16)
        digest = hashlib.pbkdf2_hmac("sha256", password.encode(), salt.encode(), _ITERATIONS)
        encoded = f"pbkdf2_sha256${_ITERATIONS}${salt}${base64.b64encode(digest).decode()}"
        self._save(self._without(name) | {name: encoded})

    def remove(self, name: str) -> None:
        self._save(self._without(name))

    def _without(self, name: str) -> dict[str, str]:
        return {other: hashed for other, hashed in self.hashes().items() if other.lower() != name.lower()}

    def _save(self, hashes: dict[str, str]) -> None:
        write_whole(self._path, json.dumps({"version": VERSION, "admins": hashes}), mode=0o600)
