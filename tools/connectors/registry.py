"""The connectors that a user may see: adding, listing, changing and removing them."""

import datetime as dt
import secrets
import time
from collections.abc import Mapping
from typing import Any, Literal

from pydantic import BaseModel
from sqlalchemy import ColumnElement, Connection, Row, delete, insert, select, update

from tools.connectors.connector import Connector, KindName, Kinds, secret_name
from tools.errors import LegajoError, NotFound
from tools.library.report import Failure
from tools.messages import Text, restored
from tools.remedies import LIST_CONNECTORS
from tools.scope import Scope
from tools.storage import audit
from tools.storage.access import open_collection
from tools.storage.secrets import Secrets
from tools.storage.tables.access import users
from tools.storage.tables.connectors import connectors
from tools.storage.workspace import Workspace

LONGEST_NAME = 100
MOST_EACH = 100
STALE_SECONDS = 24 * 3600

State = Literal["failing", "paused", "new", "catching up", "stale", "current"]


class ConnectorState(BaseModel):
    id: str
    name: str
    kind: KindName
    place: str
    owner: str
    options: dict[str, Any]
    prune: bool
    paused: bool
    state: State
    is_running: bool
    last_run: dt.datetime | None
    current_at: dt.datetime | None
    """When a run last ended with nothing left to fetch."""
    waiting: int
    failure: Text | None
    """Why the last run failed."""
    items: int
    missing: int
    failed: list[Failure]
    """The files or mails that could not be read."""


class ConnectorRegistry:
    def __init__(self, workspace: Workspace, secrets: Secrets, kinds: Kinds) -> None:
        self._workspace, self._secrets, self._kinds = workspace, secrets, kinds

    def add(
        self,
        scope: Scope,
        kind: KindName,
        place: str,
        options: Mapping[str, Any],
        *,
        name: str | None,
        usual_name: str,
        prune: bool = False,
        secret: str | None = None,
    ) -> Connector:
        """The caller has checked `place` and `options`. The row and the secret are both stored, or neither.

        Without a `name` it is called `usual_name`, with a number if that is taken.
        """
        new = secrets.token_hex(4)
        with self._secrets.writing(secret_name(new), place, secret) as db:
            others = db.execute(select(connectors).where(visible_to(scope))).all()
            if same := next((row for row in others if row.place == place), None):
                raise LegajoError(
                    "{place} is already connected, as {name}.",
                    remedy=LIST_CONNECTORS,
                    place=place,
                    name=same.name,
                )
            if sum(row.owner == scope.user for row in others) >= MOST_EACH:
                raise LegajoError("A user can have {most} connectors. Remove one first.", most=MOST_EACH)
            name = _free_name(name, usual_name, {row.name.casefold() for row in others})
            if collection := options.get("collection"):
                # It is made now, so that it can be granted before anything is read.
                open_collection(db, scope, collection)
            connector = Connector(new, scope.user, name, kind, place, dict(options), prune)
            db.execute(insert(connectors), vars(connector))
            audit.record(db, scope.user, "add connector", new)
        return connector

    def named(self, scope: Scope, name: str) -> Connector:
        """By its id or its name."""
        with self._workspace.read() as db:
            return as_connector(_row(db, scope, name))

    def every(self) -> list[Connector]:
        """Those that are not paused, whoever may see them."""
        with self._workspace.read() as db:
            rows = db.execute(select(connectors).where(~connectors.c.paused).order_by(connectors.c.name))
            return [as_connector(row) for row in rows]

    def ids(self, scope: Scope) -> set[str]:
        with self._workspace.read() as db:
            return set(db.scalars(select(connectors.c.id).where(visible_to(scope))))

    def states(self, scope: Scope) -> list[ConnectorState]:
        with self._workspace.snapshot() as db:
            rows = db.execute(select(connectors).where(visible_to(scope)).order_by(connectors.c.name)).all()
            return [self._described(db, scope, row) for row in rows]

    def state(self, scope: Scope, name: str) -> ConnectorState:
        with self._workspace.snapshot() as db:
            return self._described(db, scope, _row(db, scope, name))

    def change(self, scope: Scope, name: str, paused: bool | None, prune: bool | None) -> None:
        """A change makes it due, and stops a run under way. Whoever resumes a folder takes it over."""
        with self._workspace.write() as db:
            row, changes = _row(db, scope, name), dict[str, Any](due_at=0)
            if paused is not None:
                changes["paused"] = paused
                audit.record(db, scope.user, "pause connector" if paused else "resume connector", row.id)
            if prune is not None:
                changes["prune"] = prune
                audit.record(db, scope.user, "start pruning" if prune else "stop pruning", row.id)
            if paused is False and row.kind == "folder" and row.owner != scope.user:
                own = db.scalars(select(connectors.c.name).filter_by(owner=scope.user))
                changes |= {
                    "owner": scope.user,
                    "name": _free_name(None, row.name, {*map(str.casefold, own)}),
                }
            db.execute(update(connectors).filter_by(id=row.id), changes)

    def make_due(self, scope: Scope, name: str) -> None:
        with self._workspace.write() as db:
            row = _row(db, scope, name)
            if row.paused:
                raise is_paused(row.name)
            db.execute(update(connectors).filter_by(id=row.id), {"due_at": 0})

    def remove(self, scope: Scope, name: str) -> Connector:
        """Its sources stay. Its secret goes, and so does every row that refers to it."""
        connector = self.named(scope, name)
        with self._secrets.writing(secret_name(connector.id), connector.place, None) as db:
            db.execute(delete(connectors).filter_by(id=connector.id))
            audit.record(db, scope.user, "remove connector", connector.id)
        self._workspace.flush_log_soon()
        return connector

    def _described(self, db: Connection, scope: Scope, row: Row[Any]) -> ConnectorState:
        holdings = self._kinds[row.kind]().holdings(db, as_connector(row))
        return ConnectorState(
            **{**row._mapping, "failure": row.failure and restored(row.failure)},
            state=state_of(row),
            is_running=row.leased_until > time.time(),
            last_run=row.tried_at,
            items=holdings.items,
            missing=holdings.missing,
            failed=holdings.failed if row.kind == "folder" or row.owner == scope.user else [],
        )


def visible_to(scope: Scope) -> ColumnElement[bool]:
    """A user's own mailboxes. Administrators also see folders, and the mailboxes that disabled users left."""
    is_folder, own = connectors.c.kind == "folder", connectors.c.owner == scope.user
    if not scope.admin:
        return own & ~is_folder
    return own | is_folder | connectors.c.owner.in_(select(users.c.name).where(users.c.disabled))


def state_of(row: Row[Any]) -> State:
    if row.paused:
        return "paused"
    if row.failure:
        return "failing"
    if row.waiting:
        return "catching up"
    if row.current_at is None:
        return "new"
    return "stale" if time.time() - row.current_at > STALE_SECONDS else "current"


def as_connector(row: Row[Any]) -> Connector:
    return Connector(row.id, row.owner, row.name, row.kind, row.place, row.options, row.prune)


def no_connector(name: str) -> NotFound:
    return NotFound("You have no connector called {name}.", remedy=LIST_CONNECTORS, name=name)


def whose_mailbox(owner: str) -> tuple[Text, Text]:
    """What an administrator is told in place of the name of another user's mailbox, and of its failure."""
    return Text("A mailbox of {owner}", owner=owner), Text("It failed, and its owner can see why.")


def is_paused(name: str) -> LegajoError:
    return LegajoError("{name} is paused. Resume it first.", name=name)


def _row(db: Connection, scope: Scope, name: str) -> Row[Any]:
    rows = db.execute(select(connectors).where(visible_to(scope))).all()
    found = [row for row in rows if row.id == name] or [
        row for row in rows if row.name.casefold() == name.strip().casefold()
    ]
    if len(found) > 1:
        ids = ", ".join(row.id for row in found)
        raise LegajoError("Several connectors are called {name}. Give an id: {ids}.", name=name, ids=ids)
    if not found:
        raise no_connector(name)
    return found[0]


def _free_name(name: str | None, usual: str, taken: set[str]) -> str:
    if name is None:
        usual = "".join(filter(str.isprintable, usual)).replace("/", "-")[: LONGEST_NAME - 5].strip() or "-"
        names = (usual if copy == 1 else f"{usual} {copy}" for copy in range(1, len(taken) + 2))
        return next(one for one in names if one.casefold() not in taken)
    name = name.strip()
    if not 0 < len(name) <= LONGEST_NAME or not name.isprintable() or "/" in name:
        raise LegajoError(
            "A connector's name is up to {most} printable characters, with no slash. Choose another.",
            most=LONGEST_NAME,
        )
    if name.casefold() in taken:
        raise LegajoError("There is already a connector called {name}. Choose another name.", name=name)
    return name
