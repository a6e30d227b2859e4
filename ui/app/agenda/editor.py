"""The panels in which an item of the agenda is read and edited, or added."""

from collections.abc import Mapping
from typing import Any, NoReturn

import htpy as h
import streamlit as st
from pydantic import ValidationError

from legajo.agenda import ItemEdit
from tools.errors import LegajoError
from ui.app import safe
from ui.app.agenda import items
from ui.app.components.edits import Edits
from ui.app.components.widgets import date_input, editable_collections
from ui.app.visit import done, legajo, t
from ui.app.wording import collection_name


def edit(item_id: str) -> None:
    item = legajo().agenda.get(item_id)
    editable = item.collection in legajo().scope.editable and item.status != "moved"
    safe.show(h.ul(".agenda")[items.row(item, editable, opens_editor=False)])
    if not editable:
        return
    edits = Edits(f"item-{item.id}", item.model_dump(include={"what", "who", "due", "time"}))
    _fields(edits)
    if edits.saved(t("Save and confirm") if item.status == "unconfirmed" else ""):
        legajo().agenda.edit(item.id, _checked(edits.changes()))
        _close(edits, t("Saved."))


def add(collection: str = "") -> None:
    choices = list(dict.fromkeys(filter(None, [collection, *editable_collections()])))
    blank = {"what": "", "who": "", "due": None, "time": ""}
    edits = Edits(f"new-item-{collection}", blank | {"collection": collection or None})
    chosen = st.selectbox(
        t("Matter"),
        format_func=collection_name,
        placeholder=t("Choose a matter"),
        **edits.choice("collection", choices) | ({} if collection else {"index": None}),
    )
    _fields(edits)
    if edits.saved(t("Add")):
        if not chosen:
            raise LegajoError("Choose the matter that the item belongs to.")
        legajo().agenda.add(chosen, _checked({name: edits[name] for name in blank}))
        _close(edits, t("Item added."))


def _fields(edits: Edits) -> None:
    st.text_area(t("What is due"), **edits.field("what"))
    st.text_input(t("Who owes it"), **edits.field("who"))
    left, right = st.columns(2)
    with left:
        date_input(t("Date"), **edits.field("due"))
    right.text_input(t("Time, if it has one"), placeholder="09:30", **edits.field("time"))


def _checked(given: Mapping[str, Any]) -> ItemEdit:
    if not (given.get("due", True) and given.get("what", "-").strip()):
        raise LegajoError("An item needs what is due, and its day.")
    time = {"time": given["time"].strip().zfill(len("09:30"))} if given.get("time", "").strip() else {}
    try:
        return ItemEdit.model_validate({**given, **time})
    except ValidationError as error:
        problem = error.errors()[0]
        if problem["loc"] == ("time",):
            raise LegajoError("Write the time as 09:30 or 17:00, or leave it empty.") from error
        raise LegajoError(
            "“{label}” can have at most {most} characters.",
            label=t("What is due") if problem["loc"] == ("what",) else t("Who owes it"),
            most=problem["ctx"]["max_length"],
        ) from error


def _close(edits: Edits, outcome: str) -> NoReturn:
    edits.clear()
    st.session_state.panel = None
    done(outcome)
