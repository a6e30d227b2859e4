"""One source: reading it, its versions, correcting it and removing it."""

from functools import partial

import htpy as h
import streamlit as st

from ui.app import safe
from ui.app.components import clicks
from ui.app.components.html_pieces import notice, quiet
from ui.app.components.widgets import confirmed, tabs
from ui.app.panels.passages import paged_reading
from ui.app.sources import corrections, versions
from ui.app.sources.screen import length
from ui.app.visit import done, legajo, t, told
from ui.app.wording import collection_name, day, name_of


def draw(source_id: str) -> None:
    sources = legajo().sources
    source = sources.get(source_id)
    parent = source.attached_to and sources.get(source.attached_to)
    safe.show(
        h.h3[source.title],
        quiet(
            name_of(source.kind),
            day(source.date, source.precision),
            collection_name(source.collection),
            length(source),
            source.file,
        ),
        parent and quiet((t("Attached to "), clicks.button("link", "source", parent.id)[parent.title])),
        source.missing and notice(t("Its file or mail is no longer where its connector found it.")),
        [notice(told(part)) for part in source.unread],
    )
    editable, history = source.collection in legajo().scope.editable, sources.versions(source.id)
    with st.container(horizontal=True, gap="xsmall"):
        versions.offer_download(source, history[-1])
        gone = t("It is erased with all its versions from every index, and from the answers that cited it.")
        if editable and (quoted := sources.to_remove([source.id])[0].still_quoted):
            gone += f" {told(quoted)}"
        if editable and confirmed(t("Remove"), gone, source.id):
            sources.remove([source.id])
            st.session_state.panel = None
            done(t("Source removed."))
    written = sources.written_text(source.id) if editable else None
    views = {
        t("Text"): lambda: paged_reading(f"part-{source.id}", sources.read(source.id)),
        t("Edit"): written and partial(versions.edit, source, written),
        t("Versions"): partial(versions.draw, source, history, editable),
        t("Correct"): editable and partial(corrections.draw, source),
    }
    tabs(f"details-{source.id}", {label: view for label, view in views.items() if view})
