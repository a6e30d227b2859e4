"""The state of the card on screen, so that a typed message answers that card, with the edits made to it."""

import datetime as dt
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

import streamlit as st

from tools.result import Pending, Result
from tools.task import BUTTONS, Decision

Action = Literal["approve", "edit", "reject", "save", "typed"]
NOTHING = Decision(action="typed", id="")
"""The decision that goes with a typed message which may approve nothing."""


@dataclass
class Card:
    pending: Pending
    values: dict[str, Any] = field(default_factory=dict)
    """A form's values as they are stored, or a search's queries by their places."""
    widgets: dict[str, tuple[str, Any]] = field(default_factory=dict)
    """For each value: its widget's key, and the widget's initial value."""

    def edits(self) -> dict[str, Any]:
        """The edited values, as a `Decision` takes them. They can be read before the widgets are drawn."""
        changed = {
            name: _as_json(now)
            for name, (key, first) in self.widgets.items()
            if (now := st.session_state.get(key, first)) != first
        }
        if changed and "queries" in self.pending.details:
            return {"queries": [(query or "").strip() for query in (self.values | changed).values()]}
        return changed

    def decision(self, action: Action, values: dict[str, Any]) -> Decision:
        return Decision(action=action, id=self.pending.id, version=self.pending.version, values=values)

    def reply_to(self, edits: dict[str, Any], ask: Callable[..., Result]) -> Decision:
        """Save the edits, and return the decision to send with a typed message.

        A typed yes can then approve only what the card showed.
        """
        if not edits:
            return self.decision("typed", {})
        saved = ask(BUTTONS["edit"], decision=self.decision("save", edits))
        if not (self.pending.confirm and saved.pending and saved.pending.id == self.pending.id):
            return NOTHING
        if "queries" in self.pending.details:
            as_shown = saved.pending.details["queries"] == edits["queries"]
        else:
            filled = {name: value for name, value in (self.values | edits).items() if value is not None}
            as_shown = saved.form is not None and saved.form.values == filled
        return Card(saved.pending).decision("typed", {}) if as_shown else NOTHING


def remember(card: Card | None) -> None:
    st.session_state.shown_card = card


def recall() -> Card | None:
    """The card that the last redraw showed, if any."""
    card: Card | None = st.session_state.get("shown_card")
    return card


def _as_json(value: Any) -> Any:
    if isinstance(value, dt.date):
        return value.isoformat()
    return None if value in ("", []) else value
