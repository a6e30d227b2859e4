"""A source's versions: uploading a new one, editing pasted text, and reading or restoring an earlier one."""

from functools import partial

import htpy as h
import streamlit as st

from tools.library.catalogue import Source
from tools.library.history import Version
from ui.app import safe
from ui.app.components import clicks
from ui.app.components.edits import Edits
from ui.app.components.html_pieces import badge, quiet, table
from ui.app.components.widgets import download, page_start
from ui.app.panels.passages import paged_reading
from ui.app.sources.uploads import TRANSCRIPT_LABEL, outcome
from ui.app.visit import complain, done, explained, legajo, t, told
from ui.app.wording import count, moment

VERSIONS_SHOWN = 8


def draw(source: Source, versions: list[Version], editable: bool) -> None:
    newest, listing = versions[::-1], st.container()
    start = page_start(f"versions-{source.id}", len(newest), VERSIONS_SHOWN)
    columns = [t("Version"), t("Added"), t("Content")]
    with listing:
        safe.show(table(columns, map(partial(_row, source), newest[start : start + VERSIONS_SHOWN])))
    if editable:
        _upload(source)


def draw_version(source_id: str, number: str) -> None:
    """The panel of one version."""
    sources = legajo().sources
    source = sources.get(source_id)
    fragments = sources.read_version(source.id, int(number))
    version = sources.versions(source.id)[int(number) - 1]
    back = clicks.button("link", "source", source.id)[t("Back to the source")]
    standing = badge(t("Current"), "good") if version.current else badge(t("Earlier"), "warn")
    safe.show(
        h.h3[source.title, " ", standing],
        quiet(_name(version), moment(version.added), version.original and version.file, back),
    )
    with st.container(horizontal=True, gap="xsmall"):
        offer_download(source, version)
        may_restore = not version.current and source.collection in legajo().scope.editable
        label = t("Restore this version")
        restore = may_restore and st.button(label, icon=":material/history:", size="small")
    if restore:
        replaced = sources.restore_version(source.id, version.number).number - 1
        st.session_state.panel = ["source", source.id]
        done(
            t(
                "Version {number} is restored. The one it replaced is kept as version {replaced}.",
                number=version.number,
                replaced=replaced,
            )
        )
    paged_reading(f"part-{source.id}-{number}", fragments)


def offer_download(source: Source, version: Version) -> None:
    label = t("Download the original") if version.original else t("Download the text")
    sources = legajo().sources
    download(label, version.file, lambda: sources.original(source.id, version=version.number)[1], "original")


def edit(source: Source, text: str) -> None:
    edits = Edits(f"text-{source.id}", {"text": text})
    typed = st.text_area(told(TRANSCRIPT_LABEL), height=380, **edits.field("text")) or ""
    if edits.saved():
        with explained():
            changes = legajo().sources.edit_conversation(source.id, typed).changes if edits.changes() else []
            edits.clear()
            done(" ".join(map(outcome, changes)) or _same())


def _upload(source: Source) -> None:
    uploads = st.session_state.setdefault("versions_uploaded", 0)
    safe.show(
        h.h4[t("Upload a new version")],
        quiet(t("Answers will use it. Earlier versions are kept, and can be restored.")),
    )
    key = f"version-{source.id}-{uploads}"
    file = st.file_uploader(t("File"), key=key, label_visibility="collapsed")
    if not st.button(t("Upload this version"), type="primary"):
        return
    if not file:
        complain(t("No file is chosen. Choose one."))
        return
    with explained(), st.spinner(t("Reading…")):
        report = legajo().sources.upload_version(source.id, file.name, file.getvalue(), wait=False)
        st.session_state.versions_uploaded += 1
        done(" ".join(map(outcome, report.changes)) or _same())


def _same() -> str:
    return t("It has nothing new, so nothing was changed.")


def _name(version: Version) -> str:
    return t("Version {number}", number=version.number)


def _row(source: Source, version: Version) -> list[h.Node]:
    link = clicks.button("link", "version", source.id, version.number)[_name(version)]
    size = version.messages and count(version.messages, t("message|messages"))
    return [
        (link, " ", version.current and badge(t("Current"), "good")),
        moment(version.added),
        quiet(size or version.file),
    ]
