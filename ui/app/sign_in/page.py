"""The HTML of the sign-in and sign-out pages, and the notices that say why a sign-in failed."""

from importlib.resources import files
from urllib.parse import quote, urlencode

import htpy as h
from markupsafe import Markup
from starlette.responses import HTMLResponse

from tools.messages import say
from tools.result import Language
from tools.storage.accounts import UnknownSignIn
from ui.app.sign_in.provider import ProviderFailed
from ui.app.visit import LANGUAGES

LANGUAGE_COOKIE = "legajo-language"
STYLE = Markup(files(__package__).joinpath("sign_in.css").read_text())
MARK = "data:image/svg+xml," + quote(files("ui.app").joinpath("mark.svg").read_text())
HEADERS = {
    # Without `form-action`, which browsers also apply to the redirect to the provider.
    "Content-Security-Policy": "default-src data: 'unsafe-inline'; frame-ancestors 'none'; base-uri 'none'",
    "Cache-Control": "no-store",
}
LONGEST_REMARK = 400


class SignInPage:
    def __init__(self, language: str | None) -> None:
        self.language: Language = "es" if language == "es" else "en"

    def t(self, english: str, /, **parts: str) -> str:
        return say(self.language, english, **parts)

    def way_in(
        self, asked: str, why: h.Node, *, provider: bool, token: bool, other_account: bool
    ) -> HTMLResponse:
        t = self.t
        switch = h.nav(aria_label=t("Language"))[
            (
                h.a(
                    href=f"sign-in?{urlencode({'next': asked, 'language': one})}",
                    aria_current=one == self.language and "true",
                )[one.upper()]
                for one in LANGUAGES
            )
        ]
        another = t("Use another account")
        by_provider = h.form(action="provider")[
            h.input(type="hidden", name="next", value=asked),
            h.button[t("Sign in")],
            other_account and h.button(".plain", name="afresh")[another],
        ]
        by_token = h.form(action=f"sign-in?{urlencode({'next': asked})}", method="post")[
            h.label(for_="token")[t("Your access token")],
            h.input("#token", name="token", type="password", required=True, autofocus=not provider),
            h.button[t("Use the token") if provider else t("Sign in")],
            h.small[t("An administrator gives you one.")],
        ]
        if provider:
            by_token = h.details[h.summary[t("Use a token instead")], by_token]
        purpose = t("Sign in to ask what your firm knows.")
        return self._whole(switch, h.p[purpose], why, provider and by_provider, token and by_token)

    def way_out(self, at_once: bool) -> HTMLResponse:
        form = h.form(action="sign-out", method="post")[h.button[self.t("Sign out")]]
        leaving = h.p[self.t("Signing out…")]
        script = h.script[Markup("document.forms[0].submit()")]
        return self._whole([leaving, h.div(hidden=True)[form], script] if at_once else form)

    def unavailable(self) -> HTMLResponse:
        sentence = self.t(
            "Legajo cannot read its database. Try again; if it happens again, the server's log says why."
        )
        return self._whole(_alert(sentence), status=503)

    def ended(self) -> h.Node:
        return h.div(".notice", role="status")[self.t("Your session has ended.")]

    def left_here_only(self) -> h.Node:
        return _alert(
            self.t(
                "You are signed out of Legajo, but your firm's sign-in service is not answering, so you may"
                " still be signed in there. On a shared computer, close the browser."
            )
        )

    def bad_token(self) -> h.Node:
        return _alert(
            self.t("This token is unknown, expired or revoked, or its user is disabled. Ask for a new one.")
        )

    def disabled(self) -> h.Node:
        return _alert(self.t("Your user is disabled. Ask an administrator to enable it."))

    def stale(self) -> h.Node:
        return _alert(
            self.t("That sign-in has expired, was already used, or began in another browser. Try again.")
        )

    def provider_failed(self, failure: ProviderFailed) -> h.Node:
        sentences = {
            "down": self.t(
                "Your firm's sign-in service is not answering. Try again in a few minutes, and if it goes"
                " on, tell an administrator."
            ),
            "denied": self.t(
                "Your firm's sign-in service did not let you in, or you cancelled. Try again, or ask an"
                " administrator for access to Legajo."
            ),
            "misconfigured": self.t(
                "Legajo could not complete the sign-in with your firm's sign-in service. If it happens"
                " again, ask an administrator to check how Legajo is registered there."
            ),
        }
        return _alert(sentences[failure.how], failure.said and h.pre[failure.said[:LONGEST_REMARK]])

    def unknown(self, stranger: UnknownSignIn, from_entra: bool) -> h.Node:
        t, email = self.t, stranger.email
        if not email:
            cause = t("The sign-in service gave no email for you.")
        elif stranger.verified:
            cause = t("You signed in as {email}.", email=email)
        else:
            cause = t("The sign-in service does not confirm that {email} is yours.", email=email)
        remedy = t("Send this identity to an administrator, to put on your user:")
        for_everyone = t(
            "To spare everyone else this, the administrator can add the optional claims email and xms_edov"
            " to Legajo's ID token in Microsoft Entra ID."
        )
        return _alert(
            " ".join([t("No user here has your sign-in."), cause, remedy]),
            h.pre(".identity")[stranger.identity],
            from_entra and not stranger.verified and h.small[for_everyone],
        )

    def _whole(self, *parts: h.Node, status: int = 200) -> HTMLResponse:
        head = h.head[
            h.meta(name="viewport", content="width=device-width, initial-scale=1"),
            h.title["Legajo"],
            h.link(rel="icon", href=MARK),
            h.style[STYLE],
        ]
        page = h.html(lang=self.language)[head, h.body[h.main(".sign-in")[h.h1["Legajo"], parts]]]
        return HTMLResponse(str(page), status, HEADERS)


def _alert(*parts: h.Node) -> h.Element:
    return h.div(".notice.bad", role="alert")[parts]
