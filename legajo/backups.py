"""Backup of a workspace into one file, and restore from it, while the workspace is in use."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from sqlalchemy import Connection, select

from graph.memory import KEPT
from graph.memory_backups import NoteChanges, every_note, settle_notes
from legajo.operations import Operations
from tools.backups.archive import StoredNote, pack, require_free, unpack
from tools.backups.merge import Merge
from tools.backups.passwords import leave_out_passwords, secrets_to_enter
from tools.backups.removals import ToRecover
from tools.backups.report import Contents, Restored, counted
from tools.backups.restore import carry_forward
from tools.errors import EnglishError, LegajoError
from tools.sql.registry import FOLDER
from tools.sql.values.index import index_folder
from tools.storage import audit
from tools.storage.backup import copied, exclusively, open_copy, replace_rows
from tools.storage.scratch import scratch
from tools.storage.tables.threads import threads

NO_RECORD = (
    "This workspace has no record of what was done after the backup. Whatever was revoked, disabled or erased"
    " since then is back, and a form that was confirmed since can be confirmed again."
)


class Backups(Operations):
    """A backup is a zip of one SQLite file and the users' notes. Indexes and checkpoints are rebuilt."""

    def create(self, path: Path) -> Contents:
        self.scope.require_admin()
        workspace = self.services.workspace
        require_free(path)
        with scratch(workspace.folder, path.parent) as folder:
            notes = self._notes()
            with copied(workspace, folder) as copy, copy.write() as db:
                leave_out_passwords(db)
                contents = Contents.of(db)
            pack(folder, notes, path)
        with workspace.write() as db:
            audit.record(db, self.user, "backup", "workspace")
        return contents

    def restore(
        self, path: Path, replace: bool = False, with_erased: bool = False, recover: Sequence[str] = ()
    ) -> Restored:
        """Restore in one transaction. What was revoked, removed or confirmed since the backup stays so.

        `with_erased` brings back every source, and `recover` the sources, databases and forms that it names.
        """
        scope, workspace = self.scope, self.services.workspace
        scope.require_admin()
        if not replace:
            self._require_empty()
        with scratch(workspace.folder, workspace.folder) as folder:
            saved_notes = unpack(path, folder)
            # The bare engine is used, so that a failure is reported as the workspace's and not the copy's.
            with open_copy(folder) as copy, copy.engine.connect() as saved:
                wanted = ToRecover.of(saved, scope, with_erased, recover)
                notes = NoteChanges.between(saved_notes, self._notes())
                # Derived data is dropped first: after a crash, nothing would show that it was out of date.
                with workspace.read() as db:
                    known = list(db.scalars(select(threads.c.id)))
                self._drop_derived(known)
                with exclusively(workspace) as present:
                    merge = Merge(saved, present, scope)
                    carry_forward(merge, wanted)
                    known = replace_rows(saved, present)
                    notes.commit_with(present)
                    audit.record(present, self.user, "restore", "workspace")
                    restored = _report(present, merge, notes)
        restored.secrets = secrets_to_enter(self.services.workspace, self.services.secrets)
        try:
            self._finish(known)
        except LegajoError as error:
            # The restore has been committed, so the error becomes a notice and the report is not lost.
            restored.notices.append(str(error))
        return restored

    def _require_empty(self) -> None:
        with self.services.workspace.read() as db:
            present = Contents.of(db)
        if any(count for _, count in present) or any(namespace[0] == KEPT for namespace, *_ in self._notes()):
            raise EnglishError(f"This workspace is in use ({present}). To lose that, add --replace.")

    def _notes(self) -> list[StoredNote]:
        return every_note(self.services.workspace, self.services.checkpoints.store)

    def _drop_derived(self, thread_ids: Sequence[str]) -> None:
        self.services.checkpoints.forget(thread_ids)
        self.services.indexer.linker.clear()

    def _finish(self, thread_ids: Sequence[str]) -> None:
        workspace = self.services.workspace
        settle_notes(workspace, self.services.checkpoints.store)
        in_use = set(map(index_folder, self.services.databases.connected()))
        for index in set((workspace.folder / FOLDER).glob("*/values-*")) - in_use:
            shutil.rmtree(index, ignore_errors=True)
        self._drop_derived(thread_ids)
        workspace.flush_log()
        self.services.indexer.finish()


def _report(db: Connection, merge: Merge, notes: NoteChanges) -> Restored:
    if notes.held_back:
        merge.hold("note", None, f"Still erased: {counted(notes.held_back, 'remembered note')}.")
    notices = list(merge.notices)
    if not merge.history.is_continued:
        notices.append(NO_RECORD)
    elif notes.revived:
        notices.append(f"Back in users' memory: {counted(notes.revived, 'note')} that it no longer had.")
    return Restored(
        **dict(Contents.of(db)),
        held_back=merge.held_back,
        recovered=list(merge.recovered.values()),
        secrets=[],
        notices=notices,
    )
