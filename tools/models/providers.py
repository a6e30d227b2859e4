"""The providers of language models: each one's address, key and defaults."""

from dataclasses import dataclass
from typing import Literal
from urllib.parse import urlsplit

ProviderId = Literal["openai", "azure", "anthropic", "gemini", "ollama", "other"]

OLLAMA_PORT = 11434
LOOPBACK = ("localhost", "127.0.0.1", "::1")


@dataclass(frozen=True)
class Provider:
    id: ProviderId
    title: str
    url: str | None = None
    """The usual address, if it has one."""
    example: str = ""
    hosts: tuple[str, ...] = ()
    """Its own domains."""
    key_variables: tuple[str, ...] = ()
    keys_at: str | None = None
    """Where to get a key, if it cannot do without one."""
    context_tokens: int = 32_768
    """Assumed when nothing better is known. A server with less refuses, and its size is then learnt."""
    seconds: float = 120


PROVIDERS: dict[ProviderId, Provider] = {
    provider.id: provider
    for provider in (
        Provider(
            "openai",
            "OpenAI",
            "https://api.openai.com/v1",
            hosts=("api.openai.com",),
            key_variables=("OPENAI_API_KEY",),
            keys_at="platform.openai.com/api-keys",
            context_tokens=128_000,
        ),
        Provider(
            "azure",
            "Azure OpenAI",
            example="https://RESOURCE.openai.azure.com",
            hosts=("openai.azure.com", "services.ai.azure.com", "cognitiveservices.azure.com"),
            key_variables=("AZURE_OPENAI_API_KEY",),
            keys_at="portal.azure.com",
            context_tokens=128_000,
        ),
        Provider(
            "anthropic",
            "Anthropic",
            "https://api.anthropic.com",
            hosts=("api.anthropic.com",),
            key_variables=("ANTHROPIC_API_KEY",),
            keys_at="platform.claude.com",
            context_tokens=200_000,
        ),
        Provider(
            "gemini",
            "Google Gemini",
            "https://generativelanguage.googleapis.com",
            hosts=("generativelanguage.googleapis.com",),
            key_variables=("GEMINI_API_KEY", "GOOGLE_API_KEY"),
            keys_at="aistudio.google.com/apikey",
            context_tokens=128_000,
        ),
        # Ollama sets memory aside for the whole context, and may take minutes to read a prompt with no GPU.
        Provider(
            "ollama",
            "Ollama",
            f"http://localhost:{OLLAMA_PORT}",
            key_variables=("OLLAMA_API_KEY",),
            context_tokens=8192,
            seconds=600,
        ),
        Provider("other", "Another endpoint", example="http://localhost:8000/v1"),
    )
}


def is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def host_of(url: str) -> str:
    return (urlsplit(url).hostname or "") if is_web_address(url) else ""


def provider_at(url: str) -> Provider:
    for provider in PROVIDERS.values():
        if any(f".{host_of(url)}".endswith(f".{own}") for own in provider.hosts):
            return provider
    return PROVIDERS["ollama" if is_web_address(url) and urlsplit(url).port == OLLAMA_PORT else "other"]


def api_root(provider: Provider, url: str) -> str:
    """The base URL that the provider's client wants, from any address that its documentation shows."""
    url = url.strip().rstrip("/").removesuffix("/chat/completions")
    if provider.id in ("ollama", "anthropic"):
        return url.removesuffix("/v1")
    if provider.id == "gemini":
        return url.removesuffix("/openai").removesuffix("/v1beta")
    if provider.id == "azure" and is_web_address(url) and not url.endswith("/v1"):
        parts = urlsplit(url)
        return f"{parts.scheme}://{parts.netloc}{parts.path.partition('/openai')[0].rstrip('/')}/openai/v1"
    return url
