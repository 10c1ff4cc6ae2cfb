"""`middleham admin`."""

import getpass
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cli import options
from middleham.errors import BadInput

if TYPE_CHECKING:
    from runtime.credentials import Admins

admin = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Choose who may build in the town.")
Name = Annotated[str, typer.Argument(metavar="NAME")]


@admin.command()
def create(name: Name, data: options.Data = None) -> None:
    """Make an admin, or set an admin's password. It is asked for, or read from standard input."""
    from middleham.text import one_line
    from runtime.credentials import check_name, check_new_password
    from world.classic.parsing import unquoted

    check_name(name)
    password = _ask_password()
    check_new_password(password)
    if password != unquoted(one_line(password).strip()):
        raise BadInput("a password can't be typed in the game with control codes, or in spaces or quotes")
    _admins(data).add(name, password)
    print(f"{name} is an admin. In the game: connect {name} PASSWORD, and then help build.")


@admin.command()
def remove(name: Name, data: options.Data = None) -> None:
    """Make an admin an ordinary player, at once."""
    admins = _admins(data)
    if not admins.find(name):
        raise BadInput(f"{name} is not an admin")
    admins.remove(name)
    print(f"{name} is no longer an admin.")


@admin.command("list")
def list_admins(data: options.Data = None) -> None:
    """Name the admins."""
    for name in _admins(data).hashes():
        print(name)


def _admins(data: Path | None) -> "Admins":
    from middleham.places import data_folder
    from runtime.credentials import Admins
    from server.data_folder import DataFolder

    folder = DataFolder(data_folder(data))
    folder.path.mkdir(parents=True, exist_ok=True)
    return Admins(folder.admins)


def _ask_password() -> str:
    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    try:
        password, again = getpass.getpass("Password: "), getpass.getpass("Again: ")
    except EOFError:
        raise BadInput("no password was given") from None
    if password != again:
        raise BadInput("the two passwords differ")
    return password
