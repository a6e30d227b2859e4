"""Editable fields that keep their text across a change of tab, screen or language, and a failed save.

Streamlit's own forms send nothing until they are submitted, so they lose the text when the tab closes.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any
from uuid import uuid4

import streamlit as st

from ui.app import safe
from ui.app.components.html_pieces import badge
from ui.app.visit import t


@dataclass
class _Field:
    key: str
    first: Any
    seen: Any
    """What the user last knew to be stored."""

    @property
    def value(self) -> Any:
        return st.session_state.get(self.key, self.first)


class Edits:
    """A named group of fields. An untouched field follows what is stored; an edited one keeps its text."""

    def __init__(self, name: str, stored: Mapping[str, Any]) -> None:
        self.name, self._stored = name, stored
        self._fields: dict[str, _Field] = st.session_state.setdefault("edits", {}).setdefault(name, {})
        for field_name, now in stored.items():
            field = self._fields.get(field_name)
            if field and field.value == now:
                field.seen = now
            elif field is None or field.value == field.seen:
                # A widget keeps its value for as long as its key lasts.
                self._fields[field_name] = _Field(f"edit-{uuid4().hex}", now, now)

    def __getitem__(self, name: str) -> Any:
        return self._fields[name].value

    def first(self, name: str) -> Any:
        """The value that the field's widget began with."""
        return self._fields[name].first

    def seen(self, name: str) -> Any:
        """The stored value that the user's edit was based on."""
        return self._fields[name].seen

    def field(self, name: str, redraws: bool = False) -> dict[str, Any]:
        """The options for a widget that takes a `value`. Set `redraws` if the screen depends on it."""
        return {"value": self.first(name), **self._options(name, redraws)}

    def choice(self, name: str, among: Iterable[Any], redraws: bool = False) -> dict[str, Any]:
        options, first = [*among], self.first(name)
        index = options.index(first) if first in options else 0
        return {"options": options, "index": index, **self._options(name, redraws)}

    def choices(self, name: str, among: Iterable[Any]) -> dict[str, Any]:
        options = [*dict.fromkeys([*among, *self.first(name), *self[name]])]
        return {"options": options, "default": self.first(name), **self._options(name, False)}

    def changes(self) -> dict[str, Any]:
        """The edited fields only, so that saving undoes nothing that someone else has saved meanwhile."""
        return {name: self[name] for name in self._stored if self[name] != self._fields[name].seen}

    def overtaken(self) -> list[str]:
        """The edited fields that someone else has changed meanwhile. Each is reported once."""
        names = [name for name in self.changes() if self._fields[name].seen != self._stored[name]]
        for name in names:
            self._fields[name].seen = self._stored[name]
        return names

    def clear(self) -> None:
        """Forget the edits. The caller must then redraw."""
        for field in self._fields.values():
            st.session_state.pop(field.key, None)
        self._fields.clear()

    def submitted(self, label: str = "") -> bool:
        """Draw the Save button, and return whether it was pressed. End its row with `reminder`."""
        return st.button(label or t("Save"), type="primary", key=f"save-{self.name}")

    def reminder(self) -> None:
        """Draw Discard and "Not saved yet" if there are edits, so that kept text does not look saved."""
        if self.changes():
            st.button(t("Discard"), f"discard-{self.name}", on_click=self.clear, type="tertiary")
            safe.show(badge(t("Not saved yet"), "warn"))

    def saved(self, label: str = "") -> bool:
        """Draw the Save button and the reminder in a row, and return whether Save was pressed."""
        with st.container(horizontal=True, vertical_alignment="center"):
            pressed = self.submitted(label)
            self.reminder()
        return pressed

    def _options(self, name: str, redraws: bool) -> dict[str, Any]:
        on_change = "rerun" if redraws else "ignore"
        return {"key": self._fields[name].key, "persist_state": "session", "on_change": on_change}
