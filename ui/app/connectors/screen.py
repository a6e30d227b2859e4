"""The Connectors screen: how each folder and mailbox is doing, and the forms that add one."""

from collections.abc import Callable
from typing import NamedTuple

import htpy as h
import streamlit as st

from tools.connectors.registry import ConnectorState, State
from tools.errors import LegajoError
from tools.messages import Text
from ui.app import safe
from ui.app.components.html_pieces import badge, empty, heading, icon, notice, quiet
from ui.app.components.widgets import confirmed
from ui.app.connectors import folder, mailbox
from ui.app.visit import done, explained, legajo, t, told
from ui.app.wording import collection_name, count, moment, number

MOST_LISTED = 50
REFRESH_SECONDS = 3


class Kind(NamedTuple):
    icon: str
    items: Text
    """What it counts, as in "file|files"."""
    adding: Text
    form: Callable[[], None]
    admins_only: bool = False
    actions: Callable[[ConnectorState], None] = lambda _: None
    """Draws the buttons that only this kind has."""


KINDS = {
    "folder": Kind("folder", Text("file|files"), Text("Connect a folder"), folder.draw, admins_only=True),
    "imap": Kind(
        "mail", Text("mail|mails"), Text("Connect a mailbox"), mailbox.draw, actions=mailbox.actions
    ),
}
STATES: dict[State, tuple[Text, str]] = {
    "current": (Text("Up to date"), "good"),
    "new": (Text("Starting"), ""),
    "catching up": (Text("Catching up"), "warn"),
    "stale": (Text("Behind"), "warn"),
    "failing": (Text("Failing"), "bad"),
    "paused": (Text("Paused"), ""),
}


def draw() -> None:
    heading(t("Connectors"), t("Folders and mailboxes whose new material is read by itself."))
    connected = legajo().connectors.list()
    for connector in connected:
        with st.container(border=True, key=f"connector-{connector.id}"), explained():
            _state(connector.id, connector.paused)
            _actions(connector)
    if not connected:
        empty("sync", t("No connectors yet"), t("Connect one below, and answers will keep up with it."))
    kinds = [kind for kind in KINDS.values() if legajo().scope.admin or not kind.admins_only]
    for kind in kinds:
        with st.expander(told(kind.adding), not connected and len(kinds) == 1, icon=":material/add:"):
            kind.form()


@st.fragment(run_every=REFRESH_SECONDS)
def _state(connector_id: str, was_paused: bool) -> None:
    try:
        connector = legajo().connectors.get(connector_id)
    except LegajoError:
        st.rerun()
    if connector.paused != was_paused:
        st.rerun()
    kind, (state, tone) = KINDS[connector.kind], STATES[connector.state]
    collection, last_run = connector.options.get("collection"), connector.last_run
    safe.show(
        h.div(".titled")[icon(kind.icon), h.span[h.b[connector.name], " ", badge(told(state), tone)]],
        quiet(
            h.span(style="overflow-wrap: anywhere")[connector.place],
            t("A collection for each folder")
            if connector.options.get("per_folder")
            else collection and collection_name(collection),
        ),
        quiet(
            count(connector.items, told(kind.items)),
            bool(connector.waiting) and t("Waiting: {count}", count=number(connector.waiting)),
            bool(connector.missing) and t("Missing: {count}", count=number(connector.missing)),
            t("Last run: {moment}", moment=moment(last_run)) if last_run else t("It has not run yet"),
        ),
        connector.failure and notice(told(connector.failure), "bad"),
    )
    if failed := connector.failed:
        title = t("Could not be read: {count}", count=number(len(failed)))
        with st.expander(title, icon=":material/error:", key=f"unread-{connector.id}"):
            listed = (
                h.div[told(one.reason), quiet(one.path.removeprefix(connector.place).lstrip("/\\"))]
                for one in failed[:MOST_LISTED]
            )
            rest = len(failed) - MOST_LISTED
            safe.show(listed, rest > 0 and quiet(t("And {count} more.", count=number(rest))))


def _actions(connector: ConnectorState) -> None:
    connectors, key = legajo().connectors, connector.id
    with st.container(horizontal=True, gap="xsmall"):
        if connector.paused:
            if st.button(t("Resume"), icon=":material/play_arrow:", key=f"resume-{key}", size="small"):
                connectors.change(key, paused=False)
                done()
        else:
            if st.button(t("Sync now"), icon=":material/sync:", key=f"sync-{key}", size="small"):
                connectors.sync_soon(key)
                done(t("It is being synced."))
            if st.button(t("Pause"), icon=":material/pause:", key=f"pause-{key}", size="small"):
                connectors.change(key, paused=True)
                done()
        KINDS[connector.kind].actions(connector)
        _pruning(connector)
        if confirmed(t("Remove"), t("It is no longer synced. The sources that it brought in stay."), key):
            connectors.remove(key)
            done(t("Connector removed."))


def _pruning(connector: ConnectorState) -> None:
    key = f"prune-{connector.id}-{connector.prune}"
    if connector.prune:
        now, other = t("Erases what disappears"), t("Only mark it as missing")
        meaning = t("When a file or a mail disappears, its source is erased, also from past answers.")
    else:
        now, other = t("Keeps what disappears"), t("Erase it instead")
        meaning = t("What disappears is marked as missing. Erasing it also erases what is missing now.")
    with st.popover(now, icon=":material/auto_delete:", key=key, size="small"):
        st.text(meaning)
        if st.button(other, key=f"change-{key}"):
            legajo().connectors.change(connector.id, prune=not connector.prune)
            done()
