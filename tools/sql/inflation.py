"""Catching a figure that a join inflates, by asking the data whether any row is counted twice."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from sqlglot import exp
from sqlglot.errors import SqlglotError
from sqlglot.optimizer.merge_subqueries import merge_subqueries
from sqlglot.optimizer.qualify import qualify

from tools.sql.catalog import Database, Table
from tools.sql.failures import InvalidSql
from tools.sql.queries.parsing import literal, parse, splice
from tools.sql.queries.running import QueryResult, QueryRunner
from tools.sql.values.literals import comparisons

_ROW = "legajo_row"
# For each aggregate: the figure as the query counts it, and with each row counted once. `v` is a row's value,
# and `n` is how many times the join repeats the row.
_FIGURES = {
    "SUM": ("SUM(v * n)", "SUM(v)"),
    "TOTAL": ("SUM(v * n)", "SUM(v)"),
    "AVG": ("1.0 * SUM(v * n) / SUM(n)", "AVG(v)"),
    "COUNT": ("SUM(n)", "COUNT(v)"),
}


@dataclass(frozen=True)
class Inflation:
    function: str
    columns: str
    times: int
    """How often the most repeated row is counted."""
    counted: object
    once: object
    """The figure over all rows with each counted once. `counted` is the figure as the query has it."""


def inflation(ran: QueryResult, reader: QueryRunner) -> Inflation | None:
    """The first SUM, AVG or COUNT in which a join repeats rows, if there is one."""
    dialect = ran.database.dialect
    tree = parse(ran.sql, dialect)
    if not (any(_totals(tree)) and tree.find(exp.Join)):
        return None
    # Qualifying lowers the case of names, so SQLite's double-quoted strings become real literals first.
    strings = {one.at: literal(one.text, dialect) for one in comparisons(ran.sql, ran.database)}
    tree = parse(splice(ran.sql, strings), dialect)
    # A query that cannot be taken apart, such as a correlated subquery, goes unchecked.
    with suppress(SqlglotError):
        merged = _merged(tree, ran)
        for total in _totals(merged):
            with suppress(InvalidSql):
                if found := _probe(total, ran.database, reader):
                    return found
    return None


def _totals(tree: exp.Expr) -> Iterator[exp.Func]:
    for function in tree.find_all(exp.Sum, exp.Avg, exp.Count, exp.Anonymous):
        if isinstance(function, exp.Anonymous):
            yield from [function] if function.name.lower() == "total" and function.expressions else []
        elif not isinstance(function, exp.Count) or isinstance(function.this, exp.Column):
            yield function


def _merged(tree: exp.Query, ran: QueryResult) -> exp.Expr:
    """The query with each column qualified and subqueries merged, so that joins sit beside their sums."""
    dialect = ran.database.dialect
    for node in tree.find_all(exp.Table):
        node.set("catalog", None)
        node.set(
            "db",
            None if node.db and not any(table.namespace for table in ran.tables) else node.args.get("db"),
        )
    schema: dict[str, object] = {
        exp.to_identifier(table.bare_name, quoted=True).sql(dialect): {
            exp.to_identifier(column.name, quoted=True).sql(dialect): "unknown" for column in table.columns
        }
        for table in ran.tables
    }
    qualified = qualify(tree, dialect=dialect, schema=schema, validate_qualify_columns=False, identify=False)
    return merge_subqueries(qualified)


def _probe(total: exp.Func, database: Database, reader: QueryRunner) -> Inflation | None:
    """Query the data for rows that this aggregate counts more than once."""
    spelt = isinstance(total, exp.Anonymous)  # SQLite's TOTAL.
    function, value = ("TOTAL", total.expressions[0]) if spelt else (total.key.upper(), total.this)
    select = total.parent_select
    if select is None or not select.args.get("joins") or isinstance(value, exp.Distinct):
        return None
    # In SUM(CASE WHEN client.big THEN line.amount END), only the line's amount is added up.
    added = [column for column in value.find_all(exp.Column) if not _in_condition(column, total)]
    probe = exp.Select(**{part: select.copy().args.get(part) for part in ("from_", "joins", "where")})
    sources = {s.alias_or_name: s for s in (probe.args["from_"].this, *(j.this for j in probe.args["joins"]))}
    summed = {column.table for column in added}
    if not summed or not summed < sources.keys() or _each_once(summed, sources, probe, database):
        return None
    group = select.args.get("group")
    if function == "COUNT" and not _counts_things(value, sources[value.table], group, database):
        return None
    keys = [
        *(group.expressions if group else []),
        *(k for name in summed for k in _keys(sources[name], database)),
    ]
    rows = probe.select(exp.Count(this=value.copy()).as_("n"), exp.Max(this=value.copy()).as_("v")).group_by(
        *keys
    )
    outer = exp.select("MAX(n)", *_FIGURES[function], dialect=database.dialect).from_(
        rows.subquery("counted")
    )
    if ctes := select.root().args.get("with_"):
        outer.set("with_", ctes.copy())
    times, counted, once = reader.fetch(database, outer.sql(database.dialect)).rows[0]
    if (times or 0) < 2:
        return None
    columns = ", ".join(dict.fromkeys(f"{sources[c.table].name or c.table}.{c.name}" for c in added))
    return Inflation(function, columns, times, counted, once)


def _counts_things(column: exp.Column, source: exp.Expr, group: exp.Group | None, database: Database) -> bool:
    """Whether a COUNT is meant to count this table's rows: it counts the table's key.

    When grouped by the same table, such a count is a way to count the joined table's rows instead.
    """
    table = _table(source, database)
    grouped = group and any(key.table == column.table for key in group.find_all(exp.Column))
    return bool(table and [key.lower() for key in table.key] == [column.name.lower()] and not grouped)


def _in_condition(column: exp.Column, total: exp.Func) -> bool:
    node: exp.Expr = column
    while node.parent is not None and node is not total:
        if isinstance(node, exp.Predicate) or (
            isinstance(node.parent, exp.If | exp.Case) and node.arg_key == "this"
        ):
            return True
        node = node.parent
    return False


def _table(source: exp.Expr, database: Database) -> Table | None:
    return database.table(source.name, source.db) if isinstance(source, exp.Table) else None


def _each_once(summed: set[str], sources: dict[str, exp.Expr], probe: exp.Select, database: Database) -> bool:
    """Whether every other table is joined by its own key, so that no summed row can repeat."""
    equal = [
        (test.left, test.right)
        for join in probe.args["joins"]
        if isinstance(test := join.args.get("on"), exp.EQ)
        and isinstance(test.left, exp.Column)
        and isinstance(test.right, exp.Column)
    ]
    reached = set(summed)
    for _ in sources:
        for known, other in (*equal, *(pair[::-1] for pair in equal)):
            table = _table(sources[other.table], database) if other.table in sources else None
            if (
                known.table in reached
                and table
                and [key.lower() for key in table.key] == [other.name.lower()]
            ):
                reached.add(other.table)
    return reached == sources.keys()


def _keys(source: exp.Expr, database: Database) -> list[exp.Column]:
    """The columns that identify a source's rows: its key, or else a row number added to the source."""
    alias = source.args["alias"].this
    if (table := _table(source, database)) and table.key:
        return [exp.column(exp.to_identifier(key, quoted=True), alias.copy()) for key in table.key]
    order = "ORDER BY (SELECT NULL)" if database.dialect == "tsql" else ""
    numbered = exp.select("*", f"ROW_NUMBER() OVER ({order}) AS {_ROW}").from_(source.copy())
    source.replace(numbered.subquery(alias.copy()))
    return [exp.column(_ROW, alias.copy())]
