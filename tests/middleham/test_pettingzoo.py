import pytest
from pettingzoo.test import parallel_api_test, parallel_seed_test

from harness.call_checks import check_calls
from middleham import BadInput, ChatEnv, MiddlehamError
from middleham.pettingzoo import parallel_env
from middleham.splits import seeds_of
from scoring.recorded_chat import requests_of
from scoring.replay import replay
from tests.support.chatty_model import reply_to
from world.registry import rule_sets

TABLES = [rules.brief.name for rules in rule_sets() if rules.brief.seats[1:]]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rules", TABLES)
def test_it_passes_the_api_and_seed_tests(rules, private):
    def make():
        env = parallel_env(rules, server=private)
        # Whole samples are long, and take longer to draw than the game to play.
        for space in env.action_spaces.values():
            space.max_length = 40
        return env

    parallel_api_test(env := make())
    env.close()
    parallel_seed_test(make)


@pytest.mark.parametrize("rules", TABLES)
def test_each_seat_is_sent_its_own_requests_and_paid_its_own_score(rules, private, tmp_path):
    env = parallel_env(
        rules, mode="tools", split="validation", progress=True, server=private, records=tmp_path
    )
    texts, infos = env.reset(seed=3)
    sent, paid, sat_out = {seat: [] for seat in env.agents}, dict.fromkeys(env.agents, 0.0), 0
    with pytest.raises(BadInput, match="needs an action for"):
        env.step({})
    while env.agents:
        movers = {seat: info["messages"] for seat, info in infos.items() if info["to_move"]}
        assert {seat for seat, text in texts.items() if text} == set(movers)
        sat_out += len(movers) < len(infos)
        for seat, messages in movers.items():
            sent[seat].append(messages)
        texts, rewards, *_, infos = env.step({seat: reply_to(movers[seat], True) for seat in movers})
        paid = {seat: paid[seat] + rewards[seat] for seat in paid}
    assert sat_out
    assert env.record.header["seed"] in seeds_of("validation")
    assert [path.read_text() for path in tmp_path.iterdir()] == [env.record.text()]
    assert replay(env.record, check_calls).difference is None
    for seat in env.possible_agents:
        assert [one.messages for one in requests_of(env.record, seat)] == sent[seat]
        assert paid[seat] == pytest.approx(env.record.end_of(seat)["scores"]["score"])
        with ChatEnv(rules, mode="tools", server=private) as alone:
            # The house takes over the other seats.
            assert alone.reset_to(env.record, 4, seat).messages in sent[seat][1:]
            assert alone.finish().scores
    with pytest.raises(MiddlehamError, match="call reset"):
        env.step({})
    env.close()


def test_a_game_for_one_is_refused(private):
    with pytest.raises(BadInput, match="classic is none: use Gymnasium"):
        parallel_env("classic", server=private)
    with pytest.raises(BadInput, match="find_culprit is none: choose"):
        parallel_env("inquest", objective="find_culprit", server=private)
