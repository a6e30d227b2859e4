"""Which language model is named, if any. Nothing is sent anywhere until one is."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from pydantic import Field, field_validator

from tools.storage.preferences import Section

if TYPE_CHECKING:
    from tools.services import Services

OPENAI_URL = "https://api.openai.com/v1"
OLLAMA_PORT = ":11434"
HOW_TO_NAME = "Name one with `legajo config model.name NAME`, or set LEGAJO_MODEL."


class ModelSettings(Section):
    """The key is never stored: it comes from OPENAI_API_KEY."""

    section = "model"

    name: str | None = Field(None, description="The model that writes. LEGAJO_MODEL overrides it.")
    planning_name: str | None = Field(None, description="A model for planning, if not the same one.")
    base_url: str | None = Field(None, description="The endpoint. OPENAI_BASE_URL overrides it.")
    context_tokens: int | None = Field(None, ge=1024, description="The model's context; unset is cautious.")
    reply_tokens: int | None = Field(None, ge=16, description="The longest reply, reasoning included.")
    temperature: float = Field(0, ge=0, le=2, description="How freely the model words its replies.")
    seconds: float = Field(120, gt=0, description="The time limit of one call.")
    retries: int = Field(2, ge=0, le=10, description="Further tries when the endpoint is busy or down.")
    calls: int = Field(10, ge=1, description="The most calls in an ordinary turn.")

    @field_validator("base_url")
    @classmethod
    def _is_an_address(cls, url: str | None) -> str | None:
        if url and not is_web_address(url):
            raise ValueError(f"{url} is not an address such as http://localhost:11434/v1")
        return url


@dataclass(frozen=True)
class Choice:
    name: str
    planning_name: str
    url: str
    key: str | None = field(repr=False)
    settings: ModelSettings

    @property
    def address(self) -> str:
        """The endpoint without any password or query, fit to be shown."""
        return self.url.split("?")[0].split("://")[-1].rpartition("@")[2].rstrip("/")

    @property
    def context_tokens(self) -> int:
        # Ollama drops the start of a prompt past 4,096 tokens without saying so. Others refuse it.
        cautious = 32_000 if self.url == OPENAI_URL else 4096 if OLLAMA_PORT in self.url else 8192
        return self.settings.context_tokens or cautious


def is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def chosen_model(services: "Services", stored: ModelSettings | None = None) -> Choice | None:
    process = services.settings
    stored = stored or services.workspace.preferences.get(ModelSettings)
    name = process.model or stored.name
    if not name:
        return None
    return Choice(
        name=name,
        planning_name=process.planning_model or stored.planning_name or name,
        url=(process.openai_base_url or stored.base_url or OPENAI_URL).rstrip("/"),
        key=process.openai_api_key.get_secret_value() if process.openai_api_key else None,
        settings=stored,
    )


def unused_key_hint(services: "Services") -> str | None:
    """What to print for someone who has set a key and may think that a model is at work."""
    if services.settings.openai_api_key and chosen_model(services) is None:
        return f"OPENAI_API_KEY is set but no model is named, so nothing is sent. {HOW_TO_NAME}"
    return None
