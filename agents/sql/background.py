"""Reading again the databases that are too large to read while a user waits."""

import time

from tools.services import Services
from tools.sql.registry import Registry

SOONEST = 900
# So that a large database spends no more than a hundredth of its time being read by Legajo.
PATIENCE = 100


def work(services: Services) -> bool:
    for database in services.shared(Registry).connected():
        wait = max(SOONEST, PATIENCE * database.survey.seconds)
        if time.time() - database.survey.at > wait and database.is_stale(wait):
            from tools.sql.upkeep import refresh

            return refresh(services, database)
    return False
