"""The registry of connected databases. Every turn asks it, so it reloads only what has changed."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from sqlalchemy import select

from tools.errors import NotFound
from tools.remedies import LIST_DATABASES
from tools.scope import Scope
from tools.sql.catalog import Database, Limits, Survey
from tools.sql.names import database_title
from tools.sql.passwords import Passwords
from tools.sql.sheets.databases import SheetDatabases
from tools.storage.secrets import Secrets
from tools.storage.tables.databases import databases
from tools.storage.workspace import Workspace

FOLDER = "databases"


class DatabaseRegistry:
    def __init__(self, workspace: Workspace, secrets: Secrets) -> None:
        self.workspace, self.passwords = workspace, Passwords(workspace, secrets)
        self._sheets = SheetDatabases(workspace)
        self._loaded: dict[str, Database] = {}

    def readable(self, scope: Scope) -> list[Database]:
        return list(self._readable(scope))

    def named(self, name: str, scope: Scope) -> Database:
        for database in self._readable(scope):
            if database.name.lower() == name.lower():
                return database
        raise NotFound(
            "There is no database called {name}.", remedy=LIST_DATABASES, name=database_title(name)
        )

    def connected(self) -> list[Database]:
        """Every connected database, whoever may read it. For upkeep, never for answering."""
        known, loaded = self._loaded, {}
        listed = select(databases.c.name, databases.c.revision, databases.c.url).order_by("name")
        with self.workspace.read() as db:
            for name, revision, url in db.execute(listed).all():
                if name in known and (known[name].revision, known[name].url) == (revision, url):
                    loaded[name] = known[name]
                elif row := db.execute(select(databases).where(databases.c.name == name)).first():
                    loaded[name] = replace(
                        self.new(name, row.collection, row.url, row.id),
                        survey=Survey.model_validate(row.survey),
                        limits=Limits.model_validate(row.limits),
                        description=row.description,
                        revision=row.revision,
                    )
        self._loaded = loaded
        return list(loaded.values())

    def move_passwords(self) -> None:
        """Move passwords out of stored URLs. It may write, so never call it inside a transaction."""
        self.passwords.move_out_of_addresses(self.connected())

    def new(self, name: str, collection: str, url: str, database_id: str) -> Database:
        workspace = self.workspace
        return Database(
            name,
            collection,
            url,
            folder=workspace.folder / FOLDER / database_id,
            environment=workspace.settings.environment,
            saved_secrets=partial(self.passwords.saved, name, url),
            time_zone=lambda: workspace.region.time_zone,
        )

    def keep(self, database: Database) -> None:
        """Cache a database that was just stored, so that its first question finds it prepared."""
        self._loaded = self._loaded | {database.name: database}

    def _readable(self, scope: Scope) -> Iterator[Database]:
        yield from (database for database in self.connected() if database.collection in scope.readable)
        yield from self._sheets.databases(scope)
