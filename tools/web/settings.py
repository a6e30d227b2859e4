"""What an administrator decides about the web, and which search service is in use."""

from typing import Literal

from pydantic import Field, field_validator

from tools.messages import Text
from tools.remedies import for_admins
from tools.settings import Settings
from tools.storage.preferences import Section

Provider = Literal["Tavily", "SearXNG", "DuckDuckGo"]
NO_ENGINE = "none"

NO_PROVIDER = Text(
    "No search service is set up.", remedy=for_admins("Set TAVILY_API_KEY or LEGAJO_SEARXNG_URL.")
)


def choose_provider(settings: Settings) -> tuple[Provider, str] | None:
    """The name and address of the search service to use, or None if none is set up."""
    if settings.tavily_api_key:
        return "Tavily", settings.tavily_url.rstrip("/") + "/search"
    if settings.searxng_url:
        return "SearXNG", settings.searxng_url.rstrip("/").removesuffix("/search") + "/search"
    if settings.keyless_search_url != NO_ENGINE:
        return "DuckDuckGo", settings.keyless_search_url
    return None


class WebSettings(Section):
    section = "web"

    enabled: bool = True
    allowed_hosts: list[str] = Field(default_factory=list)
    """Hosts that are read although their address is private, as `intranet.example` or with `:port`."""
    pages_per_search: int = Field(default=4, ge=1, le=10)
    hops: int = Field(default=3, ge=1, le=6)
    """Rounds of searching for one quick answer."""
    seconds: float = Field(default=15, gt=0, le=120)
    """For one search, or one page with its redirects."""
    megabytes: float = Field(default=15, gt=0, le=100)
    requests_per_host: int = Field(default=3, ge=1, le=16)
    """How many requests may go to one host at the same time."""
    at_once: int = Field(default=12, ge=1, le=32)
    """How many report sections, and searches and pages in each, run at once.

    Lower it for a small model server.
    """
    cache_hours: float = Field(default=6, ge=0, le=720)

    @field_validator("allowed_hosts")
    @classmethod
    def _bare(cls, hosts: list[str]) -> list[str]:
        """Keep only the host and port, since people paste whole addresses."""
        return [host.strip().lower().split("://")[-1].split("/")[0] for host in hosts if host.strip()]
