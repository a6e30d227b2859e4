"""The tables, stored values and saved queries that a model is shown for a question."""

from contextlib import suppress

from agents.sql.state import SqlWork
from tools.models.prompts import render
from tools.services import Services
from tools.sql.failures import QueryError
from tools.sql.queries.guard import real_tables
from tools.sql.queries.parsing import bind, literal, parse
from tools.sql.saved.reuse import examples
from tools.sql.saved.templates import Calendar, fill
from tools.sql.table_choice.descriptions import describe_table
from tools.sql.table_choice.tables import SCHEMA_TOKENS, TableChoice, pick
from tools.sql.values.linking import LIKELY
from tools.turn import Turn

MOST_VALUES = 8


def choose_tables(
    about: str, work: SqlWork, turn: Turn, services: Services, only: str = ""
) -> list[TableChoice]:
    """Pick the tables that fit `about`. `only` limits them to one database, named in lower case."""
    task, keep = work.task, None
    databases = [one for one in work.databases if one.name.lower() == only] or work.databases
    last = task.previous.sql if task.previous else None
    for database in databases:
        if last and last.query and last.database == database.name:
            with suppress(QueryError):
                keep = database.name, [node.name for node in real_tables(parse(last.query, database.dialect))]
        if attached := [table.name for table in database.tables.values() if table.source in task.attached]:
            keep = keep or (database.name, attached)
    room = min(SCHEMA_TOKENS, turn.model.context_tokens // 4) if turn.model else SCHEMA_TOKENS
    return pick(about, databases, work.reader, services.embedder, room, keep)


def describe_picks(work: SqlWork, about: str, services: Services) -> str:
    """The picked tables, matching values and similar saved queries, as text for a prompt."""
    calendar = Calendar(work.task.now, services.region)
    dialects = {found.database.name: found.database.dialect for found in work.picks}
    approved = []
    for saved in examples(services.embedder, about, [one for one in work.saved if one.database in dialects]):
        template = saved.template
        if (values := fill(template, template.question, calendar)) is not None:
            approved.append((template.question, bind(template.sql, values, dialects[saved.database])))
    return render(
        __package__, "tables", databases=[_database(found, about) for found in work.picks], saved=approved
    )


def _database(found: TableChoice, about: str) -> dict[str, object]:
    database, shown = found.database, {table.name for table in found.tables}
    likely = [match for match in found.values if match.score >= LIKELY and match.table in shown]
    return {
        "name": database.name,
        "dialect": database.dialect or database.backend,
        "description": database.description,
        "tables": [describe_table(table, database, about) for table in found.tables],
        "unshown": len(database.tables) - len(shown),
        "stored": [
            f'"{match.typed}" may be {match.table}.{match.column} = {literal(match.value, database.dialect)}'
            for match in likely[:MOST_VALUES]
        ],
    }
