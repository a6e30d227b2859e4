"""Running SQL as a user, whoever wrote it: through the guard, on a read-only connection."""

import datetime as dt
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from sqlglot import exp

from tools.scope import Scope
from tools.sql.catalog import Database, Table
from tools.sql.failures import ArbitraryValue, InvalidSql, Ungrouped
from tools.sql.queries.engines import Rows, fetch
from tools.sql.queries.grouping import probes
from tools.sql.queries.guard import admit, real_tables, resolve
from tools.sql.queries.parsing import bind, parse
from tools.sql.queries.translation import translations
from tools.sql.sheets.currencies import check_currencies

MOST_VALUES_ASKED = 120
MOST_VALUES_READ = 20_000


@dataclass(frozen=True)
class QueryResult:
    """A query that was run, with its rows and the tables that it read."""

    database: Database
    sql: str
    """With its parameters filled in, in the database's dialect."""
    found: Rows
    tables: list[Table]
    translated: bool = False
    arbitrary: ArbitraryValue | None = None
    """Set when SQLite took any one row's value for an ungrouped column.

    Its manual allows such a query, so it is run, and the answer opens with a warning.
    """

    @property
    def empty(self) -> bool:
        """No rows, or the one row of zeros and nulls that counting nothing gives."""
        rows = self.found.rows
        return not rows or (len(rows) == 1 and not any(rows[0]))


@dataclass(frozen=True)
class QueryRunner:
    """Runs queries as one user on one day, under that user's limits."""

    scope: Scope
    today: dt.date

    @property
    def parameters(self) -> dict[str, object]:
        """The parameters that every query may use: who is asking, and the date."""
        who = {"user": self.scope.user, "email": self.scope.email, "full_name": self.scope.full_name}
        return {**who, "today": self.today, "year": self.today.year}

    def bind(self, database: Database, sql: str, parameters: Mapping[str, object] = {}) -> str:
        """Fill in the query's parameters. Who is asking, and when, cannot be overridden."""
        return bind(sql, {**parameters, **self.parameters}, database.dialect)

    def fetch(self, database: Database, sql: str, most: int | None = None) -> Rows:
        """Run a query that Legajo wrote, without MySQL's strict grouping.

        Such a query groups correctly, but may read a view whose grouping MariaDB would refuse.
        """
        return fetch(database, admit(sql, database, self.parameters), most, ungrouped=True)

    def stored(self, database: Database, table: str, column: str, among: Sequence[str] = ()) -> list[str]:
        """A column's current values in this user's rows: those in `among`, or else all, up to a cap."""
        found = database.tables[table.lower()]
        name: exp.Expr = exp.column(column, quoted=True)
        if database.dialect != "mysql" and any(c.name == column and c.type == "enum" for c in found.columns):
            name = exp.cast(name, "text")
        query = exp.select(name).distinct().from_(exp.table_(found.bare_name, found.namespace, quoted=True))
        query = query.where(name.isin(*among[:MOST_VALUES_ASKED])) if among else query.limit(MOST_VALUES_READ)
        rows = self.fetch(database, query.sql(database.dialect), MOST_VALUES_READ).rows
        return [value for (value,) in rows if isinstance(value, str)]

    def run(self, database: Database, sql: str, parameters: Mapping[str, object] = {}) -> QueryResult:
        """Run a query, and if it fails as written, try it as a translation from other dialects."""
        sql = self.bind(database, sql, parameters).strip()
        try:
            return self._run(database, sql, translated=False)
        except InvalidSql:
            for translated in translations(sql, database.dialect):
                with suppress(InvalidSql):
                    return self._run(database, translated, translated=True)
            raise

    def _run(self, database: Database, sql: str, translated: bool) -> QueryResult:
        admitted, tree = admit(sql, database, self.parameters), parse(sql, database.dialect)
        arbitrary = None
        try:
            found = fetch(database, admitted)
        except Ungrouped:
            # MariaDB refuses even a column whose table is grouped by its key, in a query or a view.
            if not self._check_groups(database, tree):
                raise
            found = fetch(database, admitted, ungrouped=True)
        else:
            try:
                self._check_groups(database, tree)
            except ArbitraryValue as fault:
                if database.dialect != "sqlite":
                    raise
                arbitrary = fault
        tables = [resolve(node, database) for node in real_tables(tree)]
        check_currencies(tree, tables, lambda probe: bool(self.fetch(database, probe).rows))
        once = list({table.name: table for table in tables}.values())
        return QueryResult(database, sql, found, once, translated, arbitrary)

    def _check_groups(self, database: Database, tree: exp.Query) -> bool:
        """Raise if an ungrouped column has several values in a group.

        Returns False if some part cannot be run by itself to be checked, such as a correlated subquery.
        """
        checked = True
        for column, probe in probes(tree, database) if database.dialect in ("sqlite", "mysql") else ():
            try:
                if self.fetch(database, probe).rows:
                    raise ArbitraryValue(column)
            except InvalidSql:
                checked = False
        return checked
