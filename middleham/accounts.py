"""Logging a program in to an account on someone's server."""

import json
import os
import re
import secrets

from middleham.connection import Connection, Reply
from middleham.errors import BadInput
from middleham.files import write_whole
from middleham.places import data_folder
from middleham.text import text_hash
from middleham.wire import Address

PASSWORD_VARIABLE = "MIDDLEHAM_PASSWORD"


def check_account_name(name: str) -> None:
    """The name is not repeated, since a password may have been given with it."""
    if not (isinstance(name, str) and re.fullmatch(r"\S+", name)):
        raise BadInput(f"an account's name is one word, and its password goes in {PASSWORD_VARIABLE}")


async def log_in(connection: Connection, name: str) -> Reply:
    """Makes the account if it is new. The reply is from its unfinished episode, if it has one."""
    check_account_name(name)
    password = os.environ.get(PASSWORD_VARIABLE, "").strip() or _kept_password(connection.address, name)
    made = await connection.send(f"create {name} {password}")
    if not made.error:
        return made
    reply = await connection.send(f"connect {name} {password}")
    if reply.error:
        raise BadInput(
            f"{name} can't get in: {(reply if reply.error == 'limit' else made).text} "
            f"Choose another account, or put this one's password in {PASSWORD_VARIABLE}."
        )
    return reply


def _kept_password(address: Address, name: str) -> str:
    """Made up once for each server and name, so that no server learns the password to another."""
    path = data_folder() / "agent-accounts" / f"{text_hash(f'{address} {name.lower()}')}.json"
    if not path.exists():
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        account = {"version": 1, "server": str(address), "name": name, "password": secrets.token_hex(16)}
        write_whole(path, json.dumps(account), mode=0o600)
    try:
        return str(json.loads(path.read_bytes())["password"])
    except (ValueError, LookupError, TypeError):
        raise BadInput(f"{path}, which holds {name}'s password, is damaged") from None
