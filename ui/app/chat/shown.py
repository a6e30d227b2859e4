"""What the screen shows as waiting, so that a typed message answers that, with the edits made to it."""

import datetime as dt
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

import streamlit as st

from tools.result import Pending, Result
from tools.task import BUTTONS, Decision

Action = Literal["approve", "edit", "reject", "save", "typed"]
NOTHING = Decision(action="typed", id="")


@dataclass
class Card:
    pending: Pending
    values: dict[str, Any] = field(default_factory=dict)
    """A form's values as they are stored, or a search's queries by their places."""
    widgets: dict[str, tuple[str, Any]] = field(default_factory=dict)
    """For each value: its widget's key, and what that began with."""

    def edits(self) -> dict[str, Any]:
        """As a decision's values. They can be read before the widgets are drawn."""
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
        """Saves the edits, and returns what a yes may then approve: nothing that the card did not show."""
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
    """As the last redraw left it."""
    card: Card | None = st.session_state.get("shown_card")
    return card


def _as_json(value: Any) -> Any:
    if isinstance(value, dt.date):
        return value.isoformat()
    return None if value in ("", []) else value
