"""How to call one model. Importing this does not import litellm."""

import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from typing import Annotated, Any, Self
from urllib.parse import urlsplit

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    JsonValue,
    SerializerFunctionWrapHandler,
    ValidationError,
    field_validator,
    model_serializer,
    model_validator,
)

from middleham.chat import Mode, tools_of
from middleham.errors import BadInput
from middleham.keys import known_secrets
from middleham.text import shorten

Price = Annotated[float, Field(ge=0)]
# A provider's setting that starts so is read from the variable that it names. litellm writes it the same way.
FROM_VARIABLE = "os.environ/"
_SECRET_NAME = re.compile(
    r"((?<!cache_)key(_id)?|(?<![be]os_)token|auth)$|secret|password|credential|authorization|cookie", re.I
)
_SECRET_VALUE = re.compile(r"^(sk-|bearer |basic )\S{8,}$|://[^/\s]+:[^/\s]+@", re.I)
_SAMPLING = ("temperature", "max_tokens", "reasoning_effort")
_OPTIONAL_SAMPLING = ("max_completion_tokens", "top_p", "seed", "logprobs", "top_logprobs")
# Left out of a stored plan unless set, so that the plan of a run that has none of them stays the same.
_OPTIONAL = (
    *_OPTIONAL_SAMPLING,
    "provider_settings",
    "cache_marks",
    "cached_input_price",
    "cache_write_price",
)
# These would change who is asked, what is asked, or how much is written, behind the record's back.
_RESERVED = {"messages", "stream", "n", "base_url", "num_predict", "max_output_tokens", "custom_llm_provider"}
_PLAINER = {
    "extra_forbidden": "is not a known setting",
    "string_pattern_mismatch": "is not a name: it is empty, too long, or has a space or sign out of place",
}


class ModelSettings(BaseModel):
    """Prices are US dollars for a million tokens. Left out, they come from litellm's list."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    model: str = Field(pattern=r"^\S{1,150}$")
    api_base: str | None = None
    api_key_env: str | None = Field(default=None, pattern=r"^[A-Z_][A-Z0-9_]*$")
    temperature: float | None = Field(default=0.3, ge=0, le=2)
    max_tokens: int = Field(default=2048, gt=0)
    reasoning_effort: str | None = None
    input_price: Price | None = None
    output_price: Price | None = None
    timeout: float = Field(default=120, gt=0)
    attempts: int = Field(default=6, ge=1)
    max_completion_tokens: int | None = Field(default=None, gt=0)
    top_p: float | None = Field(default=None, gt=0, le=1)
    seed: int | None = Field(default=None, strict=True)
    logprobs: bool | None = None
    top_logprobs: int | None = Field(default=None, ge=0, le=20)
    provider_settings: dict[str, JsonValue] | None = None
    cache_marks: bool | None = None
    cached_input_price: Price | None = None
    cache_write_price: Price | None = None

    @model_validator(mode="before")
    @classmethod
    def _has_one_limit_on_replies(cls, fields: Any) -> Any:
        limit = fields.get("max_completion_tokens") if isinstance(fields, dict) else None
        return fields | {"max_tokens": limit} if type(limit) is int and limit > 0 else fields

    @field_validator("provider_settings")
    @classmethod
    def _are_the_providers_and_hold_no_secret(cls, own: dict[str, Any] | None) -> dict[str, Any] | None:
        if not own:
            return None
        if not isinstance(body := own.get("extra_body", {}), dict):
            raise ValueError("extra_body must be a table")
        for name in (*own, *body):
            if name in ModelSettings.model_fields:
                raise ValueError(f"{name} is a setting of its own: write it beside `model`")
            if name in _RESERVED:
                raise ValueError(f"{name} can't be set")
        secrets = known_secrets()
        for name, value in leaves(own):
            if not isinstance(value, str) or value.startswith(FROM_VARIABLE):
                continue
            if (
                _SECRET_NAME.search(name)
                or _SECRET_VALUE.search(value)
                or any(key in value for key in secrets)
            ):
                raise ValueError(
                    f"{shorten(name, 60)} looks like a secret, and settings are stored in records: "
                    f'put it in a variable, and write "{FROM_VARIABLE}NAME"'
                )
        return own

    @field_validator("api_base")
    @classmethod
    def _is_a_url_without_secrets(cls, url: str | None) -> str | None:
        if url is not None:
            parts = urlsplit(url)
            if parts.scheme not in ("http", "https") or not parts.hostname:
                raise ValueError("must be a URL such as http://127.0.0.1:8080/v1")
            if parts.username or parts.password or parts.query:
                raise ValueError(
                    "is stored in records, so it can't hold a login or a query: use a key variable"
                )
        return url

    @model_validator(mode="after")
    def _has_both_prices_or_neither(self) -> Self:
        if (self.input_price is None) != (self.output_price is None):
            raise ValueError("give both input_price and output_price, or neither")
        if self.input_price is None and (self.cached_input_price, self.cache_write_price) != (None, None):
            raise ValueError("a price for the cache needs input_price and output_price too")
        return self

    @model_validator(mode="after")
    def _has_logprobs_for_top_logprobs(self) -> Self:
        if self.top_logprobs is not None and not self.logprobs:
            raise ValueError("top_logprobs needs logprobs = true")
        return self

    @model_serializer(mode="wrap")
    def _without_unset_options(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        return {
            name: value for name, value in dump(self).items() if value is not None or name not in _OPTIONAL
        }

    def tools(self) -> list[dict[str, Any]] | None:
        """Those that every request offers."""
        return None

    def sampling(self) -> dict[str, Any]:
        """The request parameters that are set, less the provider's own."""
        replaced = {"max_tokens"} if self.max_completion_tokens else None
        return self.model_dump(include={*_SAMPLING, *_OPTIONAL_SAMPLING}, exclude=replaced, exclude_none=True)

    def wanted(self) -> dict[str, Any]:
        """All that is set and shapes an answer, as a flat table for records."""
        return self.sampling() | dict(leaves(self.provider_settings or {}, "provider_settings"))


class PlayerSettings(ModelSettings):
    """A model that plays, and how it is asked."""

    mode: Mode = "prompt"

    def tools(self) -> list[dict[str, Any]] | None:
        return tools_of(self.mode)


def leaves(value: Any, name: str = "") -> Iterator[tuple[str, Any]]:
    """Each plain value in nested tables and lists, under its dotted name."""
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(item, f"{name}.{key}" if name else str(key))
    else:
        yield name, value


JUDGE_DEFAULTS: dict[str, Any] = {"temperature": 0.0, "max_tokens": 1024, "timeout": 30, "attempts": 3}


def model_settings(model: str, **settings: Any) -> ModelSettings:
    """Settings from command-line options, where None means that the option was not given."""
    try:
        return (PlayerSettings if "mode" in settings else ModelSettings)(
            model=model, **{name: value for name, value in settings.items() if value is not None}
        )
    except ValidationError as error:
        raise BadInput(first_problem(error)) from None


def first_problem(error: ValidationError, known: Iterable[str] = ()) -> str:
    """The key and the cause, without the value, which may be a secret. `known` are the keys to suggest."""
    problem = error.errors()[0]
    cause = _PLAINER.get(problem["type"], problem["msg"])
    if problem["type"] == "extra_forbidden" and (
        near := get_close_matches(str(problem["loc"][-1]), known, 1)
    ):
        cause += f". Did you mean {near[0]}?"
    return ": ".join(filter(None, (".".join(map(str, problem["loc"])), cause.removeprefix("Value error, "))))
