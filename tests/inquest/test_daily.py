"""The daily case on a real server, whose calendar the tests turn. Each test has a day of its own."""

import json
import os
import re
import sqlite3
import zipfile
from base64 import b64decode
from contextlib import closing
from pathlib import Path

import pytest

from agents.solved_cases import first_solved
from middleham import Client
from middleham.files import write_whole
from scoring.report.publish import build_report
from tests.shared_data import CHECKOUT
from tests.support.processes import Served, middleham, wait_until
from world.registry import rule_set

PASSWORD = "a-long-enough-one"
CLOCK = Path(__file__).parents[1] / "support" / "daily_clock"


class Town:
    def __init__(self, folder):
        self.data, self._clock = folder / "data", folder / "clock"
        self.data.mkdir()
        limits = ("accounts_per_hour", "logins_per_minute")
        (self.data / "settings.toml").write_text(
            "[limits]\n" + "".join(f"{name} = 1000\n" for name in limits)
        )
        self.turn_to("2030-01-01T12:00")
        path = os.pathsep.join([str(CLOCK), str(CHECKOUT)])
        self.served = Served(
            self.data, env=os.environ | {"PYTHONPATH": path, "DAILY_CLOCK": str(self._clock)}
        )

    def turn_to(self, moment):
        write_whole(self._clock, f"{moment}+00:00")

    def account(self, name, *lines, source=None):
        return self.served.enter(f"create {name} {PASSWORD}", *lines, source=source)

    def records(self, day):
        """Each header of that day's case, by its file's name."""
        headers = {
            path.stem: json.loads(path.open().readline()) for path in self.data.glob("records/*.jsonl")
        }
        return {name: header for name, header in sorted(headers.items()) if header.get("daily") == day}

    def verdict(self, day, right=True):
        truth = next(iter(self.records(day).values()))["deal"]["truth"]
        return f"verdict {next(key for key in truth['suspects'] if (key == truth['culprit']) == right)} 100"


@pytest.fixture(scope="module")
def town(tmp_path_factory, own_home):
    town = Town(tmp_path_factory.mktemp("daily"))
    yield town
    town.served.stop()
    assert "Traceback" not in town.served.logs()


def case_in(text):
    return re.search(r"(?s)of your own\.(.*)This is the daily case", text)[1]


def test_everyone_gets_one_solvable_case_and_only_a_first_try_counts(town):
    town.turn_to("2030-02-01T12:00")
    ann, bob = town.account("Ann", source="127.0.0.2"), town.account("Bob", "daily", source="127.0.0.3")
    assert "type daily" in ann.last
    assert case_in(ann.type("daily")) == case_in(bob.last)
    seed = next(iter(town.records("2030-02-01").values()))["seed"]
    inquest = rule_set("inquest")
    assert first_solved(inquest, "sleuth", inquest.daily.options, [seed]) == seed

    ending = ann.type(town.verdict("2030-02-01"))
    assert "\n  Middleham daily 2030-02-01: solved in 0 questions, score 100, streak 1\n" in ending
    assert "given up" in bob.type("episode leave")
    assert "given up" in bob.type("daily")
    assert "A practice episode begins" in bob.type("daily again")
    assert "to share" not in bob.type(town.verdict("2030-02-01"))
    assert bob.type("daily board").splitlines()[1:3] == [
        "  1. Ann: solved in 0 questions, score 100, streak 1",
        "  -. Bob: given up",
    ]
    (section, _) = build_report(
        [town.data / "records" / f"{name}.jsonl" for name in town.records("2030-02-01")]
    ).sections
    (people,) = section.results["agents"]
    assert (people["name"], people["episodes"], people["success_by_level"]) == (
        "human baseline",
        2,
        {"3": 0.5},
    )

    town.turn_to("2030-02-02T00:01")
    assert case_in(ann.type("daily")) != case_in(bob.last)
    assert "streak 2" in ann.type(town.verdict("2030-02-02"))
    town.turn_to("2030-02-04T00:01")
    ann.type("daily")
    assert "streak 1\n" in ann.type(town.verdict("2030-02-04"))


def test_a_guest_who_has_seen_the_case_gains_nothing_by_an_account(town):
    town.turn_to("2030-03-01T12:00")
    guest = town.served.enter("guest", "daily")
    assert "won't go on the board" in guest.last
    assert "(as a guest)" in guest.type(town.verdict("2030-03-01"))
    guest.type(f"create Cat {PASSWORD}")
    assert "Nobody is on the board" in guest.type("daily")
    assert "A practice episode" in guest.type("daily again")
    assert "1. Dan*: solved" in town.account("Dan", "daily").type(town.verdict("2030-03-01"))


def test_nothing_of_the_case_can_be_had_until_its_day_is_over(town):
    town.turn_to("2030-04-01T23:00")
    with Client(str(town.served.address), name="bot", account="Eve", records=False) as client:
        client.step("episode watch on")
        seen = [client.step("daily")]
        ((name, header),) = town.records("2030-04-01").items()
        assert json.loads(town.served.fetch("/live.json")[1]) == {"episodes": []}
        seen.append(last := client.step(town.verdict("2030-04-01")))
    assert (last.outcome, last.scores["score"], last.record) == ("won", 100, None)
    assert "1. Eve (agent): solved" in last.text

    def public():
        pages = [town.served.fetch(path)[1] for path in ("/replays", "/leaderboards", "/daily")]
        statuses = [town.served.fetch(f"/replays/{name}{ending}")[0] for ending in ("", ".jsonl")]
        return [name in page for page in pages] + [status == 200 for status in statuses]

    assert public() == [False] * 5
    assert str(header["seed"]) not in repr(seen) + town.served.logs()
    town.turn_to("2030-04-02T00:59")
    assert public() == [False] * 5
    town.turn_to("2030-04-02T01:00")
    assert public() == [True] * 5


def test_a_try_outlasts_a_crash_and_midnight_but_not_the_opening_of_the_replays(town):
    town.turn_to("2030-05-01T23:58")
    fay, gus, hal = (town.account(name, "daily") for name in ("Fay", "Gus", "Hal"))
    case = case_in(fay.last)
    for client in (fay, hal):
        client.socket.close()
    town.served.child("server").kill()
    gus.until("The server is back")
    assert case_in(town.served.enter("daily").last) == case
    town.turn_to("2030-05-02T00:10")
    fay = town.served.enter(f"connect Fay {PASSWORD}")
    assert "daily 2030-05-01: solved" in fay.type(town.verdict("2030-05-01"))
    town.turn_to("2030-05-02T00:55")
    gus.until("The day of this case is over")
    wait_until(lambda: "Hal*: given up" in fay.type("daily board yesterday"))
    assert "Gus*: given up" in fay.type("daily board yesterday")


def test_the_secret_is_in_the_database_and_its_backup_and_nowhere_else(town, tmp_path):
    town.turn_to("2030-06-01T12:00")
    town.served.enter("daily", "episode leave")
    assert middleham("backup", tmp_path / "town.zip", "--data", town.data).returncode == 0
    zipfile.ZipFile(tmp_path / "town.zip").extract("town.db", tmp_path)
    with closing(sqlite3.connect(tmp_path / "town.db")) as database:
        query = "SELECT db_value FROM server_serverconfig WHERE db_key = 'daily_secret'"
        (secret,) = re.findall(rb"[0-9a-f]{64}", b64decode(database.execute(query).fetchone()[0]))
    others = [path for path in town.data.rglob("*") if path.is_file() and not path.name.startswith("town.db")]
    assert others
    assert not any(secret in path.read_bytes() for path in others)


def test_other_words_are_refused_or_taken_for_speech(town):
    guest = town.served.enter("guest")
    assert "There is no 'daily bord'" in guest.type("daily bord")
    assert "not played today's case yet" in guest.type("daily again")
    assert "There is no 'daily" not in guest.type("Daily life here is hard, I suppose?")
    board = guest.type("daily board").splitlines()[0]
    guest.type("daily")
    assert guest.type("daily board").splitlines()[0] == board
    assert "already" in guest.type("daily")
