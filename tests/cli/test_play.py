import os
import pty
import select

from tests.support.processes import middleham, start


def test_play_joins_the_server_that_runs_on_its_data_folder(town, join):
    witness = join("guest")
    done = middleham("play", "--data", town.data, input="guest\nsay Here by pipe\nquit\nlook\n")
    assert done.returncode == 0, done.stderr
    assert done.stdout.endswith("Farewell.\n")
    witness.until("Here by pipe")


def test_news_reaches_a_person_who_is_typing(town, join):
    keyboard, terminal = pty.openpty()
    player = start("play", "--connect", town.address, stdin=terminal, stdout=terminal)
    screen = b""

    def see(words):
        nonlocal screen
        while words not in screen:
            assert select.select([keyboard], [], [], 60)[0], screen
            screen += os.read(keyboard, 4096)
        screen = screen.partition(words)[2]

    see(b"> ")
    os.write(keyboard, b"guest\n")
    see(b"> ")
    os.write(keyboard, b"go nor")
    see(b"go nor")
    join("guest", "say Wait for me")
    see(b"Wait for me")
    os.write(keyboard, b"th\n")
    see(b"Main Square")
    os.write(keyboard, b"quit\n")
    assert player.wait(60) == 0
