"""Where a model's requests go, and what is sent with them: the key, and parameters that it accepts."""

import logging
import os
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

from agents.model_settings import FROM_VARIABLE, ModelSettings, leaves
from agents.providers.library import litellm
from middleham.errors import BadInput
from middleham.keys import known_secrets, redacted
from middleham.prompts import Messages
from middleham.text import shorten

# With the default limit on replies, Ollama is asked for a context of 16,384 tokens.
OLLAMA_PROMPT_TOKENS = 14_336
_LOCAL_KEY = "none"
_OTHER_AZURE_KEYS = ("AZURE_OPENAI_API_KEY", "AZURE_AD_TOKEN")
# Of litellm's own parameters, only these say how to reach a provider. The rest retry, fall back or pretend.
_CONNECTING = ("api_version", "aws_", "azure_", "vertex_", "allowed_openai_params", "additional_drop_params")
_LEAST_TOP_P_WHEN_THINKING = 0.95


class Route:
    """A model's provider and parameters. `sent` is what the provider gets, with no secret in it."""

    def __init__(self, settings: ModelSettings) -> None:
        self._settings = settings
        self._variables = [
            value.removeprefix(FROM_VARIABLE)
            for _, value in leaves(settings.provider_settings or {})
            if isinstance(value, str) and value.startswith(FROM_VARIABLE)
        ]
        self.secrets = known_secrets(settings.api_key_env, *self._variables)
        self.name, self.provider = self._find_provider()
        prices, name = litellm().model_cost, self.name.removeprefix("converse/").removeprefix("invoke/")
        self.listed: dict[str, Any] = prices.get(f"{self.provider}/{name}") or prices.get(name) or {}
        self.reply_limit = settings.max_tokens
        # Set only for a provider that would cut a longer prompt, and not say so.
        self.context_limit: int | None = None
        self._parameters = settings.sampling() | self._provider_settings()
        if self.provider in ("ollama", "ollama_chat"):
            self._suit_ollama()
        elif "claude" in self.name.lower() or self.provider == "anthropic":
            self._suit_claude()
        self.sent = self._translated()
        if tools := settings.tools():
            self._offer(tools)

    @property
    def reports_cost(self) -> bool:
        host = urlsplit(self._settings.api_base or "").hostname
        return self.provider == "openrouter" or host == "openrouter.ai"

    @property
    def needs_cache_marks(self) -> bool:
        if self._settings.cache_marks is not None:
            return self._settings.cache_marks
        if self.provider in ("anthropic", "openrouter"):
            return self.provider == "anthropic" or "claude" in self.name.lower()
        return (
            self.provider in ("bedrock", "vertex_ai", "azure_ai")
            and "claude" in self.name.lower()
            and bool(self.listed.get("supports_prompt_caching"))
        )

    @cached_property
    def arguments(self) -> dict[str, Any]:
        """litellm's arguments, secrets included. Raises `BadInput` if one of those is missing."""
        settings = self._settings
        if unset := [name for name in self._variables if not os.environ.get(name)]:
            raise BadInput(
                f"{settings.model}: provider_settings names the variable {unset[0]}, which is not set"
            )
        if self.provider == "ollama":
            logging.getLogger(__name__).warning(
                "%s goes without its chat template: ollama_chat/%s is advised.", settings.model, self.name
            )
        fixed = {"model": settings.model, "api_base": settings.api_base, "api_key": self._key()}
        parameters: dict[str, Any] = _filled(self._parameters)
        # litellm's own retries differ by provider.
        return fixed | {"num_retries": 0, "max_retries": 0, "drop_params": True} | parameters

    def suited(self, messages: Messages) -> Messages:
        """For Gemini, litellm would make an empty part beside a tool call that has no text."""
        if "tools" not in self._parameters or "gemini" not in self.name.lower():
            return messages
        return [message | {"content": message["content"] or None} for message in messages]

    def describe(self, cause: object) -> str:
        """A failure in a line, with the model's name and no key."""
        text = redacted(str(cause), self.secrets).removeprefix("litellm.").partition("Traceback (most")[0]
        return f"{self._settings.model}: {shorten(text.strip(), 300)}"

    def _find_provider(self) -> tuple[str, str]:
        try:
            name, provider, *_ = litellm().get_llm_provider(
                self._settings.model, api_base=self._settings.api_base
            )
        except Exception:
            raise BadInput(
                f"'{shorten(self._settings.model, 80)}' is neither built in nor a model that litellm knows: "
                "write PROVIDER/MODEL, such as openai/gpt-4o-mini"
            ) from None
        return name, provider

    def _key(self) -> str | None:
        """The key to pass, or None to let litellm read the provider's usual variable."""
        settings = self._settings
        if variable := settings.api_key_env:
            if not os.environ.get(variable):
                raise BadInput(f"{settings.model}: the variable named by api_key_env is not set")
            return os.environ[variable]
        if self.provider == "azure" and (
            "azure_ad_token" in self._parameters or any(map(os.environ.get, _OTHER_AZURE_KEYS))
        ):
            return None
        # For some providers litellm lists every variable as soon as one is missing.
        listed = litellm().validate_environment(settings.model)["missing_keys"]
        keys = [name for name in listed if name.endswith("_API_KEY") and not os.environ.get(name)]
        if keys and not settings.api_base:
            raise BadInput(f"{settings.model} needs a key: set {' or '.join(keys)}")
        # A local server wants no key, but the client library won't send a request without one.
        return _LOCAL_KEY if keys else None

    def _provider_settings(self) -> dict[str, Any]:
        own = self._settings.provider_settings or {}
        for name in own:
            if name in litellm().all_litellm_params and not name.startswith(_CONNECTING):
                raise BadInput(
                    f"{self._settings.model}: provider_settings.{name} is litellm's setting. "
                    f"If the provider has one of that name, write it as provider_settings.extra_body.{name}"
                )
        return own

    def _offer(self, tools: list[dict[str, Any]]) -> None:
        """litellm would drop them, or write them into the prompt, for a provider that takes none."""
        taken = litellm().get_supported_openai_params(self.name, self.provider) or ()
        allowed = self._parameters.get("allowed_openai_params", ())
        if "tools" not in (*taken, *allowed):
            raise BadInput(
                f"{self._settings.model}: litellm knows of no tool calls for it: choose another mode, or "
                'set provider_settings.allowed_openai_params = ["tools"]'
            )
        self._parameters = self._parameters | {"tools": tools}

    def _suit_ollama(self) -> None:
        parameters = self._parameters
        self.context_limit = parameters.setdefault("num_ctx", OLLAMA_PROMPT_TOKENS + self.reply_limit)
        if type(self.context_limit) is not int:
            raise BadInput(f"{self._settings.model}: provider_settings.num_ctx must be a whole number")
        parameters["extra_body"] = {"truncate": False} | parameters.get("extra_body", {})

    def _suit_claude(self) -> None:
        """Claude takes a temperature or a top_p, next to no sampling when it thinks, and room to answer."""
        parameters, thinking = self._parameters, self._translated().get("thinking")
        if "top_p" in parameters:
            parameters.pop("temperature", None)
        if not isinstance(thinking, dict) or thinking.get("type") == "disabled":
            return
        parameters.pop("temperature", None)
        parameters.pop("top_k", None)
        if parameters.get("top_p", 1) < _LEAST_TOP_P_WHEN_THINKING:
            del parameters["top_p"]
        if isinstance(budget := thinking.get("budget_tokens"), int) and budget >= self.reply_limit:
            self.reply_limit += budget
            parameters.pop("max_completion_tokens", None)
            parameters["max_tokens"] = self.reply_limit

    def _translated(self) -> dict[str, Any]:
        """litellm renames parameters, and silently drops those that a model refuses."""
        try:
            sent = litellm().utils.get_optional_params(
                model=self.name, custom_llm_provider=self.provider, drop_params=True, **self._parameters
            )
        except Exception as error:
            raise BadInput(self.describe(error)) from None
        sent = sent | (sent.get("extra_body") or {})
        return {
            name: value
            for name, value in sent.items()
            if value != {} and name not in ("stream", "max_retries", "extra_body")
        }


def _filled(value: Any) -> Any:
    """The value, with each variable that it names read from the environment."""
    if isinstance(value, dict):
        return {name: _filled(item) for name, item in value.items()}
    if isinstance(value, list):
        return [_filled(item) for item in value]
    if isinstance(value, str) and value.startswith(FROM_VARIABLE):
        return os.environ[value.removeprefix(FROM_VARIABLE)]
    return value
