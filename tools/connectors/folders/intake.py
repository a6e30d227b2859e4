"""Reading a folder's new and changed files. A file is noted as read only once its import has committed."""

import time
from collections import defaultdict
from dataclasses import replace
from functools import cache
from pathlib import Path

from sqlalchemy import select

from tools.connectors.connector import Outcome, Run
from tools.connectors.folders import record
from tools.connectors.folders.listing import ONLINE, Listing, Seen, look_at, require_inside
from tools.connectors.folders.record import File, Link
from tools.errors import LegajoError
from tools.library.folders import contents, subfolder_of, unopened
from tools.library.identity import stored_key
from tools.library.importing import Import
from tools.library.origins import printable
from tools.library.report import Failure
from tools.storage.access import require_place
from tools.storage.database import batches
from tools.storage.tables.connectors import connectors
from tools.storage.tables.folders import folder_files, folder_sources
from tools.storage.tables.sources import sources
from tools.storage.workspace import Workspace
from tools.text.digest import digest

FILES_A_NOTE = 500


class Intake:
    def __init__(self, workspace: Workspace, run: Run, importing: Import, outcome: Outcome) -> None:
        self._workspace, self._run, self._import, self._outcome = workspace, run, importing, outcome
        self._id, self._folder = run.connector.id, Path(run.connector.place)
        self._unnoted: list[File] = []
        self._moves: dict[str, set[str]] = defaultdict(set)
        """By collection, the sources to move there. They go together, as a move reloads the arrays."""
        self._moved_files: list[tuple[str, Seen, str]] = []

    def read(self, changed: list[str], listing: Listing) -> None:
        run, outcome, began = self._run, self._outcome, time.monotonic()
        record.adopt_added(self._workspace, run)
        names = cache(lambda: [*filter(None, {self._subfolder(seen) for seen in listing.files.values()})])
        for done, origin in enumerate(changed):
            if run.stop.is_set() or (done and run.seconds and time.monotonic() > began + run.seconds):
                outcome.waiting += len(changed) - done
                break
            seen, home = listing.files[origin], run.connector.options["collection"]
            try:
                if name := self._subfolder(seen):
                    require_place(run.scope, home := self._import.collection_of(name, names()))
            except LegajoError as refusal:
                outcome.failure = refusal.text
                continue
            self._file(origin, seen, home)
            if self._import.is_due or len(self._unnoted) >= FILES_A_NOTE:
                self._commit()
            if run.progress:
                run.progress("reading", done + 1, len(changed))
        self._commit()
        outcome.waiting += len(self._moved_files)
        self._import.finish()

    def _subfolder(self, seen: Seen) -> str | None:
        return (
            subfolder_of(Path(seen.path), self._folder) if self._run.connector.options["per_folder"] else None
        )

    def _file(self, origin: str, seen: Seen, home: str) -> None:
        path = Path(seen.path)
        with self._workspace.read() as db:
            before = record.files_at(db, self._id, [origin]).get(origin) or File(origin, home)
        file = replace(before, stamp=seen.stamp, state="present", failure=None)
        try:
            if seen.stamp.endswith(ONLINE):
                raise LegajoError(
                    "{name} is only online. Have its drive keep it on this machine.", name=path.name
                )
            require_inside(path, self._folder, self._workspace.folder)
            name, data = contents(path)
            if look_at(seen.path) != seen:
                self._outcome.waiting += 1
                return
            file.digest = digest(data)
            if before.state != "present" and file.digest != before.digest:
                # Another file has taken the name, so what was removed of the earlier one does not count.
                file.links = [link for link in file.links if link.collection]
            is_as_read = file.digest == before.digest and not before.failure
            if not is_as_read or any(link.state == "pruned" for link in file.links):
                if not file.links and self._follow(file):
                    self._moved_files.append((origin, seen, home))
                    return
                self._take(file, data, printable(name))
        except (OSError, LegajoError) as error:
            if look_at(seen.path) != seen:
                self._outcome.waiting += 1
                return
            reason = error.text if isinstance(error, LegajoError) else unopened(path.name, error)
            file.failure = reason.changed(printable).stored()
            if isinstance(error, OSError):
                # A lock or a permission can go without the file changing, and trying costs little.
                file.stamp = None
            self._outcome.failed.append(Failure(origin, reason.changed(printable)))
        if file != before:
            self._unnoted.append(file)

    def _follow(self, file: File) -> bool:
        """Give a renamed, moved or copied file what is known of the one with the same bytes.

        True if it must wait for its sources to be moved.
        """
        with self._workspace.read() as db:
            same = record.files(db, self._id, folder_files.c.digest == file.digest).values()
        for twin in same:
            # A copy in another collection is another source, and nobody has removed that one.
            if twin.state != "present" or twin.collection == file.collection:
                file.links += [link for link in twin.links if self._is_kept_out(link)]
        for twin in same:
            held = [link for link in twin.links if link.state == "held" and not self._is_kept_out(link)]
            if twin.state == "present" or not held or twin.collection == file.collection:
                continue
            if any(link.collection not in (twin.collection, file.collection) for link in held):
                # A user chose where it is, and it is found there by the collection that it came into.
                file.collection = twin.collection
                return False
            return self._plan_move({link.source for link in held}, file.collection)
        return False

    def _plan_move(self, ids: set[str], collection: str) -> bool:
        """Queue the sources that no file of their old subfolder still holds. Attachments go with theirs."""
        in_place = (folder_files.c.state == "present") & (folder_files.c.collection != collection)
        for source in ids:
            with self._workspace.read() as db:
                stays = record.origins_where(db, self._id, in_place & (folder_sources.c.source == source))
                elsewhere = select(sources.c.id).filter_by(id=source, attached_to=None)
                is_due = db.scalar(elsewhere.where(sources.c.collection != collection))
            if is_due and not stays:
                self._moves[collection].add(source)
        return not ids.isdisjoint(self._moves.get(collection, ()))

    def _move(self) -> None:
        moves, files = self._moves, self._moved_files
        self._moves, self._moved_files = defaultdict(set), []
        for collection, ids in moves.items():
            self._run.move(sorted(ids), collection)
            self._outcome.updated += len(ids)
        for waiting in files:
            self._file(*waiting)

    def _is_kept_out(self, link: Link) -> bool:
        """Whether a user removed the source, or moved it among their private files."""
        home = link.collection or ""
        return link.is_removed or (home.startswith("~") and home not in self._run.scope.editable)

    def _take(self, file: File, data: bytes, name: str) -> None:
        kept_out = {link.key for link in file.links if self._is_kept_out(link)}
        if kept_out and all(map(self._is_kept_out, file.links)):
            return
        if incoming := self._import.read(file.collection, file.origin, data, name):
            incoming.materials = [
                one for one in incoming.materials if digest(stored_key(one)) not in kept_out
            ]
            if incoming.materials:
                self._import.take(incoming)

    def _commit(self) -> None:
        report = self._import.report
        self._move()
        self._import.commit()
        self._outcome.added += report.added
        self._outcome.updated += report.updated
        report.added = report.updated = 0
        noted, self._unnoted = self._unnoted, []
        given = {file.origin: self._import.given.pop(file.origin, {}) for file in noted}
        ids = sorted({source for own in given.values() for source in own.values()})
        if not noted:
            return
        with self._workspace.write() as db:
            listed = select(sources.c.id, sources.c.unread)
            unread = {
                row.id: row.unread
                for some in batches(ids)
                for row in db.execute(listed.where(sources.c.id.in_(some)))
            }
            # A restore may have dropped the connector, or sources that must then be read again.
            noted = [
                file for file in noted if all(source in unread for source in given[file.origin].values())
            ]
            for file in noted:
                if own := given[file.origin]:
                    self._link(file, own, is_whole=not any(unread[source] for source in own.values()))
            if db.scalar(select(connectors.c.id).filter_by(id=self._id)):
                record.save(db, self._id, noted)

    def _link(self, file: File, given: dict[str, str], is_whole: bool) -> None:
        """A source that the file no longer gives has left it, unless a part of the file was not read."""
        new = [Link(digest(key), source) for key, source in given.items()]
        keys, ids = {link.key for link in new}, set(given.values())
        for link in file.links:
            if self._is_kept_out(link):
                new += [link] * (link.key not in keys)
            elif link.collection and link.source not in ids:
                new.append(link._replace(state="left") if is_whole else link)
        file.links = new
