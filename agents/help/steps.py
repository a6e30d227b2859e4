"""The help agent's steps."""

from langgraph.runtime import Runtime

from agents.help.calls import Help
from agents.help.inventory import Inventory, revealed_by_offers
from agents.help.manual_search import ManualMatch, load_manual
from tools.calls import Observation
from tools.messages import say
from tools.result import Language, Result
from tools.services import Services
from tools.task import Assignment, Reply
from tools.turn import Turn


class HelpState(Assignment, Reply, total=False):
    found: ManualMatch


class HelpSteps:
    def __init__(self, services: Services) -> None:
        self.services = services

    def look_up(self, state: HelpState, runtime: Runtime[Turn]) -> dict[str, ManualMatch]:
        task = state["task"]
        found = load_manual(self.services.embedder, self.services.settings.cache).find(
            task.called(Help).question
        )
        runtime.context.trace(
            "help",
            "look_up",
            say(task.language, "Reading the manual"),
            topic=found.topic and found.topic.name,
            sections=[section.place for section in found.sections],
            **revealed_by_offers(task),
        )
        return {"found": found}

    def explain(self, state: HelpState, runtime: Runtime[Turn]) -> Reply:
        task, found, turn = state["task"], state["found"], runtime.context
        inventory = Inventory(self.services, turn.scope, task)
        if found.topic:
            part = inventory.answer(found.topic)
        elif found.sections:
            part = Result(answer=_quoted(found, task.language))
        else:
            part = inventory.not_in_the_manual()
        if not turn.model or (task.planned and (found.topic or part.abstained)):
            return {"part": part}
        sections = (f"Manual, {section.place}:\n{section.text}" for section in found.sections)
        told = [part.answer if found.topic else task.told(inventory.agents()), *sections]
        return {"part": part, "observation": Observation("\n\n".join(told), reliable=True)}


def _quoted(found: ManualMatch, language: Language) -> str:
    best, *others = found.sections
    opening = say(language, "From the manual")
    also = say(language, "See also")
    blocks = [f"{opening} ({best.place}):", best.text]
    if others:
        blocks.append(f"{also}: {'; '.join(section.place for section in others)}.")
    return "\n\n".join(blocks)
