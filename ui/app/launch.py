"""Starting the app. Streamlit's options are passed here, so that they hold wherever Legajo is installed."""

import tomllib
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.resources import files
from threading import Thread
from urllib.parse import urlsplit

import streamlit as st
from starlette.middleware import Middleware

from legajo import Legajo
from tools.errors import EnglishError, LegajoError, NotAllowed
from tools.messages import EnglishText
from tools.models.providers import is_web_address
from tools.readers.options import MAX_FILE_BYTES, MB
from tools.settings import Settings
from ui.app import frame
from ui.app.host import Host
from ui.app.middleware.gate import Gate
from ui.app.middleware.guard import SESSION_HEADER, Guard
from ui.app.middleware.presses import PressesFirst
from ui.app.sign_in.routes import SignInRoutes, unavailable
from ui.app.streamlit_internals import user_header_option
from ui.loopback import free_address, is_loopback

LOOPBACK = ("localhost", "127.0.0.1", "::1")


def check(legajo: Legajo, address: str, port: int) -> str:
    """Refuse an unsafe or incomplete set-up before listening. Returns the address for people to open."""
    settings = legajo.settings
    oidc = (settings.oidc_issuer, settings.oidc_client_id, settings.oidc_client_secret)
    if any(oidc) and not all(oidc):
        raise EnglishError(
            "Sign-in is half set up. Set LEGAJO_OIDC_ISSUER, LEGAJO_OIDC_CLIENT_ID and"
            " LEGAJO_OIDC_CLIENT_SECRET, or none of them."
        )
    for url in filter(None, (settings.public_url, settings.oidc_issuer)):
        if not is_web_address(url):
            raise EnglishError(f"{url} is not a web address. Write it as https://legajo.firm.example.")
    exposed = not _is_private(settings, address)
    if exposed and not (all(oidc) and settings.public_url and legajo.accounts.users_exist()):
        raise NotAllowed(
            EnglishText(
                "Beyond this machine the app needs sign-in. Add users with `legajo users add`, and set"
                " LEGAJO_OIDC_ISSUER, LEGAJO_OIDC_CLIENT_ID, LEGAJO_OIDC_CLIENT_SECRET and LEGAJO_PUBLIC_URL."
            )
        )
    if exposed and not any(
        (user.email or user.identity) and not user.disabled for user in legajo.accounts.users()
    ):
        raise NotAllowed(
            EnglishText(
                "Nobody could sign in, since no enabled user has an email. Give one theirs with"
                " `legajo users set NAME --email ADDRESS`."
            )
        )
    local = free_address(address, port)
    return (settings.public_url or local).rstrip("/")


def run(legajo: Legajo, own: Settings, address: str, port: int, url: str, open_browser: bool) -> None:
    settings = legajo.settings
    host = Host(legajo, own, url, _is_private(settings, address))

    @asynccontextmanager
    async def lifespan(_: st.App) -> AsyncIterator[None]:
        host.warm_up()
        if open_browser:
            Thread(target=webbrowser.open, args=[url], daemon=True).start()
        yield

    def draw() -> None:
        frame.draw(host)

    app = st.App(
        draw,
        routes=SignInRoutes(host).routes(),
        lifespan=lifespan,
        middleware=[
            Middleware(Gate, hosts={*LOOPBACK, urlsplit(url).hostname or ""}),
            Middleware(PressesFirst),
            # Innermost, so that a press that was held back is checked when it is let through.
            Middleware(Guard, host=host),
        ],
        exception_handlers={LegajoError: unavailable},
        on_script_error=frame.explain,
    )
    options = tomllib.loads(files(__package__).joinpath("streamlit.toml").read_text())
    listening = {"server.address": address, "server.port": port, "server.corsAllowedOrigins": [url]}
    options["server.maxUploadSize"] = MAX_FILE_BYTES // MB
    options |= user_header_option(SESSION_HEADER, "session")
    app.run(config=options | listening)


def _is_private(settings: Settings, address: str) -> bool:
    """Whether only this machine can reach the app. A public URL means a proxy, which exposes loopback."""
    return is_loopback(address) and is_loopback(urlsplit(settings.public_url or "").hostname or address)
