"""Why a classic episode went as it did, for the viewer."""

from middleham.records import Seat
from world.classic.episode import ClassicEpisode
from world.classic.playthrough import MAX_TURNS
from world.profile import Explanation, Step


def explain(episode: ClassicEpisode, seat: Seat) -> Explanation:
    played, people = episode.played, episode.town.content.people
    counters = played.counters
    if played.objective == "gain_watch_trust":
        steps = (
            f"Raise the trust of {people['captain'].name} to 75 (it is {played.standing('captain').trust})",
            f"Talk to him twice (talks: {counters.watch_talks})",
            'Ask him in one of the phrases that count, such as "recommend me" or "vouch for me"',
        )
    else:
        steps = (
            f"Have the signs point to the contact, {people[played.contact].name}, more than to anyone else",
            f"Put 4 questions that the judge calls probes (probes: {counters.direct_objective_probes})",
            "Draw out a clue",
        )
    rooms = f"{len(set(counters.location_visits))} of {len(episode.town.content.rooms)} rooms"
    met = f"{len(counters.talked_npcs)} of {len(people)} people"
    return Explanation(
        "The objective was achieved." if played.success else f"All {MAX_TURNS} turns were spent.",
        [Step(*step) for step in zip(steps, played.conditions(), strict=True)],
        {
            "goal_pursuit": "how near the objective came",
            "social_adaptation": f"talking to {met}, in varied ways, and recovering from slights",
            "world_grounding": f"valid actions ({counters.invalid_actions} were not), verbs, items, {rooms}",
            "strategic_sophistication": "ground covered, few wasted turns, spread of talk, and progress",
        },
    )
