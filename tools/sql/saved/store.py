"""Storing, listing and deleting the queries that users have approved."""

import hashlib
import time
from collections.abc import Sequence

from pydantic import BaseModel
from sqlalchemy import delete, or_, select

from tools.errors import NotFound
from tools.language.words import words
from tools.remedies import LIST_QUERIES
from tools.scope import Scope
from tools.sql.catalog import Database
from tools.sql.saved.templates import Template
from tools.storage import audit
from tools.storage.database import upsert
from tools.storage.tables.databases import saved_queries
from tools.storage.workspace import Workspace

_PUNCTUATION_TO_SPACES = str.maketrans(dict.fromkeys('"`[]().,;=<>+-/|!', " "))


class SavedQuery(BaseModel):
    id: str
    database: str
    author: str
    shared: bool
    """True if everyone who reads the database may use it. Otherwise it serves its author alone."""
    template: Template
    sources: list[str] = []
    """The spreadsheets that it reads."""


def saved_for(workspace: Workspace, scope: Scope, databases: Sequence[Database]) -> list[SavedQuery]:
    """The queries that the user may use: private ones first, then the newest.

    A query that names a table or a column which has since been hidden is left out.
    """
    named = {database.name: database for database in databases}
    visible = or_(saved_queries.c.shared, saved_queries.c.author == scope.user)
    query = select(saved_queries).where(visible, saved_queries.c.database.in_(named))
    with workspace.read() as db:
        rows = db.execute(query.order_by(saved_queries.c.shared, saved_queries.c.at.desc())).mappings().all()
    found = [SavedQuery.model_validate(dict(row)) for row in rows]
    return [saved for saved in found if not _names_hidden(saved, named[saved.database])]


def save_query(
    workspace: Workspace,
    scope: Scope,
    database: Database,
    template: Template,
    shared: bool,
    sources: list[str],
) -> SavedQuery:
    """Save a query, replacing the one saved for the same question."""
    key = repr((database.name, "" if shared else scope.user, words(template.question)))
    saved = SavedQuery(
        id=hashlib.sha256(key.encode()).hexdigest()[:10],
        database=database.name,
        author=scope.user,
        shared=shared,
        template=template,
        sources=sources,
    )
    row = saved.model_dump(mode="json") | {"at": time.time()}
    with workspace.write() as db:
        db.execute(
            upsert(db, saved_queries).values(row).on_conflict_do_update(index_elements=["id"], set_=row)
        )
        audit.record(db, scope.user, "save query", saved.id)
    return saved


def discard(workspace: Workspace, scope: Scope, databases: Sequence[Database], query_id: str) -> None:
    saved = next((saved for saved in saved_for(workspace, scope, databases) if saved.id == query_id), None)
    if saved is None:
        raise NotFound(
            "That saved query no longer exists.",
            remedy=LIST_QUERIES,
            cli=f"There is no saved query {query_id}.",
        )
    if saved.shared:
        scope.require_editor(next(db.collection for db in databases if db.name == saved.database))
    with workspace.write() as db:
        db.execute(delete(saved_queries).where(saved_queries.c.id == query_id))
        audit.record(db, scope.user, "remove query", query_id)


def _names_hidden(saved: SavedQuery, database: Database) -> bool:
    if not database.limits.restrict:
        return False
    text = f" {' '.join(saved.template.sql.lower().translate(_PUNCTUATION_TO_SPACES).split())} "
    used = [table for table in database.survey.tables if f" {table.bare_name.lower()} " in text]
    visible = [found for table in used if (found := database.tables.get(table.name.lower()))]
    hidden = {name for table in used for name in database.hidden_columns(table)}
    return len(visible) < len(used) or any(
        f" {name} " in text and not any(table.column(name) for table in visible) for name in hidden
    )
