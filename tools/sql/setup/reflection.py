"""Reading a database's structure: its tables, views, columns and keys."""

import warnings
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

from sqlalchemy import Connection, Inspector, inspect, quoted_name, types
from sqlalchemy.dialects import sqlite
from sqlalchemy.engine import ObjectKind
from sqlalchemy.engine.interfaces import ReflectedColumn
from sqlalchemy.exc import DBAPIError, NoSuchTableError, SAWarning, UnreflectableTableError

from tools.language.words import stem
from tools.sql.catalog import Column, Database, Link, Survey, Table, name_words
from tools.sql.setup.system_tables import (
    complete_postgres,
    duckdb_tables,
    follow_views,
    mysql_tables,
    names_in,
    read_view,
)

# SQLite keeps dates as text, in any spelling, and reports a type that it does not know as NUMERIC.
_TEXT_ON_SQLITE = (types.DATE, types.DATETIME, types.TIMESTAMP, types.NUMERIC, sqlite.DATE, sqlite.DATETIME)
# Only these dialects have all their schemas read. In others a schema is another database, which the URL did
# not name.
_WITH_SCHEMAS = {"postgres": {"information_schema"}, "tsql": {"information_schema", "sys"}}
"""For each dialect, the schemas that are the server's own."""
_OWN_NAME = {
    "postgres": "SELECT current_database()",
    "duckdb": "SELECT current_database()",
    "tsql": "SELECT DB_NAME()",
}


def reflect(db: Connection, database: Database) -> Survey:
    dialect = database.dialect
    with warnings.catch_warnings(action="ignore", category=SAWarning):
        if dialect == "duckdb":
            survey = Survey(tables=duckdb_tables(db), default_namespace="main")
        elif dialect == "mysql":
            survey = Survey(tables=mysql_tables(db), default_namespace=db.dialect.default_schema_name)
        elif dialect == "bigquery":
            survey = _bigquery(inspect(db))
        else:
            survey = _schemas(inspect(db), dialect)
    if dialect in _OWN_NAME:
        survey.catalog = db.exec_driver_sql(_OWN_NAME[dialect]).scalar()
    if dialect == "postgres":
        complete_postgres(db, survey.tables, survey.default_namespace)
    follow_views(survey.tables)
    _guess_links(survey.tables)
    return survey


def _guess_links(tables: list[Table]) -> None:
    """Infer undeclared foreign keys from names: `customer_id` refers to the key of `customers`."""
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


def _schemas(inspector: Inspector, dialect: str) -> Survey:
    default = inspector.default_schema_name
    listed = inspector.get_schema_names() if dialect in _WITH_SCHEMAS else []
    others = sorted(name for name in listed if name != default and name.lower() not in _WITH_SCHEMAS[dialect])
    # Unquoted, SQL Server's dialect would read a dot in a schema's name as following a database's.
    namespaces = [None, *(quoted_name(name, True) for name in others)]
    tables = [table for name in namespaces for table in _tables(inspector, name, dialect)]
    return Survey(tables=tables, default_namespace=default)


def _bigquery(inspector: Inspector) -> Survey:
    """Survey BigQuery. With no dataset in the URL, it lists every dataset's tables as `dataset.table`."""
    tables = _tables(inspector, None, "bigquery")
    for table in tables:
        dataset, _, table.bare_name = table.bare_name.rpartition(".")
        table.namespace = dataset or None
        # BigQuery also lists a record's fields, as `record.field`. They are read and hidden with the record.
        fields = [column.name for column in table.columns if "." in column.name]
        table.columns = [column for column in table.columns if column.name not in fields]
        for column in table.columns:
            if own := [field for field in fields if field.startswith(f"{column.name}.")]:
                column.computed_from = [field.lower() for field in own]
                column.description = f"{column.description} Fields: {', '.join(own)}".strip()
    project, dataset_id = (getattr(inspector.dialect, name, None) for name in ("project_id", "dataset_id"))
    return Survey(tables=tables, default_namespace=dataset_id, catalog=project)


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
        table = Table(bare_name=place[1], namespace=namespace and str(namespace))
        table.description = (comments[place]["text"] or "") if place in comments else ""
        table.key = keys[place]["constrained_columns"] if place in keys else []
        table.columns = _columns(found, dialect)
        table.links = [
            Link(
                columns=link["constrained_columns"],
                table=_name(link["referred_schema"], link["referred_table"], inspector.default_schema_name),
                targets=link["referred_columns"],
            )
            for link in links.get(place, [])
            if len(link["constrained_columns"]) == len(link["referred_columns"])
        ]
        if table.bare_name in views:
            read_view(table, _definition(inspector, table.bare_name, namespace), dialect)
        tables.append(table)
    return tables


def _columns(found: Sequence[ReflectedColumn], dialect: str) -> list[Column]:
    return [
        Column(
            name=column["name"],
            type=type(column["type"]).__name__.lower().replace("nulltype", ""),
            text=isinstance(column["type"], types.String | types.NullType)
            or (dialect == "sqlite" and type(column["type"]) in _TEXT_ON_SQLITE),
            description=column.get("comment") or "",
            computed_from=names_in(column["computed"]["sqltext"], dialect) if "computed" in column else [],
        )
        for column in found
    ]


def _name(namespace: str | None, table: str, default: str | None) -> str:
    return table if namespace in (None, default) else f"{namespace}.{table}"


def _definition(inspector: Inspector, view: str, namespace: str | None) -> str | None:
    """A view's SQL, or None. SQL Server keeps it from a read-only account, as if the view were missing."""
    with suppress(NoSuchTableError, NotImplementedError):
        return inspector.get_view_definition(view, namespace)
    return None
