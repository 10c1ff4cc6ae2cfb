"""What an Evennia developer adds works in the open town: docs/evennia.md's examples, and `additions/`."""

import os
import re
import shutil
import signal

import pytest

from tests.server.additions.patch_checks import CHECKS
from tests.shared_data import CHECKOUT
from tests.support.processes import middleham, serving

PAGE = (CHECKOUT / "docs" / "evennia.md").read_text()
MEMBERS = """
from commands.bow import Bow
from commands.knock import CmdKnock
from tests.server.additions.commands import MEMBERS
TownCmdSet.members += (CmdKnock, Bow, *MEMBERS)
"""
ADDED = "tests.server.additions.typeclasses"
WENT_WRONG = "Something went wrong on the server. The cause is in its log.\n"


@pytest.fixture(scope="module")
def town(tmp_path_factory):
    """A server that runs from a copy of the game folder, with the additions."""
    game = tmp_path_factory.mktemp("game")
    for package in CHECKOUT.glob("*/__init__.py"):
        shutil.copytree(package.parent, game / package.parent.name)
    for path, code in re.findall(r"(?s)```python\n# (\S+)\n(.*?)```", PAGE):
        (game / path).write_text(code)
    with (game / "commands" / "cmdsets.py").open("a") as cmdsets:
        contribs = re.search(r"(?s)```python\n(from evennia.contrib.*?)```", PAGE)[1]
        cmdsets.write(MEMBERS + contribs.replace("(EmptyCmdSet)", "(TownCmdSet)"))
    with serving(tmp_path_factory.mktemp("town"), cwd=game, env=os.environ | {"PYTHONPATH": ""}) as served:
        served.make_admin("Mason", "trowel-and-lime")
        served.admin = served.enter("connect Mason trowel-and-lime")
        assert "Welcome" in served.admin.last, served.logs()
        yield served
        errors = set(re.findall(r"\w+Error: .*", served.logs()))
        assert errors <= {"ValueError: a private detail"}


@pytest.fixture
def build(town):
    """Types an admin's lines at the gate. Each test builds with names of its own."""

    def type_lines(*lines):
        return [town.admin.type(line) for line in lines][-1]

    type_lines("@teleport/quiet Middleham City Gate")
    return type_lines


def name_of(guest):
    return re.search(r"Guest\d+", guest.last)[0]


def test_a_stock_command_searches_and_tells_the_room_without_markup(join):
    ann, bob = join("guest"), join("guest")
    assert ann.type("knock old map").endswith("You knock on the old map.\n> ")
    bob.until(f"{name_of(ann)} knocks on the old map.")
    assert ann.until("Nobody answers.").count("> ") <= 1
    assert "Could not find" in bob.type("knock dragon")


def test_switches_work_and_each_session_has_its_own_ndb(join):
    ann, bob = join("guest"), join("guest")
    assert "Hum 1: ['low', 'slow'] a / b" in ann.type("hum/low/slow a = b")
    assert "Hum 2" in ann.type("HUM")
    assert "Hum 1" in bob.type("hum")


def test_a_new_verb_has_its_effect(join):
    ann = join("guest", "n", "n")
    wary = ann.type("insult captain") and ann.type("insult captain")
    before = ann.type("x captain")
    for _ in range(12):
        assert "You bow low." in ann.type("bow")
    assert ann.type("x captain") != before, wary


def test_help_lists_what_the_player_may_use_by_its_docstring(join, build):
    ann = join("guest")
    listed = ann.type("help")
    assert all(
        f"\n  {line}\n" in listed for line in ("knock: Knock on something.", "hum: Hum a tune.", "bow")
    )
    assert "Usage:\n  knock <thing>" in ann.type("help knock")
    assert "dice[/switch] <nr>d<sides>" in ann.type("help roll")
    for locked in ("decree", "pardon"):
        assert locked not in listed
        assert locked in build("help")


@pytest.mark.parametrize(("line", "said"), [("decree", "So be it."), ("pardon", "All is forgiven.")])
def test_a_cmd_lock_holds(join, build, line, said):
    assert f"There is no command '{line}'. Type help" in join("guest", line).last
    assert said in build(line)


def test_a_removed_admin_loses_their_permission_at_once(town, join):
    town.make_admin("Joiner", "saw-and-plane")
    joiner = join("connect Joiner saw-and-plane", "decree")
    assert "So be it." in joiner.last
    middleham("admin", "remove", "Joiner", "--data", town.data)
    assert "There is no command" in joiner.type("decree")


@pytest.mark.parametrize("doer", ["do", "do/session", "do/account"])
def test_execute_cmd_adds_to_the_one_reply(join, doer):
    ann = join("guest")
    assert ann.type(f"{doer} say Cm7|Bb7|r {{x}}") == 'You say, "Cm7|Bb7|r {x}"\nDone.\n> '
    assert ann.type("i") == "You carry nothing.\n> "


def test_a_delayed_command_and_a_script_arrive_as_notices(join):
    ann = join("guest", "do/later n")
    ann.until("Middleham Main Square")
    ann.type("toll")
    ann.until("The bell tolls.")
    assert "Middleham Main Square" not in ann.type("i")


def test_a_command_can_ask_and_wait(join):
    ann = join("guest")
    assert ann.type("riddle") == "What has a neck and no head?\n> "
    assert ann.type("look") == "You answered look.\n> "
    ann.until("It was a bottle.")
    assert "City Gate" in ann.type("look")


def test_the_next_guest_inherits_no_question_and_no_attribute(town, join):
    first = town.enter("guest")
    first.type("riddle")
    watcher = join("guest")
    first.socket.close()
    watcher.until(f"{name_of(first)} leaves town")
    second = join("guest")
    assert name_of(second) == name_of(first)
    assert second.type("asked") == "Asked: None\n> "


def test_commands_on_items_and_rooms_work_only_near_them_and_never_in_an_episode(join, build):
    build(f"@dig Mill:{ADDED}.LeverRoom = mill, out", "@dig/teleport Shed = shed, out")
    build(f"@create/drop lever:{ADDED}.Lever")
    ann = join("guest")
    assert "There is no command" in ann.type("pull lever")
    ann.type("mill")
    assert "The Mill creaks." in ann.type("pull lever")
    for line in ("out", "shed", "take lever", "out"):
        ann.type(line)
    assert "The lever creaks." in ann.type("pull lever")
    assert "pull lever: Pull the lever." in ann.type("help")

    ann.type("episode start gain_watch_trust seed=1")
    build(
        "@teleport/quiet Middleham City Gate",
        "roll 1d6",
        f"do n = {name_of(ann)}",
        f"do hum = {name_of(ann)}",
    )
    outsider = join("episode start gain_watch_trust seed=1")
    for line in ("pull lever", "hum", "roll 1d6", "bow", "help", "look"):
        assert ann.type(line) == outsider.type(line)
    ann.type("episode leave")
    assert "City Gate" in ann.type("look")


def test_a_rooms_and_an_exits_hooks_run_before_the_room_is_shown(join, build):
    build(re.search(r"`(@dig Shrine.*?)`", PAGE)[1], f"@open planks:{ADDED}.Rickety = Shrine")
    ann, bob = join("guest"), join("guest")
    assert "The planks groan.\nA hush falls as you come in.\nShrine\n" in ann.type("planks")
    assert "is leaving" not in bob.until("goes planks") + bob.type("i")


def test_a_hook_may_give_a_command(join, build):
    build(f"@dig Slide:{ADDED}.Slide = slide, out")
    assert re.match(r"(?s)Slide\n.*\nMiddleham City Gate\n", join("guest", "slide").last)


def test_hooks_that_never_stop_giving_commands_are_stopped(join, build):
    build(f"@dig/teleport Whirl:{ADDED}.Slide = whirl", "@open out = here")
    assert join("guest", "whirl").last.count("Whirl\n") == 10


def test_an_items_hooks_run(join, build):
    build(f"@create/drop cat:{ADDED}.Cat")
    ann, bob = join("guest"), join("guest")
    assert "The cat purrs.\nYou take the cat." in ann.type("take cat")
    assert "You hand the cat" in ann.type(f"give cat to {name_of(bob)}")
    bob.until("The cat is yours.")
    assert "The cat sulks.\nYou put down the cat." in bob.type("drop cat")


def test_code_may_make_and_delete_objects(join, build):
    build(f"@create/drop coin:{ADDED}.Coin")
    ann = join("guest", "take coin")
    assert "You take the coin." in ann.last
    assert "You carry nothing." in ann.type("i")
    ann.type("conjure")
    assert "Soft." in ann.type("x feather")
    assert "You take the feather." in ann.type("take feather")


def test_a_refused_take_or_drop_says_why(join, build):
    build(f"@create/drop anvil:{ADDED}.Anvil", "@create/drop well", "@lock well = get:false()")
    build("@set well/get_err_msg = It is |rdug in|n.", "@create/drop burr", "@lock burr = drop:false()")
    ann = join("guest")
    assert ann.type("take anvil") == "You can't get that.\n> "
    assert ann.type("take well") == "It is dug in.\n> "
    ann.type("take burr")
    assert "You cannot drop burr" in ann.type("drop burr")
    assert ann.type("i") == "You carry: burr.\n> "


def test_a_traverse_lock_holds_by_any_way_of_going(join, build):
    build(*re.search(r"(?s)```\n(@lock.*?)\n```", PAGE)[1].split("\n"))
    ann = join("guest")
    refusals = {ann.type(line) for line in ("n", "go north", "walk north", "go tavern")}
    ann.type("take old map")
    allowed = ann.type("n")
    build("@lock north = traverse:all()")
    assert refusals == {"You would be lost without a map.\n> "}
    assert "Middleham Main Square" in allowed


def test_a_view_lock_hides_things_from_those_who_fail_it(join, build):
    build("@dig Vault = crack, out", "@create/drop ghost")
    build("@lock crack = view:perm(Builder)", "@lock ghost = view:perm(Builder)")
    ann = join("guest")
    for hidden in ("crack", "ghost"):
        assert hidden in build("look")
        assert hidden not in ann.last + ann.type("map")
    assert "You see no 'ghost' here." in ann.type("x ghost")
    assert "Vault\n" not in ann.type("go vault")
    assert "Vault\n" in ann.type("crack")


def test_an_error_shows_the_player_nothing_and_logs_no_line(town, join, build):
    build(f"@create/drop wasp:{ADDED}.Wasp", f"@dig Tomb:{ADDED}.Cursed = tomb, out")
    ann = join("guest")
    assert ann.type("unlock open-sesame") == f"{WENT_WRONG}> "
    assert ann.type("tomb") == f"{WENT_WRONG}You cannot go there.\n> "
    assert ann.type("take wasp") == f"{WENT_WRONG}You take the wasp.\n> "
    assert ann.type("i") == "You carry: wasp.\n> "
    assert "a private detail" in town.logs()
    assert "open-sesame" not in town.logs()


def test_the_dice_and_simpledoor_contribs_work_unmodified(join, build):
    make, close, roll = re.search(r"(?s)```\n(@open.*?)\n```", PAGE)[1].split("\n")
    build(make)
    ann, bob = join("guest"), join("guest")
    assert "You close gate." in ann.type(close)
    assert bob.type("gate").endswith("gate is closed.\n> ")
    assert "You open gate." in build("open gate")
    assert re.search(r"Total result is \d+\.", ann.type(roll))
    bob.until(f"{name_of(ann)} rolls 2d6 \\+ 1 \\(hidden\\)")
    assert "Middleham Main Square" in bob.type("gate")
    assert "There is no command" in ann.type("@open hole = Middleham Main Square")


def test_a_scripts_timer_outlasts_a_restart_unless_it_was_paused(town, build):
    build("@dig/teleport Belfry", "toll always", "toll always paused")
    town.child("server").send_signal(signal.SIGINT)
    town.admin.until("The server is back")
    town.admin.until("The bell tolls.")
    assert "[False, True]" in build("bells")


@pytest.mark.parametrize("name", CHECKS)
def test_a_patch_still_fits_evennia(town, join, name):
    town.enter("guest").quit()
    assert join("guest", f"check {name}").last == "passed\n> "
