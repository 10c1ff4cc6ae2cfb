"""Runs the town contract on Evennia objects, in a process of its own: Django can't be unloaded."""

import json
import os
import sys
import traceback
from pathlib import Path

import pytest

from server.data_folder import DataFolder
from server.options import VARIABLE, ProcessOptions, ServeOptions
from tests.typeclasses.open_town_checks import CHECKS


def main(data):
    data.prepare()
    unused = {"link": data.path, "link_socket": -1, "telnet_socket": -1, "web_socket": None, "report": -1}
    os.environ[VARIABLE] = ProcessOptions(serve=ServeOptions(data=data.path), **unused).model_dump_json()
    os.environ["DJANGO_SETTINGS_MODULE"] = "server.conf.settings"
    from server.game.database import open_database

    open_database(data)
    from django.db import transaction
    from evennia.utils.idmapper.models import flush_cache

    from typeclasses.accounts import Account
    from typeclasses.database_town import DatabaseTown
    from world.open_town.loading import open_town

    results = {}
    for name, check in CHECKS.items():
        with transaction.atomic():
            town = DatabaseTown(open_town())
            for player in ("Ann", "Bob"):
                Account.open(player, None, town.rooms["city_gate"])
            try:
                check(town)
                results[name] = "passed"
            except (Exception, pytest.fail.Exception):
                results[name] = traceback.format_exc()
            transaction.set_rollback(True)
        flush_cache()
    (data.path / "results.json").write_text(json.dumps(results))


if __name__ == "__main__":
    main(DataFolder(Path(sys.argv[1])))
