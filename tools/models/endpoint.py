"""The only place where LangChain's chat models are built. A provider's SDK loads when it is first used."""

from functools import lru_cache
from typing import Any

from langchain_core.language_models import BaseChatModel, ModelProfile
from pydantic import SecretStr

from tools.models.choice import ModelChoice, require_address_and_key
from tools.models.connection import client_options
from tools.models.providers import ProviderId, provider_at

# Anthropic wants a limit with every request. Nobody else is sent one unless the user sets it.
ANTHROPIC_REPLY_TOKENS = 32_000
_NOWHERE = "http://localhost"


def chat_model(choice: ModelChoice, name: str) -> BaseChatModel:
    """A LangChain model that retries by itself, for callers that do not go through `Model`."""
    return configured(choice, name, frozenset(), choice.settings.retries)


@lru_cache(maxsize=16)
def configured(choice: ModelChoice, name: str, without: frozenset[str], retries: int = 0) -> BaseChatModel:
    """A LangChain model, `without` the optional parameters that this server refuses."""
    require_address_and_key(choice)
    build = {"anthropic": _anthropic, "gemini": _gemini, "ollama": _ollama}.get(choice.provider.id, _openai)
    shared = {
        "model": name,
        "base_url": choice.url,
        "temperature": None if "temperature" in without else _temperature(choice, name),
        # Unchecked text and reasoning must not reach a server's clients as messages.
        "tags": ["nostream"],
    }
    return build(choice, shared, without, retries)


@lru_cache(maxsize=32)
def profile(provider: ProviderId, name: str) -> ModelProfile:
    """What the provider's LangChain package declares of the model. Empty for one that it does not know."""
    given: dict[str, Any] = {"model": name, "api_key": SecretStr("none"), "base_url": _NOWHERE}
    if provider == "ollama":
        return {}
    if provider == "anthropic":
        from langchain_anthropic import ChatAnthropic

        return ChatAnthropic(**given).profile or {}
    if provider == "gemini":
        from langchain_google_genai import ChatGoogleGenerativeAI

        return ChatGoogleGenerativeAI(**given, vertexai=False).profile or {}
    from langchain_openai import ChatOpenAI

    return ChatOpenAI(**given).profile or {}


def uses_responses_api(choice: ModelChoice, name: str) -> bool:
    """Whether to use the Responses API.

    OpenAI's newer models need it for tools; other servers may lack it.
    """
    host = provider_at(choice.url).id
    return host == "openai" or (host == "azure" and _reasons(choice, name))


def _reply_limit(choice: ModelChoice) -> int | None:
    limit, context = choice.settings.reply_tokens, choice.settings.context_tokens
    return min(limit, context // 2) if limit and context else limit


def _ollama_context(choice: ModelChoice) -> int:
    return choice.settings.context_tokens or choice.tested.context_tokens or choice.provider.context_tokens


def _temperature(choice: ModelChoice, name: str) -> float | None:
    if choice.settings.temperature is not None:
        return choice.settings.temperature
    # Reasoning models refuse a temperature of 0, or go round in circles with it.
    return (
        None if _reasons(choice, name) or profile(choice.provider.id, name).get("temperature") is False else 0
    )


def _reasons(choice: ModelChoice, name: str) -> bool:
    found = choice.tested.reasons and name == choice.name
    return found or bool(profile(choice.provider.id, name).get("reasoning_output"))


def _key(choice: ModelChoice) -> SecretStr:
    """The key or a placeholder: given an empty one, the SDK would look in the environment."""
    return SecretStr(choice.key.value or "none")


def _openai(
    choice: ModelChoice, shared: dict[str, Any], without: frozenset[str], retries: int
) -> BaseChatModel:
    import httpx2
    from langchain_openai import ChatOpenAI

    options: dict[str, Any] = {"use_responses_api": uses_responses_api(choice, shared["model"])}
    if options["use_responses_api"]:
        # This API keeps what it is sent unless told not to, and reasoning must then travel with the thread.
        reasons = _reasons(choice, shared["model"])
        options |= {"store": False, "include": ["reasoning.encrypted_content"] if reasons else None}
        options["max_completion_tokens"] = _reply_limit(choice)
    elif limit := _reply_limit(choice):
        # Some servers ignore the newer name in silence, whereas those that need it refuse the older one.
        names = ["max_tokens", "max_completion_tokens"][:: 1 if choice.provider.id == "other" else -1]
        if accepted := next((name for name in names if name not in without), None):
            options["extra_body"] = {accepted: limit}
    return ChatOpenAI(
        **shared,
        **options,
        api_key=_key(choice),
        max_retries=retries,
        stream_usage="stream_options" not in without,
        http_client=httpx2.Client(**client_options(httpx2, choice.seconds)),
    )


def _anthropic(choice: ModelChoice, shared: dict[str, Any], _: frozenset[str], retries: int) -> BaseChatModel:
    import httpx2
    from langchain_anthropic import ChatAnthropic

    most = profile("anthropic", shared["model"]).get("max_output_tokens") or ANTHROPIC_REPLY_TOKENS
    options: dict[str, Any] = {"max_tokens": min(_reply_limit(choice) or ANTHROPIC_REPLY_TOKENS, most)}
    return ChatAnthropic(
        **shared,
        **options,
        api_key=_key(choice),
        max_retries=retries,
        timeout=choice.seconds,
        http_client=httpx2.Client(**client_options(httpx2, choice.seconds)),
    )


def _gemini(choice: ModelChoice, shared: dict[str, Any], _: frozenset[str], retries: int) -> BaseChatModel:
    import httpx2
    from langchain_google_genai import ChatGoogleGenerativeAI

    return ChatGoogleGenerativeAI(
        **shared,
        api_key=_key(choice),
        max_tokens=_reply_limit(choice),
        # Google's client counts attempts, not retries.
        retries=retries + 1,
        vertexai=False,
        # The Interactions API keeps what it is sent.
        use_interactions_api=False,
        client_args=client_options(httpx2, choice.seconds),
    )


def _ollama(choice: ModelChoice, shared: dict[str, Any], _: frozenset[str], retries: int) -> BaseChatModel:
    import httpx
    from langchain_ollama import ChatOllama

    headers = {"Authorization": f"Bearer {choice.key.value}"} if choice.key.value else {}
    # Ollama's own API, since its OpenAI-compatible one cannot set the context and silently cuts long prompts.
    return ChatOllama(
        **shared,
        num_ctx=_ollama_context(choice),
        num_predict=_reply_limit(choice),
        client_kwargs={"headers": headers},
        sync_client_kwargs=client_options(httpx, choice.seconds),
    )
