"""The files that have left a folder: marking their sources as missing, and pruning them if that is on."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from sqlalchemy import Connection, select, update

from tools.connectors.connector import Outcome, Run
from tools.connectors.folders import record
from tools.connectors.folders.listing import Listing
from tools.connectors.folders.record import File, Link
from tools.connectors.missing import set_missing
from tools.library import mail_files, missing_files
from tools.library.missing_files import SourceFile
from tools.storage.database import batches
from tools.storage.tables.connectors import missing_sources
from tools.storage.tables.folders import folder_files, folder_sources
from tools.storage.workspace import Workspace

_REMOVED = "removed:"
"""With its digest, the origin of a file that is gone and whose sources a user removed."""
_IS_HELD = (folder_files.c.state == "present") & (folder_sources.c.state == "held")


class Absences:
    def __init__(self, workspace: Workspace, run: Run) -> None:
        self._workspace, self._run, self._id = workspace, run, run.connector.id
        self.missing: set[str] = set()
        """The ids of the sources that `account` found no file for."""

    def note(self, gone: Collection[str], before: Collection[str]) -> None:
        """Note that these files are gone, of those that were there `before`."""
        record.adopt_added(self._workspace, self._run)
        kept = self._emptied(gone, before)
        with self._workspace.write() as db:
            files = record.files_at(db, self._id, gone).values()
            for file in files:
                file.state = "kept" if file.origin in kept else "gone"
            record.save(db, self._id, list(files))
            # A copy that is still here is read again, and so becomes its source's own file.
            for some in batches(sorted({file.digest for file in files if file.digest})):
                copies = record.files(db, self._id, folder_files.c.digest.in_(some)).values()
                again = [replace(one, stamp=None, digest=None) for one in copies if one.state == "present"]
                record.save(db, self._id, again)

    def note_returns(self, listing: Listing) -> set[str]:
        """Note the files that are back as they were, as when a drive is connected again. None is opened."""
        own = folder_files.c.connector == self._id
        away = select(folder_files.c.origin, folder_files.c.stamp).where(
            own, folder_files.c.state != "present"
        )
        with self._workspace.write() as db:
            back = {
                origin
                for origin, stamp in db.execute(away)
                if (seen := listing.files.get(origin)) and seen.stamp == stamp
            }
            if back:
                back -= record.origins_where(db, self._id, folder_sources.c.state == "pruned")
            for some in batches(sorted(back)):
                db.execute(
                    update(folder_files).where(own, folder_files.c.origin.in_(some)), {"state": "present"}
                )
        return back

    def account(self, outcome: Outcome) -> list[SourceFile]:
        """Mark the sources that no file holds, and unmark the rest. Returns what pruning would erase."""
        with self._workspace.snapshot() as db:
            away = (folder_files.c.state != "present") | (folder_sources.c.state != "held")
            files = record.files_at(db, self._id, record.origins_where(db, self._id, away)).values()
            marked = set(db.scalars(select(missing_sources.c.source).filter_by(connector=self._id)))
            threads = (
                mail_files.files(db) if any(link.collection for one in files for link in one.links) else {}
            )
            absent = [(file, link) for file in files for link in file.links if _is_lost(file, link, threads)]
            held = self._still_held(db, {link.source for _, link in absent})
        lost = {(link.source, file.origin) for file, link in absent}
        self.missing = {
            source
            for source, _ in lost
            if source not in held and all((source, origin) in lost for origin in threads.get(source, ()))
        }
        spent = [file for file in files if file.state != "present" and not file.origin.startswith(_REMOVED)]
        spent = [file for file in spent if not any((link.source, file.origin) in lost for link in file.links)]
        if outcome.waiting:
            # One of the files that are waiting may be one of these under another name.
            spent = []
        if self.missing != marked or spent:
            with self._workspace.write() as db:
                outcome.missing += set_missing(db, self._id, self.missing)
                self._forget(db, spent)
        if not self._run.connector.prune:
            return []
        doomed = [
            SourceFile(link.source, str(link.collection), file.origin, [], [], None)
            for file, link in absent
            if file.state != "kept"
            and link.collection in self._run.scope.editable
            and (link.source in self.missing or link.source in threads)
        ]
        # The rest of a file's folder may have gone since the file did.
        kept = self._emptied({one.origin for one in doomed}, None)
        return [one for one in doomed if one.origin not in kept]

    def prune(self, doomed: list[SourceFile], outcome: Outcome) -> None:
        pairs = {one.file for one in doomed}
        with self._workspace.write() as db:
            whole, mails = missing_files.whole_or_mails(db, doomed)
            whole = [source for source in whole if source in self.missing]
            # They are marked first, so that after a crash they do not pass for sources that a user removed.
            files = record.files_at(db, self._id, {one.origin for one in doomed}).values()
            for file in files:
                file.links = [
                    link._replace(state="pruned") if (link.source, file.origin) in pairs else link
                    for link in file.links
                ]
            record.save(db, self._id, list(files))
        self._run.erase(whole, mails, {})
        with self._workspace.write() as db:
            mail_files.forget(db, missing_files.by_source(doomed))
        outcome.erased += len(whole) + sum(map(len, mails.values()))
        outcome.missing = max(outcome.missing - len(whole), 0)
        self.account(outcome)
        self._workspace.flush_log_soon()

    def _emptied(self, gone: Collection[str], before: Collection[str] | None) -> set[str]:
        """Those that went with their whole folder, or with all the files that were there `before`."""

        def as_files(origins: Collection[str]) -> list[SourceFile]:
            return [SourceFile("", "", origin, [], [], None) for origin in origins]

        place = self._run.connector.place
        # The folder itself stands for a file that was not lost.
        earlier = as_files([place] if before is None else before)
        folders = missing_files.emptied(as_files(gone), earlier, [Path(place)], or_missing=True)
        return {one.origin for own in folders.values() for one in own}

    def _still_held(self, db: Connection, ids: Collection[str]) -> set[str]:
        held = select(folder_sources.c.source).join(folder_files).where(folder_files.c.connector == self._id)
        chosen = (held.where(_IS_HELD, folder_sources.c.source.in_(some)) for some in batches(sorted(ids)))
        return {source for query in chosen for source in db.scalars(query)}

    def _forget(self, db: Connection, spent: list[File]) -> None:
        """Forget the files that are gone and that no source needs. A removal is remembered by its bytes."""
        record.forget(db, self._id, [file.origin for file in spent])
        removed = {
            file.digest: File(
                f"{_REMOVED}{file.digest}", file.collection, None, file.digest, "gone", None, links
            )
            for file in spent
            if file.digest and (links := [link for link in file.links if link.is_removed])
        }
        record.save(db, self._id, list(removed.values()))


def _is_lost(file: File, link: Link, threads: dict[str, dict[str, bool]]) -> bool:
    """Whether a stored source has lost a file of its own. Losing a copy takes nothing from it."""
    is_own = file.origin in threads[link.source] if link.source in threads else link.origin == file.origin
    return is_own and (file.state != "present" or link.state != "held")
