"""The fields for a database's limits, before it is connected and after."""

from typing import Any

import streamlit as st

from legajo.databases import DatabaseInfo
from tools.errors import LegajoError
from tools.messages import Text
from tools.sql.catalog import Limits
from ui.app.components.edits import Edits
from ui.app.visit import t


def as_held(limits: Limits) -> dict[str, Any]:
    """The limits as their widgets hold them."""
    return limits.model_dump() | {
        "allowed": limits.allowed or [],
        "own_rows": _lines(limits.own_rows),
        "descriptions": _lines(limits.descriptions),
        "seconds": float(limits.seconds),
    }


def labels() -> dict[str, str]:
    return {
        "description": t("What it holds"),
        "allowed": t("Tables that may be read"),
        "hidden": t("Hidden tables and columns"),
        "own_rows": t("Each user's own rows"),
        "descriptions": t("Descriptions"),
        "seconds": t("Seconds a query"),
        "rows": t("Rows a query"),
        "match_values": t("Index its values, to recognise names"),
        "send_rows": t("Send the model the rows of each query"),
    }


def fields(edits: Edits, database: DatabaseInfo) -> None:
    label = labels()
    tables = [table.name for table in database.all_tables]
    columns = [f"{table.name}.{column.name}" for table in database.all_tables for column in table.columns]
    left, right = st.columns(2)
    left.multiselect(
        label["allowed"],
        placeholder=t("All"),
        **edits.choices("allowed", tables),
    )
    right.multiselect(
        label["hidden"],
        placeholder=t("None", context="feminine"),
        **edits.choices("hidden", [*tables, *columns]),
    )
    st.text_area(
        label["own_rows"],
        placeholder=t("table: column that holds the login"),
        help=t(
            "One table a line. After the colon, the column that holds each person's login, or an SQL"
            " condition with \\:user, \\:email or \\:full_name."
        ),
        **edits.field("own_rows"),
    )
    st.text_area(
        label["descriptions"],
        placeholder=t("table.column: what it means"),
        **edits.field("descriptions"),
    )
    left, right = st.columns(2)
    left.number_input(label["seconds"], step=5.0, format="%g", **edits.field("seconds"))
    right.number_input(label["rows"], step=1000, **edits.field("rows"))
    st.checkbox(label["match_values"], **edits.field("match_values"))


def send_rows(edits: Edits) -> None:
    without = t("Without them, the model knows only the columns and the count, and cannot discuss the rows.")
    st.checkbox(labels()["send_rows"], help=without, **edits.field("send_rows"))


def changes(edits: Edits, limits: Limits) -> dict[str, Any]:
    """The edited limits only, so that saving undoes nothing that someone else has set."""
    edited = edits.changes()
    if "allowed" in edited:
        edited["allowed"] = edited["allowed"] or None
    if "own_rows" in edited:
        needed = Text("the column that holds the login, or a condition")
        edited["own_rows"] = _pairs(edited["own_rows"], limits.own_rows, needed)
    if "descriptions" in edited:
        needed = Text("what it means")
        edited["descriptions"] = _pairs(edited["descriptions"], limits.descriptions, needed)
    if "match_values" in edited:
        # If `send_rows` were left out, turning off `match_values` would turn it off too.
        edited["send_rows"] = edits["send_rows"]
    return edited


def _lines(pairs: dict[str, str]) -> str:
    return "\n".join(f"{name}: {_on_one_line(value)}" for name, value in pairs.items())


def _on_one_line(text: str) -> str:
    return " ".join(text.splitlines()).strip()


def _pairs(text: str, stored: dict[str, str], needed: Text) -> dict[str, str]:
    """Parse lines of "name: value". `needed` tells the user what a missing value should be."""
    pairs: dict[str, str] = {}
    for line in filter(str.strip, text.splitlines()):
        name, _, value = map(str.strip, line.partition(":"))
        if not (name and value):
            raise LegajoError(
                "The line “{line}” is incomplete. Write the name, a colon, and {needed}.",
                line=line.strip(),
                needed=needed,
            )
        if name.lower() in map(str.lower, pairs):
            raise LegajoError("{name} is on two lines. Join them into one.", name=name)
        # An unchanged condition keeps its line breaks: on one line, an SQL comment would swallow the rest.
        pairs[name] = stored[name] if _on_one_line(stored.get(name, "")) == value else value
    return pairs
