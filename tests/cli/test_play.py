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


class Terminal:
    """`middleham play` on a pseudo-terminal. `written` is all that it has shown."""

    def __init__(self, town):
        self._keyboard, terminal = pty.openpty()
        self.player = start("play", "--connect", town.address, stdin=terminal, stdout=terminal)
        self.written, self._seen_to = b"", 0
        self.see(b"> ")

    def press(self, keys):
        os.write(self._keyboard, keys)

    def see(self, words):
        """Gives what was written up to the words."""
        while (at := self.written.find(words, self._seen_to)) < 0:
            assert select.select([self._keyboard], [], [], 60)[0], self.written
            self.written += os.read(self._keyboard, 4096)
        seen, self._seen_to = self.written[self._seen_to : at], at + len(words)
        return seen

    def quit(self):
        self.press(b"quit\n")
        assert self.player.wait(60) == 0


def test_news_reaches_a_person_who_is_typing(town, join):
    terminal = Terminal(town)
    terminal.press(b"guest\n")
    terminal.see(b"> ")
    terminal.press(b"go nor")
    terminal.see(b"go nor")
    join("guest", "say Wait for me")
    terminal.see(b"Wait for me")
    terminal.press(b"th\n")
    terminal.see(b"Main Square")
    terminal.quit()


def test_a_password_is_wiped_from_the_screen_or_never_shown_and_is_not_recalled(town):
    terminal = Terminal(town)
    terminal.press(b"conect Quiet hunter2-secret\n")
    terminal.see("\x1b[1A\r\x1b[J> conect Quiet ••••••••".encode())
    terminal.see(b"\n> ")
    terminal.press(b"create Quiet\n")
    terminal.see(b"password> ")
    terminal.press(b"unseen words\n")
    terminal.see(b"once more")
    terminal.see(b"password> ")
    terminal.press(b"unseen words\n")
    terminal.see(b"Welcome to Middleham, Quiet")
    terminal.see(b"\n> ")
    terminal.press(b"\x1b[A" * 3 + b"\n")
    recalled = terminal.see(b"\n> ")
    assert b"create Quiet" in recalled
    assert b"hunter2" not in recalled
    terminal.quit()
    assert b"unseen words" not in terminal.written
