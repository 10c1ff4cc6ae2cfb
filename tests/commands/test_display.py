import pytest

COLOUR = b"\x1b["


def test_the_start_of_a_name_will_do_and_a_slip_gets_a_guess(join):
    client = join("guest")
    assert "Did you mean guard token?" in client.type("get tokn")
    assert "You take the guard token" in client.type("get tok")
    assert "guard token" in client.type("i")
    assert client.type("read gu") == client.type("use guard token")
    assert "Did you mean inventory?" in client.type("invntory")
    assert "You put down the guard token" in client.type("drop g t")


def test_a_classic_episode_keeps_its_verbs_and_strict_names(join):
    client = join("episode start gain_watch_trust rules=classic")
    assert "no verb 'map'" in client.type("map")
    assert "You take" not in client.type("take tok") + client.type("take token")
    assert client.type("i").endswith("turn 4/50> ")


def test_the_map_grows_and_an_account_keeps_it(join):
    client = join("create Mapper password-one")
    assert "Square" not in client.type("map")
    client.type("n")
    client.quit()
    client = join("connect Mapper password-one")
    drawn = client.type("map")
    assert drawn.startswith("[@@]\n  |\n[ 2]\n")
    assert "Tavern" not in drawn
    client.type("screenreader on")
    assert "Main Square, where you are: " in client.type("map")


def test_an_intrigue_has_a_map_of_its_own_that_spends_no_turn(join):
    client = join("guest", "n", "w", "episode start keep_promises", "n")
    drawn = client.type("map")
    assert "Main Square (you are here" in drawn
    assert "Tavern" not in drawn
    assert drawn.endswith("turn 2/50> ")


def test_an_account_keeps_its_colour_and_width(join):
    client = join("create Painter password-one")
    assert COLOUR not in client.raw
    client.type("width 30")
    client.type("colour on")
    client.quit()
    client = join("connect Painter password-one")
    assert COLOUR in client.raw
    client.type("color off")
    seen = client.type("look")
    assert "\x1b" not in seen
    assert 20 < max(map(len, seen.split("\n"))) <= 30


def test_a_screen_reader_gets_no_colour_and_no_broken_paragraph(join):
    plain = join("guest").type("x guard token")
    client = join("guest", "colour on", "width 20", "screenreader on")
    assert client.type("x guard token") == plain


@pytest.mark.parametrize(
    ("line", "words"),
    [("width 3", "from 20 to 500"), ("colour", "on or"), ("emote", "Emote what"), ("whisper", "to whom")],
)
def test_a_slip_is_explained(join, line, words):
    assert words in join("guest", line).last
