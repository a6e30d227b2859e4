"""A user's long-term memory."""

from collections.abc import Sequence

from graph.memory import Note, Notes
from legajo.operations import Operations
from tools.errors import NotFound
from tools.remedies import LIST_NOTES


class Memory(Operations):
    def list(self) -> Sequence[Note]:
        return self._notes.all()

    def add(self, text: str) -> Note:
        return self._notes.add(text)

    def erase(self, note: str) -> None:
        found = [kept for kept in self.list() if kept.id == note]
        if not found:
            raise NotFound("That note no longer exists.", remedy=LIST_NOTES, cli=f"You have no note {note}.")
        self._notes.erase(found)

    def clear(self) -> None:
        self._notes.erase(self._notes.all())

    @property
    def _notes(self) -> Notes:
        return Notes(self.services.checkpoints.store, self.scope.user)
