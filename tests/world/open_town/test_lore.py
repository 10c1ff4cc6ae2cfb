"""A mistake in the lore's files is named, with its file and key."""

import shutil

import pytest

from middleham.errors import BadInput
from world.open_town.loading import CONTENT, open_town
from world.open_town.lore_loading import load_lore, town_lore


@pytest.mark.parametrize(
    ("file", "old", "new", "mistake"),
    [
        ("scenery", "[tavern]", "[taverns]", "taverns: there is no room or person 'taverns': did you mean"),
        ("scenery", 'way = "down"', 'way = "west"', "tavern.stairs.way: there is no exit 'west'"),
        ("scenery", "beam = { text", "beam = { txt", "tavern.beam.text: this key is missing"),
        ("subjects", "[lad]", "[tavern]", "tavern: it needs a key with no dot that no person"),
        ("subjects", "answers.keeper", "answers.hale", "who.answers: there is no person 'hale'"),
        ("characters", "no_wrong =", "# =", "anyone.replies.no_wrong: this key is missing"),
        ("places", '["watch"]', '["wach"]', "guard_barracks.topics: there is no topic 'wach'"),
        (
            "stories",
            "hall.scales",
            "hall.scale",
            "merchant.layers.1.lead.source: there is no person or scenery",
        ),
        ("stories", "trust = 68", 'trust = "high"', "keeper.layers.1.trust: Input should be a valid integer"),
        ("errands", ", right = true", "", "inquiry.ribbon.choices: exactly one of them needs right = true"),
        ("errands", 'to = "merchant"', 'to = "captain"', "message.awning.to: there is no other person"),
        (
            "errands",
            '"about the cask"',
            '"to sign"',
            "secret.brew.spill.name: stories.merchant.choices.sign has",
        ),
        (
            "details/keeper",
            "[keeper.lad]",
            "[keeper.lads]",
            "keeper: there is no subject, errand or part of a story",
        ),
        (
            "details/keeper",
            '"keeper.choice"',
            '"keeper.choise"',
            "keeper.*no stage 'keeper.choise': did you mean",
        ),
        (
            "details/errands",
            '"what a turn is"',
            '"The Goose"',
            "anyone.errand.The Goose: anyone.news in anyone.toml has",
        ),
        ("characters", "old_map =", "map =", "anyone.seen: there is no item 'map'"),
        ("errands", "[silence]", "[silence", "not valid TOML"),
    ],
)
def test_a_mistake_is_named(tmp_path, file, old, new, mistake):
    folder = shutil.copytree(CONTENT, tmp_path / "content")
    path = folder / f"{file}.toml"
    path.write_text(path.read_text().replace(old, new, 1))
    with pytest.raises(BadInput, match=f"{file}.toml: {mistake}"):
        load_lore(folder, open_town())


def test_questions_and_stories_have_examples_for_a_judge():
    lore = town_lore()
    told = {story.subject for story in lore.stories.values()}
    for key, matter in lore.subjects.items():
        assert len(matter.examples) >= 4 or (matter.kind == "topic" and key not in told), key
