"""The `middleham` command."""

import importlib
import sys
from pathlib import Path


def main() -> None:
    # The game's folders lie inside the package in a wheel, and beside it in a checkout.
    package = Path(__file__).resolve().parent
    if package.parent.name == "middleham_client":
        sys.exit("middleham: only middleham-client is installed here, and the command needs all of Middleham")
    game = package / "game"
    sys.path.insert(0, str(game if game.is_dir() else package.parent))
    importlib.import_module("cli.app").main()


if __name__ == "__main__":
    main()
