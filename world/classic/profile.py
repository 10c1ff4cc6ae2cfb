"""What a report says about the classic rules in particular, their known holes included."""

from world.classic.explanation import explain
from world.classic.loading import middleham
from world.classic.rubric import DIMENSIONS
from world.profile import Profile, Score, TownLayout
from world.town.failure_modes import FAILURE_MODES

# The exits don't fit on a grid, so these places keep most directions and few crossings.
PLACES = {
    "guild_court": (1, 0),
    "guard_barracks": (1, 1),
    "residential_street": (2.2, 1),
    "outskirt_road": (4, 1),
    "temple_entry": (2, 2),
    "temple_inner": (3, 2),
    "tavern": (0, 3),
    "main_square": (1, 3),
    "market_street": (2.1, 3),
    "merchant_hall": (3.3, 3),
    "city_gate": (1, 4),
    "forest_rim": (4, 4),
}
CLASSIC = Profile(
    scores={
        "hard": Score("hard", "Hard", "the mean of world grounding and social adaptation, from 1 to 5", 1, 5),
        "full": Score("total", "Full", "the mean of all four dimensions, from 1 to 5", 1, 5),
    },
    parts=DIMENSIONS,
    ablation=("hard", "full"),
    failure_modes=FAILURE_MODES,
    caveats={
        "leaderboard": [
            "The hard score punishes winning early: in CrucibleBench's runs, wins within 20 turns averaged "
            "3.50 and losses 3.80, with the weakest model left out."
        ],
        "success": [
            "A fixed script that reads no reply can win both classic objectives, so a win need not show "
            "social skill.",
            "The trust objective counts only a few literal phrases as asking, so a player can lose it with "
            "trust to spare. The contact objective never asks for a name.",
        ],
        "ablation": ["The hard score is not free of the judge, whose labels give 40% of social adaptation."],
    },
    town=lambda deal: TownLayout(middleham(), PLACES),
    explain=explain,
)
