"""A folder's run: it looks, lets new files settle, reads them, and accounts for those that are gone."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Connection, func, select

from tools.connectors.connector import Connector, Holdings, Outcome, Run
from tools.connectors.folders import record
from tools.connectors.folders.absences import Absences
from tools.connectors.folders.listing import ONLINE, Listing, look, surely_gone
from tools.library.folders import unopened
from tools.library.origins import printable
from tools.library.report import Failure
from tools.messages import Text, restored
from tools.stopping import Stopped
from tools.storage.tables.connectors import missing_sources
from tools.storage.tables.folders import folder_files, folder_sources
from tools.storage.tables.sources import sources
from tools.storage.workspace import Workspace

if TYPE_CHECKING:
    from tools.library.library import Library

SETTLE_SECONDS = 2.0
"""How long a file must stay as it is before it is read, or stay away before it is pruned."""
MOST_ROUNDS = 5
"""How often a run to the end looks again for the files that are still being written."""
NEW_SECONDS = 60.0
"""Files written this lately are read ahead of a backlog."""


class Folders:
    """The library is asked for only when there is something to read, as most runs find nothing new."""

    def __init__(self, workspace: Workspace, library: Callable[[], "Library"]) -> None:
        self._workspace, self._library = workspace, library

    def sync(self, run: Run) -> Outcome:
        run.scope.require_admin()
        outcome = Outcome()
        for _ in range(1 if run.seconds else MOST_ROUNDS):
            outcome.waiting, outcome.failure = 0, None
            self._round(run, outcome)
            if not outcome.waiting:
                break
        outcome.failed = list(dict.fromkeys(outcome.failed))
        return outcome

    def holdings(self, db: Connection, connector: Connector) -> Holdings:
        here = (folder_files.c.connector == connector.id) & (folder_files.c.state == "present")
        failures = select(folder_files.c.origin, folder_files.c.failure).order_by(folder_files.c.origin)
        return Holdings(
            db.scalar(select(func.count()).where(here, folder_files.c.failure.is_(None))) or 0,
            db.scalar(select(func.count()).where(missing_sources.c.connector == connector.id)) or 0,
            [
                Failure(origin, restored(failure))
                for origin, failure in db.execute(failures.where(here, folder_files.c.failure.is_not(None)))
            ],
        )

    def collections(self, db: Connection, connector: Connector) -> set[str]:
        read_into = select(folder_files.c.collection).filter_by(connector=connector.id)
        now_in = select(sources.c.collection).join(folder_sources, folder_sources.c.source == sources.c.id)
        found = set(db.scalars(read_into.union(now_in.where(folder_sources.c.connector == connector.id))))
        return found if connector.options["per_folder"] else found | {connector.options["collection"]}

    def _round(self, run: Run, outcome: Outcome) -> None:
        folder, absences = Path(run.connector.place), Absences(self._workspace, run)
        listing = look(folder, self._workspace.folder)
        with self._workspace.read() as db:
            known = record.stamps(db, run.connector.id)
        if vanished := surely_gone(known.keys() - listing.files.keys()):
            # A program that saves a file may take it away for a moment.
            _wait(run, SETTLE_SECONDS)
            listing = look(folder, self._workspace.folder)
            absences.note(surely_gone(vanished), known)
            with self._workspace.read() as db:
                known = record.stamps(db, run.connector.id)
        if changed := _changed(listing, known):
            back = absences.note_returns(listing)
            changed = [origin for origin in changed if origin not in back]
        if changed:
            from tools.connectors.folders.intake import Intake

            newest = max(listing.files[origin].changed_at for origin in changed)
            _wait(run, min(SETTLE_SECONDS, newest + SETTLE_SECONDS - time.time()))
            with self._library().importing(run.scope, embeds=run.seconds is None) as importing:
                Intake(self._workspace, run, importing, outcome).read(changed, listing)
        if run.stop.is_set():
            raise Stopped
        doomed = absences.account(outcome)
        if doomed and not outcome.waiting:
            # A file that was moved during the look may have been seen in neither place.
            _wait(run, SETTLE_SECONDS)
            if look(folder, self._workspace.folder).files.keys() == listing.files.keys():
                absences.prune(doomed, outcome)
            else:
                outcome.waiting += len(doomed)
        outcome.failure = outcome.failure or _fault(listing, folder, absences)


def _changed(listing: Listing, known: dict[str, str | None]) -> list[str]:
    """Known files go first, so that a copy is compared with what its original holds now."""
    changed = [
        origin
        for origin, seen in listing.files.items()
        if known.get(origin) not in (seen.stamp, seen.stamp.removesuffix(ONLINE))
    ]
    old = time.time() - NEW_SECONDS
    return sorted(changed, key=lambda origin: (origin not in known, listing.files[origin].changed_at < old))


def _fault(listing: Listing, folder: Path, absences: Absences) -> Text | None:
    if listing.unlisted:
        return unopened(listing.unlisted[0].filename, listing.unlisted[0])
    if absences.missing and not listing.files:
        return Text(
            "{folder} has none of its files, as when a drive is not connected. Nothing was erased. If they"
            " are gone for good, remove their sources.",
            folder=printable(folder),
        )
    return None


def _wait(run: Run, seconds: float) -> None:
    if run.stop.wait(max(seconds, 0)):
        raise Stopped
