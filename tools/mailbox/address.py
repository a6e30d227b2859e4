"""A mailbox's URL: `imaps://user@host[:port][/Folder]`, or `imap://…` for STARTTLS."""

from dataclasses import dataclass
from urllib.parse import quote, unquote, urlsplit

from tools.errors import LegajoError

PORTS = {"imaps": 993, "imap": 143}
LONGEST_URL = 500


@dataclass(frozen=True)
class Address:
    scheme: str
    user: str
    host: str
    port: int
    folder: str = ""
    """With `/` between a folder and its subfolder, whatever the server uses."""

    @property
    def account(self) -> str:
        """The URL without its folder."""
        host = f"[{self.host}]" if ":" in self.host else self.host
        port = "" if self.port == PORTS[self.scheme] else f":{self.port}"
        return f"{self.scheme}://{quote(self.user, safe='@+')}@{host}{port}"

    def __str__(self) -> str:
        return f"{self.account}/{quote(self.folder)}" if self.folder else self.account


def parse(url: str) -> tuple[Address, str | None]:
    """The address, and the password if the URL has one. Errors never repeat the URL, for that reason."""
    try:
        parts = urlsplit(url.strip())
        port = PORTS[parts.scheme] if parts.port is None else parts.port
        user, folder = unquote(parts.username or ""), unquote(parts.path).strip("/")
        host = (parts.hostname or "").encode("idna").decode()
        if not (user and host and port) or parts.query or parts.fragment or len(url) > LONGEST_URL:
            raise ValueError
        if not (user + host + folder).isprintable() or " " in host:
            raise ValueError
    except (KeyError, ValueError):
        raise LegajoError(
            "That is not a mailbox's address. Write it as imaps://ana@firm.com@imap.firm.com, with the user"
            " before the last @."
        ) from None
    password = unquote(parts.password) if parts.password else None
    return Address(parts.scheme, user, host, port, folder), password
