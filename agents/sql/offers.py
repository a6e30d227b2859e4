"""What the planner and the help agent are told of the databases."""

from tools.scope import Scope
from tools.services import Services
from tools.sql.catalog import Column, Database, Table, name_words
from tools.sql.exposure import exposure
from tools.sql.names import database_title
from tools.sql.saved.store import saved_for
from tools.task import Offer

MOST_NAMED = 20


def offers(services: Services, scope: Scope) -> list[Offer]:
    databases = [database for database in services.databases.readable(scope) if database.tables]
    saved = saved_for(services.workspace, scope, databases) if databases else []
    return [
        Offer(
            name=database.name,
            title=database_title(database.name),
            description=database.description
            or ", ".join(table.name for table in [*database.tables.values()][:MOST_NAMED])[:200],
            terms=database.kept(_terms),
            shows=database.kept(_shows),
            examples=[one.template.question for one in saved if one.database == database.name],
        )
        for database in databases
    ]


def _shows(database: Database) -> dict[str, list[str]]:
    return exposure({database: [*database.tables.values()][:MOST_NAMED]})


def _terms(database: Database) -> list[str]:
    tables = database.tables.values()
    named: list[Table | Column] = [*tables, *(column for table in tables for column in table.columns)]
    texts = (text for one in named for text in (" ".join(name_words(one.name)), one.description))
    return list(dict.fromkeys(filter(None, texts)))
