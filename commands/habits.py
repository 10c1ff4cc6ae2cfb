"""What players type by habit from other games: the town's own line for it, or a hint."""

import re

_OTHER_WORDS = {
    r"(?:run|head|travel|enter|visit|climb)(?: (?:to|into|towards?|back to))? (.+)": r"go \1",
    r"(?:grab|collect|fetch|steal|lift) (.+)": r"take \1",
    r"(?:put down|set down|discard|throw) (.+)|put (.+) down": r"drop \1\2",
    r"(?:hand|deliver|present)(?: over)? (.+)": r"give \1",
    r"(?:wear|wield|equip|hold|put on) (.+)": r"use \1",
    r"(?:search|study|check|view|peer|exa?|exam|open|touch|feel|smell|sniff|listen to|push|turn) (.+)": (
        r"examine \1"
    ),
    r"search|explore|ls|where|where am i|whereami|room": "look",
    r"rest|sleep|pass": "wait",
    r"quests?|quest log|tasks|errands|missions|goals|objectives|todo|notes|log|promises": "journal",
    r"stats|status|sc|standing|reputation|rep|level|xp|hp|health|whoami": "score",
    r"items|bag|eq|equipment": "inventory",
    r"\?|h|commands|verbs|info|about|tutorial|instructions|menu": "help",
    r"ways|directions": "exits",
    r"subjects|options": "topics",
    r"repeat|!": "again",
    r"upstairs|ascend": "go up",
    r"downstairs|descend": "go down",
    r"(?:shout|yell) (.+)|'([^']+(?:'[a-z][^']*)*)": r"say \1\2",
    r":(\S.*)": r"emote \1",
    r"(smile|laugh|wave|bow|shrug|sigh|grin|dance|wink|cheer|sing|whistle|frown|jump)": r"emote \1s.",
}
_HINTS = {
    r"(kill|attack|hit|fight|punch|stab|kick|slay|murder|break|smash|burn|cast)( .+)?": (
        "Nothing in Middleham is settled by force. Words get you further: type help talk."
    ),
    r"(drink|eat|taste)( .+)?|sell( .+)?|shop|list|pay( .+)?|money|gold": (
        "No money changes hands here, and nobody goes hungry. You can still order at the tavern: order ale."
    ),
    r"(save|load|restore)( game)?": (
        "Every move is saved as you make it. A guest is remembered only after: create NAME PASSWORD"
    ),
    r"undo|restart|reset": "What is done is done. People can be won back, though: try apologise to NAME.",
    r"hints?|clue|stuck|walkthrough": (
        "Type journal for what to do next. Beside one of the townsfolk, topics lists what you could say, "
        "and whatever a room's text names can be examined."
    ),
    r"exit|q|logout|logoff|disconnect": "To leave the game, type quit. For the ways out of here, type exits.",
    r"enter|leave|out|in|back|climb|run|walk|ne|nw|se|sw|(north|south) ?(east|west)": (
        "Name a way or a place, as in north or go tavern. Type exits for the ways from here."
    ),
    r"(open|close|lock|unlock|knock)( on)?( door)?|(close|lock|unlock) .+": (
        "Doors open as you come to them. Type exits for the ways from here, or examine a thing."
    ),
    r"listen|smell|touch|study|check": "Name a thing, as in examine gate, or type look.",
    r"show .+": "To part with a thing, give it. To speak of it and keep it: ask NAME about ITEM.",
    r"follow( .+)?": "The townsfolk stay where they are. To find one, type go NAME.",
    r"it|him|her|them|all": "Put a verb before it, as in examine it or take all.",
    r"stand( up)?": "You are on your feet.",
    r"time|date": "Time passes only as you act. The journal shows how long you have for a promise.",
    r"xyzzy|plugh": "A hollow voice suggests asking one of the townsfolk.",
}


def usual_line(line: str) -> str | None:
    """The line in the town's own words, if it is in another game's."""
    for pattern, usual in _OTHER_WORDS.items():
        if found := re.fullmatch(pattern, line, re.IGNORECASE):
            return found.expand(usual)
    return None


def hint(line: str) -> str | None:
    return next((text for form, text in _HINTS.items() if re.fullmatch(form, line, re.IGNORECASE)), None)
