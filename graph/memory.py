"""What a user has asked Legajo to remember, kept in the LangGraph store."""

import datetime as dt
import hashlib
import uuid
from typing import TYPE_CHECKING

from pydantic import BaseModel

from tools.errors import EnglishError, LegajoError
from tools.language.words import fold

if TYPE_CHECKING:
    from langgraph.store.base import BaseStore

MOST_NOTES = 50
LONGEST_NOTE = 500
"""Every note goes into every prompt, so notes are kept few and short."""
KEPT, ERASED = "memory", "erased"
"""The store's namespaces. An erased note leaves its id, so that a restore does not bring it back."""


class Note(BaseModel):
    id: str
    text: str
    at: dt.datetime

    def says(self, text: str) -> bool:
        """Whether the note has this text, ignoring case, accents and a full stop.

        Other punctuation counts, since a sign or a comma can change a figure.
        """
        return fold(self.text).strip(" .").split() == fold(text).strip(" .").split()


class Notes:
    def __init__(self, store: "BaseStore | None", user: str) -> None:
        if store is None:
            raise EnglishError("The graph was compiled without a store. Give it one, to hold users' notes.")
        self._store = store
        # A namespace can hold no full stop, and a user's name may be an email address.
        self._namespace = (KEPT, hashlib.sha256(user.encode()).hexdigest())

    def all(self) -> list[Note]:
        items = self._store.search(self._namespace, limit=MOST_NOTES)
        return sorted((Note(id=item.key, **item.value) for item in items), key=lambda note: note.at)

    def add(self, text: str) -> Note:
        text = " ".join(text.split())
        if not 0 < len(text) <= LONGEST_NOTE:
            raise LegajoError(
                "A note has 1 to {longest_note} characters. Add a longer text as a source.",
                longest_note=LONGEST_NOTE,
            )
        notes = self.all()
        for note in notes:
            if note.says(text):
                return note
        if len(notes) >= MOST_NOTES:
            raise LegajoError(
                "Your memory is full, at {most_notes} notes. Erase one first.", most_notes=MOST_NOTES
            )
        note = Note(id=uuid.uuid4().hex[:8], text=text, at=dt.datetime.now(dt.UTC))
        self._store.put(self._namespace, note.id, note.model_dump(mode="json", exclude={"id"}))
        return note

    def erase(self, notes: list[Note]) -> None:
        for note in notes:
            self._store.put((ERASED, *self._namespace[1:]), note.id, {"erased": True})
            self._store.delete(self._namespace, note.id)
