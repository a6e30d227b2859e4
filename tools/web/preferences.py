"""What an administrator decides about the web."""

from pydantic import Field, field_validator

from tools.storage.preferences import Section


class Web(Section):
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
    """At the same time."""
    at_once: int = Field(default=12, ge=1, le=32)
    """A report's sections, and each one's searches and pages. Lower it for a small model server."""
    cache_hours: float = Field(default=6, ge=0, le=720)

    @field_validator("allowed_hosts")
    @classmethod
    def _bare(cls, hosts: list[str]) -> list[str]:
        """People paste whole addresses."""
        return [host.strip().lower().split("://")[-1].split("/")[0] for host in hosts if host.strip()]
