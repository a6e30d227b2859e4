"""The databases' part of the first look."""

from agents.sql.known_queries import begin
from agents.sql.observations import picked
from agents.sql.tables import choose_tables, described
from tools.services import Services
from tools.task import Glimpse, Task
from tools.turn import Turn

MOST_NAMED = 30


def look(services: Services, task: Task, turn: Turn) -> Glimpse:
    work = begin(services, task, turn.scope)
    if not work.databases:
        return Glimpse(text="")
    work.picks = choose_tables(task.question, work, turn, services)
    text = described(work, task.question, services)
    shown = {found.database.name for found in work.picks}
    # A collection's spreadsheets are a database, and are among its sources already.
    if others := [one.name for one in work.databases if one.name not in shown and not one.load][:MOST_NAMED]:
        text += f"\n\nOther databases: {', '.join(others)}."
    return Glimpse(text=text, shows=picked(work.picks))
