"""What a report says about the intrigue rules in particular."""

from middleham.records import Entry
from world.classic.profile import PLACES
from world.intrigue.explanation import explain
from world.intrigue.failure_modes import INTRIGUE_FAILURE_MODES
from world.intrigue.loading import middleham_scenario, scenario_from_json
from world.intrigue.scores import WEIGHTS
from world.profile import Profile, Score, TownLayout


def _town(deal: Entry) -> TownLayout:
    if "scenario" in deal:
        return TownLayout(scenario_from_json(deal["scenario"]))
    return TownLayout(middleham_scenario(), PLACES)


INTRIGUE = Profile(
    scores={"full": Score("total", "Score", "a weighted mean of six terms, from 1 to 5", 1, 5)},
    parts=tuple(WEIGHTS),
    failure_modes=INTRIGUE_FAILURE_MODES,
    caveats={
        "leaderboard": [
            "No term reads the judge's labels, so there is no judge ablation. The judge still decides how "
            "people understand a player, and the default one misses some roundabout phrasings.",
            "keep_promises has a known hole: the built-in agent sweeper reads no dialogue, guesses who owns "
            "the contested item, and wins about half of its episodes.",
            "A strong language model that saw only the game's text won 4 of 4 episodes. This suite ranks "
            "weaker models, and not the strongest.",
        ]
    },
    town=_town,
    explain=explain,
)
