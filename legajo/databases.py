"""The firm's databases: connections and their limits, saved queries, and the export of rows."""

import datetime as dt
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal

from pydantic import BaseModel, Field, ValidationError

from legajo import lost_access
from legajo.operations import Operations
from tools.errors import BadField, LegajoError, first_fault
from tools.messages import Text
from tools.remedies import CHANGE_SPREADSHEETS
from tools.result import SqlPart
from tools.sql.addresses import editable_address, shown_address
from tools.sql.catalog import Database, Limits, Table
from tools.sql.names import database_title
from tools.sql.registry import DatabaseRegistry
from tools.sql.saved.store import SavedQuery, discard, saved_for
from tools.text.spreadsheet import to_csv, to_xlsx

if TYPE_CHECKING:
    from tools.sql.queries.running import QueryRunner
    from tools.sql.table_choice.tables import TableChoice


_LIMITS_THAT_CHANGE_THE_INDEX = ("allowed", "hidden", "match_values")


class DatabaseInfo(BaseModel):
    name: str
    collection: str
    engine: str
    description: str
    spreadsheets: bool
    tables: list[Table]
    """The tables that may be read."""
    url: str | None = None
    """The address without its password. This field and those below are for administrators only."""
    address: str | None = Field(None, exclude=True)
    """The address with its options, for editing."""
    limits: Limits | None = None
    all_tables: list[Table] = []
    """The tables before any limit is applied, for choosing what to hide."""
    notices: list[Text] = []


class Databases(Operations):
    def connect(
        self,
        name: str,
        url: str,
        collection: str | None = None,
        description: str | None = None,
        password: str | None = None,
        replace: bool = False,
        **limits: Any,
    ) -> DatabaseInfo:
        """Connect a database. `limits`, fields of `Limits`, apply before anything is indexed or asked.

        Reusing a name keeps the settings not given. Pointing it at another database needs `replace`.
        """
        from tools.sql.setup.registration import register

        database = register(self.services.databases, self.scope, name, url, collection, password, replace)
        return self._store(database, description, limits, readdressed=True)

    def preview(self, name: str, url: str, password: str | None = None) -> DatabaseInfo:
        """What `connect` would find, for choosing its limits. Nothing is stored, and nobody can query it."""
        from tools.sql.setup.registration import register

        return self._info(register(self.services.databases, self.scope, name, url, None, password, False))

    def limit(self, name: str, description: str | None = None, **limits: Any) -> DatabaseInfo:
        """Replace the given fields of `Limits`."""
        from tools.sql.setup.upkeep import QUICK_SECONDS, surveyed

        database = self._connected(name)
        reindex = any(
            limits.get(key, old) != old
            for key, old in database.limits
            if key in _LIMITS_THAT_CHANGE_THE_INDEX
        )
        quick = database.survey.seconds < QUICK_SECONDS
        return self._store(surveyed(database) if reindex or quick else database, description, limits)

    def describe(self, name: str, subject: str | None, text: str) -> DatabaseInfo:
        """Describe a `table`, a `table.column` or, with None, the database. An empty text removes that."""
        if subject is None:
            return self.limit(name, description=text)
        others = self._connected(name).limits.descriptions.items()
        kept = {key: note for key, note in others if key.lower() != subject.lower()}
        return self.limit(name, descriptions=kept | ({subject: text} if text.strip() else {}))

    def refresh(self, name: str) -> DatabaseInfo:
        from tools.sql.setup.upkeep import surveyed

        return self._store(surveyed(self._connected(name)), None, {})

    def disconnect(self, name: str) -> None:
        """Forget the connection, its password and its saved queries. The database itself is not touched."""
        from tools.sql.setup.upkeep import disconnect

        database = self._connected(name)
        with lost_access.changing(self.services, database.name):
            disconnect(self.services.databases, self.scope, database)

    def get(self, name: str) -> DatabaseInfo:
        return self._info(self._registry.named(name, self.scope))

    def run(self, name: str, sql: str, parameters: Mapping[str, object] = {}) -> SqlPart:
        database = self._registry.named(name, self.scope)
        ran = self._reader.run(database, sql, parameters)
        tables = [table.name for table in ran.tables]
        return SqlPart(
            database=database.name,
            collection=database.collection,
            tables=tables,
            query=ran.sql,
            **vars(ran.found),
        )

    def prepare(self, question: str) -> Sequence["TableChoice"]:
        """The tables and values that a model would be shown, the likeliest database first."""
        from tools.sql.table_choice.tables import pick

        reader = self._reader
        databases = [database for database in self._registry.readable(reader.scope) if database.tables]
        return pick(question, databases, reader, self.services.embedder) if databases else []

    def save(self, name: str, question: str, sql: str, now: dt.datetime | None = None) -> SavedQuery:
        """Save a query: for all the database's readers if an editor saves it, else for this user alone."""
        from tools.sql.saved.reuse import learn

        return learn(self.services.databases, self.scope, name, question, sql, self.services.local_time(now))

    def approve(self, part: SqlPart, question: str | None = None) -> SavedQuery:
        """Save the query of an answer. Typed SQL has no question of its own, so it needs one."""
        if not part.query:
            raise LegajoError("That answer ran no query, so there is nothing to save.")
        return self.save(part.database, question or part.question or "", part.query, part.asked)

    def queries(self, name: str | None = None) -> Sequence[SavedQuery]:
        scope = self.scope
        databases = [self._registry.named(name, scope)] if name else self._registry.readable(scope)
        return saved_for(self.services.workspace, scope, databases)

    def remove_query(self, query_id: str) -> None:
        scope = self.scope
        discard(self.services.workspace, scope, self._registry.readable(scope), query_id)

    @staticmethod
    def export(part: SqlPart, kind: Literal["csv", "xlsx"]) -> bytes:
        return (
            to_xlsx(part.columns, part.rows) if kind == "xlsx" else to_csv(part.columns, part.rows).encode()
        )

    def list(self) -> Sequence[DatabaseInfo]:
        return [self._info(database) for database in self._registry.readable(self.scope)]

    @property
    def _registry(self) -> DatabaseRegistry:
        registry = self.services.databases
        registry.move_passwords()
        return registry

    @property
    def _reader(self) -> "QueryRunner":
        from tools.sql.queries.running import QueryRunner

        return QueryRunner(self.scope, self.services.local_time().date())

    def _connected(self, name: str) -> Database:
        """The named database, for an administrator to change. One made of spreadsheets is refused."""
        scope = self.scope
        scope.require_admin()
        database = self._registry.named(name, scope)
        if database.load:
            raise LegajoError(
                "{name} is made of added spreadsheets.", remedy=CHANGE_SPREADSHEETS, name=database_title(name)
            )
        return database

    def _store(
        self, database: Database, description: str | None, changes: dict[str, Any], readdressed: bool = False
    ) -> DatabaseInfo:
        from tools.sql.setup.limits import limited
        from tools.sql.setup.upkeep import store

        if changes.get("match_values") is False:
            changes = {"send_rows": False} | changes
        try:
            limits = Limits.model_validate(database.limits.model_dump() | changes)
        except ValidationError as error:
            (field, *_), cause = first_fault(error)
            raise BadField(field, cause, cli=f"The limit `{field}` is not valid. {cause}.") from None
        database = limited(database, limits, self._reader)
        database.description = database.description if description is None else description
        with lost_access.changing(self.services, database.name):
            return self._info(
                store(self.services.databases, self.services.embedders, database, self.scope, readdressed)
            )

    def _info(self, database: Database) -> DatabaseInfo:
        info = DatabaseInfo(
            name=database.name,
            collection=database.collection,
            engine=database.backend,
            description=database.description,
            spreadsheets=database.load is not None,
            tables=[*database.tables.values()],
        )
        if self.scope.admin and not database.load:
            from tools.sql.setup.notices import notices

            info.address = editable_address(database.url)
            info.url, info.limits = shown_address(database.url), database.limits
            unsampled = {"columns": {"__all__": {"samples", "few_values"}}}
            info.all_tables = [
                Table(**table.model_dump(exclude=unsampled))
                for table in database.survey.tables
                if table.readable
            ]
            info.notices = notices(database)
        return info
