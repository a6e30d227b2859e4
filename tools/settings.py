"""Process settings, read once from the environment. What users can edit lives in the workspace instead."""

import os
from pathlib import Path

from platformdirs import user_cache_path, user_data_path
from pydantic import AliasChoices, Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict

from tools.models.providers import ProviderId

DEFAULT_EMBEDDER = "ibm-granite/granite-embedding-107m-multilingual"
DEFAULT_RERANKER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="LEGAJO_", env_ignore_empty=True, frozen=True, validate_by_name=True
    )

    workspace: Path = user_data_path("legajo", appauthor=False) / "workspace"
    cache: Path = user_cache_path("legajo", appauthor=False)
    database_url: SecretStr | None = None
    chroma_url: str | None = None
    redis_url: SecretStr | None = None
    token: SecretStr | None = None
    """Makes the commands act as this API token's user."""
    embedder: str = DEFAULT_EMBEDDER
    reranker: str = DEFAULT_RERANKER

    public_url: str | None = None
    """Where people open the app, when that is not this machine's loopback."""
    oidc_issuer: str | None = None
    oidc_client_id: str | None = None
    oidc_client_secret: SecretStr | None = None
    secret_key: SecretStr | None = None
    """Encrypts saved keys and passwords on a machine with no keyring."""

    model: str | None = None
    model_provider: ProviderId | None = None
    planning_model: str | None = None
    openai_api_key: SecretStr | None = Field(None, validation_alias=AliasChoices("OPENAI_API_KEY"))
    openai_base_url: str | None = Field(None, validation_alias=AliasChoices("OPENAI_BASE_URL"))
    azure_openai_api_key: SecretStr | None = Field(
        None, validation_alias=AliasChoices("AZURE_OPENAI_API_KEY")
    )
    anthropic_api_key: SecretStr | None = Field(None, validation_alias=AliasChoices("ANTHROPIC_API_KEY"))
    gemini_api_key: SecretStr | None = Field(None, validation_alias=AliasChoices("GEMINI_API_KEY"))
    google_api_key: SecretStr | None = Field(None, validation_alias=AliasChoices("GOOGLE_API_KEY"))
    ollama_api_key: SecretStr | None = Field(None, validation_alias=AliasChoices("OLLAMA_API_KEY"))

    tavily_api_key: SecretStr | None = Field(None, validation_alias=AliasChoices("TAVILY_API_KEY"))
    tavily_url: str = "https://api.tavily.com"
    searxng_url: str | None = None
    keyless_search_url: str = "https://html.duckduckgo.com/html/"

    whisper_model: str = "openai/whisper-small"
    llama_cloud_base_url: str = Field(
        "https://api.cloud.llamaindex.ai", validation_alias=AliasChoices("LLAMA_CLOUD_BASE_URL")
    )
    llama_cloud_api_key: SecretStr | None = Field(None, validation_alias=AliasChoices("LLAMA_CLOUD_API_KEY"))

    environment: dict[str, str] = Field(default_factory=lambda: dict(os.environ), repr=False, exclude=True)
    """For the credentials that a form's target names."""

    def model_key(self, variable: str) -> str | None:
        key: SecretStr | None = getattr(self, variable.lower())
        return key.get_secret_value().strip() if key else None
