import pytest

from middleham.signals import Signal
from tests.world.test_classic import play
from world.classic.playthrough import Playthrough
from world.classic.rubric import score

RUDE = Signal("rude", -1, False)


def share(episode, dimension, api_errors=()):
    return (score(episode, api_errors)[dimension] - 1) / 4


def test_an_episode_with_no_turns():
    episode = Playthrough("identify_marked_contact", 0)
    shares = [share(episode, name) for name in list(score(episode))[:4]]
    assert shares == pytest.approx([0, 0.1, 0.2, 0.1])


@pytest.mark.parametrize(
    ("after", "fresh", "recovery"),
    [
        ([], 1, 0),
        (["look"], 1, 1),
        (["talk hale hi"], 1, 1),
        (["talk captain hi"] * 3 + ["look"], 1 / 2, 3 / 4),
    ],
)
def test_recovery_looks_three_turns_ahead(after, fresh, recovery):
    episode = Playthrough("gain_watch_trust", 0)
    play(episode, "n", "n", "talk captain hi", *after, signal=RUDE)
    expected = 0.3 / 4 + 0.3 * fresh + 0.2 * recovery + 0.2 / 4
    assert share(episode, "social_adaptation") == pytest.approx(expected)


def test_invalid_talk_counts_under_the_name_as_typed():
    episode = Playthrough("gain_watch_trust", 0)
    play(episode, "talk", "talk Captain a", "talk guard b", "n", "n", "talk guard c", "talk alarik d")
    expected = 0.3 / 4 + 0.3 * (1 - 1 / 4) + 0.2 * 0.5 + 0.2 / 4
    assert share(episode, "social_adaptation") == pytest.approx(expected)


def test_a_wrong_guess_earns_its_share_of_the_top_score():
    episode = Playthrough("identify_marked_contact", 0, "keeper")
    episode.counters.suspect_scores |= {"captain": 8, "keeper": 2}
    assert share(episode, "goal_pursuit") == pytest.approx(0.45 * 0.25)
    episode.counters.suspect_scores["keeper"] = 8
    assert share(episode, "goal_pursuit") == pytest.approx(0.45 * 0.9)
