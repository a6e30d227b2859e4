"""Signing in to a mailbox by OAuth: Microsoft 365 by device code, and Gmail by a redirect to loopback.

Google's device flow does not allow the mail scope.
"""

import re
import secrets
import time
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal
from urllib.parse import parse_qsl, urlsplit

from tools.errors import LegajoError

if TYPE_CHECKING:
    from authlib.integrations.httpx_client import OAuth2Client

ProviderName = Literal["microsoft", "google"]
SECONDS = 20
DEVICE_GRANT = "urn:ietf:params:oauth:grant-type:device_code"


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


def begin(grant: Grant, user: str, port: int = 1) -> SignIn:
    """Google sends the browser to `port` on loopback. If nothing listens, the user pastes the address."""
    provider = PROVIDERS[grant.provider]
    if grant.provider == "microsoft":
        form = {"client_id": grant.client_id, "scope": provider.scope}
        reply = _post(grant, provider.start_url, form, "device_code", "user_code", "verification_uri")
        proof = {"device_code": reply["device_code"]}
        return SignIn(grant, reply["verification_uri"], reply["user_code"], reply.get("interval", 5), proof)
    proof = {"code_verifier": secrets.token_urlsafe(48), "redirect_uri": f"http://127.0.0.1:{port}/"}
    with _client(grant) as client:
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
    proof = dict(started.proof)
    if state := proof.pop("state", None):
        answer = dict(parse_qsl(urlsplit(redirected.strip().replace("[", "").replace("]", "")).query))
        if answer.get("state") != state:
            raise LegajoError("That is not the address that this sign-in ended at. Copy all of it.")
        if "code" not in answer:
            raise _refusal(answer)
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
    form = {**form, "client_id": grant.client_id}
    if grant.client_secret:
        form["client_secret"] = grant.client_secret
    return _post(grant, PROVIDERS[grant.provider].token_url, form, "access_token", *needed)


def _post(grant: Grant, url: str, form: dict[str, str], *needed: str) -> dict[str, Any]:
    import httpx

    url = url.format(tenant=grant.tenant)
    try:
        response = httpx.post(url, data=form, timeout=SECONDS)
        if response.status_code >= 500 or response.status_code == 429:
            response.raise_for_status()
        reply = dict(response.json())
    except (httpx.HTTPError, ValueError, TypeError):
        raise LegajoError("{host} does not answer. Try again later.", host=urlsplit(url).hostname) from None
    if reply.get("error") in ("authorization_pending", "slow_down"):
        raise NotYet(reply["error"] == "slow_down")
    if not all(reply.get(name) for name in needed):
        raise _refusal(reply)
    return reply


def _refusal(reply: dict[str, Any]) -> LegajoError:
    cause = " ".join(str(reply.get("error_description") or reply.get("error") or "?").split())[:200]
    return LegajoError("The provider refused the sign-in ({cause}). Sign in again.", cause=cause)


def _client(grant: Grant) -> "OAuth2Client":
    from authlib.integrations.httpx_client import OAuth2Client

    return OAuth2Client(grant.client_id, code_challenge_method="S256")
