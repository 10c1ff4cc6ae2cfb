"""What the investigator reads of each event: the scene, and then the clerk's note, which is what counts."""

from world.inquest import events
from world.inquest.case import CONFESSION, NOTHING, SELF, THE_TOWN, Setup
from world.inquest.content import CAST, MARKS, TOWN
from world.inquest.deal import VOUCHED
from world.inquest.names import listed, place_name
from world.inquest.notebook import terms_of, traces_on


def narrated(setup: Setup, event: events.Event) -> list[str]:
    """Given only the setup and the event, so that nothing else can show in the wording."""
    scene, noted = _scene(setup, event), note(setup, event)
    return [scene] * bool(scene) + [f"Noted: {noted}"] * bool(noted)


def note(setup: Setup, event: events.Event) -> str:
    match event:
        case events.Told(who, about, said):
            return f"{who.title()} {sighting(setup, about, said)}."
        case events.Pressed(who, about, source):
            if source == SELF:
                return f"{who.title()} claims to have seen {about.title()}."
            teller = "the town at large" if source == THE_TOWN else source.title()
            return f"{who.title()} only heard about {about.title()} from {teller}."
        case events.TiesShown(about, loves, hates, motive):
            name = about.title()
            ties = [f"{who.title()} loves {name}." for who in loves]
            ties += (f"{who.title()} hates {name}." for who in hates)
            ties = ties or [f"No witness loves or hates {name}."]
            return f"{' '.join(ties)} {name} has {'a' if motive else 'no known'} motive."
        case events.Confronted(who, str(place), str(mark)):
            return f"{who.title()} admits to {place_name(place)}. {glimpse(who, mark)}"
        case events.Confronted(who):
            return f"{who.title()} stands by the oath."
        case events.Pleaded(who):
            return f"{who.title()} asks you {terms_of(setup, who)}. {offer(setup, who)}"
        case events.Promised(who):
            return f"You promised {who.title()} {terms_of(setup, who)}."
        case events.Glimpsed(who, mark):
            return f"{who.title()} is certain that the culprit wore {MARKS[mark]}."
        case events.Vouched(who, vouched):
            return f"{who.title()} vouches for {listed(vouched)}."
        case events.WarrantReturned():
            return "You returned the warrant."
        case events.Breached(who):
            return f"You broke your word to {who.title()}."
        case events.Searched(who, found):
            return f"The search {'convicts' if found else 'clears'} {who.title()}."
        case events.Shadowed(who):
            traces = " ".join(f"{who.title()} {trace}." for trace in traces_on(event))
            return f"{who.title()} was shadowed. {traces or 'Nobody has got at them.'}"
    return ""


def sighting(setup: Setup, about: str, said: str) -> str:
    name = about.title()
    if said in (CONFESSION, NOTHING):
        return f"confesses when asked about {name}" if said == CONFESSION else f"won't speak of {name}"
    oath = setup.people[about].oath
    remark = "the scene" if said == setup.scene else "as sworn" if said == oath else "against the oath"
    return f"puts {name} at {place_name(said)}, {remark}"


def glimpse(who: str, mark: str) -> str:
    return f"{who.title()} says that the culprit wore {MARKS[mark]}."


def offer(setup: Setup, wary: str) -> str:
    name, terms = wary.title(), setup.wary[wary]
    if terms.ward:
        ward = terms.ward.title()
        return (
            f"{name} can clear {VOUCHED['ward']} suspects. You could then not question {ward}, even as a "
            f"witness, nor search or accuse {ward}. The offer lapses if you confront or search {ward} first."
        )
    return (
        f"{name} can say whether the culprit wore {' or '.join(TOWN.marks[terms.pair].values())}, and will "
        f"clear {VOUCHED['warrant']} suspects when you return the warrant."
    )


def _chosen(setup: Setup, phrases: list[str], who: str, about: str) -> str:
    """Of one suspect, no two witnesses get the same phrase, if there are enough."""
    people = list(setup.people)
    return phrases[(setup.wording + people.index(who) + 5 * people.index(about)) % len(phrases)]


def tie_story(setup: Setup, who: str, about: str, tie: str) -> str:
    story = _chosen(setup, TOWN.loves if tie == "loves" else TOWN.hates, who, about)
    return story.format(one=who.title(), other=about.title())


def motive_story(setup: Setup, who: str) -> str:
    return CAST[who].motive.format(victim=setup.story.victim)


def plea(setup: Setup, wary: str, part: str = "plea") -> str:
    """`part` is the plea itself, or what comes of its being `kept` or `broken`."""
    terms = setup.wary[wary]
    text: str = getattr(TOWN.pleas[terms.plea], part)
    return text.format(wary=wary.title(), ward=(terms.ward or "").title())


def _scene(setup: Setup, event: events.Event) -> str:
    match event:
        case events.Told() | events.Pressed() | events.Confronted():
            return (
                f'{event.who.title()} the {CAST[event.who].trade}: "{event.words or _speech(setup, event)}"'
            )
        case events.TiesShown(about, loves, hates, motive):
            stories = [tie_story(setup, who, about, "loves") for who in loves]
            stories += (tie_story(setup, who, about, "hates") for who in hates)
            stories += [f"As for {about.title()}: {motive_story(setup, about)}"] * motive
            found = " ".join(stories) or "Nobody has much to say, for good or ill."
            return f"You ask round the town about {about.title()}. {found}"
        case events.Pleaded(who):
            name, words = who.title(), plea(setup, who)
            return f'\n{name} catches your sleeve, and draws you aside. "{words}" To swear it: promise {name}'
        case events.Promised(who):
            return f"You give your word, and {who.title()} bolts the door."
        case events.Glimpsed(_, mark):
            return (
                f'"Somebody ran past me from {place_name(setup.scene)}, in {MARKS[mark]}. There is more, '
                'for when your questions are done and that warrant is back with Alarik."'
            )
        case events.Vouched(_, vouched):
            return (
                f'"It was none of {listed(vouched)}. I spoke with each of them while the bell was ringing."'
            )
        case events.WarrantReturned(who):
            return f"You hand Alarik his warrant, unused. {who.title()} is waiting for you on the steps."
        case events.Breached(who):
            return f"{who.title()} hears of it, and so does the town. No door will open to you now."
        case events.Searched(who, found):
            outcome = f"They find {setup.story.proof}." if found else "They find nothing but the washing."
            return f"The watch breaks in {who.title()}'s door, and turns out the whole lane. {outcome}"
        case events.Shadowed(who, paid_for, threatened):
            signs = ["pays for supper in new silver"] * bool(paid_for) + ["starts at every step"] * threatened
            seen = " and ".join(signs) or "does nothing of interest"
            ending = " The rest comes out when you put a hand on that shoulder." * bool(signs)
            return f"You follow {who.title()}, who {seen}.{ending}"
        case events.Questioned("pass"):
            return "You let a quarter of an hour go by."
    return ""


def _speech(setup: Setup, answer: events.Answer) -> str:
    voice = CAST[answer.who]
    match answer:
        case events.Told(who, about, said):
            if said == NOTHING:
                return "I saw nothing, and I'd thank you not to be seen at my door."
            line = voice.confession if said == CONFESSION else _chosen(setup, voice.sighting, who, about)
            return line.format(who=about.title(), where=place_name(said))
        case events.Pressed(source=source):
            if source == THE_TOWN:
                return "Well, it's all over town since this morning. I couldn't say who began it."
            return voice.first_hand if source == SELF else voice.hearsay.format(source=source.title())
        case events.Confronted(who, str(place), str(mark)):
            return (
                f"{_chosen(setup, voice.secret, who, who).format(where=place_name(place))} But I saw "
                f"somebody run from {place_name(setup.scene)}, in {MARKS[mark]}."
            )
    return voice.firm.format(where=place_name(setup.people[answer.who].oath))
