"""Opening an IMAP connection that is logged in, over verified TLS."""

import imaplib
import socket
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from ipaddress import ip_address

from imapclient import IMAPClient

from tools.errors import LegajoError, NotAllowed
from tools.mailbox.address import Address
from tools.web.download import is_public, resolve

CONNECT_SECONDS = 10
READ_SECONDS = 60
LARGEST_REPLY = 200_000_000


@dataclass(frozen=True)
class Login:
    secret: str = field(repr=False)
    is_token: bool = False
    """Whether the secret is an OAuth access token, and not a password."""


class Unreachable(LegajoError):
    """The connection could not be made, or was lost. Trying again may work."""


class Refused(LegajoError):
    """The server does not accept the user and the secret."""


@contextmanager
def connect(address: Address, login: Login, *, public_only: bool = False) -> Iterator[IMAPClient]:
    """Whatever goes wrong with the connection, in the block too, is raised as a `LegajoError`.

    `public_only` refuses private and loopback hosts.
    """
    host = address.host
    try:
        found = resolve(host)
        if public_only and not all(map(is_public, found)):
            raise NotAllowed(
                "{host} is on a private network. An administrator can allow it, with its port, among the"
                " internal sites in Settings > Web.",
                host=host,
            )
        client = _Client(address, found)
    except ssl.SSLError as error:
        raise no_tls(host, error) from None
    except (OSError, imaplib.IMAP4.error):
        raise Unreachable(
            "The mail server {host} does not answer on port {port}. Check the address and the network.",
            host=host,
            port=address.port,
        ) from None
    with client:
        try:
            _encrypt(client, address)
            _log_in(client, address, login)
            yield client
        except (imaplib.IMAP4.abort, ConnectionError, TimeoutError, ssl.SSLError):
            raise Unreachable("The connection to {host} was lost. Try again.", host=host) from None
        except imaplib.IMAP4.error as error:
            raise LegajoError("{host} answered: {reply}", host=host, reply=str(error)[:200]) from None


def _encrypt(client: IMAPClient, address: Address) -> None:
    if address.scheme == "imaps" or ip_address(client.socket().getpeername()[0]).is_loopback:
        return
    if not client.has_capability("STARTTLS"):
        raise LegajoError(
            "{host} offers no encryption, so nothing was sent to it. Try imaps:// in the address.",
            host=address.host,
        )
    try:
        client.starttls(ssl.create_default_context())
    except ssl.SSLError as error:
        raise no_tls(address.host, error) from None


def _log_in(client: IMAPClient, address: Address, login: Login) -> None:
    try:
        if login.is_token:
            # A server that refuses the token says why, and expects an empty answer.
            answers = iter([f"user={address.user}\1auth=Bearer {login.secret}\1\1"])
            client.sasl_login("XOAUTH2", lambda _: next(answers, ""))
        elif client.has_capability("AUTH=PLAIN"):
            client.plain_login(address.user, login.secret)
        elif (both := address.user + login.secret).isascii() and both.isprintable():
            client.login(address.user, login.secret)
        else:
            raise imaplib.IMAP4.error
    except imaplib.IMAP4.error as error:
        if isinstance(error.__context__, imaplib.IMAP4.abort):
            raise error.__context__ from None
        if login.is_token:
            raise Refused(
                "{host} refused the sign-in of {user}. Sign in again, with that same account.",
                host=address.host,
                user=address.user,
            ) from None
        raise Refused(
            "{host} refused the sign-in of {user}. Check the password, or sign in again.",
            host=address.host,
            user=address.user,
        ) from None


def no_tls(host: str, error: ssl.SSLError) -> LegajoError:
    if isinstance(error, ssl.SSLCertVerificationError):
        return LegajoError(
            "The certificate of {host} is not trusted, so nothing was sent to it. Check the server's name,"
            " or install its authority's certificate on this machine.",
            host=host,
        )
    return Unreachable("No encrypted connection could be made to {host}. Check the port.", host=host)


class _Socket(imaplib.IMAP4):
    """Connects to the IP addresses that were checked, as the name could resolve differently a second time."""

    def __init__(self, address: Address, found: list[str]) -> None:
        self._is_tls, self._found = address.scheme == "imaps", found
        super().__init__(address.host, address.port)

    def read(self, size: int) -> bytes:
        if size > LARGEST_REPLY:
            raise self.abort
        return super().read(size)

    def _create_socket(self, timeout: float | None) -> socket.socket:
        for ip in self._found:
            try:
                plain = socket.create_connection((ip, self.port), CONNECT_SECONDS)
                break
            except OSError:
                continue
        else:
            raise ConnectionError
        if not self._is_tls:
            return plain
        return ssl.create_default_context().wrap_socket(plain, server_hostname=self.host)


class _Client(IMAPClient):  # type: ignore[misc]
    def __init__(self, address: Address, found: list[str]) -> None:
        self._opened = _Socket(address, found)
        super().__init__(address.host, address.port, ssl=address.scheme == "imaps", timeout=READ_SECONDS)
        # IMAPClient would otherwise copy the traffic, mail included, to the debug log.
        self._opened.debug = 0
        self.normalise_times = False

    def _create_IMAP4(self) -> imaplib.IMAP4:
        return self._opened
