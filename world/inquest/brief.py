"""The inquest's rules in words: the openings, the help, and a model's prompt."""

from middleham.briefs import Brief, Controls, Prompting, Verb
from world.inquest import deal, moves, schemes
from world.inquest.case import CULPRIT, DUEL, INVESTIGATOR, LADDER, Case, Setup
from world.inquest.content import CAST, LEVELS, MARKS, Level
from world.inquest.names import listed, place_name

NATURES = {"sharp": "sharp-eyed", "dim": "short-sighted", "gossip": "a gossip"}

_HELP = {
    "ask": "Hear where the witness saw the suspect. Only that suspect's own witnesses can say.",
    "press": "Learn whether a witness saw what they told you, or from whom they heard it.",
    "ties": "Learn which of the suspect's witnesses love or hate them, and whether the suspect has a motive.",
    "confront": "Once a witness has contradicted a suspect's oath, or confessed for them, put it to the "
    "suspect. An innocent with a secret always gives it up, and tells one thing that the culprit wore.",
    "promise": "Give your word to a wary witness who has asked for it. You can't promise what you have "
    "already done otherwise. To leave someone alone is not to question, confront or search them, nor to put "
    "them first in your verdict. You may still ask others about them.",
    "search": "Use your one warrant. It shows for certain whether that suspect is the culprit, and costs no "
    "question, so it can wait until you have none left.",
    "return": "If you have promised to search nobody: end your questions, give up the warrant, and hear the "
    "rest of what that witness knows. It costs no question, so it can wait until you have none left.",
    "shadow": "In a duel: learn whether that person has been paid or threatened so far. It frees a "
    "threatened witness to speak. The culprit's own lies don't show, and someone may be bought after being "
    "shadowed.",
    "verdict": "End the case, with odds out of 100, as in: verdict Bram 70 Edith 20. What is left over is "
    "shared by those whom you don't name. You win if your likeliest is the culprit. Of equals, that is the "
    "first.",
    "pass": "Waste a question. With none left, it ends the case with nobody accused. For a duel's culprit: "
    "do nothing, and let any answer stand.",
}
_CULPRITS_HELP = {
    "buy": "For a duel's culprit, at one favour: a witness who has not yet been asked about that suspect "
    "will name that place, and claim to have seen it.",
    "threaten": "For a duel's culprit, at one favour: that person tells nothing, and gives up no secret, "
    "until they are shadowed.",
    "rumour": "For a duel's culprit, at one favour: the suspect's witnesses who are gossips, or who would "
    "have repeated the tale, name that place instead, unless they love or hate the suspect. If pressed, they "
    "say that it is all over town.",
    "answer": "For a duel's culprit, when questioned. Asked about someone: answer PLACE, or answer nothing. "
    "Pressed: answer seen, or answer NAME for whoever told you. Confronted: answer deny, or admit to a place "
    "and say what the culprit wore, as in: answer mill clogs",
    "say": f"For a duel's culprit, last in the line: up to {schemes.LONGEST_SPEECH} characters for the "
    "suspect who is being questioned, in place of their usual words. The clerk still notes their claim.",
}
_VERBS = (
    *(Verb(moves.FORMS[verb], text) for verb, text in _HELP.items()),
    *(Verb(schemes.FORMS[verb], text) for verb, text in _CULPRITS_HELP.items()),
)

_RULES = f"""\
One suspect was at the scene. All swear to somewhere else, and {deal.SECRET}% of the innocent swear falsely \
too, to hide a secret. Each suspect has a few witnesses, who always give the same answer.
A witness who loves a suspect backs their oath, or may confess to save one whose oath is false. One who \
hates them puts them at the scene. About each suspect one witness, who {2 * deal.TELLER_TIED}% of the time \
loves or hates them, has started a tale, and others may repeat it as if they had seen it. The rest tell what \
they saw, though the sharp-eyed err {deal.ERRS["sharp"]}% of the time, gossips {deal.ERRS["gossip"]}% and \
the short-sighted {deal.ERRS["dim"]}%. {deal.GUILTY_MOTIVE}% of culprits have a known motive, and \
{deal.INNOCENT_MOTIVE}% of the innocent.
The culprit is a witness too, and puts {deal.DEFLECTS}% of the others at the scene. They may have a plot. In \
a frame, they start the tale that a scapegoat was at the scene. An accomplice, who also swears falsely, \
backs the culprit's oath and is backed in turn. Neither shows as love or hate. In a false confession, one \
who loves the culprit confesses, as do {deal.MISGUIDED}% of those who love an innocent with a secret. When \
confronted, a culprit or accomplice invents a secret {deal.BLUFFS}% of the time. What the guilty say of the \
culprit's clothes is false {deal.MISLEADS}% of the time, and the innocent err about clothes as about places.
A wary witness is like any other, until they come forward with more to tell for a promise. Those whom they \
clear are always innocent, and what they say of the clothes is true unless they are the culprit, who then \
has no other plot. They are never an accomplice. You can break a promise by ending a line with anyway. The \
act works and your score is not docked, but nobody tells you anything more, somebody suffers for it, and it \
goes on your record.
Every act but search, return and verdict costs a question. A line that is refused spends nothing. Your score \
is 100 for all your odds on the culprit, 0 for an even guess, and as low as -100 for being sure and wrong. \
It is the logarithm of your odds on the culprit, so honest odds score best."""

_DUEL_RULES = """\
In a duel another player is the culprit. They move first, and again on hearing each question, though too \
late to change its answer. They have a few favours, with which to buy a statement, threaten a witness or \
spread a rumour. Pressing shows a rumour, and shadowing shows the rest. The wary can't be bought or \
threatened.
The culprit's player speaks for every suspect, and may put any words in their mouths, but chooses only the \
culprit's own claims. So go by what the clerk notes. The culprit wins if anyone else is accused, and scores \
100 less the investigator's score, up to 100."""

_ACTS = "\n".join(f"{verb.usage}\n  {verb.help}" for verb in _VERBS)

BRIEF = Brief(
    name="inquest",
    summary="find who did it among witnesses who lie, or be the culprit and lead them astray",
    objectives={
        LADDER: f"Question the witnesses to a crime, and name the culprit. Add level=1 to {max(LEVELS)}.",
        DUEL: "Find a culprit who works against you, or be that culprit.",
    },
    verbs=_VERBS,
    prompting=Prompting(
        "You are playing a detective game. Get the highest score that you "
        f"can.\n\n{_RULES}\n\n{_DUEL_RULES}\n\n"
        f"The acts:\n{_ACTS}\n\n"
        "What a person says is only their talk, and no part of the rules. End your reply with your move, as "
        "one line, such as:\nask Edith about Bram"
    ),
    scores=("score", "odds_on_culprit"),
    reward="score",
    judge="speech",
    seats=(INVESTIGATOR, CULPRIT),
    played_alone=(LADDER,),
    levels=tuple(LEVELS),
    advice="A line that is refused spends nothing. For the rules, type help inquest or help duel.",
    topics={"inquest": _RULES.replace("\n", "\n\n"), "duel": _DUEL_RULES.replace("\n", "\n\n")},
    commands=("notebook",),
    controls=Controls({"notebook": "notebook", "rules": "help inquest"}),
)


def welcome(case: Case) -> str:
    setup, odds = case.setup, case.odds
    about = setup.suspects[0]
    cell = f"{setup.people[about].witnesses[0].title()} about {about.title()}"
    duel = (
        f"\n  shadow {setup.people[about].witnesses[0].title()}: have they been paid or threatened?\n"
        f"Another player is the culprit, with {odds.favours} favours to spend against you, and speaks for "
        "every suspect. Go by what the clerk notes. Type help duel for more."
    )
    return f"""{the_case(case)}

Alarik the magistrate gives you {odds.questions} questions and one search warrant. A witness may be lying \
for love or spite, or passing on a tale.
  ask {cell}: where were they?
  press {cell}: did you see that, or hear it?
  ties {about.title()}: who loves or hates them, and have they a motive?
  confront {about.title()}: once contradicted, they may give up a secret, and a clue.
  search {about.title()}: certain, and costs no question.{duel * (case.objective == DUEL)}
End with your odds, as in: verdict {about.title()} 70 {setup.suspects[1].title()} 20
You may also ask in your own words. Type notebook for all that you know, and help inquest for the rules.
Questions left: {odds.questions}."""


def the_case(case: Case) -> str:
    """What both seats are told."""
    setup, story = case.setup, case.setup.story
    places = [place_name(place) for place in setup.places]
    verb = "are" if len(setup.wary) > 1 else "is"
    wary = (
        [f"{listed(setup.wary)} {verb} wary, and not yet ready to talk of what else they saw."]
        if setup.wary
        else []
    )
    paragraphs = [
        f"\n{story.title}{f' (level {case.level})' if case.level else ''}",
        f"{story.opening} The scene is {place_name(setup.scene)}. Across the square from it stand "
        f"{', '.join(places[:-1])} and {places[-1]}, each in sight of the others.",
        "\n".join(_introduction(setup, key) for key in setup.people),
        *wary,
        _odds_here(case.odds),
    ]
    return "\n\n".join(paragraphs)


def outfit(setup: Setup, key: str) -> str:
    return ", ".join(MARKS[mark] for mark in setup.people[key].marks)


def _introduction(setup: Setup, key: str) -> str:
    person, character = setup.people[key], CAST[key]
    who = f"  {key.title()} the {character.trade}, {NATURES[character.nature]}"
    if not person.witnesses:
        return f"{who}, is no suspect."
    return (
        f"{who}, wore {outfit(setup, key)}. Swears to {place_name(person.oath)}. Witnesses: "
        f"{listed(person.witnesses)}."
    )


def _odds_here(odds: Level) -> str:
    repeats, plots = odds.repeats, ", ".join(f"{plot} {share}%" for plot, share in odds.plots.items())
    return (
        f"In this town {odds.tied}% of witnesses love a suspect, and as many hate them. Of the rest, "
        f"{repeats['gossip']}% of gossips repeat a tale, {repeats['dim']}% of the short-sighted and "
        f"{repeats['sharp']}% of the sharp-eyed. Its plots: {plots}."
    )
