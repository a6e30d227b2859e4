"""Checks on a server's address: whether it is loopback, and whether its port is free."""

import socket
from ipaddress import ip_address

from tools.errors import EnglishError


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def free_address(host: str, port: int) -> str:
    """The URL of a server that is about to listen there. Raises if it could not."""
    ipv6 = ":" in host
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ipv6 else socket.AF_INET).close()
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0].lower()
        raise EnglishError(
            f"Legajo cannot listen on {host}, port {port}: {cause}. Try another --port."
        ) from error
    return f"http://[{host}]:{port}" if ipv6 else f"http://{host}:{port}"
