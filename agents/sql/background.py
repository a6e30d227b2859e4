"""What a user should not wait for: reading a large database again, and preparing its first question."""

import time

from tools.services import Services
from tools.sql.table_choice.meanings import Meanings

SOONEST = 900
# So that a large database spends no more than a hundredth of its time being read by Legajo.
PATIENCE = 100


def work(services: Services) -> bool:
    registry = services.databases
    registry.move_passwords()
    for database in registry.connected():
        wait = max(SOONEST, PATIENCE * database.survey.seconds)
        if time.time() - database.survey.at > wait and database.is_stale(wait):
            from tools.sql.setup.upkeep import refresh

            return refresh(services.databases, services.embedders, database)
        if database.tables:
            database.kept(Meanings, services.embedder)
    return False
