"""The demo firm's quality-system database, with its limits and some saved queries."""

import sqlite3
from contextlib import closing
from pathlib import Path

import yaml

from graph.facade import Legajo

NAME = "quality"
COLLECTION = "firm"
DATA = Path(__file__).parent / "quality"
YEARLY_LEAVE = 23

_BALANCES = """
INSERT INTO leave_balances
SELECT e.id, :year, :days - COALESCE(SUM(r.days), 0) FROM employees AS e LEFT JOIN leave_requests AS r
ON r.employee_id = e.id AND r.status = 'approved' AND r.starts_on LIKE :year || '%' GROUP BY e.id
"""


def install(legajo: Legajo) -> None:
    setup = yaml.safe_load((DATA / "setup.yaml").read_text(encoding="utf-8"))
    if NAME not in [database.name for database in legajo.databases.list()]:
        path = legajo.services.workspace.folder / f"{NAME}.sqlite"
        create(path, legajo.services.local_time().year)
        legajo.databases.connect(
            NAME, f"sqlite:///{path}", COLLECTION, setup["description"], **setup["limits"]
        )
    saved = {query.template.question for query in legajo.databases.queries(NAME)}
    for query in setup["queries"]:
        for question in query["questions"]:
            if question not in saved:
                legajo.databases.save(NAME, question, query["sql"])


def create(path: Path, year: int) -> None:
    path.unlink(missing_ok=True)
    with closing(sqlite3.connect(path)) as db, db:
        db.executescript("BEGIN;" + (DATA / "database.sql").read_text(encoding="utf-8"))
        # Years ahead too, so that "this year" has an answer for as long as the demo is kept.
        db.executemany(_BALANCES, [{"year": one, "days": YEARLY_LEAVE} for one in range(2024, year + 10)])
