"""Records the tables and columns that a turn showed, so that limits set later can hide that turn too."""

import json
from collections.abc import Collection, Mapping, Sequence

from tools.scope import Scope
from tools.sql.catalog import Database, Table
from tools.text.digest import digest

MOST_COLUMNS = 50
"""If a turn shows more columns of a table than this, all of its columns count as shown."""


def exposure(
    tables: Mapping[Database, Sequence[Table]], columns: Collection[str] = ()
) -> dict[str, list[str]]:
    """The spreadsheets and tables that were shown, for a trace event's details.

    If `columns` (in lower case) are given, only those count as shown.
    """
    pairs = [(database, table) for database, own in tables.items() for table in own]
    return {
        "sources": sorted({table.source for _, table in pairs if table.source}),
        "tables": sorted(
            {_table_record(database, table, columns) for database, table in pairs if not table.source}
        ),
    }


def still_visible(ground: str, databases: Sequence[Database], scope: Scope) -> bool:
    """Whether the user may still see a table that `exposure` recorded, under today's limits."""
    name, table_name, hidden, condition, columns = json.loads(ground)
    database = next((one for one in databases if one.name == name), None)
    if database is None or database.collection not in scope.readable:
        return False
    table = next((one for one in database.survey.tables if one.name.lower() == table_name), None)
    if table is None:
        return True  # The database has dropped it, which limits nobody.
    newly_hidden = {digest(column)[:8] for column in database.hidden_columns(table)} - set(hidden)
    return (
        table_name in database.tables
        and not (newly_hidden.intersection(columns) if columns else newly_hidden)
        and _condition(database, table) in (None, condition)
    )


def _table_record(database: Database, table: Table, columns: Collection[str]) -> str:
    """One shown table as JSON. Users read their own trace, so hidden names appear only as digests."""
    hidden = sorted(digest(column)[:8] for column in database.hidden_columns(table))
    used = [digest(one.name.lower())[:8] for one in table.columns if one.name.lower() in columns]
    used = used if len(used) <= MOST_COLUMNS else []
    return json.dumps([database.name, table.name.lower(), hidden, _condition(database, table), used])


def _condition(database: Database, table: Table) -> str | None:
    condition = database.condition(table)
    return condition and digest(condition)[:8]
