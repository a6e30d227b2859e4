"""Telling which database a query is for, from the tables and columns that it names."""

import re
from collections.abc import Sequence
from contextlib import suppress

from sqlglot import exp

from tools.sql.catalog import Database
from tools.sql.failures import InvalidSql, QueryError
from tools.sql.names import database_title
from tools.sql.queries.guard import real_tables
from tools.sql.queries.parsing import parse

_NAMED = re.compile(r"--\s*(?:database|base de datos)\s*:\s*(\S[^\n]*)", re.IGNORECASE)


def locate(sql: str, databases: Sequence[Database]) -> list[Database]:
    """The databases that fit the query best, in the order given.

    If none has all of its tables, the nearest alone is returned, so that its error can say what is missing.
    """
    named = _NAMED.search(sql)
    if chosen := [database for database in databases if named and _is_named(database, named[1])]:
        return chosen
    trees = {dialect: _tree(sql, dialect) for dialect in {database.dialect for database in databases}}
    fits = [_fit(trees[database.dialect], database) for database in databases]
    best = max(fits)
    if best[0] == 0 and len(databases) > 1 and (tree := next(filter(None, trees.values()), None)):
        names = ", ".join(dict.fromkeys(node.name for node in real_tables(tree)))
        if names and not tree.find(exp.DML):
            raise QueryError("No database has a table {names} that may be read.", names=names)
    found = [database for database, fit in zip(databases, fits, strict=True) if fit == best]
    return found if best[0] == 1 and any(tree and real_tables(tree) for tree in trees.values()) else found[:1]


def has_tables(sql: str, database: Database) -> bool:
    tree = _tree(sql, database.dialect)
    return tree is not None and _fit(tree, database)[0] == 1


def _tree(sql: str, dialect: str) -> exp.Query | None:
    for spoken in (dialect, "mysql", "tsql"):
        with suppress(InvalidSql):
            return parse(sql, spoken)
    return None


def _fit(tree: exp.Query | None, database: Database) -> tuple[float, int]:
    """The share of the query's tables that the database has, and how many of the query's columns."""
    nodes = real_tables(tree) if tree else []
    tables = [table for node in nodes if (table := database.table(node.name, node.db, node.catalog))]
    columns = {column.name.lower() for column in tree.find_all(exp.Column)} if tree and tables else set()
    return len(tables) / len(nodes) if nodes else 1, sum(
        any(t.column(name) for t in tables) for name in columns
    )


def _is_named(database: Database, comment: str) -> bool:
    """Whether the comment opens with the database's name, or with its title in the app."""
    opening = f"{' '.join(comment.lower().split())} "
    return any(opening.startswith(f"{name.lower()} ") for name in database_title(database.name).wordings)
