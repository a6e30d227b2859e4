"""Adding sources, with their progress and a report of what was not read."""

from contextlib import suppress
from dataclasses import dataclass, field

import htpy as h
import streamlit as st

from tools.errors import LegajoError
from tools.library.report import Change, Failure, ImportReport
from tools.messages import Text
from tools.readers.reading import SUFFIXES
from tools.scope import private_collection
from tools.storage.access import collection_meant
from ui.app import jobs, safe
from ui.app.components import clicks
from ui.app.components.edits import Edits
from ui.app.components.html_pieces import notice, quiet
from ui.app.components.widgets import date_input, editable_collections
from ui.app.visit import complain, explained, legajo, t, told
from ui.app.wording import collection_name, count, number

UPLOADS = "uploads"
TRANSCRIPT_LABEL = Text("What was said, one speaker a line")
PRIVATE = "privada", "private"
"""What a user may type, in either language, to mean their private collection."""


@dataclass
class UploadProgress:
    total: int
    reports: list[ImportReport] = field(default_factory=list)


def upload() -> None:
    label = t("PDF, Word, Excel, slides, emails, exported chats, images, audio or ZIP archives")
    key = f"upload-{st.session_state.setdefault('files_uploaded', 0)}"
    uploaded = st.file_uploader(label, accept_multiple_files=True, help=", ".join(sorted(SUFFIXES)), key=key)
    collection = collection_field(
        Edits("upload", {"collection": _writable_collections()[0]}), _writable_collections()
    )
    never = t("Nothing uploaded here replaces a document. To do that, open it and go to Versions.")
    safe.show(quiet(never))
    if not st.button(t("Add"), "upload-files", type="primary"):
        return
    if not uploaded:
        complain(t("No file is chosen. Choose at least one."))
        return
    files = [(file.name, file.getvalue()) for file in uploaded]
    sources, state = legajo().sources, UploadProgress(len(files))

    def work() -> None:
        for name, data in files:
            try:
                state.reports.append(sources.upload(name, data, collection, wait=False))
            except LegajoError as error:
                state.reports.append(ImportReport(failed=[Failure(name, error.text)]))

    jobs.start(UPLOADS, state, work)
    st.session_state.files_uploaded += 1
    st.rerun()


def write() -> None:
    today = legajo().local_time().date()
    edits = Edits(
        "conversation", {"title": "", "date": today, "collection": _writable_collections()[0], "text": ""}
    )
    left, middle, right = st.columns([2, 1, 1])
    title = left.text_input(t("Title"), **edits.field("title")) or ""
    with middle:
        day = date_input(t("Date"), **edits.field("date")) or today
    with right:
        collection = collection_field(edits, _writable_collections())
    example = t("Martha: Shall we renew the contract?\nLouis: Yes, for two years.\n\nOr paste from WhatsApp.")
    text = st.text_area(told(TRANSCRIPT_LABEL), placeholder=example, height=260, **edits.field("text")) or ""
    if edits.saved(t("Add")):
        with explained():
            report = legajo().sources.write_conversation(title, day, text, collection)
            jobs.start(UPLOADS, UploadProgress(1, [report]), lambda: None).finished.wait()
            edits.clear()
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


def collection_field(edits: Edits, choices: list[str], redraws: bool = False) -> str:
    """Draw the choice of collection, and return it. An administrator may type a new name."""
    scope = legajo().scope
    label = t("Collection")
    options = edits.choice("collection", choices, redraws)
    typed = st.selectbox(label, format_func=collection_name, accept_new_options=scope.admin, **options)
    # Nobody who types the name of their private collection means a shared one.
    if typed and typed not in scope.readable and typed.strip().lower() in PRIVATE:
        return private_collection(scope.user)
    # A doubtful name is passed on as typed, and refused when it is used.
    with suppress(LegajoError):
        typed = collection_meant(typed or choices[0], scope.readable)
    return str(typed)


def outcome(change: Change) -> str:
    """A sentence that says what an upload did to a source that was already there."""
    title, file, where = change.title, change.file, collection_name(change.collection)
    if change.what == "renamed":
        return t(
            '{where} already had a file of that name. It is unchanged, and the new one is "{file}".',
            where=where,
            file=file,
        )
    if change.what == "continued":
        return t('The new messages were added to "{title}", in {where}.', title=title, where=where)
    earlier = (change.version or 0) - 1
    return t(
        '"{title}", in {where}, was replaced. What it held is kept as version {earlier}.',
        title=title,
        where=where,
        earlier=earlier,
    )


def _writable_collections() -> list[str]:
    return [*editable_collections(), private_collection(legajo().user)]


@st.fragment(run_every=0.5)
def _live(expected: int) -> None:
    reading, left = [job.state for job in jobs.jobs(UPLOADS) if job.running], legajo().sources.pending()
    if len(reading) != expected or not (reading or left):
        st.rerun()
    for state in reading:
        at = min(len(state.reports) + 1, state.total)
        doing = t("Reading file {at} of {total}", at=at, total=state.total)
        st.progress(len(state.reports) / state.total, doing)
    if left:
        indexing = t(
            "Indexing. Passages that can so far be found only by their words: {left}", left=number(left)
        )
        safe.show(h.div(".working")[indexing])


def _report(job: jobs.Job[UploadProgress]) -> h.Element:
    reports = job.state.reports
    added, updated, same = (
        sum(getattr(one, name) for one in reports) for name in ("added", "updated", "unchanged")
    )
    counts = [
        added and count(added, t("source added|sources added")),
        updated and count(updated, t("updated|updated")),
        same and count(same, t("was already here|were already here")),
    ]
    unread = t("Not read")
    return h.div(".upload-report")[
        any(counts) and notice(", ".join(part for part in counts if part) + ".", "good"),
        [notice(f"{unread}: {_named(failure)}", "bad") for report in reports for failure in report.failed],
        [notice(outcome(change), "plain") for report in reports for change in report.changes],
        [notice(told(line)) for report in reports for line in report.notices],
        job.error and notice(told(job.error), "bad"),
        clicks.button("link", "dismiss-uploads")[t("Dismiss")],
    ]


def _named(failure: Failure) -> str:
    reason = told(failure.reason)
    return reason if failure.path in reason else f"{failure.path}. {reason}"
