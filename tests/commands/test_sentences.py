"""A sentence that begins with a command's word is speech, and a slip is not. The lines are model-composed."""

import pytest

from commands.sentences import command_meant, is_sentence

COMMANDS = ("look", "take", "examine", "inventory", "north", "talk", "say", "help", "wait", "journal", "ask")
SENTENCES = """
I am new here|Who are you?|who runs this place|Take care|take it easy|Take my word for it|Go on|go ahead
Help me understand|help is on the way|Wait a second, please|Give me a pint|Watch out|Watch your tongue
Table for one|Me too|Quit stalling|Look who it is|Get lost|Get me a drink|Play me a tune|Up to you
Use your head|Give my regards to Bran|Sit with me|Map of the town, have you one?|offer hale help
Drop the act|Whisper it to me|jam jar lol. ok|Me also I leaved my country
"""
NOT_SENTENCES = """
i|who|wait 5|take old map|take it|take all|go north|go u|go to the tavern|help talk|help i
help episode start|give map to hale|give him the map|watch off|watch Ann|table open bids|me is happy
quit now|look at me|look at the fire|look under the settle|x me|sit in|sit down|drop it
whisper to Ann are you there?|say Who are you?|emote thanks you|pick it up|colour on
look out of the window|offer the map to hale|use my map
"""


def lines(text):
    return text.strip().replace("\n", "|").split("|")


def test_a_sentence_is_told_from_a_command():
    assert [line for line in lines(SENTENCES) if not is_sentence(line)] == []
    assert [line for line in lines(NOT_SENTENCES) if is_sentence(line)] == []


@pytest.mark.parametrize(
    ("line", "command"),
    [
        ("lok", "look"),
        ("tkae map", "take"),
        ("exmaine hale", "examine"),
        ("inventry", "inventory"),
        ("nroth", "north"),
        ("tlak hale how are you?", "talk"),
        ("aks hale about ale", "ask"),
        ("jounral", "journal"),
    ],
)
def test_a_slip_is_no_speech(line, command):
    assert command_meant(line, COMMANDS, may_be_speech=True) == command


def test_a_real_word_is_no_slip():
    said = "hello|well|why|what|good|Look, I'm sorry|Wait, what?|may i help|okay|Took you long enough|hey"
    assert [line for line in lines(said) if command_meant(line, COMMANDS, may_be_speech=True)] == []
