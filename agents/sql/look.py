"""The databases' part of the model's first look: the tables that fit the question."""

from agents.sql.known_queries import start_work
from agents.sql.observations import revealed_by_picks
from agents.sql.tables import choose_tables, describe_picks
from tools.services import Services
from tools.task import Glimpse, Task
from tools.turn import Turn

MOST_NAMED = 30


def look(services: Services, task: Task, turn: Turn) -> Glimpse:
    work = start_work(services, task, turn.scope)
    if not work.databases:
        return Glimpse(text="")
    work.picks = choose_tables(task.question, work, turn, services)
    text = describe_picks(work, task.question, services)
    shown = {found.database.name for found in work.picks}
    # A collection's spreadsheets are a database, and are among its sources already.
    if others := [one.name for one in work.databases if one.name not in shown and not one.load][:MOST_NAMED]:
        text += f"\n\nOther databases: {', '.join(others)}."
    return Glimpse(text=text, shows=revealed_by_picks(work.picks))
