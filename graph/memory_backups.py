"""Users' notes in a backup and a restore.

The notes are in LangGraph's store, which shares no transaction with the workspace. So a restore commits a
list of changes to the notes along with everything else, and the first process to find that list applies it.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from sqlalchemy import Connection, delete, insert, select

from graph.memory import ERASED, KEPT
from tools.storage.database import batches
from tools.storage.tables.workspace import preferences
from tools.storage.workspace import Workspace

if TYPE_CHECKING:
    from langgraph.store.base import BaseStore

    from tools.backups.archive import StoredNote

SECTION = "notes_to_restore"
EVERY_NOTE = 10_000_000
NOTES_A_BATCH = 1000

_DUE = preferences.c.section == SECTION


@dataclass(frozen=True)
class NoteChanges:
    changes: list[Any]
    """Each is a namespace, a key and a value. A value of None deletes the note."""
    held_back: int
    """How many of the backup's notes have been erased since, and stay erased."""
    revived: int
    """How many notes come back that the workspace lacked, with no record of their being erased."""

    @classmethod
    def between(cls, saved: list["StoredNote"], present: list["StoredNote"]) -> "NoteChanges":
        old, now = (
            {(namespace, key): value for namespace, key, value in notes} for notes in (saved, present)
        )
        erased = {place for place in old if place[0][0] == KEPT and _erasure_mark(*place) in now}
        new = [place for place in old if place not in now and place not in erased]
        gone = [place for place in now if place[0][0] == KEPT and (place not in old or place in erased)]
        changes = [*((*place, old[place]) for place in new), *((*place, None) for place in gone)]
        return cls(changes, len(erased), sum(namespace[0] == KEPT for namespace, _ in new))

    def commit_with(self, db: Connection) -> None:
        """Store the changes in the restore's transaction, for `settle_notes` to apply."""
        db.execute(delete(preferences).where(_DUE))
        if self.changes:
            db.execute(insert(preferences), {"section": SECTION, "values": self.changes})


def every_note(workspace: Workspace, store: "BaseStore") -> list["StoredNote"]:
    """Every user's notes, and the marks that erased notes leave."""
    settle_notes(workspace, store)
    found = (item for root in (KEPT, ERASED) for item in store.search((root,), limit=EVERY_NOTE))
    return [(item.namespace, item.key, item.value) for item in found]


def notes_are_due(workspace: Workspace) -> bool:
    with workspace.read() as db:
        return db.scalar(select(preferences.c.section).where(_DUE)) is not None


def settle_notes(workspace: Workspace, store: "BaseStore") -> None:
    """Apply to the store any changes to notes that a restore has committed."""
    if not notes_are_due(workspace):
        return
    from langgraph.store.base import PutOp

    with workspace.write() as db:
        changes = db.scalar(delete(preferences).where(_DUE).returning(preferences.c["values"])) or []
        # A note may have been erased since the restore read them.
        erased = {(item.namespace, item.key) for item in store.search((ERASED,), limit=EVERY_NOTE)}
        puts = [
            PutOp(tuple(namespace), key, value)
            for namespace, key, value in changes
            if value is None or _erasure_mark(namespace, key) not in erased
        ]
        for some in batches(puts, NOTES_A_BATCH):
            store.batch(some)
    workspace.flush_log_soon()


def _erasure_mark(namespace: tuple[str, ...], key: str) -> tuple[tuple[str, ...], str]:
    return (ERASED, *namespace[1:]), key
