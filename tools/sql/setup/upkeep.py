"""Storing a database, and keeping what is known of it in step with the database itself."""

import shutil
import time
import uuid
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from sqlalchemy import delete, select, update

from tools.errors import Busy
from tools.library.embedders import Embedders
from tools.scope import Scope
from tools.sql.catalog import Database
from tools.sql.failures import Unreachable
from tools.sql.picking.meanings import Meanings
from tools.sql.registry import Registry
from tools.sql.setup.surveying import surveyed
from tools.sql.values.index import build_index, index_folder
from tools.storage import audit
from tools.storage.access import open_collection
from tools.storage.database import upsert
from tools.storage.tables.databases import databases, saved_queries

QUICK_SECONDS = 2.0
"""What is read this quickly is read again while the user waits; anything larger, in the background."""
SERVER_SECONDS = 300


def store(
    registry: Registry,
    embedders: Embedders,
    database: Database,
    scope: Scope | None,
    readdressed: bool = False,
) -> Database:
    """Index a surveyed database and save it. Without a scope this is upkeep, and yields to any edit."""
    began, folder = time.time(), database.folder or Path()
    index, stored = index_folder(database), False
    is_new_index = not (index and index.exists())
    try:
        if is_new_index:
            build_index(database)
            database.survey.seconds += time.time() - began
        was, database = database.revision, replace(database, revision=uuid.uuid4().hex)
        if database.tables:
            database.kept(Meanings, embedders.current())
        stored = _save(registry, database, was, scope, readdressed)
    finally:
        # Only a stored database may leave its values on the disk.
        for old in folder.glob("values-*"):
            if (old != index) if stored else (old == index and is_new_index):
                shutil.rmtree(old, ignore_errors=True)
    if stored:
        registry.keep(database)
    return database


def _save(registry: Registry, database: Database, was: str, scope: Scope | None, readdressed: bool) -> bool:
    row = {
        "name": database.name,
        "id": (database.folder or Path()).name,
        "collection": database.collection,
        "description": database.description,
        "limits": database.limits.model_dump(mode="json"),
        "survey": database.survey.model_dump(mode="json", exclude_defaults=True),
        "revision": database.revision,
    }
    transaction = registry.workspace.write()
    # Otherwise the URL is left alone: this copy may hold a password that has since been moved out of it.
    if readdressed:
        row["url"] = database.url
        transaction = registry.passwords.writing(database.name, database.url, database.saved_secrets())
    with transaction as db:
        if scope:
            open_collection(db, scope, database.collection)
            audit.record(db, scope.user, "set up database", str(row["id"]))
        change = update(databases).filter_by(name=database.name, revision=was)
        db.execute(change.values(row) if was else upsert(db, databases).values(row).on_conflict_do_nothing())
        stored = db.scalar(select(databases.c.revision).filter_by(name=database.name)) == database.revision
        if scope and not stored:
            raise Busy(
                es=f"Otra persona ha cambiado {database.name} mientras tanto. Vuelve a intentarlo.",
                en=f"{database.name} was changed by someone else meanwhile. Try again.",
            )
    return bool(stored)


def disconnect(registry: Registry, scope: Scope, database: Database) -> None:
    with registry.passwords.writing(database.name, database.url, {}) as db:
        db.execute(delete(saved_queries).filter_by(database=database.name))
        db.execute(delete(databases).filter_by(name=database.name))
        audit.record(db, scope.user, "disconnect database", database.folder.name if database.folder else "")
    if database.folder:
        shutil.rmtree(database.folder, ignore_errors=True)


def freshen(
    registry: Registry, embedders: Embedders, candidates: Sequence[Database], after: float = SERVER_SECONDS
) -> bool:
    """Read again those that have changed and are quick to read. True if any was."""
    due = [db for db in candidates if db.survey.seconds < QUICK_SECONDS and db.is_stale(after)]
    return any([refresh(registry, embedders, database) for database in due])  # noqa: C419 (all of them, not the first)


def refresh(registry: Registry, embedders: Embedders, database: Database) -> bool:
    # One that is down keeps what was last known of it; whoever queries it is told why it fails.
    database.tried = time.time()
    with suppress(Unreachable):
        store(registry, embedders, surveyed(database), None)
        return True
    return False
