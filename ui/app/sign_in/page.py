"""The HTML of the sign-in and sign-out pages, and the notices that say why a sign-in failed."""

from importlib.resources import files
from urllib.parse import quote, urlencode

import htpy as h
from markupsafe import Markup
from starlette.responses import HTMLResponse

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
        self.language = "es" if language == "es" else "en"

    def t(self, es: str, en: str) -> str:
        return es if self.language == "es" else en

    def way_in(
        self, asked: str, why: h.Node, *, provider: bool, token: bool, other_account: bool
    ) -> HTMLResponse:
        t = self.t
        switch = h.nav(aria_label=t("Idioma", "Language"))[
            (
                h.a(
                    href=f"sign-in?{urlencode({'next': asked, 'language': one})}",
                    aria_current=one == self.language and "true",
                )[one.upper()]
                for one in LANGUAGES
            )
        ]
        another = t("Usar otra cuenta", "Use another account")
        by_provider = h.form(action="provider")[
            h.input(type="hidden", name="next", value=asked),
            h.button[t("Iniciar sesión", "Sign in")],
            other_account and h.button(".plain", name="afresh")[another],
        ]
        by_token = h.form(action=f"sign-in?{urlencode({'next': asked})}", method="post")[
            h.label(for_="token")[t("Tu token de acceso", "Your access token")],
            h.input("#token", name="token", type="password", required=True, autofocus=not provider),
            h.button[t("Usar el token", "Use the token") if provider else t("Iniciar sesión", "Sign in")],
            h.small[t("Te lo da un administrador.", "An administrator gives you one.")],
        ]
        if provider:
            by_token = h.details[h.summary[t("Entrar con un token", "Use a token instead")], by_token]
        purpose = t(
            "Inicia sesión para consultar lo que sabe tu firma.", "Sign in to ask what your firm knows."
        )
        return self._whole(switch, h.p[purpose], why, provider and by_provider, token and by_token)

    def way_out(self, at_once: bool) -> HTMLResponse:
        form = h.form(action="sign-out", method="post")[h.button[self.t("Cerrar sesión", "Sign out")]]
        leaving = h.p[self.t("Cerrando la sesión…", "Signing out…")]
        script = h.script[Markup("document.forms[0].submit()")]
        return self._whole([leaving, h.div(hidden=True)[form], script] if at_once else form)

    def unavailable(self) -> HTMLResponse:
        sentence = self.t(
            "Legajo no puede leer su base de datos. Inténtalo de nuevo; si se repite, el registro del"
            " servidor dice por qué.",
            "Legajo cannot read its database. Try again; if it happens again, the server's log says why.",
        )
        return self._whole(_alert(sentence), status=503)

    def ended(self) -> h.Node:
        return h.div(".notice", role="status")[self.t("Tu sesión ha terminado.", "Your session has ended.")]

    def left_here_only(self) -> h.Node:
        return _alert(
            self.t(
                "Has salido de Legajo, pero el servicio de acceso de tu firma no responde y tu sesión puede"
                " seguir abierta allí. Si el equipo es compartido, cierra el navegador.",
                "You are signed out of Legajo, but your firm's sign-in service is not answering, so you may"
                " still be signed in there. On a shared computer, close the browser.",
            )
        )

    def bad_token(self) -> h.Node:
        return _alert(
            self.t(
                "Este token no existe, caducó o se revocó, o su usuario está desactivado. Pide otro.",
                "This token is unknown, expired or revoked, or its user is disabled. Ask for a new one.",
            )
        )

    def disabled(self) -> h.Node:
        return _alert(
            self.t(
                "Tu usuario está desactivado. Pide a un administrador que lo active.",
                "Your user is disabled. Ask an administrator to enable it.",
            )
        )

    def stale(self) -> h.Node:
        return _alert(
            self.t(
                "Ese inicio de sesión caducó, ya se usó o empezó en otro navegador. Vuelve a intentarlo.",
                "That sign-in has expired, was already used, or began in another browser. Try again.",
            )
        )

    def provider_failed(self, failure: ProviderFailed) -> h.Node:
        sentences = {
            "down": self.t(
                "El servicio de acceso de tu firma no responde. Inténtalo en unos minutos y, si sigue igual,"
                " avisa a un administrador.",
                "Your firm's sign-in service is not answering. Try again in a few minutes, and if it goes on,"
                " tell an administrator.",
            ),
            "denied": self.t(
                "El servicio de acceso de tu firma no te ha dejado entrar, o cancelaste. Vuelve a intentarlo,"
                " o pide a un administrador acceso a Legajo.",
                "Your firm's sign-in service did not let you in, or you cancelled. Try again, or ask an"
                " administrator for access to Legajo.",
            ),
            "misconfigured": self.t(
                "Legajo no ha podido completar el inicio de sesión con el servicio de acceso de tu firma. Si"
                " se repite, pide a un administrador que revise cómo está registrado allí.",
                "Legajo could not complete the sign-in with your firm's sign-in service. If it happens again,"
                " ask an administrator to check how Legajo is registered there.",
            ),
        }
        return _alert(sentences[failure.how], failure.said and h.pre[failure.said[:LONGEST_REMARK]])

    def unknown(self, stranger: UnknownSignIn, from_entra: bool) -> h.Node:
        t, email = self.t, stranger.email
        if not email:
            cause = t(
                "El servicio de acceso no ha dado tu correo.", "The sign-in service gave no email for you."
            )
        elif stranger.verified:
            cause = t(f"Has entrado como {email}.", f"You signed in as {email}.")
        else:
            cause = t(
                f"El servicio de acceso no confirma que {email} sea tuyo.",
                f"The sign-in service does not confirm that {email} is yours.",
            )
        remedy = t(
            "Envía esta identidad a un administrador, para que la ponga en tu usuario:",
            "Send this identity to an administrator, to put on your user:",
        )
        for_everyone = t(
            "Para que no le pase a nadie más, el administrador puede añadir en Microsoft Entra ID las"
            " notificaciones opcionales email y xms_edov al token de identificación de Legajo.",
            "To spare everyone else this, the administrator can add the optional claims email and xms_edov"
            " to Legajo's ID token in Microsoft Entra ID.",
        )
        return _alert(
            " ".join([t("Ningún usuario tiene tu acceso.", "No user here has your sign-in."), cause, remedy]),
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
