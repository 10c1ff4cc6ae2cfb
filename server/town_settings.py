"""`settings.toml` in the data folder: the database and the limits."""

import tomllib
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from pydantic import BaseModel, ConfigDict, ValidationError, field_validator

from agents.model_settings import first_problem
from middleham.errors import BadInput
from middleham.files import read_text
from runtime.limits import Limits


class TownSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    database: str | None = None
    limits: Limits = Limits()

    @field_validator("database")
    @classmethod
    def _is_a_postgresql_url(cls, url: str | None) -> str | None:
        if url is None:
            return None
        try:
            parts = urlsplit(url)
            usable = parts.scheme in ("postgresql", "postgres") and parts.path.strip("/") and parts.port != 0
        except ValueError:
            usable = False
        if not usable:
            raise ValueError("must be a URL such as postgresql://user:password@localhost/middleham")
        return url

    def postgresql(self) -> dict[str, Any] | None:
        """The database as Django names its parts, or None for SQLite."""
        if self.database is None:
            return None
        parts = urlsplit(self.database)
        return {
            "ENGINE": "django.db.backends.postgresql",
            "NAME": unquote(parts.path.strip("/")),
            "USER": unquote(parts.username or ""),
            "PASSWORD": unquote(parts.password or ""),
            "HOST": unquote(parts.hostname or ""),
            "PORT": str(parts.port or ""),
            "OPTIONS": {"connect_timeout": "10"} | dict(parse_qsl(parts.query)),
        }


def read_settings(path: Path) -> TownSettings:
    if not path.exists():
        return TownSettings()
    try:
        return TownSettings.model_validate(tomllib.loads(read_text(path)))
    except tomllib.TOMLDecodeError as error:
        raise BadInput(f"{path}: {error}") from None
    except ValidationError as error:
        raise BadInput(f"{path}: {first_problem(error)}") from None
