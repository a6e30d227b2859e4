"""Storing, disconnecting and refreshing a database, with its survey and its indexes."""

import shutil
import time
import uuid
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from sqlalchemy import delete, select, update
from sqlalchemy.exc import DBAPIError

from tools.errors import Busy, EnglishError
from tools.library.search_models import Embedders
from tools.scope import Scope
from tools.sql.addresses import fingerprint
from tools.sql.catalog import Database, Survey
from tools.sql.failures import Unreachable
from tools.sql.queries.engines import as_unreachable, connect
from tools.sql.queries.sessions import FIXED_OFFSET
from tools.sql.registry import DatabaseRegistry
from tools.sql.setup.reflection import reflect
from tools.sql.setup.system_tables import sample_undeclared_text
from tools.sql.table_choice.meanings import TableMeanings
from tools.sql.values.index import SCAN_SECONDS, build_index, index_folder
from tools.storage import audit
from tools.storage.access import open_collection
from tools.storage.database import upsert
from tools.storage.tables.databases import databases, saved_queries

_NOT_IN_THE_ENCODING = "22021"

QUICK_SECONDS = 2.0
"""A database that is surveyed this fast is refreshed while the user waits; others, in the background."""
SERVER_SECONDS = 300


class _NotUtf8(EnglishError):
    pass


def surveyed(database: Database) -> Database:
    """The database with a new survey of its tables and columns."""
    mark, began = fingerprint(database.url), time.time()
    try:
        survey = _survey(database, None)
    except _NotUtf8:
        # Windows-1252 was the usual encoding of Spanish and English before UTF-8.
        survey = _survey(database, "WIN1252")
    survey.id, survey.fingerprint, survey.at = uuid.uuid4().hex, mark, began
    survey.seconds = time.time() - began
    return replace(database, survey=survey)


def store(
    registry: DatabaseRegistry,
    embedders: Embedders,
    database: Database,
    scope: Scope | None,
    readdressed: bool = False,
) -> Database:
    """Index a surveyed database and save it. With no scope this is upkeep, which yields to a user's edit."""
    began, folder = time.time(), database.folder or Path()
    index, stored = index_folder(database), False
    is_new_index = not (index and index.exists())
    try:
        if is_new_index:
            build_index(database)
            database.survey.seconds += time.time() - began
        was, database = database.revision, replace(database, revision=uuid.uuid4().hex)
        if database.tables:
            database.kept(TableMeanings, embedders.current())
        stored = _save(registry, database, was, scope, readdressed)
    finally:
        # Only a stored database may leave its values on the disk.
        for old in folder.glob("values-*"):
            if (old != index) if stored else (old == index and is_new_index):
                shutil.rmtree(old, ignore_errors=True)
    if stored:
        registry.keep(database)
    return database


def disconnect(registry: DatabaseRegistry, scope: Scope, database: Database) -> None:
    with registry.passwords.writing(database.name, database.url, {}) as db:
        db.execute(delete(saved_queries).filter_by(database=database.name))
        db.execute(delete(databases).filter_by(name=database.name))
        audit.record(db, scope.user, "disconnect database", database.folder.name if database.folder else "")
    if database.folder:
        shutil.rmtree(database.folder, ignore_errors=True)


def refresh_stale(
    registry: DatabaseRegistry,
    embedders: Embedders,
    candidates: Sequence[Database],
    after: float = SERVER_SECONDS,
) -> bool:
    """Refresh the databases that are stale and quick to survey. True if any was refreshed."""
    due = [db for db in candidates if db.survey.seconds < QUICK_SECONDS and db.is_stale(after)]
    return any([refresh(registry, embedders, database) for database in due])  # noqa: C419 (all of them, not the first)


def refresh(registry: DatabaseRegistry, embedders: Embedders, database: Database) -> bool:
    # A database that is down keeps its last survey; whoever queries it is told why it fails.
    database.tried = time.time()
    with suppress(Unreachable):
        store(registry, embedders, surveyed(database), None)
        return True
    return False


def _survey(database: Database, encoding: str | None) -> Survey:
    reading = replace(database, survey=Survey(encoding=encoding))
    with connect(reading, SCAN_SECONDS) as db, as_unreachable(database, db.engine.url):
        try:
            survey = reflect(db, database)
            if database.dialect == "postgres":
                sample_undeclared_text(db, survey.tables)
        except DBAPIError as error:
            if not encoding and getattr(error.orig, "sqlstate", None) == _NOT_IN_THE_ENCODING:
                raise _NotUtf8("Its text is not UTF-8.") from None
            raise
        survey.encoding, survey.fixed_offset = encoding, db.info.get(FIXED_OFFSET, False)
    return survey


def _save(
    registry: DatabaseRegistry, database: Database, was: str, scope: Scope | None, readdressed: bool
) -> bool:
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
    # The URL is written only for a new address: this copy may hold a password since moved out of it.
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
            raise Busy("{name} was changed by someone else meanwhile. Try again.", name=database.name)
    return bool(stored)
