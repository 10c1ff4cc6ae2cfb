import pytest

from tests.support.processes import middleham, serving

WORK = (
    "@dig/teleport Crypt = hatch;h, out",
    "@desc here = Cold and |rdry|n.",
    "@create/drop brass lantern",
    "@desc lantern = It has never been lit.",
    "@set lantern/use = You strike a spark.",
    "out",
    "@desc here = The gate has been painted.",
)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """A town that an admin has built in, and whose Server has been restarted since."""
    with serving(tmp_path_factory.mktemp("built")) as served:
        served.make_admin("Mason", "trowel-and-lime")
        served.early = served.enter("guest")
        served.admin = served.enter("connect mason trowel-and-lime", *WORK)
        served.before = [served.early.type(line) for line in ("hatch", "x lantern", "out")]
        served.child("server").kill()
        served.admin.until("The server is back")
        yield served
        assert "Traceback" not in served.logs()


def test_a_player_who_is_in_town_sees_what_is_built_at_once(built):
    assert "Items: brass lantern" in built.before[0]
    assert "It has never been lit." in built.before[1]


def test_what_was_built_survives_a_restart_and_goes_by_the_rules(built):
    player = built.enter("guest")
    assert "The gate has been painted." in player.last
    assert "Crypt\nCold and" in player.type("h")
    assert "You take the brass lantern" in player.type("get lant")
    assert "You strike a spark." in player.type("use lantern")
    assert "Crypt (you are here" in player.type("map")
    for line in ("out", "n", "w"):
        player.type(line)
    assert "Hale says" in player.type("give lantern to hale")
    assert "Your way goes on" in player.type("go crypt")
    player.quit()
    assert "Items: brass lantern" in built.enter("guest", "hatch").last


def test_an_episode_is_untouched_by_building(built):
    opening = built.enter("episode start gain_watch_trust", "look").last
    assert "City Gate" in opening
    assert "hatch" not in opening
    assert "painted" not in opening


def test_an_admin_can_destroy_their_own_work_but_not_the_town_or_a_player(built):
    admin = built.admin
    admin.type("@create pebble")
    assert "pebble" in admin.type("i")
    admin.type("@destroy pebble")
    assert "pebble" not in admin.type("i")
    for line in ("@destroy old map", "@destroy here", "@destroy Guest1", "@name Guest1 = Fool"):
        admin.type(line)
    seen = admin.type("look")
    assert all(words in seen for words in ("City Gate", "old map", "Guest1"))
    assert "There is no command" in admin.type("@py 1 + 1")


def test_an_admins_name_is_kept_and_removing_them_works_at_once(built):
    built.make_admin("Joiner", "saw-and-plane")
    assert "is taken" in built.enter("create joiner password-one").last
    joiner = built.enter("connect Joiner saw-and-plane")
    assert "@dig" in joiner.type("build")
    assert middleham("admin", "remove", "joiner", "--data", built.data).returncode == 0
    assert "no longer an admin" in joiner.type("@dig Vault")
    assert middleham("admin", "list", "--data", built.data).stdout == "Mason\n"
    assert (built.data / "admins.json").stat().st_mode & 0o077 == 0


def test_an_admin_needs_a_real_password(tmp_path):
    done = middleham("admin", "create", "Mason", "--data", tmp_path, input="")
    assert (done.returncode, "at least 8" in done.stderr) == (2, True)
