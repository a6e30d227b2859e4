"""What all visitors share: the workspace that this process serves, its address, and its cookies."""

import threading
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from starlette.requests import HTTPConnection
from starlette.responses import Response

from legajo import Legajo
from tools.settings import Settings

SESSION = "session"


class Cookies:
    def __init__(self, url: str) -> None:
        address = urlsplit(url)
        self._secure = address.scheme == "https"
        # `__Host-` keeps a neighbouring subdomain from setting one. Apps on two ports share their cookies.
        host, port = "__Host-" * self._secure, f"{address.port}-" if address.port else ""
        self._prefix = f"{host}legajo-{port}"

    def get(self, request: HTTPConnection, name: str) -> str:
        return request.cookies.get(self._prefix + name, "")

    def set(self, response: Response, name: str, value: str, seconds: int) -> None:
        """Set a cookie, SameSite=Lax since links in mail and the provider's answer come from elsewhere."""
        response.set_cookie(
            self._prefix + name, value, seconds, secure=self._secure, httponly=True, samesite="lax"
        )

    def delete(self, response: Response, name: str) -> None:
        self.set(response, name, "", 0)


@dataclass
class Host:
    legajo: Legajo
    own: Settings
    """The settings of the user's own workspace, which can be opened from the demo."""
    url: str
    """The address at which people open the app."""
    private: bool
    """Whether only this machine can reach the app."""
    _other: Legajo | None = field(default=None, init=False)

    @property
    def came_from_demo(self) -> bool:
        return self._other is not None

    @property
    def has_provider(self) -> bool:
        return bool(self.legajo.settings.oidc_issuer)

    @property
    def cookies(self) -> Cookies:
        return Cookies(self.url)

    def visitor(self, session: str) -> Legajo | None:
        """The `Legajo` facade acting as the session's user. None if the visitor must sign in."""
        legajo = self.legajo
        if self.private and not legajo.accounts.users_exist():
            return legajo
        user = legajo.accounts.signed_in(session)
        return legajo.as_user(user) if user else None

    def warm_up(self) -> None:
        threading.Thread(target=_warm_up, args=[self.legajo], name="legajo-warm-up", daemon=True).start()

    def switch(self) -> None:
        """Switch from the demo to the user's own workspace, or back."""
        self.legajo, self._other = self._other or Legajo.open(self.own), self.legajo
        self.warm_up()


def _warm_up(legajo: Legajo) -> None:
    legajo.sources.warm_up()
    legajo.chat.warm_up()
