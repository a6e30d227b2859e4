"""Adding sources, with their progress and a report of what was not read."""

from dataclasses import dataclass, field

import htpy as h
import streamlit as st

from tools.errors import LegajoError
from tools.library.report import Failure, ImportReport
from tools.readers.reading import SUFFIXES
from tools.scope import private_collection
from ui.app import clicks, jobs, safe
from ui.app.pieces import notice
from ui.app.visit import complain, explained, legajo, t
from ui.app.widgets import choose_collection, date_input, editable_collections
from ui.app.wording import count, number

UPLOADS = "uploads"


@dataclass
class Uploading:
    total: int
    reports: list[ImportReport] = field(default_factory=list)


def upload() -> None:
    with st.form("upload", clear_on_submit=True, border=False):
        label = t(
            "PDF, Word, Excel, presentaciones, correos, chats exportados, imágenes, audio o archivos ZIP",
            "PDF, Word, Excel, slides, emails, exported chats, images, audio or ZIP archives",
        )
        uploaded = st.file_uploader(label, accept_multiple_files=True, help=", ".join(sorted(SUFFIXES)))
        collection = _collection("upload-collection")
        replace = st.checkbox(
            t(
                "Son versiones nuevas de los archivos que ya hay con el mismo nombre",
                "These are new versions of the files that already have their names",
            )
        )
        if not st.form_submit_button(t("Añadir", "Add"), type="primary"):
            return
    if not uploaded:
        complain(
            t("No has elegido ningún archivo. Elige al menos uno.", "No file is chosen. Choose at least one.")
        )
        return
    files = [(file.name, file.getvalue()) for file in uploaded]
    sources, state = legajo().sources, Uploading(len(files))
    private = collection == private_collection(legajo().user)

    def work() -> None:
        for name, data in files:
            try:
                state.reports.append(sources.upload(name, data, collection, replace, private, wait=False))
            except LegajoError as error:
                state.reports.append(ImportReport(failed=[Failure(name, str(error))]))

    jobs.start(UPLOADS, state, work)
    st.rerun()


def write() -> None:
    round_ = st.session_state.setdefault("conversations_written", 0)
    with st.form(f"conversation-{round_}", border=False, enter_to_submit=False):
        left, middle, right = st.columns([2, 1, 1])
        title = left.text_input(t("Título", "Title"))
        today = legajo().services.local_time().date()
        with middle:
            day = date_input(t("Fecha", "Date"), today) or today
        with right:
            collection = _collection("conversation-collection")
        example = t(
            "Marta: ¿Renovamos el contrato?\nLuis: Sí, por dos años.",
            "Martha: Shall we renew the contract?\nLouis: Yes, for two years.",
        )
        text = st.text_area(
            t("Lo que se dijo, una intervención por línea", "What was said, one speaker a line"),
            placeholder=example,
            height=260,
        )
        if st.form_submit_button(t("Añadir", "Add"), type="primary"):
            with explained():
                report = legajo().sources.write_conversation(title, day, text, collection)
                jobs.start(UPLOADS, Uploading(1, [report]), lambda: None).finished.wait()
                st.session_state.conversations_written += not report.failed
                st.rerun()


def progress() -> None:
    uploads = jobs.jobs(UPLOADS)
    if clicks.clicked("dismiss-uploads") is not None:
        uploads[:] = [job for job in uploads if job.running]
    reading = [job for job in uploads if job.running]
    for job in uploads:
        if job not in reading:
            safe.show(_report(job))
    if reading or legajo().sources.pending():
        _live(len(reading))


def _collection(key: str) -> str:
    return choose_collection(key, [*editable_collections(), private_collection(legajo().user)])


@st.fragment(run_every=0.5)
def _live(expected: int) -> None:
    reading, left = [job.state for job in jobs.jobs(UPLOADS) if job.running], legajo().sources.pending()
    if len(reading) != expected or not (reading or left):
        st.rerun()
    for state in reading:
        at = min(len(state.reports) + 1, state.total)
        told = t(f"Leyendo el archivo {at} de {state.total}", f"Reading file {at} of {state.total}")
        st.progress(len(state.reports) / state.total, told)
    if left:
        indexing = t(
            f"Indexando. Pasajes que por ahora solo se encuentran por sus palabras: {number(left)}",
            f"Indexing. Passages that can so far be found only by their words: {number(left)}",
        )
        safe.show(h.div(".working")[indexing])


def _report(job: jobs.Job[Uploading]) -> h.Element:
    reports = job.state.reports
    added, updated, same = (
        sum(getattr(one, name) for one in reports) for name in ("added", "updated", "unchanged")
    )
    counts = [
        added and count(added, "fuente añadida|fuentes añadidas", "source added|sources added"),
        updated and count(updated, "actualizada|actualizadas", "updated|updated"),
        same and count(same, "ya estaba|ya estaban", "was already here|were already here"),
    ]
    unread = t("No se ha leído", "Not read")
    return h.div(".upload-report")[
        any(counts) and notice(", ".join(part for part in counts if part) + ".", "good"),
        [notice(f"{unread}: {_named(failure)}", "bad") for report in reports for failure in report.failed],
        [notice(line) for report in reports for line in report.notices],
        job.error and notice(job.error, "bad"),
        clicks.button("link", "dismiss-uploads")[t("Cerrar el aviso", "Dismiss")],
    ]


def _named(failure: Failure) -> str:
    return failure.reason if failure.path in failure.reason else f"{failure.path}. {failure.reason}"
