"""What the router and the help agent are told of the databases."""

from tools.scope import Scope
from tools.services import Services
from tools.sql.catalog import Column, Database, Table, name_words
from tools.sql.registry import Registry
from tools.sql.saved.store import saved_for
from tools.sql.saved.templates import resembles
from tools.task import Offer


def offers(services: Services, scope: Scope) -> list[Offer]:
    databases = [database for database in services.shared(Registry).readable(scope) if database.tables]
    saved = saved_for(services, scope, databases) if databases else []
    return [
        Offer(
            name=database.name,
            description=database.description
            or ", ".join(table.name for table in database.tables.values())[:200],
            terms=database.kept(_terms),
            examples=[one.template.question for one in saved if one.database == database.name],
        )
        for database in databases
    ]


def touches(services: Services, scope: Scope, message: str) -> float:
    """1 for typed SQL or a saved question; at most a half for a stored value, which documents name too."""
    from tools.sql.queries.statements import asks_to_save, typed_sql
    from tools.sql.values.index import index_folder
    from tools.sql.values.linking import link_values

    databases = services.shared(Registry).readable(scope)
    if not databases:
        return 0.0
    if typed_sql(message) or asks_to_save(message) is not None:
        return 1.0
    if any(resembles(s.template, message) for s in saved_for(services, scope, databases)):
        return 1.0
    indexed = [database for database in databases if (folder := index_folder(database)) and folder.exists()]
    scores = [match.score for database in indexed for match in link_values(database, message, None)[:1]]
    return min(max(scores, default=0.0), 1.0) / 2


def _terms(database: Database) -> list[str]:
    tables = database.tables.values()
    named: list[Table | Column] = [*tables, *(column for table in tables for column in table.columns)]
    texts = (text for one in named for text in (" ".join(name_words(one.name)), one.description))
    return list(dict.fromkeys(filter(None, texts)))
