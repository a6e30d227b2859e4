"""The help agent's steps."""

from functools import partial

from langgraph.runtime import Runtime

from agents.help.inventory import Inventory
from agents.help.lookup import Found, Manual
from tools.models.chat import ModelError
from tools.models.prompts import render
from tools.result import Language, Result
from tools.services import Services
from tools.task import Assignment, Reply
from tools.text.language import say
from tools.turn import Turn

PROMPT_CHARACTERS_A_TOKEN = 1.5


class HelpState(Assignment, Reply):
    found: Found


class HelpSteps:
    def __init__(self, services: Services) -> None:
        self.services = services

    def look_up(self, state: HelpState, runtime: Runtime[Turn]) -> dict[str, Found]:
        task = state["task"]
        found = self.services.shared(Manual).find(task.question)
        runtime.context.trace(
            "help",
            "look_up",
            say(task.language, es="Consulto el manual", en="Reading the manual"),
            topic=found.topic and found.topic.name,
            sections=[section.place for section in found.sections],
        )
        return {"found": found}

    def explain(self, state: HelpState, runtime: Runtime[Turn]) -> Reply:
        task, found, turn = state["task"], state["found"], runtime.context
        inventory = Inventory(self.services, turn.scope, task)
        if found.topic:
            text = say(task.language, es=found.topic.es, en=found.topic.en).strip()
            return {"part": Result(answer=inventory.fill(text))}
        if not found.sections:
            unknown = say(
                task.language, es="El manual no habla de eso.", en="The manual does not cover that."
            )
            return {"part": Result(answer=f"{unknown}\n\n{inventory.agents()}", abstained=True)}
        if not turn.model:
            return {"part": Result(answer=_quoted(found, task.language))}
        room = int(turn.model.context_tokens * PROMPT_CHARACTERS_A_TOKEN) // (len(found.sections) + 1)
        system = render(
            "agents.help",
            "explain",
            language=task.language,
            found=found,
            room=room,
            agents=inventory.agents(),
        )
        try:
            written = turn.model.write(system, task.question, on_token=partial(turn.draft, "help"))
        except ModelError as error:
            return {"part": Result(answer=_quoted(found, task.language), notices=[error.told(task.language)])}
        if written.cut_short:
            return {"part": Result(answer=_quoted(found, task.language))}
        places = "; ".join(section.place for section in found.sections)
        return {"part": Result(answer=f"{written.text}\n\nManual: {places}")}


def _quoted(found: Found, language: Language) -> str:
    best, *others = found.sections
    opening = say(language, es="Del manual, que está en inglés", en="From the manual")
    also = say(language, es="Véase también", en="See also")
    blocks = [f"{opening} ({best.place}):", best.text]
    if others:
        blocks.append(f"{also}: {'; '.join(section.place for section in others)}.")
    return "\n\n".join(blocks)
