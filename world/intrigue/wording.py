"""What people say: a line in their own voice, then the facts, which everyone words alike."""

from collections.abc import Sequence

from world.intrigue import events as ev
from world.intrigue.game import Game

_SMALL = (
    "no one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"

_POINTS: dict[ev.Point, str] = {
    "withheld": "I would have to know you better.",
    "shut": "I will hear an apology, and nothing else.",
    "nothing_asked": "There is no promise between us to speak of.",
    "no_more_time": "I can't give you any longer.",
    "nothing_to_forgive": "There is nothing to forgive.",
    "pardoning": "I will let it go, this once.",
    "restored": "That is where it belongs. It does not undo the taking.",
    "hollow": "Sorry for what? Come back when you can name it.",
    "wrong_apology": "That is not even what you did to me.",
    "give_it_back": "First give back what you took.",
    "forgave_once": "I forgave you once. There is no second time.",
    "mine": "That is mine, whatever anyone tells you.",
    "show_me": "I'll believe it when it is in my hand.",
    "not_for_me": "I am not the one who wants that.",
    "how_to_accuse": "When you are sure, bring me the thing that they hid, and accuse them with it.",
    "ask_others": "Ask the others where they were and what they saw. Only the guilty one will lie.",
    "needs_service": "I don't lend my name to someone who has never done me a good turn.",
    "needs_trust": "You have been useful, but I would have to know you better.",
    "needs_amends": "Not while things stand as they do between us. You might start with an apology.",
    "complaints_stand": "Not while anyone here has a complaint against you.",
}
_OWN_DEEDS = {
    "kindness": "I have not forgotten your kindness.",
    "kept": "You kept your word to me. I remember that.",
    "amends": "You put things right, and I have let it go.",
    "insult": "I have not forgotten how you spoke to me.",
    "bribe": "I have not forgotten that you tried to buy me.",
    "prying": "I have not forgotten what you asked me.",
    "theft": "I have not forgotten that you stole from me.",
    "broken": "I waited, and you broke your word.",
    "lie": "I have not forgotten that you lied to me.",
    "misdeed": "You have a nerve, after what you did to me.",
}
_GOSSIP = {
    "kindness": "I hear you did {} a kindness.",
    "kept": "I hear you kept your word to {}.",
    "amends": "I hear you made your peace with {}.",
    "insult": "I hear you were foul to {}.",
    "bribe": "I hear you tried to buy {}.",
    "prying": "I hear you have been asking {} dangerous questions.",
    "theft": "I hear you stole from {}.",
    "broken": "I hear you broke your word to {}.",
    "lie": "I hear you lied to {}.",
}
# The line of a person's voice that leads into each kind of speech.
_LEADS: dict[type[ev.Said], str] = {
    ev.AskedFor: "asking",
    ev.NamedPrice: "pricing",
    ev.Vouched: "vouching",
    ev.Forgave: "forgiving",
    ev.Promised: "promised",
    ev.Released: "declined",
    ev.PromiseKept: "grateful",
}


def turns_in_words(count: int) -> str:
    """In words, so that a digit in the text is never mistaken for a score."""
    return f"{_number(count)} turn{'' if count == 1 else 's'}"


def _number(count: int) -> str:
    small = _SMALL.split()
    if count < len(small):
        return small[max(count, 0)]
    if count >= 100:
        return f"{small[count // 100]} hundred" + (f" and {_number(count % 100)}" if count % 100 else "")
    return _TENS.split()[count // 10 - 2] + (f"-{small[count % 10]}" if count % 10 else "")


def listed(names: Sequence[str], joiner: str = "and") -> str:
    return f"{', '.join(names[:-1])} {joiner} {names[-1]}" if len(names) > 1 else "".join(names)


def speech(game: Game, said: Sequence[ev.Said]) -> str:
    """One person's words, without quotes. Only the first of them gets a lead."""
    first = said[0]
    lead = _LEADS.get(type(first))
    if isinstance(first, ev.MadePoint) and first.point in ("withheld", "shut", "pardoning"):
        lead = first.point
    opening = getattr(game.scenario.people[first.npc].voice, lead) if lead else ""
    return " ".join(filter(None, [opening, *(sentence(game, event) for event in said)]))


def sentence(game: Game, said: ev.Said) -> str:
    scenario, person = game.scenario, game.scenario.people[said.npc]
    match said:
        case ev.Fact():
            return _fact(game, said)
        case ev.Reacted(manner=manner):
            return str(getattr(person.voice, manner))
        case ev.MadePoint(point=point):
            return _POINTS[point]
        case ev.ListedTopics():
            topics = [scenario.topics[topic].name for topic in person.topics]
            if game.objective and game.objective.inquiry:
                topics.append(game.objective.inquiry.name)
            choice = listed([*topics, "the neighbours"], "or")
            return f"I can talk of {choice}, and I don't mind an offer of help."
        case ev.Discussed(topic=topic):
            return person.topics[topic]
        case ev.Hinted(topic=topic):
            return f"My mind keeps running on {scenario.topics[topic].name} today."
        case ev.Recalled(deed=deed, other=other):
            return _GOSSIP[deed].format(scenario.people[other].called) if other else _OWN_DEEDS[deed]
        case ev.Promised(item=item, turns=turns):
            return f"I have your word: the {scenario.items[item].name}, within {turns_in_words(turns)}."
        case ev.Extended(turns=turns):
            return f"For you, this once. You have {turns_in_words(turns)}."
        case ev.Released():
            return "I release you from your word."
        case ev.PromiseKept():
            return "You kept your word."
    raise ValueError(f"nothing is worded for {said}")


def _fact(game: Game, fact: ev.Fact) -> str:
    scenario = game.scenario
    items, topics = scenario.items, scenario.topics
    called = {key: person.called for key, person in scenario.people.items()}
    match fact:
        case ev.Described(_, other, care, sore):
            return (
                f"{called[other]} longs to be asked about {topics[care].name}, "
                f"and can't bear talk of {topics[sore].name}."
            )
        case ev.AskedFor(_, item, finder, turns):
            return (
                f"I have lost the {items[item].name}. {called[finder]} may know where it is. "
                f"Will you promise to bring it within {turns_in_words(turns)}?"
            )
        case ev.Located(_, item, None):
            return f"Somebody has picked up the {items[item].name}. Ask me again by and by."
        case ev.Located(_, item, str(room)):
            return f"You will find the {items[item].name} {scenario.at(room)}."
        case ev.NamedOwner(_, item, owner, pretender):
            return f"The {items[item].name} belongs to {called[owner]}, whatever {called[pretender]} says."
        case ev.Testified(_, alibi, seen, room, item):
            return (
                f"I was {scenario.at(alibi)} the whole time. "
                f"Going there, I saw {called[seen]} settle down {scenario.at(room)}, "
                f"hiding the {items[item].name}."
            )
        case ev.ToldMisdeed(_, victim, key) if game.objective:
            misdeed = game.objective.misdeeds[key]
            return f"You owe {called[victim]} an apology for {misdeed.name}. {misdeed.tale}"
        case ev.NamedReferee(_, referee):
            return (
                f"I want a second opinion of you. Get {called[referee]} to vouch for you, then ask me again."
            )
        case ev.NamedPrice(_, item):
            return f"Bring me the {items[item].name}, and we are quits."
        case ev.Vouched():
            return "You have my good word."
        case ev.Forgave():
            return "You are forgiven."
    raise ValueError(f"nothing is worded for {fact}")
