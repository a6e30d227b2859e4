"""The panel that shows a web report, and its buttons to download, save and delete it."""

from functools import partial
from typing import Literal

import htpy as h
import streamlit as st

from tools.errors import LegajoError
from ui.app import safe
from ui.app.components.html_pieces import notice
from ui.app.components.widgets import confirmed, download
from ui.app.visit import done, explained, legajo, t

FORMATS: dict[Literal["md", "docx"], str] = {"docx": "Word", "md": "Markdown"}


def draw(report_id: str) -> None:
    result = legajo().reports.get(report_id)
    with st.container(horizontal=True, vertical_alignment="center"):
        actions(report_id, "panel")
        gone = t("The report is deleted for good.")
        if confirmed(t("Delete"), gone, report_id):
            legajo().reports.delete(report_id)
            st.session_state.panel = None
            done(t("Report deleted."))
    safe.show(
        [notice(text) for text in result.notices], h.div(".report")[safe.markdown(result.downloads[0].text)]
    )


def actions(report_id: str, key: str) -> None:
    reports = legajo().reports

    def export(kind: Literal["md", "docx"]) -> bytes:
        return reports.export(report_id, kind)[1]

    stem = t("report-{report_id}", report_id=report_id)
    for kind, label in FORMATS.items():
        download(label, f"{stem}.{kind}", partial(export, kind), f"{key}-{kind}")
    keep = t("Save as a source")
    if st.button(keep, key=f"{key}-keep", icon=":material/bookmark_add:", size="small"):
        with explained():
            if failed := reports.save(report_id).failed:
                raise LegajoError(failed[0].reason)
            done(t("It is among your sources."))
