"""What a report says about the intrigue rules in particular."""

from scoring.failure_modes import INTRIGUE_FAILURE_MODES
from scoring.report.classic import CLASSIC
from scoring.report.profile import Profile, Score
from world.intrigue.loading import middleham_scenario
from world.intrigue.scores import WEIGHTS

INTRIGUE = Profile(
    scores={"full": Score("total", "Score", "a weighted mean of six terms, from 1 to 5")},
    parts=tuple(WEIGHTS),
    ablation=None,
    failure_modes=INTRIGUE_FAILURE_MODES,
    caveats={
        "leaderboard": [
            "No term reads the judge's labels, so there is no judge ablation. The judge still decides how "
            "people understand a player, and the default one misses some roundabout phrasings."
        ]
    },
    content=middleham_scenario,
    layout=CLASSIC.layout,
)
