"""Downloading one URL, from public or allowed hosts only, within limits of time, size and requests."""

import asyncio
import socket
import ssl
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from weakref import WeakValueDictionary

import httpx

from tools.web.failures import WebFailure
from tools.web.settings import WebSettings

Resolver = Callable[[str], list[str]]
_NAT64 = ip_network("64:ff9b::/96")

MOST_REDIRECTS = 5
CONNECT_SECONDS = 5
# One layer of gzip expands a chunk a thousandfold at most, so the size limit holds for compressed bodies.
ENCODINGS = ("", "identity", "gzip")
HEADERS = {"User-Agent": "Mozilla/5.0 (compatible; Legajo)", "Accept-Encoding": "gzip"}


def resolve(host: str) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


def is_public(text: str) -> bool:
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        # These forms carry an IPv4 address, which is where the packets end up.
        translated = IPv4Address(int(address) & 0xFFFFFFFF) if address in _NAT64 else None
        if carried := address.ipv4_mapped or address.sixtofour or translated:
            return is_public(str(carried))
        if address.is_site_local:
            return False
    return address.is_global and not address.is_multicast and not address.is_reserved


def checked_addresses(url: httpx.URL, allowed: Sequence[str], resolver: Resolver) -> list[str]:
    """The host's IP addresses, which must be public unless the host is allowed.

    Connect to these and never to the name, which could resolve differently a second time.
    """
    if url.scheme not in ("http", "https") or not url.host or url.userinfo or (url.port or 0) > 65535:
        raise WebFailure("address")
    try:
        addresses = list(dict.fromkeys(resolver(url.raw_host.decode())))
    except (OSError, UnicodeError) as error:
        raise WebFailure("unknown_host") from error
    port = url.port or (443 if url.scheme == "https" else 80)
    if url.host not in allowed and f"{url.host}:{port}" not in allowed and not all(map(is_public, addresses)):
        raise WebFailure("private")
    return addresses


@cache
def certificates() -> ssl.SSLContext:
    return httpx.create_ssl_context()


@dataclass(frozen=True)
class Downloaded:
    url: str
    """The final address, after redirects."""
    media_type: str
    charset: str | None
    data: bytes


class Downloader:
    def __init__(self, resolver: Resolver = resolve) -> None:
        self._resolver = resolver
        self._hosts: WeakValueDictionary[bytes, threading.Semaphore] = WeakValueDictionary()
        self._lock = threading.Lock()

    def get(self, address: str, limits: WebSettings) -> Downloaded:
        left = limits.seconds
        try:
            url = httpx.URL(address)
            for _ in range(MOST_REDIRECTS + 1):
                with self._slots(url, limits):
                    began = time.monotonic()
                    addresses = checked_addresses(url, limits.allowed_hosts, self._resolver)
                    # Only cancellation bounds a server that sends its reply a byte at a time.
                    reply = asyncio.run(asyncio.wait_for(_get(url, addresses, limits.megabytes), left))
                    left -= time.monotonic() - began
                if isinstance(reply, Downloaded):
                    return reply
                url = reply
        except (TimeoutError, httpx.TimeoutException) as error:
            raise WebFailure("slow", f"{limits.seconds:g}") from error
        except (httpx.InvalidURL, ValueError) as error:
            raise WebFailure("address") from error
        except (httpx.HTTPError, OSError) as error:
            raise WebFailure("unreachable") from error
        raise WebFailure("redirects")

    def _slots(self, url: httpx.URL, limits: WebSettings) -> threading.Semaphore:
        with self._lock:
            return self._hosts.setdefault(url.netloc, threading.Semaphore(limits.requests_per_host))


async def _get(url: httpx.URL, addresses: list[str], megabytes: float) -> Downloaded | httpx.URL:
    """The body, or where it has moved to."""
    # Each request has its own transport, so no proxy resolves the name again and no connection serves two
    # names.
    async with httpx.AsyncHTTPTransport(verify=certificates()) as transport:
        reply = await _connect(transport, url, addresses)
        if reply.has_redirect_location:
            return url.join(reply.headers["location"])
        if reply.status_code != 200:
            raise WebFailure.of_status(reply.status_code)
        if reply.headers.get("content-encoding", "").lower() not in ENCODINGS:
            raise WebFailure("format")
        data = bytearray()
        async for chunk in reply.aiter_bytes():
            data += chunk
            if len(data) > megabytes * 1e6:
                raise WebFailure("large", f"{megabytes:g}")
    media_type = reply.headers.get("content-type", "").partition(";")[0].strip().lower()
    return Downloaded(str(url.copy_with(fragment=None)), media_type, reply.charset_encoding, bytes(data))


async def _connect(
    transport: httpx.AsyncHTTPTransport, url: httpx.URL, addresses: list[str]
) -> httpx.Response:
    """Connect to a checked IP address, while the Host header and the certificate check use the name."""
    request = httpx.Request(
        "GET",
        url.copy_with(host=addresses[0]),
        headers={**HEADERS, "Host": url.netloc.decode()},
        extensions={"sni_hostname": url.raw_host.decode(), "timeout": {"connect": CONNECT_SECONDS}},
    )
    try:
        return await transport.handle_async_request(request)
    except (httpx.ConnectError, httpx.ConnectTimeout):
        if len(addresses) == 1:
            raise
        return await _connect(transport, url, addresses[1:])
