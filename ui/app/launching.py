"""Starting the app. Its settings are given here, so that they hold wherever Legajo is installed."""

import secrets
import tomllib
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.resources import files
from threading import Thread
from typing import Any
from urllib.parse import urlsplit

import streamlit as st
from starlette.middleware import Middleware

from graph.facade import Legajo
from graph.server.loopback import free_address, is_loopback
from tools.errors import LegajoError, NotAllowed
from tools.models.choice import is_web_address
from tools.readers.options import MAX_FILE_BYTES, MB
from tools.settings import Settings
from ui.app import frame
from ui.app.gate import Gate
from ui.app.host import Host
from ui.app.presses import PressesFirst

LOOPBACK = ("localhost", "127.0.0.1", "::1")


def check(legajo: Legajo, address: str, port: int) -> str:
    """Everything that can be refused before listening. Returns where people open the app."""
    settings = legajo.services.settings
    oidc = (settings.oidc_issuer, settings.oidc_client_id, settings.oidc_client_secret)
    if any(oidc) and not all(oidc):
        raise LegajoError(
            "Sign-in is half set up. Set LEGAJO_OIDC_ISSUER, LEGAJO_OIDC_CLIENT_ID and"
            " LEGAJO_OIDC_CLIENT_SECRET, or none of them."
        )
    for url in filter(None, (settings.public_url, settings.oidc_issuer)):
        if not is_web_address(url):
            raise LegajoError(f"{url} is not a web address. Write it as https://legajo.firm.example.")
    exposed = not _is_private(settings, address)
    if exposed and not (all(oidc) and settings.public_url and legajo.accounts.users_exist()):
        raise NotAllowed(
            "Beyond this machine the app needs sign-in. Add users with `legajo users add`, and set"
            " LEGAJO_OIDC_ISSUER, LEGAJO_OIDC_CLIENT_ID, LEGAJO_OIDC_CLIENT_SECRET and LEGAJO_PUBLIC_URL."
        )
    local = free_address(address, port)
    return (settings.public_url or local).rstrip("/")


def run(legajo: Legajo, own: Settings, address: str, port: int, url: str, open_browser: bool) -> None:
    settings = legajo.services.settings
    host = Host(legajo, own, _is_private(settings, address))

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
        secrets={"auth": _sign_in(settings, url)} if settings.oidc_issuer else None,
        lifespan=lifespan,
        middleware=[
            Middleware(Gate, hosts={*LOOPBACK, urlsplit(url).hostname or ""}),
            Middleware(PressesFirst),
        ],
        on_script_error=frame.explain,
    )
    options = tomllib.loads(files(__package__).joinpath("streamlit.toml").read_text())
    listening = {"server.address": address, "server.port": port, "server.corsAllowedOrigins": [url]}
    app.run(config={**options, **listening, "server.maxUploadSize": MAX_FILE_BYTES // MB})


def _is_private(settings: Settings, address: str) -> bool:
    """A public address means a proxy, which carries loopback to everyone."""
    return is_loopback(address) and is_loopback(urlsplit(settings.public_url or "").hostname or address)


def _sign_in(settings: Settings, url: str) -> dict[str, Any]:
    cookie, client = settings.cookie_secret, settings.oidc_client_secret
    return {
        "redirect_uri": f"{url}/oauth2callback",
        "cookie_secret": cookie.get_secret_value() if cookie else secrets.token_urlsafe(32),
        "client_id": settings.oidc_client_id,
        "client_secret": client and client.get_secret_value(),
        "server_metadata_url": f"{str(settings.oidc_issuer).rstrip('/')}/.well-known/openid-configuration",
    }
