import re

import pytest

from world.classic.loading import middleham
from world.intrigue.loading import middleham_scenario


def name_of(client):
    return re.search(r"Welcome to Middleham, (\w+)", client.raw.decode(errors="ignore"))[1]


def test_every_room_item_and_person_is_there(join):
    client = join("guest")
    seen = client.last + "".join(client.type(way) for way in "nwnnswneswnnswn" + "sswennenwws")
    seen += "".join(client.type(way) for way in "nnnes")
    content = middleham()
    for thing in (*content.rooms.values(), *content.items.values(), *content.people.values()):
        assert thing.name in seen


def test_players_see_each_other_come_speak_and_go(join):
    ann, bob = join("guest"), join("guest")
    assert f"Players: {name_of(ann)}" in bob.last
    ann.until(f"{name_of(bob)} comes into town")
    assert 'You say, "Hello there"' in bob.type("say Hello there")
    ann.until(f'{name_of(bob)} says, "Hello there"')
    bob.type("n")
    ann.until(f"{name_of(bob)} goes north")
    bob.type("say out of earshot")
    bob.type("s")
    assert "earshot" not in ann.until(f"{name_of(bob)} arrives from Middleham Main Square")
    bob.quit()
    ann.until(f"{name_of(bob)} leaves town")
    assert "Players" not in ann.type("look")


def test_players_share_the_same_items(join):
    ann, bob = join("guest"), join("guest")
    assert "You take the old map" in ann.type("take map")
    assert "No 'map' lies here" in bob.type("take map")
    assert "You hand the old map" in ann.type(f"give old map to {name_of(bob).lower()}")
    assert "You carry: old map" in bob.type("i")
    assert "nothing" in ann.type("inventory")
    bob.type("drop map")
    assert "You take the old map" in ann.type("get old_map")


def test_what_a_guest_held_goes_home_and_the_next_guest_is_a_stranger(join):
    first = join("guest", "take token", "n", "w")
    first.type("insult hale")
    first.type("ask hale about the Marked")
    assert "I will hear an apology" in first.type("talk hale Good day.")
    first.quit()
    second = join("guest")
    assert name_of(second) == name_of(first)
    assert "guard token" in second.last
    second.type("n")
    assert "says" not in second.type("w")
    assert middleham_scenario().people["keeper"].moods.guarded in second.type("x keeper")


def test_a_guest_makes_an_account_in_place_and_keeps_the_days_plot(join):
    client = join("guest", "take map", "n", "w", "talk hale Is there anything I can do?")
    lost = re.search(r"I have lost the ([a-z ]+)\.", client.last)[1]
    client.type("talk hale I promise.")
    assert "is taken" in client.type("create Middleham password-one")
    assert "You are now Heir" in client.type("create Heir password-one")
    assert "already in town as Heir" in client.type("create Other password-one")
    assert "You carry nothing" in join("guest", "i").last
    client.quit()
    client = join("connect Heir password-one")
    assert "Tavern" in client.last
    assert f"the {lost}" in client.type("journal")
    assert lost in client.type("talk hale Is there anything I can do?")
    assert "You put down the old map" in [client.type(line) for line in ("e", "s", "drop map")][-1]


def test_an_errand_can_be_run_and_its_item_stays_with_its_owner(join):
    client = join("guest", "go tavern", "go tavern", "talk hale Is there anything I can do?")
    name = re.search(r"I have lost the ([a-z ]+)\.", client.last)[1]
    home = next(middleham().rooms[item.room].name for item in middleham().items.values() if item.name == name)

    def walk(to):
        while "Your way goes on" in (seen := client.type(f"go {to}")):
            pass
        return seen

    assert "I have your word" in client.type("talk hale I promise.")
    assert f"You owe Hale the {name}" in client.type("journal")
    walk(home)
    client.type(f"take {name}")
    walk("hale")
    assert "You kept your word" in client.type(f"give {name}")
    assert name not in walk(home)


@pytest.mark.parametrize(
    "speech",
    [
        "|rred|n a|/b ||c",
        "$pad(x,40) $eval(1+1) $You()",
        "{x} {0} %s %(a)s",
        "Cm7|Bb7|G7",
        "<b>&amp; \\n ♭ é 日本",
    ],
)
def test_markup_stays_text(join, speech):
    ann, bob = join("guest"), join("guest")
    assert f'You say, "{speech}"' in bob.type(f"say {speech}")
    assert f'says, "{speech}"' in ann.type("i")
    assert b"\x1b" not in ann.raw + bob.raw


def test_escape_codes_are_shown_and_not_obeyed(join):
    ann, bob = join("guest"), join("guest")
    bob.type("say \x1b[2J\x07\x0e\u009b\u202e!")
    assert 'says, "^[[2J^G^N\ufffd\ufffd!"' in ann.type("i")


def test_slips_get_advice(join):
    client = join("guest")
    assert "Did you mean inventory?" in client.type("inventry")
    assert "Say what?" in client.type("say")
    assert "Exits: north" in client.type("go west")
    assert "Drop what?" in client.type("drop")
    assert "already in town" in client.type("guest")


def test_scenery_answers_and_two_players_can_be_told_the_same_story(join):
    ann, bob = join("guest"), join("guest")
    assert "for one year only" in " ".join(ann.type("read the tariff").split())
    assert "Eleven, twelve." in ann.type("talk to the clerk")
    for player in (ann, bob):
        for line in ("n", "w"):
            player.type(line)
        assert "Wick's seventeen" in player.type("ask hale about the lad")
    assert "Hale's story, part 1 of 4" in bob.type("journal")
