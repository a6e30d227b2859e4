"""Talking to the firm's OpenID Connect provider."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Literal

import httpx2
from authlib.common.errors import AuthlibBaseError
from authlib.integrations.starlette_client import OAuth, StarletteOAuth2App
from pydantic import BaseModel

from tools.settings import Settings

WAIT_SECONDS = 10

log = logging.getLogger(__name__)


class ProviderFailed(Exception):
    def __init__(self, how: Literal["down", "denied", "misconfigured"], said: str = "") -> None:
        self.how, self.said = how, said


class SignInAttempt(BaseModel):
    """What the browser keeps while it is at the provider."""

    state: str
    nonce: str
    code_verifier: str
    asked: str
    """The page to come back to."""


class OidcProvider:
    """The OpenID Connect client.

    One is made for each request, so that a provider that is down is noticed before anyone is sent there.
    """

    def __init__(self, settings: Settings, callback: str) -> None:
        secret, self._callback = settings.oidc_client_secret, callback
        self._client: StarletteOAuth2App = OAuth().register(
            "provider",
            client_id=settings.oidc_client_id,
            client_secret=secret and secret.get_secret_value(),
            server_metadata_url=f"{str(settings.oidc_issuer).rstrip('/')}/.well-known/openid-configuration",
            client_kwargs={
                "scope": "openid email profile",
                "code_challenge_method": "S256",
                "timeout": WAIT_SECONDS,
            },
        )

    async def begin(self, asked: str, afresh: bool) -> tuple[str, SignInAttempt]:
        """The address to send the browser to, and the attempt for it to keep.

        `afresh` asks for a password even of someone who is signed in at the provider.
        """
        with _explained():
            prompt = "login" if afresh else "select_account"
            begun = await self._client.create_authorization_url(self._callback, prompt=prompt)
        return begun["url"], SignInAttempt(**begun, asked=asked)

    async def finish(
        self, attempt: SignInAttempt, answer: Mapping[str, str]
    ) -> tuple[Mapping[str, Any], str]:
        """The verified claims, and the ID token that carries them."""
        if error := answer.get("error"):
            raise refusal(error, answer.get("error_description") or error)
        with _explained():
            token = await self._client.fetch_access_token(
                self._callback, code=answer.get("code", ""), code_verifier=attempt.code_verifier
            )
            claims = await self._client.parse_id_token(token, attempt.nonce)
        if not claims:
            raise ProviderFailed("misconfigured", "no id_token")
        return claims, token["id_token"]

    async def way_out(self, id_token: str) -> str | None:
        """Where to send the browser to sign out there too, if the provider has such a page."""
        with _explained():
            if not (await self._client.load_server_metadata()).get("end_session_endpoint"):
                return None
            client_id = self._client.client_id
            leaving = await self._client.create_logout_url(self._callback, id_token, client_id=client_id)
        return str(leaving["url"])


def refusal(error: str | None, said: str = "") -> ProviderFailed:
    """The failure that one of OAuth's error codes stands for."""
    if error in ("server_error", "temporarily_unavailable"):
        return ProviderFailed("down", said)
    return ProviderFailed("denied" if error == "access_denied" else "misconfigured", said)


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (httpx2.HTTPError, AuthlibBaseError, ValueError, RuntimeError) as error:
        log.warning("The sign-in provider failed: %s: %s", type(error).__name__, error)
        if isinstance(error, httpx2.HTTPStatusError):
            status = error.response.status_code
            raise ProviderFailed("down" if status >= 500 else "misconfigured", f"HTTP {status}") from error
        if isinstance(error, httpx2.HTTPError):
            raise ProviderFailed("down") from error
        raise refusal(getattr(error, "error", None), str(error)) from error
