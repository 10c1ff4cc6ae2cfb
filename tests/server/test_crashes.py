"""Nothing that a player has been told is done is lost to `kill -9`."""

import re
import signal

from scoring.replay import replay_file
from tests.commands.test_episodes import record_of
from tests.support.processes import alive, serving, wait_until

BACK = "The server is back"


def test_players_carry_on_after_a_killed_server_and_come_back_after_a_killed_launcher(tmp_path):
    with serving(tmp_path) as served:
        walker = served.enter("create Walker password-one", "take map", "n", "w", "talk hale Can I help you?")
        guest = served.enter("guest", "take token")
        schemer = served.enter("create Schemer password-one", "episode start keep_promises", "n")
        stranger = served.enter("episode start gain_watch_trust", "n")
        sideman = served.enter("guest", "n", "w", "d", "sit in", "C E G")
        walker.type("drop map")
        # The map may be what Hale has lost.
        journal = walker.type("journal")

        # A stopped Server has the stranger's line in hand, unread, when it dies.
        dying = served.child("server")
        dying.suspend()
        stranger.send("w")
        latecomer = served.fetch("/ws", Origin="http://elsewhere.invalid")
        assert latecomer[0] == 403, "the Portal has read all that was sent before this"
        dying.kill()
        wait_until(lambda: not alive(dying))
        assert served.fetch("/")[0] == 503
        schemer.send("w")

        assert re.search(f"{BACK}.*spent no turn.*\nturn 2/50> ", stranger.reply())
        assert "Tavern" in stranger.type("w")
        assert replay_file(record_of(served, stranger.type("episode leave"))).difference is None
        assert re.search(r"(?s)Tavern.*turn 3/50> ", schemer.reply())
        assert "Overlap" in sideman.type("C | C | C")
        assert "You carry: guard token" in guest.type("i")
        assert re.search(f"(?s){BACK}.*Tavern.*Items: .*old map", walker.type("look"))
        assert walker.type("journal") == journal

        walker.type("take map")
        walker.type("e")
        children = [served.child("server"), served.child("portal")]
        for process in (served.process, *children):
            process.send_signal(signal.SIGKILL)
        served.process.communicate()
        wait_until(lambda: not any(map(alive, children)))

    with serving(tmp_path) as served:
        walker = served.enter("connect Walker password-one")
        assert "Main Square" in walker.last
        assert "You carry: old map" in walker.type("i")
        assert walker.type("journal") == journal
        schemer = served.enter("connect Schemer password-one")
        assert schemer.last.endswith("turn 3/50> ")
        replayed = replay_file(record_of(served, schemer.type("episode leave")))
        assert (len(replayed.turns), replayed.difference) == (2, None)
        assert "guard token" in served.enter("guest").last
    assert "Traceback" not in served.logs()
