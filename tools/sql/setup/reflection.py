"""Reading a database's structure: tables, columns, keys, and what each view is made from."""

import warnings
from collections import defaultdict
from contextlib import suppress
from typing import Any

from sqlalchemy import Connection, Inspector, inspect, types
from sqlalchemy.dialects import sqlite
from sqlalchemy.engine import ObjectKind
from sqlalchemy.exc import DBAPIError, SAWarning, UnreflectableTableError
from sqlglot import exp, parse_one
from sqlglot.errors import SqlglotError

from tools.sql.catalog import ANYTHING, Column, Database, Link, Survey, Table, name_words
from tools.sql.queries.guard import only_computes
from tools.sql.queries.parsing import tokens
from tools.text.words import stem

# It keeps dates as text, in any spelling, and reports a type that it does not know as NUMERIC.
_TEXT_ON_SQLITE = (types.DATE, types.DATETIME, types.TIMESTAMP, types.NUMERIC, sqlite.DATE, sqlite.DATETIME)
_DUCKDB_HERE = "database_name = current_database()"
_PARTITIONS = """
SELECT child.relname, parent.relname FROM pg_inherits
JOIN pg_class child ON child.oid = inhrelid JOIN pg_class parent ON parent.oid = inhparent
"""


def reflect(db: Connection, database: Database) -> Survey:
    if database.backend == "duckdb":
        survey = Survey(tables=_duckdb_tables(db), default_namespace="main")
    else:
        inspector = inspect(db)
        default = inspector.default_schema_name
        # Elsewhere a schema is another database, which the URL did not name.
        others = set(inspector.get_schema_names()) if database.dialect == "postgres" else set()
        with warnings.catch_warnings(action="ignore", category=SAWarning):
            namespaces = [None, *sorted(others - {default, "information_schema"})]
            tables = [table for name in namespaces for table in _tables(inspector, name, database.dialect)]
        survey = Survey(tables=tables, default_namespace=default)
    if database.dialect == "postgres":
        for child, parent in db.exec_driver_sql(_PARTITIONS):
            for table in survey.tables:
                if table.bare_name == child:
                    table.reads, table.mentions = [*table.reads, parent.lower()], [ANYTHING]
    _follow_views(survey.tables)
    guess_links(survey.tables)
    return survey


def guess_links(tables: list[Table]) -> None:
    """Where no foreign key is declared: `customer_id` is the key of `customers`."""
    keyed: defaultdict[tuple[str, ...], list[Link]] = defaultdict(list)
    for table in tables:
        key = table.key or [column.name for column in table.columns if column.name.lower() == "id"]
        for name in {_stems(f"{table.bare_name} {key[0]}"), _stems(key[0])} if len(key) == 1 else ():
            if len(name) > 1:
                keyed[name].append(Link(columns=[], table=table.name, targets=key))
    for table in tables:
        declared = {name.lower() for link in table.links for name in link.columns}
        for column in table.columns:
            found = [link for link in keyed.get(_stems(column.name), []) if link.table != table.name]
            if len(found) == 1 and column.name.lower() not in declared and [column.name] != table.key:
                table.links = [*table.links, found[0].model_copy(update={"columns": [column.name]})]


def _stems(name: str) -> tuple[str, ...]:
    return tuple(sorted(stem(word, "en") for word in name_words(name)))


def _tables(inspector: Inspector, namespace: str | None, dialect: str) -> list[Table]:
    keys = inspector.get_multi_pk_constraint(namespace)
    links = inspector.get_multi_foreign_keys(namespace)
    has_comments = inspector.dialect.supports_comments
    comments = inspector.get_multi_table_comment(namespace, kind=ObjectKind.ANY) if has_comments else {}
    columns = inspector.get_multi_columns(namespace)
    views = inspector.get_view_names(namespace)
    if dialect == "postgres":
        views += inspector.get_materialized_view_names(namespace)
    for view in views:
        # A view over a table that has since been dropped cannot be read by anyone.
        with suppress(DBAPIError, UnreflectableTableError):
            columns[namespace, view] = inspector.get_columns(view, namespace)
    tables = []
    for place, found in sorted(columns.items(), key=lambda item: item[0][1]):
        table = Table(bare_name=place[1], namespace=namespace)
        table.description = (comments[place]["text"] or "") if place in comments else ""
        table.key = keys[place]["constrained_columns"] if place in keys else []
        table.columns = [
            Column(
                name=column["name"],
                type=type(column["type"]).__name__.lower().replace("nulltype", ""),
                text=isinstance(column["type"], types.String | types.NullType)
                or (dialect == "sqlite" and type(column["type"]) in _TEXT_ON_SQLITE),
                description=column.get("comment") or "",
                computed_from=_names(column["computed"]["sqltext"], dialect) if "computed" in column else [],
            )
            for column in found
        ]
        table.links = [
            Link(
                columns=link["constrained_columns"],
                table=".".join(filter(None, (link["referred_schema"], link["referred_table"]))),
                targets=link["referred_columns"],
            )
            for link in links.get(place, [])
            if len(link["constrained_columns"]) == len(link["referred_columns"])
        ]
        if table.bare_name in views:
            _read_view(table, inspector.get_view_definition(table.bare_name, namespace), dialect)
        tables.append(table)
    return tables


def _duckdb_tables(db: Connection) -> list[Table]:
    """From DuckDB's own catalogue, as its SQLAlchemy driver cannot reflect columns."""
    tables: dict[tuple[str, str], Table] = {}

    def rows(columns: str, of: str) -> list[tuple[Any, ...]]:
        found = db.exec_driver_sql(f"SELECT schema_name, {columns} FROM {of} AND {_DUCKDB_HERE}")
        return [
            (tables.setdefault((schema, name), Table(bare_name=name, namespace=_unless_main(schema))), *rest)
            for schema, name, *rest in found
        ]

    about = "table_name, column_name, data_type, comment, column_default"
    for table, name, kind, comment, default in rows(about, "duckdb_columns() WHERE NOT internal"):
        text = kind == "VARCHAR" or kind.startswith("ENUM")
        column = Column(name=name, type=kind.lower().partition("(")[0], text=text, description=comment or "")
        column.computed_from = _names(default or "", "duckdb")
        table.columns.append(column)
    for table, comment in rows("table_name, comment", "duckdb_tables() WHERE NOT internal"):
        table.description = comment or ""
    about = "table_name, constraint_column_names, referenced_table, referenced_column_names"
    for table, columns, target, targets in rows(
        about, "duckdb_constraints() WHERE constraint_type LIKE '_% KEY'"
    ):
        if target:
            target = ".".join(filter(None, (table.namespace, target)))
            table.links.append(Link(columns=list(columns), table=target, targets=list(targets)))
        else:
            table.key = list(columns)
    for table, definition in rows("view_name, sql", "duckdb_views() WHERE NOT internal"):
        _read_view(table, definition, "duckdb")
    return list(tables.values())


def _unless_main(schema: str) -> str | None:
    return None if schema == "main" else schema


def _names(sql: str, dialect: str) -> list[str]:
    return sorted({token.text.lower() for token in tokens(sql, dialect)})


def _read_view(view: Table, definition: str | None, dialect: str) -> None:
    """Whatever cannot be made out is taken to show everything."""
    view.reads = view.mentions = [ANYTHING]
    try:
        tree = parse_one(definition or "", dialect).find(exp.Query)
    except SqlglotError:
        return
    if tree is None or not all(map(only_computes, tree.find_all(exp.Func))):
        return
    sources = list(tree.find_all(exp.Table))
    view.reads = sorted({source.name.lower() for source in sources})
    columns = {column.name.lower() for column in tree.find_all(exp.Column)}
    whole_rows = columns & {source.alias_or_name.lower() for source in sources}
    stars = [
        s
        for s in tree.find_all(exp.Star, exp.Columns, exp.PositionalColumn)
        if not isinstance(s.parent, exp.Count)
    ]
    renamed = any(source.alias_column_names for source in sources)
    if not (whole_rows or stars or renamed):
        view.mentions = sorted({name.name.lower() for name in tree.find_all(exp.Identifier)})


def _follow_views(tables: list[Table]) -> None:
    """A view over a view reads what that one reads."""
    views = [table for table in tables if table.reads]
    growing = True
    while growing:
        growing = False
        for view in views:
            behind = [view, *(other for other in views if other.bare_name.lower() in view.reads)]
            reads = sorted({name for other in behind for name in other.reads})
            mentions = sorted({name for other in behind for name in other.mentions})
            growing |= (reads, mentions) != (view.reads, view.mentions)
            view.reads, view.mentions = reads, mentions
