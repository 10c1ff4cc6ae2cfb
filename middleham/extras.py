"""Says how to install an optional extra that is missing."""

import importlib.util
import json
import shlex
import sys
from importlib import metadata
from pathlib import Path
from urllib.parse import unquote, urlsplit

from middleham.errors import BadInput


class MissingExtra(BadInput, ImportError):
    pass


def is_client_only() -> bool:
    """Whether this is the distribution middleham-client, which keeps the package in a folder of that name."""
    return Path(__file__).parent.parent.name == "middleham_client"


def require(extra: str, module: str) -> None:
    try:
        found = importlib.util.find_spec(module)
    except (ImportError, ValueError):
        found = None
    # A folder that only shares the module's name has no origin.
    if not (found and found.origin):
        raise MissingExtra(
            f"this needs the extra middleham[{extra}]. Install it with: {install_command(extra)}"
        )


def install_command(extra: str) -> str:
    """Names the place that this copy came from, since no package index has the project."""
    if importlib.util.find_spec("pip"):
        installer = [sys.executable, "-m", "pip", "install"]
    else:
        installer = ["uv", "pip", "install", "--python", sys.executable]
    return shlex.join([*installer, *_requirements(extra)])


def _requirements(extra: str) -> list[str]:
    checkout = Path(__file__).resolve().parent.parent
    if (checkout / "pyproject.toml").is_file() and not (checkout / "middleham" / "game").is_dir():
        return ["-e", f"{checkout}[{extra}]"]
    name = "middleham-client" if is_client_only() else "middleham"
    installed = metadata.distribution(name)
    origin = json.loads(installed.read_text("direct_url.json") or "{}")
    url, vcs = origin.get("url", ""), origin.get("vcs_info")
    if vcs:
        folder = f"#subdirectory={origin['subdirectory']}" if "subdirectory" in origin else ""
        return [f"{name}[{extra}] @ {vcs['vcs']}+{url}@{vcs['commit_id']}{folder}"]
    if url and (not url.startswith("file:") or Path(unquote(urlsplit(url).path)).exists()):
        return [f"{name}[{extra}] @ {url}"]
    needs = (line.partition(";") for line in installed.requires or ())
    return [need.strip() for need, _, marker in needs if marker.replace('"', "'").endswith(f"== '{extra}'")]
