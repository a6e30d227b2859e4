"""Background work on databases: refreshing stale ones, and embedding names before the first question."""

import time

from tools.services import Services
from tools.sql.table_choice.meanings import TableMeanings

SOONEST = 900
"""The fewest seconds between two readings of a database."""
# Wait this many times as long as the last reading took, so that reading takes at most 1% of the time.
PATIENCE = 100


def work(services: Services) -> bool:
    """Refresh at most one stale database, and return whether one was refreshed."""
    registry = services.databases
    registry.move_passwords()
    for database in registry.connected():
        wait = max(SOONEST, PATIENCE * database.survey.seconds)
        if time.time() - database.survey.at > wait and database.is_stale(wait):
            from tools.sql.setup.upkeep import refresh

            return refresh(services.databases, services.embedders, database)
        if database.tables:
            database.kept(TableMeanings, services.embedder)
    return False
