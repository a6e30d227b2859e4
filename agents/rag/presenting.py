"""Putting the answer together, from the model's draft if it holds and from the passages if not."""

from dataclasses import replace

from agents.rag import quoting
from agents.rag.abstaining import abstention, empty_workspace
from agents.rag.chronology import chronology
from agents.rag.errands import needs_a_model
from agents.rag.state import RagState
from agents.rag.story import is_a_story, story
from agents.rag.vetting import checked, cited_nothing, narrowed, without_the_model
from tools.citations.numbering import cited
from tools.context.query import Findings
from tools.result import Result
from tools.services import Services
from tools.task import Task
from tools.text.language import say
from tools.text.markdown import plain
from tools.timeline.periods import asks_for_deadlines, list_periods
from tools.turn import Turn


def present(state: RagState, turn: Turn, services: Services) -> Result:
    task, found, request = state["task"], state["found"], state["request"]
    if not state["has_material"]:
        part = Result(answer=empty_workspace(task.language), abstained=True)
    elif state["draft"]:
        part = _written(state, turn, services)
    else:
        part = _by_code(found, task, services)
    part.notices += found.notices
    if failure := state.get("failure"):
        part.notices.append(without_the_model(failure, task.language))
    elif request and not turn.model and part.evidence and request.kind != "compare":
        part.notices.append(needs_a_model(task.language))
    return part.model_copy(update={"intent": found.intent, "window": found.window})


def _written(state: RagState, turn: Turn, services: Services) -> Result:
    task, found, widened, draft = state["task"], state["found"], state["widened"], state["draft"]
    assert draft
    part = checked(draft, widened.evidence, task, turn, services.region.day_first)
    is_list = found.shape == "list" and bool(found.evidence)
    if not cited(part.answer):
        if draft.missing and not is_list:
            # The model read the passages and found no answer in them: they are only near matches.
            return _by_code(
                replace(found, evidence=[], outside=widened.evidence + found.outside), task, services
            )
        fallback = _by_code(found, task, services)
        fallback.notices += [*part.notices, cited_nothing(task.language)] if found.evidence else []
        return fallback
    if is_list:
        listed = _by_code(found, task, services)
        return listed.model_copy(
            update={"answer": f"{part.answer}\n\n{listed.answer}", "notices": part.notices}
        )
    part.answer = _with_periods(part.answer, widened, task)
    part.outside = found.outside if found.evidence else []
    if missing := "; ".join(map(plain, draft.missing)):
        part.notices.append(say(task.language, es=f"No encontré: {missing}", en=f"I did not find: {missing}"))
    return narrowed(part)


def _by_code(found: Findings, task: Task, services: Services) -> Result:
    part = Result(evidence=found.evidence, outside=found.outside, abstained=not found.evidence)
    language, day_first = task.language, services.region.day_first

    def closeness(question: str, sentences: list[str]) -> list[float]:
        embedder = services.embedder
        return list(embedder.embed(sentences) @ embedder.embed([question], query=True)[0])

    if not found.evidence:
        part.answer = abstention(found, task.filters, language)
    elif found.shape == "chronology":
        events = chronology(found.evidence, language, day_first)
        part.answer, part.downloads = events.markdown, events.downloads
    elif found.shape == "list":
        part.answer = quoting.dated_list(found.evidence, task.question, found.window, language)
    elif is_a_story(task.question, found.evidence):
        part.answer = story(found.evidence, language)
    else:
        part.answer = quoting.passages(found, task.question, language, closeness, day_first)
    part.answer = _with_periods(part.answer, found, task)
    return part


def _with_periods(answer: str, found: Findings, task: Task) -> str:
    periods = list_periods(found.evidence, task.language) if asks_for_deadlines(task.question) else ""
    return f"{answer}\n\n{periods}".strip()
