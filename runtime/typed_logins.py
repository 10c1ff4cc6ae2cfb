"""Takes the password out of a typed line, before Evennia's handler, the rules or a log can see it."""

import hmac
import secrets
from typing import NamedTuple

from django.db import Error as DatabaseError
from evennia.accounts.models import AccountDB

from middleham.errors import BadInput
from middleham.logins import MASK, SHORTEST_PASSWORD, Login, find_login, looks_like_password, may_be_password
from middleham.sentences import may_be_name
from runtime import presence
from runtime.player import Player
from world.classic.parsing import first_word, unquoted
from world.intrigue.parsing import VERBS

OUTSIDE_THE_GATE = (
    "You are still outside the gate. Type guest, create NAME PASSWORD or connect NAME PASSWORD."
)
_WAYS_IN = ("connect", "create")
_MARKING_KEY = secrets.token_bytes()
_ASKING = "Type the password, or cancel."


class _Attempt(NamedTuple):
    verb: str
    name: str = ""
    password: str = ""


def screened(player: Player, line: str) -> str:
    """The line for the command handler. Of a login that is its verb alone, or nothing if it was refused.

    The name and the password are left in `player.credentials`, and the reply says what may be shown.
    """
    player.credentials = None
    if player.asked_password:
        return _answer(player, line.strip())
    if not line or (
        line.lstrip().lower().startswith("@create") and player.admin_stamp and not player.episode
    ):
        return line
    login, attempt = _find(player, line), _Attempt(*line.strip().split(maxsplit=2))
    after_a_name, player.gave_only_a_name = (
        player.gave_only_a_name,
        bool(login and login.name and not login.secret),
    )
    if login:
        mask(player, login)
    elif _is_own_password(player, line.strip()):
        player.add_state(masked=MASK)
        return _refuse(player, "That looks like your password, so it was kept nowhere, and spent no turn.")
    elif after_a_name and may_be_password(line.strip()) and not _is_command(player, line):
        player.add_state(masked=MASK)
        return _refuse(
            player, "That may be a password, so it was kept nowhere. If it is none, type it again."
        )
    elif player.episode or first_word(line)[0] not in _WAYS_IN:
        return line
    elif attempt.password or not may_be_name(attempt.name):
        return _refuse(
            player,
            "That reads as a sentence. To speak, use say or talk. "
            "For an account, type create NAME alone, and then the password.",
        )
    return _carry_out(player, attempt)


def remember_password(player: Player, password: str) -> None:
    """So that it is known if it is typed astray. Only this process can check the mark."""
    if account := presence.lasting_account(player):
        player.server.password_marks[account] = len(password), _mark(password)


def _mark(text: str) -> bytes:
    return hmac.digest(_MARKING_KEY, text.encode(errors="replace"), "sha256")


def _is_own_password(player: Player, line: str) -> bool:
    """Alone, or after whatever was in the box. One that this Server never saw is known only by its looks."""
    if not (account := presence.lasting_account(player)):
        return False
    if known := player.server.password_marks.get(account):
        return _mark(line[-known[0] :]) == known[1]
    return line.isalnum() and len(line) >= SHORTEST_PASSWORD and looks_like_password(line)


def _is_command(player: Player, line: str) -> bool:
    word, holders = first_word(line)[0], filter(None, (player.session, player.session.puppet))
    verbs = (verb.key for verb in player.episode.brief.verbs) if player.episode else ()
    return word in {*VERBS, *verbs} or any(
        word in one.cmdset.current.get_all_cmd_keys_and_aliases() for one in holders
    )


def mask(player: Player, login: Login | None) -> None:
    if login and login.secret:
        player.add_state(masked=login.masked)


def ask_password(player: Player, verb: str, name: str) -> None:
    player.asked_password, player.gave_only_a_name = [verb, name], False
    player.tell(_ASKING)


def _answer(player: Player, line: str) -> str:
    """Neither word that ends the question is long enough to be a password."""
    if not line:
        player.tell(_ASKING)
        return ""
    assert player.asked_password
    (verb, name), player.asked_password = player.asked_password, None
    first_try, player.unconfirmed_password = player.unconfirmed_password, None
    if line.lower() in ("cancel", "quit"):
        player.tell("Never mind.")
        return "quit" if line.lower() == "quit" else ""
    player.add_state(masked=MASK)
    # A slip in a new password, which nobody can see, would lock its account for good.
    if verb == "create" and line != first_try and len(line) >= SHORTEST_PASSWORD:
        player.asked_password, player.unconfirmed_password = [verb, name], None if first_try else line
        player.tell(f"The two were not the same. {_ASKING}" if first_try else "Type it once more.")
        return ""
    return _carry_out(player, _Attempt(verb, name, line))


def _find(player: Player, line: str) -> Login | None:
    def is_account(name: str) -> bool:
        try:
            return bool(
                AccountDB.objects.filter(username__iexact=name).exists() or player.server.admins.find(name)
            )
        except (DatabaseError, BadInput):
            return True

    own_name = (player.visit and presence.lasting_account(player)) or ""
    return find_login(line, is_account, own_name, may_be_speech=bool(player.visit or player.episode))


def _carry_out(player: Player, attempt: _Attempt) -> str:
    if player.episode:
        return _refuse(
            player,
            "That looks like a login, which can't be done in an episode. Nobody heard it, it was kept "
            "nowhere, and it spent no turn. If it was speech, put talk NAME before it.",
        )
    if attempt.verb.lower() not in _WAYS_IN:
        in_town = "That looks like a login, so it was kept nowhere. The commands are connect and create."
        return _refuse(player, in_town if player.visit else OUTSIDE_THE_GATE)
    player.credentials = unquoted(attempt.name), unquoted(attempt.password)
    return attempt.verb


def _refuse(player: Player, why: str) -> str:
    player.tell(why, error="refused")
    return ""
