"""What every adapter does when its service is busy, out of reach or refuses it."""

import logging
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from time import monotonic, sleep
from typing import TypeVar
from urllib.parse import urlsplit

import httpx

from tools.errors import LegajoError
from tools.models.providers import LOOPBACK, host_of
from tools.readers.options import MB
from tools.stopping import Stopped

T = TypeVar("T")

log = logging.getLogger(__name__)

TIMEOUT_SECONDS = 60
FIRST_PAUSE, LONGEST_PAUSE = 0.5, 60.0
MAX_DOWNLOAD_BYTES = 100 * MB
_TRIES = 6
_LONGEST_RATE_LIMIT = 600


class Refused(LegajoError):
    """The service will not have this channel until someone changes how it is set up."""


class Unavailable(LegajoError):
    """Trying again may work. `seconds` is the wait that the service asked for."""

    def __init__(self, service: str, seconds: float = 0) -> None:
        super().__init__("{service} is busy or cannot be reached. Try again later.", service=service)
        self.seconds = seconds


def secure_url(url: str) -> str:
    if not (host_of(url) in LOOPBACK or (host_of(url) and urlsplit(url).scheme == "https")):
        raise Refused("A channel's address must start with https://, unless it is on this machine.")
    return url.rstrip("/")


def retried(call: Callable[[], T]) -> T:
    for failures in range(_TRIES - 1):
        try:
            return call()
        except Unavailable as error:
            if error.seconds > _LONGEST_RATE_LIMIT:
                raise
            sleep(_pause(failures, error))
    return call()


def keep_listening(listen_once: Callable[[], None], stop: threading.Event) -> None:
    """Repeats it until `stop` or a refusal. What failed was not acknowledged, so it is delivered again."""
    failures = 0
    with suppress(Stopped):
        while not stop.is_set():
            started = monotonic()
            try:
                listen_once()
                failures = 0
            except Refused:
                raise
            except Exception as error:
                log.warning(
                    "A channel will try again: %s", error, exc_info=not isinstance(error, LegajoError)
                )
                failures = 0 if monotonic() - started > LONGEST_PAUSE * 2 else failures
                stop.wait(_pause(failures, error))
                failures += 1


def download(service: str, url: str, headers: Mapping[str, str] | None = None) -> bytes:
    """No redirect is followed, and no error holds the address, as either could give a token away."""
    data = bytearray()
    try:
        with httpx.stream("GET", url, headers=headers, timeout=TIMEOUT_SECONDS) as reply:
            if reply.status_code == 429 or reply.is_server_error:
                raise Unavailable(service, retry_after(reply.headers))
            if not reply.is_success:
                raise no_file(service)
            for piece in reply.iter_bytes():
                data += piece
                if len(data) > MAX_DOWNLOAD_BYTES:
                    raise too_large(service, MAX_DOWNLOAD_BYTES)
    except httpx.HTTPError:
        raise Unavailable(service) from None
    return bytes(data)


def retry_after(headers: Mapping[str, str]) -> int:
    return int(seconds) if (seconds := headers.get("Retry-After", "")).isdecimal() else 0


def no_file(service: str) -> LegajoError:
    return LegajoError("{service} did not hand over the file. Add it in the app.", service=service)


def too_large(service: str, most_bytes: int) -> LegajoError:
    return LegajoError(
        "A file over {size} MB cannot go through {service}. Use the app.",
        size=most_bytes // MB,
        service=service,
    )


def rejected(service: str, cause: object) -> LegajoError:
    return LegajoError("{service} turned the request down: {cause}.", service=service, cause=cause)


def _pause(failures: int, error: Exception) -> float:
    asked = error.seconds if isinstance(error, Unavailable) else 0
    return max(asked, min(FIRST_PAUSE * 2.0 ** min(failures, 20), LONGEST_PAUSE))
