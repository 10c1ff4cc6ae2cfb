"""Keeps keys out of records, logs and errors. Providers echo them in both replies and failures."""

import os
import re

_SECRET_NAME = re.compile(r"KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL|MIDDLEHAM_SALT", re.IGNORECASE)
# A shorter value is a placeholder such as "none", and hiding it would mangle ordinary words.
_SHORTEST_SECRET = 8


def known_secrets(*variables: str | None) -> list[str]:
    """The values of the named variables and of any that is named like a secret, longest first."""
    values = {
        value.strip() for name, value in os.environ.items() if name in variables or _SECRET_NAME.search(name)
    }
    return sorted((value for value in values if len(value) >= _SHORTEST_SECRET), key=len, reverse=True)


def redacted(text: str, secrets: list[str]) -> str:
    for secret in secrets:
        text = text.replace(secret, "[key]")
    return text
