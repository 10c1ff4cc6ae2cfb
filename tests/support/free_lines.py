"""Lines that spend no turn under any rule set, each with some words of its reply."""

KEEP_ALIVES = ("", "  ", "idle", "IDLE", "\0", "\0\0")
FREE = dict.fromkeys(KEEP_ALIVES, "") | {
    "who": "Players in town",
    "WHO": "Players in town",
    "whisper Ann meet me later": "can't see or hear you",
    "whisper to Ann=hello": "can't see or hear you",
    "emote waves": "can't see or hear you",
    "pose nods": "can't see or hear you",
    "colour off": "Colour is off",
    "color": "colour on or colour off",
    "width 600": "Give a width",
    "width off": "Width is off",
    "screenreader off": "Screenreader is off",
    "watch": "watch",
    "watch off": "watching nobody",
    "watch Ann": "while you are in one",
    "leaderboard": "The leaderboard for",
    "guest": "during an episode",
    "connect": "login",
    "connect Ann": "login",
}
