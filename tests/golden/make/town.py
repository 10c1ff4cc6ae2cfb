"""A town that has been lived in, its backup, and what playing on in it gives."""

import re
import shutil
from zipfile import ZipFile

from middleham.records import parse_record
from tests.golden.bot import Bot, converse
from tests.golden.make.saving import files_in, pack, save
from tests.support.intrigue import TOWN, played
from tests.support.processes import middleham, serving

PASSWORD = "golden-password"
BUILDING = (
    "@dig/teleport Crypt = hatch;h, out",
    "@desc here = Cold and dry.",
    "@create/drop brass lantern",
    "@desc lantern = It has never been lit.",
    "@set lantern/use = You strike a spark.",
    "out",
)
TO_THE_CLUB = ("n", "w", "down")


def make(scratch):
    data, facts = scratch / "town", {"password": PASSWORD}
    with serving(data) as town:
        town.make_admin("Mason", PASSWORD)
        converse(town.address, (f"connect Mason {PASSWORD}", *BUILDING))
        facts |= _promise(town) | _board(town)
        _grudge(town)
        _, record = converse(town.address, ("episode start gain_watch_trust", *["look"] * 50))
        facts["finished"] = parse_record(record, "the record").header["id"]
        to_finish = dict(_leave_unfinished(town))
    assert middleham("backup", scratch / "backup.zip", "--data", data).returncode == 0
    with serving(shutil.copytree(data, scratch / "copy")) as town:
        conversations = {name: converse(town.address, lines) for name, lines in to_finish.items()}
    facts["unfinished"] = {
        name: {"exchanges": exchanges, "record": record}
        for name, (exchanges, record) in conversations.items()
    }
    assert all(record for _, record in conversations.values())
    shutil.rmtree(data / "logs")
    with ZipFile(scratch / "backup.zip") as backup:
        assert not any(str(scratch).encode() in backup.read(name) for name in backup.namelist())
    files = {f"town/{name}": content for name, content in files_in(data).items()}
    pack("town", files | {"backup.zip": (scratch / "backup.zip").read_bytes()})
    save("town", facts)


def _walk(bot, place):
    while bot.state["room"]["name"] != place:
        bot.type(f"go {place}")


def _promise(town):
    """Ada promises Hale his lost thing, and stands before him with it."""
    with Bot(town.address) as ada:
        for line in (f"create Ada {PASSWORD}", "width 60", "n", "w", "talk hale Can I help you?"):
            ada.type(line)
        asked = " ".join(ada.type("talk hale I promise.").split())
        (item,) = (item.name for item in TOWN.items.values() if item.name in asked)
        with Bot(town.address) as scout:
            scout.type("guest")
            for room in TOWN.rooms.values():
                _walk(scout, room.name)
                if item in scout.state["room"]["items"]:
                    break
        for place, line in ((room.name, f"take {item}"), (TOWN.rooms["tavern"].name, "look")):
            _walk(ada, place)
            ada.type(line)
        assert ada.state["inventory"] == [item]
        return {"promised": item}


def _grudge(town):
    """Brutus has insulted Hale until the door is shut."""
    lines = (f"create Brutus {PASSWORD}", "n", "w", *["talk hale You are a stupid fool."] * 3)
    converse(town.address, lines)


def _board(town):
    takes = ("sit in", "C E G | D F A | E G B | C D F") * 5
    exchanges, _ = converse(town.address, (f"create Dizzy {PASSWORD}", *TO_THE_CLUB, *takes, "leaderboard"))
    return {"board": re.search(r"1\. (Dizzy.*)", exchanges[-1]["text"])[1].split()}


def _leave_unfinished(town):
    """Drops each connection in mid-episode, and gives the lines that come back and finish it."""
    lines = [turn["line"] for turn in played("reader", "keep_promises", 11).turns]
    converse(town.address, (f"create Iris {PASSWORD}", "episode start keep_promises seed=11", *lines[:15]))
    yield "account", (f"connect Iris {PASSWORD}", "journal", "map", *lines[15:])

    start = ("guest", "episode start gain_watch_trust seed=12", "n", "w", "talk hale Lovely ale!")
    exchanges, _ = converse(town.address, (*start, "episode key"))
    yield "guest", (f"episode resume {exchanges[-1]['state']['key']}", "episode status", *["look"] * 47)

    converse(town.address, (f"create Bird {PASSWORD}", *TO_THE_CLUB, "horn Eb", "sit in", "A C# E"))
    yield "jazz", (f"connect Bird {PASSWORD}", "chart", "play F# A | rest", "D E")
