"""Guesses a model's family from its name. A judge may favour the phrasing of its own kin."""

import re
from collections.abc import Iterable

_KIN = {
    "gpt": ("chatgpt", "o", "codex"),
    "claude": ("sonnet", "opus", "haiku"),
    "gemini": ("gemma",),
    "llama": (),
    "mistral": ("mixtral", "ministral", "magistral", "codestral", "devstral"),
    "qwen": ("qwq",),
    "deepseek": (),
    "grok": (),
}
_FAMILIES = {word: family for family, kin in _KIN.items() for word in (family, *kin)}


def family(model: str) -> str:
    """The provider is left out: `openai/` also leads to any local server."""
    words = re.findall(r"[a-z]+", model.lower().rpartition("/")[2]) or [model]
    known = (
        _FAMILIES[word]
        for index, word in enumerate(words)
        if word in _FAMILIES and (word != "o" or not index)
    )
    return next(known, words[0])


def family_warnings(judge: str, players: Iterable[str]) -> list[str]:
    return [
        f"Warning: the judge {judge} and the player {player} share a model family ({family(judge)}), "
        "so the judge may favour that player."
        for player in dict.fromkeys(players)
        if family(player) == family(judge)
    ]
