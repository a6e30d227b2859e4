"""Running a connector while holding its row, and noting how it went and when it is next due."""

import logging
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from sqlalchemy import select

from tools.connectors.connector import Connector, Kinds, Outcome, Run
from tools.connectors.registry import as_connector, no_connector
from tools.errors import LegajoError
from tools.library.heirs import Heirs
from tools.library.report import Progress
from tools.messages import Text
from tools.stopping import Stopped
from tools.storage.access import require_place
from tools.storage.holding import Hold
from tools.storage.lease import Lease
from tools.storage.tables.connectors import connectors
from tools.storage.workspace import Workspace

EVERY_SECONDS = 10.0
SLICE_SECONDS = 5.0
LONGEST_WAIT = 300.0

log = logging.getLogger(__name__)


class Editor(Protocol):
    """The changes that reach beyond the library, to threads and checkpoints, as one user makes them."""

    def erase(self, whole: list[str], mails: Mapping[str, set[str]], heirs: Heirs) -> None: ...

    def move(self, ids: list[str], collection: str) -> None: ...


@dataclass
class Synced(Outcome):
    id: str = ""
    name: str = ""


class Runner:
    def __init__(self, workspace: Workspace, kinds: Kinds, editor: Callable[[str], Editor]) -> None:
        self._workspace, self._kinds, self._editor = workspace, kinds, editor

    def work(self, stop: threading.Event) -> bool:
        """For the worker: give a slice of time to the connector that is longest due. False if none is."""
        due = connectors.c.due_at <= time.time(), ~connectors.c.paused
        first = select(connectors.c.id).where(*due, Lease(connectors.c.leased_until).is_free())
        with self._workspace.read() as db:
            chosen = db.scalar(first.order_by(connectors.c.due_at).limit(1))
        if chosen and (hold := self._hold(chosen)).take(*due):
            self._run(hold, stop, SLICE_SECONDS, None)
        return bool(chosen)

    def to_the_end(self, connector: Connector, progress: Progress | None = None) -> Synced:
        """Waits for any run that is under way elsewhere. A failure is returned, not raised."""
        hold, stop = self._hold(connector.id), threading.Event()
        try:
            hold.wait_for(stop, partial(no_connector, connector.name))
        except LegajoError as error:
            return Synced(id=connector.id, name=connector.name, failure=error.text)
        return self._run(hold, stop, None, progress)

    def _hold(self, connector: str) -> Hold:
        return Hold(self._workspace, connectors, connectors.c.id == connector)

    def _run(
        self, hold: Hold, stop: threading.Event, seconds: float | None, progress: Progress | None
    ) -> Synced:
        with self._workspace.read() as db:
            row = db.execute(select(connectors).where(hold.held)).first()
        if row is None:
            return Synced(failure=_interrupted())
        connector, ended = as_connector(row), threading.Event()
        synced, failures = Synced(id=row.id, name=row.name), row.failures + 1
        with hold.kept(ended, ~connectors.c.paused & (connectors.c.prune == row.prune), stop):
            try:
                scope = self._workspace.scope(connector.owner)
                if collection := connector.options.get("collection"):
                    require_place(scope, collection)
                editor = self._editor(connector.owner)
                run = Run(connector, scope, ended, editor.erase, seconds, progress, move=editor.move)
                vars(synced).update(vars(self._kinds[connector.kind]().sync(run)))
                failures = 0
            except Stopped:
                ended.set()
            except LegajoError as error:
                synced.failure = error.text
            except Exception as error:
                if not ended.is_set() and self._is_held(hold):
                    log.exception("The connector %s failed.", row.id)
                synced.failure = Text("It failed unexpectedly ({kind}).", kind=type(error).__name__)
            if ended.is_set() or not self._is_held(hold):
                synced.failure = _interrupted()
            else:
                hold.noted = _notes(synced, failures)
        return synced

    def _is_held(self, hold: Hold) -> bool:
        with self._workspace.read() as db:
            return bool(db.scalar(select(connectors.c.id).where(hold.held)))


def _interrupted() -> Text:
    return Text("It was paused, changed or removed while it ran.")


def _notes(synced: Synced, failures: int) -> dict[str, object]:
    """The columns that say how a run went. Each of the `failures` in a row makes the worker wait longer.

    A run that synced all but a part of its place is not among them, or that part would hold the rest up.
    """
    now = time.time()
    noted = {"failure": synced.failure and synced.failure.stored(), "failures": failures, "tried_at": now}
    if failures:
        return noted | {"due_at": now + min(EVERY_SECONDS * 2 ** min(failures, 10), LONGEST_WAIT)}
    noted["waiting"] = synced.waiting
    if synced.waiting:
        # It goes to the back of the queue, and rests a little if it got nowhere.
        return noted | {"due_at": now + (0 if synced.added or synced.updated else 1)}
    return noted | {"due_at": now + EVERY_SECONDS} | ({} if synced.failure else {"current_at": now})
