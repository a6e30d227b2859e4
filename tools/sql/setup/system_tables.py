"""Reading an engine's own catalogue, where SQLAlchemy's reflection falls short."""

from collections import defaultdict
from typing import Any

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError
from sqlglot import exp, parse_one
from sqlglot.errors import SqlglotError

from tools.sql.catalog import ANYTHING, Column, Link, Table
from tools.sql.queries.guard import full_name, only_computes
from tools.sql.queries.parsing import quoted, tokens
from tools.sql.queries.sessions import allow_ungrouped

SAMPLED_ROWS = 20_000
_DUCKDB_HERE = "database_name = current_database()"
_MYSQL_TEXT = ("char", "text", "enum", "set")
_PARTITIONS = """
SELECT child.relname, parent.relname FROM pg_inherits
JOIN pg_class child ON child.oid = inhrelid JOIN pg_class parent ON parent.oid = inhparent
"""
_DENIED = """
SELECT nspname, relname, attname FROM pg_attribute
JOIN pg_class c ON c.oid = attrelid JOIN pg_namespace n ON n.oid = relnamespace
WHERE relkind IN ('r', 'p', 'f', 'v', 'm') AND attnum > 0 AND NOT attisdropped AND NOT (
  relispopulated AND has_schema_privilege(n.oid, 'USAGE') AND has_column_privilege(c.oid, attnum, 'SELECT')
)
"""


def names_in(sql: str, dialect: str) -> list[str]:
    return sorted({token.text.lower() for token in tokens(sql, dialect)})


def read_view(view: Table, definition: str | None, dialect: str) -> None:
    """Set a view's `reads` and `mentions`. If its SQL cannot be made out, it counts as showing all."""
    view.reads = view.mentions = [ANYTHING]
    try:
        tree = parse_one(definition or "", dialect).find(exp.Query)
    except SqlglotError:
        return
    if tree is None or not all(map(only_computes, tree.find_all(exp.Func))):
        return
    sources = list(tree.find_all(exp.Table))
    # BigQuery's `events_*` reads every table so named.
    view.reads = sorted({ANYTHING if "*" in source.name else source.name.lower() for source in sources})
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


def follow_views(tables: list[Table]) -> None:
    """Extend each view's `reads` and `mentions` with those of the views that it reads."""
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


def complete_postgres(db: Connection, tables: list[Table], default: str | None) -> None:
    """Mark partitions, and the columns that the account may not read: PostgreSQL lists them to anyone."""
    for child, parent in db.exec_driver_sql(_PARTITIONS):
        for table in tables:
            if table.bare_name == child:
                table.reads, table.mentions = [*table.reads, parent.lower()], [ANYTHING]
    denied = defaultdict(list)
    for schema, name, column in db.exec_driver_sql(_DENIED):
        denied[schema, name].append(column)
    for table in tables:
        table.denied = denied[table.namespace or default, table.bare_name]


def sample_undeclared_text(db: Connection, tables: list[Table]) -> None:
    """Have the server raise if a sample of the text is not in the session's encoding.

    Only a SQL_ASCII database is sampled, as it may hold any bytes.
    """
    if db.exec_driver_sql("SHOW server_encoding").scalar() != "SQL_ASCII":
        return
    for table in tables:
        texts = [one.name for one in table.columns if one.text and one.name not in table.denied]
        if texts and not table.reads:
            columns = ", ".join(quoted(name, "postgres") for name in texts)
            rows = f"SELECT {columns} FROM {full_name(table, 'postgres')} LIMIT {SAMPLED_ROWS}"
            sql = f"SELECT SUM(LENGTH(convert_to(sample::text, pg_client_encoding()))) FROM ({rows}) sample"
            db.exec_driver_sql(sql, execution_options={"no_parameters": True})


def mysql_tables(db: Connection) -> list[Table]:
    """MySQL's tables, from information_schema.

    SQLAlchemy uses SHOW CREATE TABLE, which is denied for a view or a grant on only some columns.
    """

    def rows(columns: str, of: str, order: str = "") -> list[tuple[Any, ...]]:
        sql = f"SELECT table_name, {columns} FROM information_schema.{of} WHERE table_schema = DATABASE()"
        return [
            (tables[name], *rest) for name, *rest in db.exec_driver_sql(f"{sql} {order}") if name in tables
        ]

    # Otherwise MariaDB leaves out a view that groups by a table's key and selects its other columns.
    allow_ungrouped(db)
    listed = "SELECT table_name FROM information_schema.tables WHERE table_schema = DATABASE()"
    names = db.exec_driver_sql(f"{listed} AND table_type <> 'SEQUENCE'").scalars()
    tables = {name: Table(bare_name=name) for name in sorted(names)}
    about = "column_name, data_type, column_comment, generation_expression, privileges"
    for table, name, kind, comment, formula, granted in rows(about, "columns", "ORDER BY ordinal_position"):
        column = Column(name=name, type=kind, text=kind.endswith(_MYSQL_TEXT), description=comment)
        # MySQL and MariaDB each escape the formula's strings in their own way, and both quote its names.
        column.computed_from = (formula or "").lower().split("`")[1:-1]
        table.columns.append(column)
        table.denied += [] if "select" in granted else [name]
    for table, comment in rows("table_comment", "tables", "AND table_type <> 'VIEW'"):
        table.description = comment or ""
    links: dict[tuple[str, str], Link] = {}
    about = "constraint_name, column_name, referenced_table_name, referenced_column_name"
    here = "AND COALESCE(referenced_table_schema, table_schema) = table_schema ORDER BY ordinal_position"
    for table, constraint, name, target, key in rows(about, "key_column_usage", here):
        if constraint == "PRIMARY":
            table.key.append(name)
        elif target:
            link = links.setdefault((table.name, constraint), Link(columns=[], table=target, targets=[]))
            table.links += [] if link.columns else [link]
            link.columns.append(name)
            link.targets.append(key)
    for table, definition in rows("view_definition", "views"):
        read_view(table, definition, "mysql")
    for table in tables.values():
        if not table.reads and not _reads_whole(db, table):
            table.denied.append(ANYTHING)
    return [table for table in tables.values() if table.columns]


def duckdb_tables(db: Connection) -> list[Table]:
    """DuckDB's tables, from its own catalogue, as its SQLAlchemy driver cannot reflect columns."""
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
        column.computed_from = names_in(default or "", "duckdb")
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
        read_view(table, definition, "duckdb")
    return list(tables.values())


def _reads_whole(db: Connection, table: Table) -> bool:
    """Whether the account may read every column. MySQL does not even list those without a grant."""
    sql = f"SELECT * FROM {full_name(table, 'mysql')} LIMIT 0"
    try:
        db.exec_driver_sql(sql, execution_options={"no_parameters": True})
    except DBAPIError:
        return False
    return True


def _unless_main(schema: str) -> str | None:
    return None if schema == "main" else schema
