"""The firm's databases: connecting them, limiting them, and their saved queries."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

import htpy as h
import streamlit as st

from legajo.databases import DatabaseInfo
from tools.errors import LegajoError
from tools.scope import DEFAULT_COLLECTION
from tools.sql.catalog import Limits
from ui.app import safe
from ui.app.components import clicks
from ui.app.components.edits import Edits
from ui.app.components.html_pieces import badge, empty, notice, quiet
from ui.app.components.widgets import confirmed, editable_collections, paged, tabs
from ui.app.settings import database_limits
from ui.app.visit import done, explained, legajo, t, told
from ui.app.wording import collection_name, count, database_name

PREVIEW = "database_preview"


def draw() -> None:
    databases = legajo().databases
    if removed := clicks.clicked("remove-query"):
        with explained():
            databases.remove_query(removed[0])
    if not (connected := databases.list()):
        next_step = t(
            "An administrator connects them, for reading only. Spreadsheets in Sources can be queried too."
        )
        empty("database", t("No databases yet"), next_step)
    for database in connected:
        with (
            st.expander(
                safe.label(database_name(database.name)), len(connected) == 1, icon=":material/database:"
            ),
            explained(),
        ):
            _database(database)
    if legajo().scope.admin:
        blank = {"name": "", "address": "", "password": "", "description": ""}
        edits = Edits("new-database", blank | {"collection": DEFAULT_COLLECTION})
        title = t("Connect a database")
        with st.expander(title, not connected or bool(edits.changes()), icon=":material/add:"):
            _connect(edits, connected)


def _database(database: DatabaseInfo) -> None:
    tables = count(len(database.tables), t("table|tables"))
    about = quiet(database.engine, tables, collection_name(database.collection), database.url)
    safe.show(database.description, about, [notice(told(one)) for one in database.notices])
    views = {
        t("Tables"): partial(_tables, database),
        t("Saved queries"): partial(_queries, database),
    }
    if database.limits:
        views[t("Limits")] = partial(_limits, database, database.limits)
        views[t("Connection")] = partial(_connection, database)
    tabs(f"database-{database.name}", views)


def _tables(database: DatabaseInfo) -> None:
    paged(
        f"tables-{database.name}",
        database.tables,
        [t("Table and columns")],
        lambda table: [
            (
                h.b[table.name],
                " ",
                table.description,
                quiet(", ".join(column.name for column in table.columns)),
            )
        ],
    )


def _queries(database: DatabaseInfo) -> None:
    databases = legajo().databases
    if queries := databases.queries(database.name):
        paged(
            f"queries-{database.name}",
            queries,
            [t("Question"), t("For")],
            lambda query: [
                h.details[
                    h.summary[query.template.question],
                    h.pre[query.template.sql],
                    clicks.button("link", "remove-query", query.id)[t("Remove this query")],
                ],
                badge(t("Everyone") if query.shared else t("Only you")),
            ],
        )
    edits = Edits(f"query-{database.name}", {"question": "", "sql": ""})
    st.text_input(t("A question that keeps coming up"), **edits.field("question"))
    st.text_area(t("The SQL that answers it"), **edits.field("sql"))
    if edits.saved(t("Save the query")):
        with explained():
            saved = databases.save(database.name, edits["question"], edits["sql"])
            edits.clear()
            replaced = t("Saved, in place of the query that answered that question.")
            done(replaced if saved.id in [query.id for query in queries] else "")


def _limits(database: DatabaseInfo, limits: Limits) -> None:
    label = database_limits.labels()
    stored = database_limits.as_held(limits) | {"description": database.description}
    edits = Edits(f"limits-{database.name}", stored)
    st.text_input(label["description"], **edits.field("description"))
    database_limits.fields(edits, database)
    database_limits.send_rows(edits)
    if edits.saved():
        with explained(label):
            _refuse_if_overtaken([label[field] for field in edits.overtaken()])
            legajo().databases.limit(database.name, **database_limits.changes(edits, limits))
            edits.clear()
            done()


def _connection(database: DatabaseInfo) -> None:
    databases, name = legajo().databases, database.name
    stored = {"address": database.address, "password": "", "collection": database.collection}
    edits = Edits(f"connection-{name}", stored)
    st.text_input(t("Address"), **edits.field("address"))
    left, right = st.columns(2)
    with left:
        _password(edits, t("As before, unless the address changes"))
    with right:
        _collection(edits)
    if edits.saved():
        with _connecting():
            label = {"address": t("Address"), "collection": t("Collection")}
            _refuse_if_overtaken([label[field] for field in edits.overtaken()])
            databases.connect(
                name, edits["address"], edits["collection"], None, edits["password"], replace=True
            )
            edits.clear()
            done()
    with st.container(horizontal=True, gap="xsmall"):
        if st.button(t("Read its tables again"), key=f"refresh-{name}", size="small"):
            databases.refresh(name)
            done(t("Its tables were read again."))
        untouched = t(
            "It is forgotten, with its password, limits and saved queries. The database is not touched."
        )
        if confirmed(t("Disconnect"), untouched, f"database-{name}"):
            databases.disconnect(name)
            edits.clear()
            done(t("Disconnected."))


def _connect(edits: Edits, connected: Sequence[DatabaseInfo]) -> None:
    left, right = st.columns([1, 2])
    name = left.text_input(t("Name"), **edits.field("name", redraws=True)).strip()
    example = "postgresql://reader@db.firm.example/quality"
    right.text_input(t("Address"), placeholder=example, **edits.field("address"))
    known = next((one for one in connected if one.name.lower() == name.lower() and one.limits), None)
    left, middle, right = st.columns(3)
    with left:
        _password(edits)
    middle.text_input(t("Description"), **edits.field("description"))
    preview: DatabaseInfo | None = st.session_state.get(PREVIEW)
    start = (preview and preview.limits) or Limits(send_rows=True)
    limits = Edits("new-limits", database_limits.as_held(start))
    with st.container():
        if known:
            place = collection_name(known.collection)
            kept = t(
                "{name} is already connected. It stays in {place}, with its limits.",
                name=known.name,
                place=place,
            )
            safe.show(notice(kept))
        else:
            with right:
                _collection(edits)
            if preview:
                database_limits.fields(limits, preview)
            database_limits.send_rows(limits)
    with st.container(horizontal=True, gap="xsmall"):
        connect = edits.submitted(t("Connect"))
        first = t("Set limits first")
        read = not known and st.button(first, key="limit-first")
    if not (connect or read):
        return
    with _connecting():
        databases, address, password = legajo().databases, edits["address"], edits["password"]
        if read:
            st.session_state[PREVIEW] = databases.preview(name, address, password)
            st.rerun()
        collection, chosen = (
            (None, {}) if known else (edits["collection"], database_limits.changes(limits, start))
        )
        found = databases.connect(name, address, collection, edits["description"] or None, password, **chosen)
        edits.clear()
        limits.clear()
        st.session_state.pop(PREVIEW, None)
        place = collection_name(found.collection)
        done(t("Connected, in {place}.", place=place))


def _password(edits: Edits, placeholder: str | None = None) -> None:
    label = t("Password")
    st.text_input(
        label, type="password", autocomplete="off", placeholder=placeholder, **edits.field("password")
    )


def _collection(edits: Edits) -> None:
    st.selectbox(
        t("Collection"),
        format_func=collection_name,
        accept_new_options=True,
        **edits.choice("collection", dict.fromkeys([*editable_collections(), edits.first("collection")])),
    )


def _refuse_if_overtaken(labels: list[str]) -> None:
    if changed := ", ".join(labels):
        raise LegajoError(
            "Not saved: someone else has just changed “{changed}”. Save again to replace that.",
            changed=changed,
        )


@contextmanager
def _connecting() -> Iterator[None]:
    with explained(database_limits.labels()), st.spinner(t("Connecting…")):
        yield
