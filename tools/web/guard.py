"""Keeping fetches on the public internet: a search result must not open the firm's own network."""

import socket
from collections.abc import Callable, Sequence
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import httpx

from tools.web.failures import WebFailure

Resolver = Callable[[str], list[str]]
_NAT64 = ip_network("64:ff9b::/96")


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
    """Connect to these and never to the name, which could resolve differently a second time."""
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
