"""The card for what an agent waits for: a form to fill and confirm, a search to approve, or a choice."""

import datetime as dt
from contextlib import suppress
from importlib.resources import files
from typing import Any

import htpy as h
import streamlit as st

from legajo.chat import SUPERVISOR
from legajo.forms import CardField
from tools.result import Pending
from ui.app import safe
from ui.app.chat import card_state, turn_jobs
from ui.app.chat.answer import pressed
from ui.app.chat.card_state import Action, Card
from ui.app.components import clicks
from ui.app.components.html_pieces import badge
from ui.app.components.widgets import grid
from ui.app.streamlit_internals import Container
from ui.app.visit import language, legajo, t
from ui.app.wording import date_format, name_of

SCRIPT = files(__package__).joinpath("card.js").read_text()


def draw(pending: Pending) -> None:
    """Draw the card. It is not an `st.form`, which would hide its edits from a message typed under it."""
    if pending.agent == "form" and any(draft.id == pending.id for draft in legajo().forms.drafts()):
        _form(pending)
    elif "queries" in pending.details:
        _searches(pending)
    else:
        card_state.remember(card := Card(pending))
        if pending.agent == SUPERVISOR:
            _offer(card)
        elif options := pending.details.get("options"):
            safe.show(h.div(".examples")[[clicks.button("", "say", one)[str(one)] for one in options]])


def _box(card: Card) -> Container:
    card_state.remember(card)
    with (box := st.container(border=True, key="card")):
        st.components.v2.component("card", js=SCRIPT)(key="card-script")
    return box


def _button(card: Card, action: Action, label: str, key: str, **look: Any) -> None:
    if st.button(label, key=f"{key}-{action}", **look):
        turn_jobs.press(pressed(action), card.decision(action, {} if action == "reject" else card.edits()))
        st.rerun()


def _offer(card: Card) -> None:
    with st.container(horizontal=True):
        _button(card, "approve", t("Yes"), card.pending.id, type="primary", size="small")
        _button(card, "reject", "No", card.pending.id, size="small")


def _searches(pending: Pending) -> None:
    key = f"{pending.id}-{pending.version}"
    queries = {str(at): query for at, query in enumerate(pending.details["queries"], 1)}
    card = Card(pending, queries, {at: (f"{key}-query-{at}", query) for at, query in queries.items()})
    with _box(card):
        for at, (own_key, query) in card.widgets.items():
            st.text_input(
                t("Search {at}", context="noun", at=at), query, key=own_key, persist_state="session"
            )
        with st.container(horizontal=True):
            _button(card, "approve", t("Send the search"), key, type="primary")
            _button(card, "reject", t("Do not send"), key)


def _form(pending: Pending) -> None:
    """A form's card. An edit reaches the draft with the next button or message."""
    draft = legajo().forms.card(pending.id, language())
    key, ready = f"{draft.id}-{draft.version}", pending.confirm
    inputs = {field.name: (f"{key}-field-{field.name}", _first_value(field)) for field in draft.fields}
    card = Card(pending, {field.name: field.value for field in draft.fields}, inputs)
    with _box(card):
        safe.show(h.h3[draft.title, " ", badge(name_of(draft.status), "good" if ready else "warn")])
        for field, place in zip(draft.fields, grid(len(draft.fields), 2), strict=True):
            with place, st.container(gap="xxsmall"):
                _input(field, *inputs[field.name])
                if note := field.error or field.origin:
                    safe.show(h.small(class_="wrong" if field.error else "quiet")[note])
        with st.container(horizontal=True):
            if ready:
                _button(card, "approve", pressed("approve"), key, type="primary", icon=":material/check:")
            _button(card, "edit", pressed("edit"), key, type="secondary" if ready else "primary")
            _button(card, "reject", pressed("reject"), key, type="tertiary")


def _first_value(field: CardField) -> Any:
    """A field's value as its widget holds it. One of the wrong type is given as text, to be corrected."""
    value = field.value
    if field.many:
        return value or []
    if field.choices or field.kind == "boolean":
        return value
    read: Any = {"date": dt.date.fromisoformat, "integer": int, "number": float}.get(field.kind)
    if read:
        with suppress(ValueError, TypeError):
            return None if value is None else read(value)
    return "" if value is None else str(value)


def _input(field: CardField, key: str, value: Any) -> None:
    label = safe.label(field.label) + (" *" if field.required else "")
    common: dict[str, Any] = {
        "key": key,
        "disabled": field.read_only,
        "help": safe.label(field.description) or None,
        "persist_state": "session",
    }
    choices = {choice.value: choice.label for choice in field.choices}
    if field.kind == "boolean":
        choices = {True: t("Yes"), False: "No"}
    if choices or field.many:
        held = value if field.many else [] if value is None else [value]
        choices |= {one: str(one) for one in held if one not in choices}
        common |= {"placeholder": t("Choose"), "format_func": lambda one: choices.get(one, str(one))}
        if field.many:
            st.multiselect(label, choices, held, accept_new_options=not field.choices, **common)
        else:
            st.selectbox(label, choices, [*choices].index(value) if held else None, **common)
    elif field.kind == "prose":
        st.text_area(label, value, **common)
    elif isinstance(value, str):
        example = {"time": "09:30", "date-time": "2025-03-12T09:30"}.get(field.kind)
        st.text_input(label, value, placeholder=example, **common)
    elif field.kind == "date":
        st.date_input(label, value, dt.date.min, dt.date.max, format=date_format(), **common)
    elif field.kind == "integer":
        st.number_input(label, value=value, step=1, **common)
    else:
        st.number_input(label, value=value, format="%.15g", **common)
