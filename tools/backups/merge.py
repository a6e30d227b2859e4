"""The state of a restore: the backup's copy, the workspace that it replaces, and their audit logs.

Comparing the two is not enough: a token that the workspace lacks may have been revoked, or may be newer than
the workspace, as after an earlier restore. The audit log tells which.
"""

import heapq
import time
from collections.abc import Mapping
from typing import Any

from sqlalchemy import Connection, Table, delete, insert, select

from tools.backups.report import Item, Kind
from tools.scope import Scope, private_collection
from tools.storage.database import batches, upsert
from tools.storage.tables.workspace import audit, preferences

_AuditRow = Mapping[str, Any]
Rows = dict[Any, dict[str, Any]]


class Merge:
    """Each step reads `present` and changes `saved`, so what is held back never enters the workspace."""

    def __init__(self, saved: Connection, present: Connection, scope: Scope) -> None:
        self.saved, self.present, self.scope = saved, present, scope
        self.history = AuditHistory(saved, present)
        self.held_back: list[Item] = []
        self.recovered: dict[str, Item] = {}
        self.notices: list[str] = []

    def both(self, table: Table) -> tuple[Rows, Rows]:
        """A table's rows in the backup, and in the workspace."""
        return rows_of(self.saved, table), rows_of(self.present, table)

    def put(self, table: Table, row: Mapping[str, Any]) -> None:
        """Insert or replace a row in the backup's copy."""
        keys = table.primary_key.columns.keys()
        new = upsert(self.saved, table).values(row)
        self.saved.execute(new.on_conflict_do_update(index_elements=keys, set_=dict(row)))

    def keep_preference(self, section: str) -> None:
        """Copy a section of settings from the workspace to the backup, or delete it if there is none."""
        own = preferences.c.section == section
        self.saved.execute(delete(preferences).where(own))
        if row := self.present.execute(select(preferences).where(own)).mappings().first():
            self.saved.execute(insert(preferences), dict(row))

    def hold(self, kind: Kind, id: str | None, text: str, recoverable: bool = False) -> None:
        """Add to the report something of the backup that was held back."""
        self.held_back.append(Item(kind=kind, id=id, text=text, recoverable=recoverable))


class AuditHistory:
    """What the workspace's audit log says was done since the backup."""

    def __init__(self, saved: Connection, present: Connection) -> None:
        self._saved, now = _audit_rows(saved), _audit_rows(present)
        known = set(map(_key, self._saved))
        self._since = [act for act in now if _key(act) not in known]
        self.is_continued = not self._saved or _key(self._saved[-1]) in map(_key, now)
        """Whether the workspace's log holds the backup's last entry, and so may know what came next."""
        self._subjects = {act["subject"] for act in self._since}

    def touched(self, *subjects: str | None) -> bool:
        """Whether anything was done to one of these subjects since the backup."""
        return not self._subjects.isdisjoint(subjects)

    def removed(self, action: str, undone_by: str | None = None) -> dict[str, _AuditRow]:
        """By subject, the entries of `action` since the backup, less those that `undone_by` followed."""
        found = {}
        for act in self._since:
            if act["action"] == action:
                found[act["subject"]] = act
            elif act["action"] == undone_by:
                found.pop(act["subject"], None)
        return found

    def record(self, user: str, action: str, subject: str) -> None:
        self._since.append({"at": time.time(), "user": user, "action": action, "subject": subject})

    def write(self, saved: Connection) -> None:
        """Replace the backup's audit log with both logs, merged in order of time."""
        merged = heapq.merge(self._saved, self._since, key=lambda act: act["at"])
        rows = [{**act, "id": number} for number, act in enumerate(merged, 1)]
        saved.execute(delete(audit))
        for some in batches(rows):
            saved.execute(insert(audit), some)


def rows_of(db: Connection, table: Table) -> Rows:
    """A table's rows by primary key, which is a tuple if it has several columns."""
    keys = table.primary_key.columns
    rows = db.execute(select(table).order_by(*keys)).mappings()
    return {row[keys[0]] if len(keys) == 1 else tuple(row[key] for key in keys): dict(row) for row in rows}


def is_private_to_another(collection: str, scope: Scope) -> bool:
    """Whether it is another user's private collection, which not even an administrator is shown."""
    return collection.startswith("~") and collection != private_collection(scope.user)


def _audit_rows(db: Connection) -> list[_AuditRow]:
    return [dict(row) for row in db.execute(select(audit).order_by(audit.c.id)).mappings()]


def _key(act: _AuditRow) -> tuple[float, str, str, str]:
    return act["at"], act["user"], act["action"], act["subject"]
