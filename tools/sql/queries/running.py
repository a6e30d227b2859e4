"""Running SQL for someone, whoever wrote it: through the guard, on a read-only connection."""

import datetime as dt
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from sqlglot import exp

from tools.errors import NotFound
from tools.scope import Scope
from tools.services import Services
from tools.sql.catalog import Database, Table
from tools.sql.failures import Misspoken
from tools.sql.queries.engines import Rows, fetch
from tools.sql.queries.guard import admit, real_tables, resolve
from tools.sql.queries.parsing import asker, bind, parse
from tools.sql.queries.translation import translations
from tools.sql.registry import Registry
from tools.sql.saved.store import saved_for
from tools.sql.saved.templates import fill

MOST_ASKED = 120
MOST_READ = 20_000


@dataclass(frozen=True)
class Ran:
    database: Database
    sql: str
    """With its parameters filled in, in the database's dialect."""
    found: Rows
    tables: list[Table]
    translated: bool = False

    @property
    def empty(self) -> bool:
        """No rows, or the one row of zeros and nulls that counting nothing gives."""
        rows = self.found.rows
        return not rows or (len(rows) == 1 and not any(rows[0]))


@dataclass(frozen=True)
class Reader:
    """One person reading on one day."""

    scope: Scope
    today: dt.date

    def fetch(self, database: Database, sql: str, most: int | None = None) -> Rows:
        return fetch(database, admit(sql, database, asker(self.scope, self.today)), most)

    def stored(self, database: Database, table: str, column: str, among: Sequence[str] = ()) -> list[str]:
        """A column's values as they are now, in this person's rows: those `among` some, or the first many."""
        found = database.tables[table.lower()]
        name: exp.Expr = exp.column(column, quoted=True)
        if database.dialect != "mysql" and any(c.name == column and c.type == "enum" for c in found.columns):
            name = exp.cast(name, "text")
        query = exp.select(name).distinct().from_(exp.table_(found.bare_name, found.namespace, quoted=True))
        query = query.where(name.isin(*among[:MOST_ASKED])) if among else query.limit(MOST_READ)
        rows = self.fetch(database, query.sql(database.dialect), MOST_READ).rows
        return [value for (value,) in rows if isinstance(value, str)]

    def run(self, database: Database, sql: str, parameters: Mapping[str, object] = {}) -> Ran:
        sql = bind(sql, {**parameters, **asker(self.scope, self.today)}, database.dialect).strip()
        try:
            return self._run(database, sql, translated=False)
        except Misspoken:
            for translated in translations(sql, database.dialect):
                with suppress(Misspoken):
                    return self._run(database, translated, translated=True)
            raise

    def _run(self, database: Database, sql: str, translated: bool) -> Ran:
        found = self.fetch(database, sql)
        tables = [resolve(node, database) for node in real_tables(parse(sql, database.dialect))]
        return Ran(database, sql, found, list({table.name: table for table in tables}.values()), translated)


def run_query(
    services: Services, scope: Scope, database: str, sql: str, parameters: Mapping[str, object] = {}
) -> Rows:
    """`:name` takes its value from `parameters`; who is asking cannot be overridden."""
    found = services.shared(Registry).named(database, scope)
    dates = {name: parameters[name] for name in ("today", "year") if name in parameters}
    reader = Reader(scope, services.local_time().date())
    return reader.run(found, bind(sql, dates, found.dialect), parameters).found


def run_saved(services: Services, scope: Scope, name: str, parameters: Mapping[str, object] = {}) -> Rows:
    """A saved query, by its id or its question. A form must not depend on anyone's private query."""
    for saved in saved_for(services, scope, services.shared(Registry).readable(scope)):
        if saved.shared and name.casefold() in (saved.id, saved.template.question.casefold()):
            template, day_first = saved.template, services.region.day_first
            values = fill(template, template.question, services.local_time(), day_first) or {}
            values |= parameters
            return run_query(services, scope, saved.database, saved.template.sql, values)
    raise NotFound(f"There is no saved query {name}. `legajo queries` lists them.")
