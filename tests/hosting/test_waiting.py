from middleham.records import read_record
from tests.support.processes import serving, wait_until

SETTINGS = """
[limits]
idle_minutes_at_gate = 0.06
idle_minutes = 0.07
held_episode_minutes = 0.001
"""


def test_silent_players_are_let_go_and_a_forsaken_episode_is_recorded_as_left(tmp_path):
    (tmp_path / "settings.toml").write_text(SETTINGS)
    with serving(tmp_path) as served:
        loiterer = served.enter()
        sleeper = served.enter("create Sleeper password-one", "episode start gain_watch_trust", "n")
        loiterer.until("for 0.06 minutes")
        sleeper.until("for 0.07 minutes")
        sleeper.wait_closed()
        wait_until(lambda: not any((tmp_path / "unfinished").iterdir()))
        [record] = map(read_record, (tmp_path / "records").iterdir())
        assert (record.end["outcome"], len(record.turns)) == ("left", 1)
        assert "Welcome to Middleham" in served.enter("connect Sleeper password-one").last
    assert "Traceback" not in served.logs()
