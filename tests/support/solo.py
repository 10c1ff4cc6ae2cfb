"""An episode for one, played in this process and recorded as the server records it."""

from agents import word_judge
from middleham.records import SOLO, Record
from scoring.recording import Recording
from world.contract import Move
from world.registry import rule_set


class Solo:
    def __init__(self, **deal):
        self.recording = Recording.of(rule_set(deal["rules"]), deal)
        self.game, self.turns = self.recording.game, []
        self._header = self.recording.header({}, {SOLO: {"name": "ada", "kind": "agent"}}, {})

    @property
    def over(self):
        return self.recording.over

    def view(self):
        return self.game.view(SOLO)

    def opening(self):
        return self._header["opening"]

    def lookups(self):
        return self.game.status(SOLO), self.game.inventory(SOLO)

    def play(self, action, signal=None):
        """The entry of the turn."""
        self.turns += self.recording.move(SOLO, Move(action.to_json(), signal))
        return self.turns[-1]

    def type(self, line, signal=None):
        """Speech gets the signal, or else the built-in judge's."""
        move = self.game.read(SOLO, line)
        if speech := self.game.speech(SOLO, move):
            move = Move(move.action, signal or word_judge.signal_for(*speech))
        self.turns += self.recording.move(SOLO, move, line=line)
        return self.turns[-1]

    def record(self, **header):
        return Record(self._header | header, self.turns, self.recording.end())
