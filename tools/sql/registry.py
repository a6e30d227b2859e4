"""The databases that a user may read. It runs on every turn, so it loads only what has changed."""

from collections.abc import Iterator

from sqlalchemy import select

from tools.errors import NotFound
from tools.scope import Scope
from tools.services import Services
from tools.sql.catalog import Database, Limits, Survey
from tools.sql.sheets.databases import Sheets
from tools.storage.tables.databases import databases

FOLDER = "databases"


class Registry:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._loaded: dict[str, Database] = {}

    def readable(self, scope: Scope) -> list[Database]:
        return list(self._readable(scope))

    def named(self, name: str, scope: Scope) -> Database:
        for database in self._readable(scope):
            if database.name.lower() == name.lower():
                return database
        raise NotFound(f"There is no database called {name}. `legajo databases` lists them.")

    def connected(self) -> list[Database]:
        """Everyone's: for upkeep, never for answering."""
        workspace, known, loaded = self._services.workspace, self._loaded, {}
        with workspace.read() as db:
            for name, revision in db.execute(
                select(databases.c.name, databases.c.revision).order_by("name")
            ).all():
                if name in known and known[name].revision == revision:
                    loaded[name] = known[name]
                elif row := db.execute(select(databases).where(databases.c.name == name)).first():
                    loaded[name] = Database(
                        name,
                        row.collection,
                        row.url,
                        Survey.model_validate(row.survey),
                        Limits.model_validate(row.limits),
                        row.description,
                        row.revision,
                        workspace.folder / FOLDER / row.id,
                        environment=self._services.settings.environment,
                    )
        self._loaded = loaded
        return list(loaded.values())

    def keep(self, database: Database) -> None:
        """One that was just stored, so that its first question finds it prepared."""
        self._loaded = self._loaded | {database.name: database}

    def _readable(self, scope: Scope) -> Iterator[Database]:
        yield from (database for database in self.connected() if database.collection in scope.readable)
        yield from self._services.shared(Sheets).databases(scope)
