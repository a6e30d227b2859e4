"""Checking an administrator's limits. A misspelt name is refused, as it would otherwise hide nothing."""

from dataclasses import replace
from difflib import get_close_matches

from tools.errors import LegajoError
from tools.messages import Text
from tools.remedies import list_tables
from tools.sql.catalog import Database, Limits
from tools.sql.failures import QueryError
from tools.sql.queries.engines import fetch
from tools.sql.queries.guard import own_rows
from tools.sql.queries.parsing import parse, quoted
from tools.sql.queries.running import QueryRunner


def limited(database: Database, limits: Limits, reader: QueryRunner) -> Database:
    """The database under new limits, once their names are checked and their conditions tried."""
    tables = {table.name.lower(): table for table in database.survey.tables}
    columns = [f"{name}.{column.name.lower()}" for name, table in tables.items() for column in table.columns]
    old = database.limits
    # Names in the old limits are not checked, as their table may since have been dropped.
    settled = {*(old.allowed or []), *old.own_rows, *old.hidden, *old.descriptions}
    for names, known in (
        ([*(limits.allowed or []), *limits.own_rows], [*tables]),
        ([*limits.hidden, *limits.descriptions], [*tables, *columns]),
    ):
        for name in names:
            if name.lower() not in known and name not in settled:
                near = next(iter(get_close_matches(name.lower(), known, n=1)), None)
                remedy = Text("Did you mean {near}?", near=near) if near else list_tables(database.name)
                raise LegajoError(
                    "{database} has no table or column {name}.",
                    remedy=remedy,
                    database=database.name,
                    name=name,
                )

    conditions, changed = dict(limits.own_rows), limits.own_rows != old.own_rows
    for name, condition in limits.own_rows.items():
        if changed and sum(other.lower() == name.lower() for other in conditions) > 1:
            raise LegajoError(
                "{name} has two conditions for each user's own rows. Join them into one, with AND or OR.",
                cli="{name} has two own-rows conditions. Join them into one, with AND or OR.",
                name=name,
            )
        table = tables.get(name.lower())
        if old.own_rows.get(name) == condition and not (table and table.readable and condition.strip()):
            continue
        if not condition.strip():
            raise LegajoError(
                "The own-rows rule for {name} has no condition. Give the column that holds each user's"
                " login, or an SQL condition with :user.",
                name=name,
            )
        if table is None:
            continue
        if column := table.column(condition.strip()):
            conditions[name] = f"{quoted(column.name, database.dialect)} = :user"
        try:
            alone = replace(database, limits=Limits(own_rows={name: conditions[name]}))
            query = own_rows(alone.tables.get(name.lower(), table), alone, reader.parameters)
            parse(query, database.dialect)
            fetch(alone, query, 1, ungrouped=True)
        except QueryError as error:
            raise LegajoError(
                "The condition for {name} does not work. {cause}", name=name, cause=error.text
            ) from None
    return replace(database, limits=limits.model_copy(update={"own_rows": conditions}))
