"""How to call one model. Importing this does not import litellm."""

from typing import Annotated, Any, Self
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from middleham.errors import BadInput

Price = Annotated[float, Field(ge=0)]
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
        return self

    def wanted(self) -> dict[str, Any]:
        """The request parameters that are set."""
        return self.model_dump(include={"temperature", "max_tokens", "reasoning_effort"}, exclude_none=True)


JUDGE_DEFAULTS: dict[str, Any] = {"temperature": 0.0, "max_tokens": 1024, "timeout": 30, "attempts": 3}


def model_settings(model: str, **settings: Any) -> ModelSettings:
    """Settings from command-line options, where None means that the option was not given."""
    try:
        return ModelSettings(
            model=model, **{name: value for name, value in settings.items() if value is not None}
        )
    except ValidationError as error:
        raise BadInput(first_problem(error)) from None


def first_problem(error: ValidationError) -> str:
    """The key and the cause, without the value, which may be a secret."""
    problem = error.errors()[0]
    cause = _PLAINER.get(problem["type"], problem["msg"])
    return ": ".join(filter(None, (".".join(map(str, problem["loc"])), cause.removeprefix("Value error, "))))
