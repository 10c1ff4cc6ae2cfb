"""The help for the verbs of the released games in a town."""

from middleham.briefs import Verb

CLASSIC = (
    Verb("look", "See the room again.", ("l",)),
    Verb(
        "go DIRECTION",
        "Take an exit. The direction alone will do, or its first letter: go north, north, n.",
        ("move", "n", "s", "e", "w", "u", "d", "north", "south", "east", "west", "up", "down"),
    ),
    Verb("examine NAME", "Look closely at a person or an item.", ("inspect", "x")),
    Verb(
        "take ITEM",
        "Pick an item up. In a classic episode, write its whole name: take signet ring.",
        ("get", "pick"),
    ),
    Verb(
        "give ITEM to NAME",
        "Make a gift to one of the townsfolk, or in the open town hand an item to another player.",
        ("offer",),
    ),
    Verb("use ITEM", "Read, wear or try out an item that you carry.", ("apply",)),
    Verb(
        'talk NAME "MESSAGE"',
        "Speak to one of the townsfolk, in your own words. The quotes are optional. "
        "They remember how you treat them, and say more to those whom they trust.",
        ("ask",),
    ),
)
INTRIGUE = (
    *CLASSIC,
    Verb("drop ITEM", "Put an item down, for anyone to take."),
    Verb("wait", "Let a turn go by."),
    Verb(
        "accuse NAME with ITEM",
        "In a mystery, name the guilty one to whoever set you on the case, with the evidence in your hand. "
        "Right or wrong, it ends the episode.",
    ),
)
