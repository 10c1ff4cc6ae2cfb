"""A hosted town's leaderboards, and whose names are on them."""

import json
import re
from itertools import count

import gymnasium
import pytest
from playwright.sync_api import expect

import middleham.gym  # noqa: F401
from middleham import BadInput, Client
from middleham.records import Record, read_record
from runtime.player_names import likenesses, shown_name
from scoring.club_board import FEWEST_TASKS, Take, describe_board, ranked
from tests.support.episodes import recorded
from tests.support.processes import serving
from tests.support.toy import toy_installed

TRUST, CONTACT = "gain_watch_trust", "identify_marked_contact"
LONG_NAME = "openrouter/some-laboratory/a-very-long-model-name-405b-instruct-20260101:extended"
OLD_LOGIN = "connect Alice password-one"
FIRST = "20260101-000000-000000000000"


def store_records(folder):
    """Records as the release wrote them. Their judge gives them a board of their own."""
    folder.mkdir()
    numbers = count()
    played = {objective: recorded([OLD_LOGIN], objective) for objective in (TRUST, CONTACT)}

    def store(name, objective, times, score=None, kind="person", **end):
        base = played[objective]
        about = {"started": "2026-01-01T00:00:00+00:00", "judge": "stored", "practice": False}
        header = base.header | about | {"player": {"name": name, "kind": kind}}
        scores = score and {"hard": score, "total": score}
        for _ in range(times):
            path = folder / f"20260101-000000-{next(numbers):012x}.jsonl"
            Record(header, base.turns, base.end | {"scores": scores} | end).save(path)
        return path

    store(LONG_NAME, TRUST, 3, 5, "agent")
    store(LONG_NAME, CONTACT, 3, 5, "agent")
    for name, trust, times in (("Even", 4, 3), ("Lopsided", 4, 9), ("Third", 3, 3)):
        store(name, TRUST, times, trust)
        store(name, CONTACT, 3, 2)
    store("Picky", TRUST, 9, 5)
    for objective in (TRUST, CONTACT):
        store("Quitter", objective, 1, 5, outcome="won")
        store("Quitter", objective, 3, outcome="left")
        store("Guest3", objective, 3, 5)
    store("Even", TRUST, 1, outcome="error", error="the provider is down")
    lost_by_the_server = store("Even", TRUST, 1, 1)
    lost_by_the_server.write_text("".join(lost_by_the_server.read_text().splitlines(keepends=True)[:-1]))


@pytest.fixture(scope="module")
def site(tmp_path_factory, own_home):
    data = tmp_path_factory.mktemp("boards")
    store_records(data / "records")
    with toy_installed(), serving(data) as served:
        served.enter("create Alice password-one").quit()
        yield served
        assert "Traceback" not in served.logs()


@pytest.fixture(scope="module")
def page(browser):
    return browser.new_page()


@pytest.fixture
def board(page, site):
    """Gives the rows of the table that has these words, each as its cells' text, by its player."""

    def rows(words):
        page.goto(f"http://{site.web}/leaderboards")
        found = page.get_by_role("region").filter(has_text=words).first.locator("tr:has(td)")
        cells = found.evaluate_all("rows => rows.map(row => [...row.cells].map(cell => cell.innerText))")
        return {player.split("\n")[0].strip(): [rank, *rest] for rank, player, *rest in cells}

    return rows


def test_objectives_weigh_equally_leaving_is_a_loss_and_equal_scores_share_a_rank(board):
    assert list(board("Lopsided").items()) == [
        ("Even", ["1", "3.00", "3.00", "0%", "6", "0"]),
        ("Lopsided", ["1", "3.00", "3.00", "0%", "12", "0"]),
        ("Third", ["3", "2.50", "2.50", "0%", "6", "0"]),
        ("Quitter", ["4", "2.00", "2.00", "25%", "8", "6"]),
        ("Picky", ["–", "5.00", "5.00", "0%", "9", "0"]),
        ("Guests, together", ["–", "5.00", "5.00", "0%", "6", "0"]),
        (f"{LONG_NAME[:57]}... unverified agent", ["–", "5.00", "5.00", "0%", "6", "0"]),
    ]


@pytest.mark.parametrize(
    ("start", "move", "lowest"),
    [("keep_promises", "n", "1.00"), ("outbid", "bid 1", "-267.00")],
)
def test_an_episode_counts_as_a_loss_until_it_is_played_out(site, board, start, move, lowest):
    name = f"Sitter-{start[:4]}"

    def figures():
        _, score, *_, episodes, unfinished = board(name)[name]
        return score, episodes, unfinished

    player = site.enter(f"create {name} password-one", f"episode start {start}", move)
    assert figures() == (lowest, "1", "1")
    player.socket.close()
    assert figures() == (lowest, "1", "1")
    assert name not in site.fetch("/replays")[1]
    player = site.enter(f"connect {name} password-one")
    while "records/" not in player.type("bid 0" if start == "outbid" else "wait"):
        pass
    assert figures()[1:] == ("1", "0")
    for line in (f"episode start {start} seed=1", "episode leave", f"episode start {start}"):
        player.type(line)
    player.quit()
    assert figures()[1:] == ("2", "1")


def test_a_program_is_ranked_under_its_account_and_its_password_is_kept_nowhere(site, board, monkeypatch):
    monkeypatch.setenv("MIDDLEHAM_PASSWORD", password := "a pass phrase of its own")
    with Client(str(site.address), name="Alice", account="Bidder") as bot:
        assert "Bidder (agent)" in bot.step("who").text
        for _ in range(3):
            assert bot.reset("outbid").state["place"] == "episode"
            assert "Bidder (agent)" in bot.step("table").text
            last = [bot.step("bid 0") for _ in range(3)][-1]
    assert board("Bidder")["Bidder agent"][:2] == ["1", "0.00"]
    for path in ("/replays", f"/replays/{read_record(last.record).header['id']}"):
        assert re.search(r'Bidder(</a>)? <span class="badge">agent<', site.fetch(path)[1])
    files = [last.record, *(path for path in site.data.rglob("*") if path.is_file())]
    assert not [path for path in files if password.encode() in path.read_bytes()]

    with pytest.raises(BadInput, match="Alice can't get in: The name Alice is taken") as refusal:
        Client(str(site.address), account="Alice").reset()
    assert password not in str(refusal.value)


def test_an_environment_comes_back_to_its_account_and_is_marked_in_the_club(site, board, page):
    for _ in range(2):
        with gymnasium.make("middleham/Classic-v0", server=str(site.address), account="Trainee") as env:
            env.reset()
    assert board("Trainee")["Trainee agent"][-2:] == ["2", "2"]
    with Client(str(site.address), account="Trainee") as bot:
        for line in ("n", "w", "d", *["sit in", "episode leave"] * FEWEST_TASKS):
            bot.step(line)
        assert " 1. Trainee (agent) " in bot.step("leaderboard").text
    assert board("Rating")["Trainee agent"][:2] == ["1", "-0.500"]
    assert "learned by heart: the book has 33 tasks" in page.inner_text("main")
    assert "Only tasks dealt by sit in count" in page.inner_text("main")


@pytest.mark.parametrize(
    ("server", "account", "cause"),
    [(None, "Bot", "hosted server"), ("127.0.0.1:1", "Bot secret", "one word")],
)
def test_an_account_that_cannot_be_used_is_refused_at_once(server, account, cause):
    with pytest.raises(BadInput, match=cause) as refusal:
        Client(server, account=account)
    assert "secret" not in str(refusal.value)


def test_a_program_that_takes_anothers_name_still_plays_but_not_under_it(site, board):
    with Client(str(site.address), name="A\u200blice ") as poser:
        poser.step("episode watch on")
        poser.step("table open bids")
        lists = [poser.step("table").text, site.enter("table").last]
        poser.step("table start")
        lists += [poser.step("table").text, site.enter("watch").last, site.fetch("/live.json")[1]]
        assert all("unnamed (unverified agent)" in text for text in lists)
        last = [poser.step("bid 0") for _ in range(3)][-1]
    assert "A\u200blice " in json.dumps(read_record(last.record).header, ensure_ascii=False)
    assert board("Unnamed")["Unnamed programs, together unverified agent"][0] == "–"
    paths = ("/leaderboards", "/replays", f"/replays/{read_record(last.record).header['id']}")
    assert not any("lice" in text for text in (*lists, *(site.fetch(path)[1] for path in paths)))


@pytest.mark.parametrize(
    ("given", "shown"),
    [
        *((name, "unnamed") for name in ("alice", "A l i c e", "AIice", "Alíce", "Ａlice", "Alice (agent)")),
        *((name, "unnamed") for name in ("Guest2", "the house", "\u200b", "模型")),
        ("\u0410lice", "?lice"),
        ("openai/gpt-4o", "openai/gpt-4o"),
    ],
)
def test_a_programs_own_name_never_looks_like_anothers(given, shown):
    name = shown_name({"name": given, "kind": "agent"}, likenesses(["Alice"]))
    assert name.label == f"{shown} (unverified agent)"


@pytest.mark.parametrize("name", ["AIice", "A1ice", "Alice_", "Guest_1", "An0nymous"])
def test_no_account_is_made_under_a_look_alike(site, name):
    assert "looks too much like" in site.enter(f"create {name} password-one").last


def test_a_watcher_is_shown_no_password_that_the_release_stored(site):
    assert OLD_LOGIN in (site.data / "records" / f"{FIRST}.jsonl").read_text()
    seen = site.enter("watch 000000").last
    assert "> connect Alice " in seen
    assert "password-one" not in seen


def test_equal_ratings_share_a_rank_in_the_club():
    takes = {name: [Take(0.4, phi, 0.5)] * FEWEST_TASKS for name, phi in (("a", 0.3), ("b", 0.3), ("c", 0.1))}
    assert re.findall(r"(?m)^ (\d)\. (\w)", describe_board("", 33, ranked(takes), "")) == [
        ("1", "a"),
        ("1", "b"),
        ("3", "c"),
    ]


@pytest.mark.parametrize("width", [320, 390])
def test_each_page_fits_a_phone_and_answers_with_a_trailing_slash(site, page, width):
    page.set_viewport_size({"width": width, "height": 700})
    for path in ("live", "replays", f"replays/{FIRST}", "nothing", "leaderboards"):
        assert page.goto(f"http://{site.web}/{path}/").ok == (path != "nothing")
        assert page.evaluate("document.documentElement.scrollWidth") <= width, path
    score = page.get_by_role("row").filter(has_text="openrouter").get_by_role("cell").nth(2)
    expect(score).to_have_text("5.00")
    box = score.bounding_box()
    assert box["x"] + box["width"] <= width - 10


def test_a_replay_has_room_on_a_phone_held_sideways(site, page):
    page.set_viewport_size({"width": 750, "height": 342})
    page.goto(f"http://{site.web}/replays/{FIRST}")
    assert page.locator(".viewer-transcript").bounding_box()["height"] > 150
