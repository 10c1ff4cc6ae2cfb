"""Brings the database up to date and starts Evennia on it, with no questions asked."""

import os
import shutil
import sqlite3
import sys
from contextlib import closing, suppress
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

import django
import evennia
from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, transaction

from middleham.errors import BadInput
from middleham.places import cache_folder
from server.data_folder import DataFolder
from server.own_code import load_own_code


def open_database(data: DataFolder) -> None:
    release = f"{version('evennia')}+django{version('django')}"
    # Migrating an empty database takes longer than the rest of a start, and every private server needs one.
    template = cache_folder() / f"empty-{release}.db"
    on_postgresql = _uses_postgresql()
    is_new = not (on_postgresql or data.database.exists())
    if is_new:
        # The database holds password hashes.
        data.database.touch(mode=0o600)
    copied = is_new and _copy_template(template, data.database)
    try:
        django.setup()
        # Evennia reads tables as it starts. It allows for their absence only on SQLite.
        if not on_postgresql:
            evennia._init()
        # The stamp can't tell whether a database elsewhere is still the one that was migrated.
        if not copied and (is_new or on_postgresql or data.stamp().get("evennia") != release):
            # Until the stamp is written again, a start that was cut short migrates again.
            data.write_stamp("")
            call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
            if is_new:
                _save_template(data.database, template)
        if on_postgresql:
            evennia._init()
        data.write_stamp(f"{release}+postgresql" if on_postgresql else release)
        load_own_code()
        with transaction.atomic():
            _create_first_objects()
    except DatabaseError as error:
        where = "on PostgreSQL" if on_postgresql else data.database
        raise BadInput(f"the town's database {where} can't be opened: {error}") from None


def _uses_postgresql() -> bool:
    chosen = settings.MIDDLEHAM.town.database is not None
    if chosen and not find_spec("psycopg"):
        raise BadInput(
            f"PostgreSQL needs one more package: {sys.executable} -m pip install 'psycopg[binary]'"
        )
    return chosen


def _copy_template(template: Path, database: Path) -> bool:
    draft = database.with_suffix(".new")
    try:
        shutil.copy(template, draft)
        with closing(sqlite3.connect(draft)) as copy:
            if copy.execute("SELECT count(*) FROM django_migrations").fetchone()[0]:
                draft.chmod(0o600)
                draft.replace(database)
                return True
    except (OSError, sqlite3.Error):
        draft.unlink(missing_ok=True)
    return False


def _save_template(database: Path, template: Path) -> None:
    draft = template.with_suffix(f".{os.getpid()}.new")
    with suppress(OSError, sqlite3.Error), closing(sqlite3.connect(database)) as source:
        template.parent.mkdir(parents=True, exist_ok=True)
        source.execute("VACUUM INTO ?", (str(draft),))
        draft.replace(template)


def _create_first_objects() -> None:
    """Evennia needs a superuser #1 and a room #2. No password logs in to that account."""
    from evennia.server import initial_setup

    config = evennia.ServerConfig.objects
    if not config.conf("last_initial_setup_step"):
        evennia.AccountDB.objects.create_superuser("Middleham", "", None)
        initial_setup.create_objects()
        # Evennia's remaining steps only collect web files and restart the Server.
        config.conf("last_initial_setup_step", "done")
