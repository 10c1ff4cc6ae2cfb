import pytest


def test_an_account_comes_back_where_it_left(join):
    first = join("create Wren a long password", "n")
    first.quit()
    again = join("connect wren a long password")
    assert "Welcome to Middleham, Wren" in again.last
    assert "Main Square" in again.last


def test_a_second_login_takes_over(join):
    first = join("create Twin password-one")
    second = join("connect Twin password-one")
    first.wait_closed()
    assert b"elsewhere" in first.raw
    assert "Main Square" in second.type("n")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("create", "name and a password"),
        ("create Shorty short", "at least 8"),
        ("create |rRed password-one", "A name is"),
        ("create Guest7 password-one", "kept for guests"),
        ("create Hale password-one", "townsfolk"),
        ("create middleham password-one", "taken"),
        ("connect Middleham password-one", "don't match"),
        ("connect Nobody password-one", "don't match"),
        ("conect Wren password-one", "outside the gate"),
        ("__nomatch_command", "outside the gate"),
    ],
)
def test_a_refusal_names_its_cause_and_never_the_password(join, town, line, words):
    client = join(line)
    assert words in client.last
    assert "password-one" not in client.last + town.logs()


def test_a_wrong_password_does_not_log_in(join):
    join("create Lark password-one").quit()
    assert "don't match" in join("connect Lark password-two").last


def test_help_lists_what_works_here(join):
    client = join()
    assert "guest" in client.greeting
    assert "create NAME PASSWORD" in client.type("help")
    client.type("guest")
    assert "drop ITEM" in client.type("help")
    assert "Also: get, pick" in client.type("help get")
    assert "no help on 'py'" in client.type("help py")
    client.type("episode start gain_watch_trust")
    listing = client.type("help")
    assert "take ITEM" in listing
    assert "drop" not in listing


@pytest.mark.parametrize("line", ["py 1+1", "@dig cellar", "ooc", "reload", "nick a = b"])
def test_no_stock_command_is_reachable(join, line):
    assert "There is no command" in join("guest", line).last
