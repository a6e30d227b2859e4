"""Signing in to a mailbox by OAuth: Microsoft 365 by device code, and Gmail by a redirect to loopback.

Google's device flow does not allow the mail scope.
"""

import re
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, Literal
from urllib.parse import parse_qsl, urlsplit

from tools.errors import LegajoError

ProviderName = Literal["microsoft", "google"]
SECONDS = 20
UNUSED_PORT = 53682
DEVICE_GRANT = "urn:ietf:params:oauth:grant-type:device_code"
_PROOFS = "device_code", "code_verifier", "redirect_uri", "state"


@dataclass(frozen=True)
class Provider:
    start_url: str
    token_url: str
    scope: str


_MICROSOFT = "https://login.microsoftonline.com/{tenant}/oauth2/v2.0"
PROVIDERS: dict[str, Provider] = {
    "microsoft": Provider(
        f"{_MICROSOFT}/devicecode",
        f"{_MICROSOFT}/token",
        "https://outlook.office.com/IMAP.AccessAsUser.All offline_access",
    ),
    "google": Provider(
        "https://accounts.google.com/o/oauth2/v2/auth",
        "https://oauth2.googleapis.com/token",
        "https://mail.google.com/",
    ),
}


@dataclass(frozen=True)
class Grant:
    """The firm's application at a provider and, once the user has signed in, their refresh token."""

    provider: ProviderName
    client_id: str
    client_secret: str = field(default="", repr=False)
    tenant: str = "organizations"
    refresh_token: str = field(default="", repr=False)

    def __post_init__(self) -> None:
        if self.provider not in PROVIDERS or not self.client_id.strip():
            raise LegajoError("To sign in with Microsoft or Google, give your application's client id.")
        if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9.-]*", self.tenant):
            raise LegajoError("A tenant is an id or a domain, such as firm.onmicrosoft.com.")


@dataclass(frozen=True)
class SignIn:
    """A sign-in that has begun. The user opens `url`, and at Microsoft types `user_code` there."""

    grant: Grant
    url: str
    user_code: str = ""
    interval: int = 5
    """The seconds to leave between two calls of `finish`."""
    proof: dict[str, str] = field(default_factory=dict, repr=False)


class NotYet(LegajoError):
    def __init__(self, slow_down: bool = False) -> None:
        super().__init__("The sign-in is not finished. Finish it in the browser, and try again.")
        self.slow_down = slow_down


def begin(grant: Grant, user: str, port: int = UNUSED_PORT) -> SignIn:
    """Google sends the browser to `port` on loopback. If nothing listens, the user pastes the address."""
    provider = PROVIDERS[grant.provider]
    if grant.provider == "microsoft":
        form = {"client_id": grant.client_id, "scope": provider.scope}
        with _client(grant, url := provider.start_url.format(tenant=grant.tenant)) as client:
            reply = client.request("POST", url, data=form, withhold_token=True).json()
        _whole(reply, "device_code", "user_code", "verification_uri")
        proof = {"device_code": reply["device_code"]}
        return SignIn(grant, reply["verification_uri"], reply["user_code"], reply.get("interval", 5), proof)
    proof = {"code_verifier": secrets.token_urlsafe(48), "redirect_uri": f"http://127.0.0.1:{port}/"}
    with _client(grant, provider.start_url) as client:
        url, state = client.create_authorization_url(
            provider.start_url,
            scope=provider.scope,
            login_hint=user,
            access_type="offline",
            prompt="consent",
            **proof,
        )
    return SignIn(grant, url, proof={**proof, "state": state})


def finish(started: SignIn, redirected: str = "") -> Grant:
    """`redirected` is the address that Google sent the browser to."""
    proof = {name: value for name, value in started.proof.items() if name in _PROOFS}
    if state := proof.pop("state", None):
        answer = dict(parse_qsl(redirected.strip().partition("?")[2]))
        if answer.get("state") != state:
            raise LegajoError("That is not the address that this sign-in ended at. Copy all of it.")
        if "code" not in answer:
            raise _refusal(answer.get("error"))
        form = {"grant_type": "authorization_code", "code": answer["code"], **proof}
    else:
        form = {"grant_type": DEVICE_GRANT, **proof}
    return replace(started.grant, refresh_token=_token(started.grant, form, "refresh_token")["refresh_token"])


def refresh(grant: Grant) -> tuple[str, float, Grant]:
    """An access token, when it expires, and the grant to keep: a provider may replace the refresh token."""
    reply = _token(grant, {"grant_type": "refresh_token", "refresh_token": grant.refresh_token})
    kept = replace(grant, refresh_token=reply.get("refresh_token") or grant.refresh_token)
    return reply["access_token"], time.time() + float(reply.get("expires_in", 0)), kept


def _token(grant: Grant, form: dict[str, str], *needed: str) -> dict[str, Any]:
    url = PROVIDERS[grant.provider].token_url.format(tenant=grant.tenant)
    with _client(grant, url) as client:
        return _whole(client.fetch_token(url, **form), "access_token", *needed)


def _whole(reply: dict[str, Any], *needed: str) -> dict[str, Any]:
    if not all(reply.get(name) for name in needed):
        raise _refusal(reply.get("error_description") or reply.get("error"))
    return reply


def _refusal(cause: str | None) -> LegajoError:
    cause = " ".join(str(cause or "?").split())[:200]
    return LegajoError("The provider refused the sign-in ({cause}). Sign in again.", cause=cause)


@contextmanager
def _client(grant: Grant, url: str) -> Iterator[Any]:
    """Whatever goes wrong in the block with a request to `url` is raised as a `LegajoError`."""
    from authlib.common.errors import AuthlibBaseError
    from authlib.integrations.httpx_client import OAuth2Client
    from httpx2 import HTTPError

    try:
        with OAuth2Client(
            grant.client_id,
            grant.client_secret or None,
            token_endpoint_auth_method="client_secret_post" if grant.client_secret else "none",
            code_challenge_method="S256",
            timeout=SECONDS,
        ) as client:
            yield client
    except AuthlibBaseError as error:
        if error.error in ("authorization_pending", "slow_down"):
            raise NotYet(error.error == "slow_down") from None
        raise _refusal(error.description or error.error) from None
    except (HTTPError, ValueError):
        raise LegajoError("{host} does not answer. Try again later.", host=urlsplit(url).hostname) from None
