"""For the author of a rule set in a package of its own."""

import sys
from pathlib import Path


def add_game_to_path() -> None:
    """Lets `world`, `harness` and the game's other folders be imported, as the `middleham` command does."""
    package = Path(__file__).resolve().parent
    game = package / "game"
    sys.path.insert(0, str(game if game.is_dir() else package.parent))
