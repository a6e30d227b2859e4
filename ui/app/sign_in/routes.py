"""The sign-in and sign-out routes. They are plain pages, so that Streamlit only meets signed-in people."""

import logging
from base64 import urlsafe_b64decode, urlsafe_b64encode
from urllib.parse import urlencode, urlsplit

import htpy as h
from anyio.to_thread import run_sync
from starlette.requests import HTTPConnection, Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from legajo import Legajo
from tools.errors import NotAllowed
from tools.storage.accounts import UnknownSignIn
from tools.storage.browser_sessions import TOKEN_SECONDS
from ui.app.host import SESSION, Host
from ui.app.sign_in.page import LANGUAGE_COOKIE, SignInPage
from ui.app.sign_in.provider import OidcProvider, ProviderFailed, SignInAttempt, refusal
from ui.app.visit import LANGUAGES, session

SIGN_IN, TO_PROVIDER, CALLBACK, SIGN_OUT = PATHS = ("/sign-in", "/provider", "/oauth2callback", "/sign-out")
ATTEMPT_SECONDS = 1800
LONGEST_LINK = 1000
"""The address to return to is kept in a cookie during sign-in, so it must be short."""
YEAR_SECONDS = 365 * 86_400

log = logging.getLogger(__name__)


def identify(host: Host) -> Legajo | None:
    """The facade as the visitor. None if their session has just ended: the guard then reloads the tab."""
    return host.visitor(session())


def ask_to_sign_in(host: Host, request: HTTPConnection) -> Response:
    path, query = request.scope["path"], request.scope["query_string"].decode("latin-1")
    return _go(host, f"{SIGN_IN}?{urlencode({'next': f'{path}?{query}' if query else path})}")


def unavailable(request: HTTPConnection, error: Exception) -> Response:
    """The page for a workspace that cannot be read.

    The cause is only logged, since it names the workspace's folder and the visitor is not known.
    """
    log.error("%s", error)
    return SignInPage(request.cookies.get(LANGUAGE_COOKIE)).unavailable()


class SignInRoutes:
    def __init__(self, host: Host) -> None:
        self._host, self._cookies = host, host.cookies

    def routes(self) -> list[Route]:
        return [
            Route(SIGN_IN, self.show),
            Route(SIGN_IN, self.take_token, methods=["POST"]),
            Route(TO_PROVIDER, self.send_to_provider),
            Route(CALLBACK, self.return_from_provider),
            Route(SIGN_OUT, self.leave),
            Route(SIGN_OUT, self.sign_out, methods=["POST"]),
        ]

    async def show(self, request: Request) -> Response:
        cookie, asked = self._cookies.get(request, SESSION), _asked(request)
        if await run_sync(self._host.visitor, cookie):
            return _go(self._host, asked)
        page = await self._page(request)
        response = self._way_in(page, asked, page.ended() if cookie else None)
        if request.query_params.get("language") in LANGUAGES:
            response.set_cookie(LANGUAGE_COOKIE, page.language, YEAR_SECONDS)
        return response

    async def take_token(self, request: Request) -> Response:
        if not self._host.private:
            return await self.show(request)
        async with request.form(max_files=0, max_fields=5) as form:
            token = str(form.get("token", ""))
        try:
            secret = await run_sync(self._host.legajo.accounts.sign_in_with_token, token)
        except NotAllowed:
            page = await self._page(request)
            return self._way_in(page, _asked(request), page.bad_token())
        return await self._let_in(request, secret, _asked(request))

    async def send_to_provider(self, request: Request) -> Response:
        if not self._host.has_provider:
            return await self.show(request)
        asked, query = _asked(request), dict(request.query_params)
        if request.url.hostname != urlsplit(self._host.url).hostname:
            # The provider answers at the app's own address, where a cookie set for `localhost` is not seen.
            return RedirectResponse(f"{self._host.url}{TO_PROVIDER}?{urlencode(query)}", 303)
        try:
            address, attempt = await self._provider().begin(asked, afresh="afresh" in query)
        except ProviderFailed as failure:
            page = await self._page(request)
            return self._way_in(page, asked, page.provider_failed(failure))
        response = RedirectResponse(address, 303)
        kept = urlsafe_b64encode(attempt.model_dump_json().encode()).decode()
        self._cookies.set(response, f"attempt-{attempt.state}", kept, ATTEMPT_SECONDS)
        return response

    async def return_from_provider(self, request: Request) -> Response:
        answer = request.query_params
        if not (self._host.has_provider and ("code" in answer or "error" in answer)):
            # The provider also sends people here after signing them out.
            return _go(self._host, SIGN_IN)
        page, name = await self._page(request), f"attempt-{answer.get('state')}"
        try:
            attempt = SignInAttempt.model_validate_json(urlsafe_b64decode(self._cookies.get(request, name)))
        except ValueError:
            if await run_sync(self._host.visitor, self._cookies.get(request, SESSION)):
                return _go(self._host, "/")
            # Anyone can write such a link, so its own words are not shown.
            why = page.provider_failed(refusal(answer["error"])) if "error" in answer else page.stale()
            return self._way_in(page, "/", why)
        response = await self._finish(request, page, attempt)
        self._cookies.delete(response, name)
        return response

    async def leave(self, request: Request) -> Response:
        """The page that posts the sign-out.

        The tab must first leave the app, or the guard would reload it on its way to the provider.
        """
        asked_here = request.headers.get("sec-fetch-site") == "same-origin"
        return (await self._page(request)).way_out(at_once=asked_here)

    async def sign_out(self, request: Request) -> Response:
        id_token = await run_sync(self._host.legajo.accounts.sign_out, self._cookies.get(request, SESSION))
        response = _go(self._host, SIGN_IN)
        if id_token and self._host.has_provider:
            try:
                if address := await self._provider().way_out(id_token):
                    response = RedirectResponse(address, 303)
            except ProviderFailed:
                page = await self._page(request)
                response = self._way_in(page, "/", page.left_here_only())
        self._cookies.delete(response, SESSION)
        return response

    async def _finish(self, request: Request, page: SignInPage, attempt: SignInAttempt) -> Response:
        try:
            claims, id_token = await self._provider().finish(attempt, request.query_params)
            secret = await run_sync(self._host.legajo.accounts.sign_in, claims, id_token)
        except ProviderFailed as failure:
            return self._way_in(page, attempt.asked, page.provider_failed(failure))
        except UnknownSignIn as stranger:
            why = page.unknown(stranger, from_entra="tid" in claims)
        except NotAllowed:
            why = page.disabled()
        else:
            return await self._let_in(request, secret, attempt.asked)
        return self._way_in(page, attempt.asked, why, other_account=True)

    async def _let_in(self, request: Request, secret: str, asked: str) -> Response:
        """Set the new session's cookie, and end the session that this browser had, in all its tabs."""
        if earlier := self._cookies.get(request, SESSION):
            await run_sync(self._host.legajo.accounts.sign_out, earlier)
        response = _go(self._host, asked)
        self._cookies.set(response, SESSION, secret, TOKEN_SECONDS)
        return response

    def _way_in(self, page: SignInPage, asked: str, why: h.Node, other_account: bool = False) -> Response:
        host = self._host
        return page.way_in(
            asked, why, provider=host.has_provider, token=host.private, other_account=other_account
        )

    async def _page(self, request: Request) -> SignInPage:
        chosen = request.query_params.get("language") or request.cookies.get(LANGUAGE_COOKIE)
        if chosen not in LANGUAGES:
            chosen = await run_sync(lambda: self._host.legajo.region.language)
        return SignInPage(chosen)

    def _provider(self) -> OidcProvider:
        return OidcProvider(self._host.legajo.settings, self._host.url + CALLBACK)


def _asked(request: Request) -> str:
    """The page to return to after signing in."""
    asked = request.query_params.get("next", "/")
    return asked if len(asked.encode()) <= LONGEST_LINK else "/"


def _go(host: Host, page: str) -> Response:
    """Redirect to a page of the app, and never elsewhere: two leading slashes would name another site."""
    return RedirectResponse(urlsplit(host.url).path + "/" + page.lstrip("/"), 303)
