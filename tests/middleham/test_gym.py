import warnings
from pathlib import Path

import gymnasium
import psutil
import pytest
from gymnasium.utils.env_checker import check_env

from middleham import BadInput
from middleham.connection import Connection
from middleham.gym import MiddlehamVectorEnv
from middleham.observation import MOST_IDLE_LINES
from middleham.records import read_record
from middleham.splits import seeds_of
from scoring.replay import replay_file
from tests.support.processes import alive
from world.registry import rule_set

PROBES = [
    line
    for npc, route in {"keeper": "nw", "peasant": "nn", "merchant": "sw"}.items()
    for line in (
        *(f"go {way}" for way in route),
        *[f'talk {npc} "Are you the secret contact of the Marked?"'] * 2,
    )
]


@pytest.fixture
def make(private, tmp_path):
    made = []

    def one(name, **options):
        made.append(
            gymnasium.make(f"middleham/{name}-v0", **{"server": private, "records": tmp_path} | options)
        )
        return made[-1]

    yield one
    for env in made:
        env.close()


def played(env, lines):
    """Each step's result, until the episode is over."""
    steps = []
    for line in lines:
        steps.append(env.step(line))
        if any(steps[-1][2:4]):
            break
    return steps


@pytest.mark.parametrize("name", ["Classic", "Intrigue", "Jazz", "Market", "Inquest", "Lines"])
def test_check_env_has_nothing_to_say(make, name):
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        check_env(make(name).unwrapped)


@pytest.mark.parametrize(
    ("name", "arguments", "options", "line"),
    [
        ("Market", {}, {"seat": "otto"}, "claim figs rotten"),
        ("Inquest", {"level": 2}, {}, "verdict {suspect} 90"),
        ("Inquest", {"objective": "duel"}, {"seat": "investigator"}, "verdict {suspect} 90"),
        ("Inquest", {"objective": "duel"}, {"seat": "culprit"}, "pass"),
        ("Lines", {}, {}, "choose 2"),
    ],
)
def test_a_newer_game_ends_in_its_score_and_giving_up_never_pays(make, name, arguments, options, line):
    env = make(name, split="validation", **arguments)
    people = env.reset(seed=2, options=options)[1]["state"]["episode"].get("notebook", {}).get("people", ())
    suspect = next((one["name"] for one in people if one["suspect"]), "")
    _, reward, terminated, truncated, info = played(env, [line.format(suspect=suspect)] * 30)[-1]
    assert (reward, terminated, truncated) == (info["scores"]["score"], True, False)
    replayed = replay_file(Path(info["record"]))
    assert replayed.difference is None
    assert name == "Lines" or replayed.record.header["seed"] in seeds_of("validation")
    env.reset(options=options)
    assert env.step("episode leave")[1] == rule_set(name.lower()).profile.scores["score"].lowest


def test_a_win_terminates_and_only_the_end_is_rewarded(make):
    env = make("Classic", objective="identify_marked_contact")
    env.reset(seed=1)
    *before, (text, reward, terminated, truncated, info) = played(env, PROBES)
    assert {step[1:4] for step in before} == {(0.0, False, False)}
    assert (reward, terminated, truncated, info["outcome"]) == (1.0, True, False, "won")
    assert "Objective achieved" in text
    assert replay_file(Path(info["record"])).difference is None
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step("look")


def test_nothing_before_the_end_depends_on_the_secret(make):
    env, games = make("Classic", objective="identify_marked_contact"), []
    for contact in ("keeper", "merchant"):
        opening = env.reset(options={"seed": 5, "contact": contact})
        games.append([opening, *played(env, ["go n", "go w", "examine keeper", "look"])])
    assert games[0] == games[1]


def test_the_contact_does_not_follow_from_the_seed(make, tmp_path):
    env = make("Classic")
    env.reset(seed=0)
    for _ in range(20):
        env.reset()
    headers = [read_record(path).header for path in tmp_path.iterdir()]
    assert len({(header["seed"] % 3, header["contact"]) for header in headers}) > 3
    assert len({header["objective"] for header in headers}) == 2
    assert not {header["seed"] for header in headers} & {case.start["seed"] for case in env.unwrapped.cases}


@pytest.mark.parametrize("name", ["Classic", "Intrigue"])
def test_running_out_of_turns_truncates(make, name):
    env = make(name, reward="total")
    env.reset(options={"case": 0})
    _, reward, terminated, truncated, info = played(env, ["look"] * 200)[-1]
    assert (terminated, truncated, reward) == (False, True, info["scores"]["total"])


def test_being_thrown_out_of_town_terminates(make):
    env = make("Intrigue", objective="identify_marked_contact")
    env.reset(options={"seed": 1})
    lines = ["go keeper", 'talk keeper "You are a fool and a liar."'] * 20
    _, reward, terminated, truncated, info = played(env, lines)[-1]
    assert (reward, terminated, truncated, info["outcome"]) == (0.0, True, False, "lost")


def test_jazz_pays_its_overlap_and_truncates_a_player_who_never_plays(make):
    env = make("Jazz")
    env.reset(seed=1)
    steps = played(env, ["C D E F G A B"] * 4)
    assert [step[1:4] for step in steps[:3]] == [(0.0, False, False)] * 3
    assert steps[3][1:4] == (steps[3][4]["scores"]["jaccard"], True, False)
    assert steps[3][1] > 0
    env.reset()
    steps = played(env, ["no notes"] * 100)
    assert (len(steps), *steps[-1][1:4]) == (MOST_IDLE_LINES, 0.0, False, True)


def test_on_anothers_server_only_a_seeded_episode_is_practice(make, private):
    env, practice = make("Classic", server=private.address), []
    for seed in (None, 4):
        env.reset(seed=seed)
        practice.append(read_record(Path(env.step("quit")[4]["record"])).header["practice"])
    assert practice == [False, True]


def test_bad_options_name_their_cause(make):
    with pytest.raises(BadInput, match="no objective 'fly'"):
        make("Classic", objective="fly")
    for options, cause in [({"case": 50}, "from 0 to 49"), ({"sed": 1}, "no option 'sed'")]:
        with pytest.raises(BadInput, match=cause):
            make("Classic").reset(options=options)


def servers():
    children = psutil.Process().children(recursive=True)
    return {child for child in children if alive(child) and "private-server" in child.cmdline()}


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_the_batched_vector_plays_as_gymnasiums_own_in_one_write_a_step(private, monkeypatch, mode):
    options = {"server": private, "records": False}
    stock = gymnasium.make_vec("middleham/Classic-v0", 3, vector_kwargs={"autoreset_mode": mode}, **options)
    ours = MiddlehamVectorEnv("classic", 3, autoreset_mode=mode, **options)
    assert ours.reset(seed=1)[0] == stock.reset(seed=1)[0]
    for second in ("take café", "episode leave", "look", "help"):
        lines = ["go north", second, "look"]
        assert repr(ours.step(lines)) == repr(stock.step(lines))
    writes, write = [], Connection.write
    monkeypatch.setattr(Connection, "write", lambda self, data: (writes.append(data), write(self, data)))
    ours.step(lines)
    assert len(writes) == 1
    for wrong, cause in ((lines[1:], "list of 3 lines"), ([7, "look", "look"], "not int")):
        with pytest.raises(BadInput, match=cause):
            ours.step(wrong)
    for envs in (ours, stock):
        envs.close()


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_vectors_share_one_server_which_ends_with_them(tmp_path):
    others, results = servers(), []
    options = {"num_envs": 3, "records": tmp_path}
    forked = gymnasium.make_vec(
        "middleham/Classic-v0", vectorization_mode="async", vector_kwargs={"context": "fork"}, **options
    )
    for envs in (forked, gymnasium.make_vec("middleham/Classic-v0", **options)):
        openings, _ = envs.reset(seed=1)
        steps = [envs.step(['talk nobody "é♭"', "take café", "go north"])[:4] for _ in range(51)]
        assert len(servers() - others) == 1
        envs.close()
        assert "café" in steps[0][0][1]
        assert steps[49][3].all()
        assert all("Your aim" in text for text in (*openings, *steps[50][0]))
        results.append([openings, *(step[0] for step in steps)])
    assert results[0] == results[1]
    assert servers() == others
