"""The web's part of the model's first look: the names of the report outlines."""

from tools.services import Services
from tools.task import Glimpse, Task
from tools.turn import Turn
from tools.web.outlines import Outlines


def look(services: Services, task: Task, turn: Turn) -> Glimpse:
    outlines = Outlines(services.workspace, turn.scope.user).all(task.language)
    return Glimpse(text=f"Outlines for a report: {'; '.join(outline.name for outline in outlines)}.")
