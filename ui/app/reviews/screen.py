"""Review tables: the user's list, a new table, and one table with its cost, progress and export."""

from contextlib import suppress
from pathlib import Path

import htpy as h
import streamlit as st

from tools.errors import NotFound
from tools.library.catalogue import Source
from tools.reviews.table import Review, ReviewSummary
from ui.app import jobs, safe
from ui.app.components import clicks
from ui.app.components.html_pieces import badge, empty, heading, notice, quiet
from ui.app.components.widgets import MOST_CHOICES, PAGE, confirmed, download, page_start, paged
from ui.app.reviews.grid import grid
from ui.app.visit import complain, done, explained, legajo, t, told
from ui.app.wording import collection_name, day, number

STYLE = Path(__file__).with_name("grid.css")


def draw() -> None:
    st.html(STYLE)
    if (chosen := clicks.clicked("review")) is not None:
        st.query_params.from_dict({"table": chosen[0]} if chosen else {})
    heading(t("Reviews"), t("Ask the same questions of many documents, and get a cited cell for each."))
    if review := st.query_params.get("table"):
        try:
            return _table(legajo().reviews.get(review))
        except NotFound as error:
            complain(told(error.text))
    tables = legajo().reviews.list()
    if not (documents := _documents()):
        empty("table_view", t("There are no documents to review yet"), t("Add some in Sources."))
    else:
        with st.expander(t("New table"), expanded=not tables, icon=":material/add:"):
            _new(documents)
    if tables:
        paged("reviews", tables, [t("Questions"), t("Documents"), t("Cells filled"), t("Date")], _listed)
    return None


def _documents() -> list[Source]:
    return [source for source in legajo().sources.list() if source.kind == "document"]


def _choose_documents(documents: list[Source], placeholder: str, key: str) -> list[str]:
    titles = {
        source.id: f"{source.title} · {day(source.date, source.precision)}"
        for source in documents[-MOST_CHOICES:]
    }
    return st.multiselect(
        t("Documents"), [*titles], format_func=titles.__getitem__, placeholder=placeholder, key=key
    )


def _new(documents: list[Source]) -> None:
    homes = sorted({source.collection for source in documents})
    collection = st.selectbox(t("Collection"), homes, format_func=collection_name, key="review-collection")
    own = [source for source in documents if source.collection == collection]
    with st.form("new-review", border=False):
        chosen = _choose_documents(own, t("All its documents"), f"review-documents-{collection}")
        example = t("Notice period") + "\n" + t("Is there a change of control clause?")
        questions = st.text_area(
            t("Questions, one a line"), placeholder=example, height=180, key="review-questions"
        )
        if st.form_submit_button(t("Create the table"), type="primary"):
            with explained():
                st.query_params["table"] = legajo().reviews.create(questions.splitlines(), collection, chosen)
                st.rerun()
    safe.show(quiet(t("Nothing is sent yet. You will see the cost first.")))


def _listed(table: ReviewSummary) -> list[h.Node]:
    filled = t("{span} of {total}", span=number(table.filled), total=number(table.cells))
    return [
        [
            clicks.button("link clipped", "review", table.id)[" · ".join(table.columns)],
            table.collection and quiet(collection_name(table.collection)),
        ],
        number(table.documents),
        [filled, table.is_filling and [" ", badge(t("Filling"))]],
        day(legajo().local_time(table.created).date()),
    ]


def _table(table: Review) -> None:
    home = table.collection and collection_name(table.collection)
    safe.show(quiet(clicks.button("link", "review")["← ", t("All tables")], home))
    if table.is_filling or any(job.running for job in _jobs(table.id)):
        _live(table.id)
        return
    own = legajo().reviews
    with explained():
        _offer_to_fill(table)
    table = own.get(table.id)  # Working out the cost adds the collection's new documents.
    with st.container(horizontal=True):
        download("Excel", f"review-{table.id}.xlsx", lambda: own.export(table.id)[1], "review-excel")
        with st.popover(
            t("Add or remove"), icon=":material/edit:", size="small", key=f"change-{table.cells}"
        ):
            _changes(table)
        if confirmed(t("Delete"), t("The table is deleted. Its documents stay."), f"review-{table.id}"):
            own.delete(table.id)
            st.query_params.clear()
            done(t("Deleted."))
    _rows(table)


def _offer_to_fill(table: Review) -> None:
    own = legajo().reviews
    if not (cost := own.cost(table.id)).cells:
        return
    if failure := next((job.error for job in _jobs(table.id) if job.error), table.failure):
        safe.show(notice(told(failure), "bad"))
    with st.container(border=True):
        safe.show(h.div[told(cost.text)])
        if st.button(t("Fill the table"), type="primary", icon=":material/play_arrow:"):
            read = [0, cost.documents]

            def progress(so_far: int, total: int) -> None:
                read[:] = so_far, total

            jobs.start(f"review {table.id}", read, lambda: own.fill(table.id, progress))
            st.rerun()


@st.fragment(run_every=1)
def _live(review: str) -> None:
    try:
        table = legajo().reviews.get(review)
    except NotFound:
        st.rerun()
    running = [job.state for job in _jobs(review) if job.running]
    if not (running or table.is_filling):
        st.rerun()
    # Another process's progress is known only by its cells.
    elsewhere = sum(all(one.basis and not one.outdated for one in row.cells) for row in table.rows)
    so_far, total = running[0] if running else (elsewhere, table.documents)
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        read = t("Documents read: {done} of {total}", done=number(so_far), total=number(total))
        st.progress(so_far / max(total, 1), read)
        st.button(t("Stop"), icon=":material/stop:", on_click=_stop, args=[review])
    _rows(table)


def _stop(review: str) -> None:
    with suppress(NotFound):
        legajo().reviews.stop(review)


def _rows(table: Review) -> None:
    listing, start = st.container(), page_start(f"review-page-{table.id}", len(table.rows))
    with listing:
        safe.show(grid(table.columns, table.rows[start : start + PAGE]))


def _changes(table: Review) -> None:
    own, had = legajo().reviews, {row.source for row in table.rows}
    with st.form(f"change-review-{table.id}-{table.cells}", border=False):
        questions = st.text_area(t("More questions, one a line"))
        others = [source for source in _documents() if source.id not in had]
        chosen = _choose_documents(others, t("Add documents"), f"review-more-{table.cells}")
        unwanted = st.multiselect(t("Remove columns"), table.columns, placeholder="—")
        if st.form_submit_button(t("Save"), type="primary"):
            with explained():
                own.add(table.id, questions.splitlines(), chosen)
                for column in unwanted:
                    own.remove_column(table.id, column)
                done()


def _jobs(review: str) -> list[jobs.Job[list[int]]]:
    return jobs.jobs(f"review {review}")
