"""The form that connects a mailbox, and the buttons that map its folders and sign in to it again."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any
from urllib.parse import quote

import htpy as h
import streamlit as st

from tools.connectors.registry import ConnectorState
from tools.errors import LegajoError
from tools.mailbox.credentials import Credential
from tools.mailbox.oauth import Grant, ProviderName, SignIn
from ui.app import safe
from ui.app.components.html_pieces import quiet, table
from ui.app.components.widgets import editable_collections
from ui.app.visit import done, explained, legajo, t
from ui.app.wording import collection_name

PROVIDERS = {"microsoft": ("Microsoft 365", "outlook.office365.com"), "google": ("Gmail", "imap.gmail.com")}
# A sign-in takes a while, and the form must be whole when the user comes back to it.
KEPT: dict[str, Any] = {"persist_state": "session"}


def draw() -> None:
    key = _form_key()
    names = {"password": t("Password")} | {way: name for way, (name, _) in PROVIDERS.items()}
    way = st.segmented_control(
        t("Sign in with"),
        [*names],
        default="password",
        required=True,
        format_func=names.__getitem__,
        key=f"{key}-way",
        **KEPT,
    )
    left, right = st.columns(2)
    user = left.text_input(
        t("Address or user"), placeholder="ana@example.com", key=f"{key}-user", **KEPT
    ).strip()
    if way in PROVIDERS:
        server = PROVIDERS[way][1]
    else:
        server = right.text_input(
            t("IMAP server"), placeholder="imap.example.com", key=f"{key}-server", **KEPT
        ).strip()
    scheme, _, server = server.rpartition("://")
    left, right = st.columns(2)
    folder = left.text_input(
        t("Folder"), placeholder=t("All but the bin, spam and drafts"), key=f"{key}-folder", **KEPT
    )
    collection = right.selectbox(
        t("File all its mail in"),
        editable_collections(),
        None,
        format_func=collection_name,
        placeholder=t("None: it stays private until filed"),
        key=f"{key}-collection",
        **KEPT,
    )
    url = f"{scheme or 'imaps'}://{quote(user, safe='')}@{server}/{quote(folder.strip())}"

    def add(credential: Credential) -> None:
        added = legajo().mailboxes.add(checked_url(), credential, collection=collection)
        legajo().connectors.sync_soon(added.id)
        _start_afresh()
        done(t("Connected. It is being read."))

    def checked_url() -> str:
        if not (user and server):
            raise LegajoError("Give the mailbox's address and its server.")
        return url

    safe.show(quiet(t("Legajo only reads the mailbox, and marks nothing as read.")))
    _sign_in(key, str(way), checked_url, t("Connect the mailbox"), add)


def actions(connector: ConnectorState) -> None:
    if connector.owner != legajo().user:
        return
    key, mailboxes = f"{_form_key()}-{connector.id}", legajo().mailboxes

    def renew(credential: Credential) -> None:
        mailboxes.sign_in_again(connector.id, credential)
        _start_afresh()
        done()

    with st.popover(t("Folders"), icon=":material/folder:", key=f"{key}-folders", size="small"):
        _folders(connector, key)
    with st.popover(t("Sign in again"), icon=":material/key:", key=f"{key}-again", size="small"):
        way = connector.options["sign_in"]
        _sign_in(key, way, lambda: connector.place, t("Save"), renew)


def _form_key() -> str:
    return f"mailbox-{st.session_state.setdefault('mailbox-forms', 0)}"


def _start_afresh() -> None:
    """Drop what was typed and any sign-in, and give the forms new keys, which empties and closes them."""
    for key in [one for one in st.session_state if str(one).startswith(f"{_form_key()}-")]:
        del st.session_state[key]
    st.session_state["mailbox-forms"] += 1


def _folders(connector: ConnectorState, key: str) -> None:
    if not (folders := legajo().mailboxes.folders(connector.id)):
        return
    if homes := [(folder, collection_name(home)) for folder, home in folders.items() if home]:
        safe.show(table([t("Folder"), t("Matter")], homes))
    folder = st.selectbox(t("Folder"), [*folders], key=f"{key}-folder")
    choices = editable_collections()
    home = st.selectbox(
        t("File its mail in"),
        choices,
        choices.index(folders[folder] or "") if folders[folder] in choices else None,
        format_func=collection_name,
        placeholder=t("No matter"),
        key=f"{key}-home-{folder}",
    )
    safe.show(quiet(t("The matter's readers will see all the mail in this folder and its subfolders.")))
    with st.container(horizontal=True), explained():
        if st.button(t("Save"), type="primary", disabled=not home, key=f"{key}-map"):
            legajo().mailboxes.map_folder(connector.id, folder, home)
            done()
        if folders[folder] and st.button(t("Stop filing it"), key=f"{key}-unmap"):
            legajo().mailboxes.map_folder(connector.id, folder, None)
            done()


def _sign_in(
    key: str, way: str, url: Callable[[], str], action: str, use: Callable[[Credential], None]
) -> None:
    if way in ("microsoft", "google"):
        _by_oauth(f"{key}-{way}", "google" if way == "google" else "microsoft", url, action, use)
        return
    with st.form(f"{key}-secret", clear_on_submit=True, border=False):
        password = st.text_input(t("Password"), type="password", autocomplete="off", key=f"{key}-password")
        if st.form_submit_button(action, type="primary"):
            with explained():
                use(password)


def _by_oauth(
    key: str, provider: ProviderName, url: Callable[[], str], action: str, use: Callable[[Credential], None]
) -> None:
    started: SignIn | None = st.session_state.get(f"{key}-started")
    if not started:
        left, right = st.columns(2)
        hint = t("Ask whoever manages your firm's mail")
        client = left.text_input(
            t("Application (client) ID"), placeholder=hint, key=f"{key}-client", **KEPT
        ).strip()
        if provider == "google":
            more = {
                "client_secret": right.text_input(
                    t("Client secret"), type="password", key=f"{key}-secret", **KEPT
                )
            }
        else:
            more = {"tenant": right.text_input(t("Directory (tenant) ID"), key=f"{key}-tenant", **KEPT)}
        if st.button(t("Continue"), type="primary", key=f"{key}-begin"):
            with explained():
                given = {name: value.strip() for name, value in more.items() if value.strip()}
                application = Grant(provider, client, **given)
                st.session_state[f"{key}-started"] = legajo().mailboxes.begin_sign_in(url(), application)
                st.rerun()
        return
    st.link_button(
        t("Sign in at {provider}", provider=PROVIDERS[provider][0]),
        started.url,
        icon=":material/open_in_new:",
    )
    redirected = ""
    if started.user_code:
        safe.show(h.div[t("Enter this code there, and then come back:"), " ", h.b[started.user_code]])
    else:
        safe.show(h.div[t("The sign-in ends at a page that does not load. Paste that page's address here.")])
        redirected = st.text_input(t("Address of that page"), key=f"{key}-redirected")
    with st.container(horizontal=True):
        is_finished = st.button(action, type="primary", key=f"{key}-finish")
        if st.button(t("Start again"), key=f"{key}-restart"):
            del st.session_state[f"{key}-started"]
            st.rerun()
    if is_finished:
        with explained():
            # The provider gives the grant once, so it is kept in case the mailbox is then refused.
            if not started.grant.refresh_token:
                grant = legajo().mailboxes.finish_sign_in(started, redirected)
                started = st.session_state[f"{key}-started"] = replace(started, grant=grant)
            use(started.grant)
