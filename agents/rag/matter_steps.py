"""The RAG agent's steps that answer from what is stored of matters: the agenda, and a brief."""

import datetime as dt
from collections.abc import Sequence

from langgraph.runtime import Runtime

from agents.rag.calls import ListAgenda, ReadBrief
from tools.calls import Observation
from tools.citations.numbering import uncited
from tools.language.dates.spelling import spell_day, spell_window
from tools.matters.agenda import PENDING, Item
from tools.messages import say
from tools.result import Evidence, Language, Result, Window
from tools.scope import Scope, collection_title
from tools.services import Services
from tools.storage.access import collection_meant, no_collection
from tools.task import Assignment, Reply, Task
from tools.text.markdown import plain
from tools.turn import Turn

MOST_LISTED = 100


class MatterSteps:
    def __init__(self, services: Services) -> None:
        self.services = services

    def list_agenda(self, state: Assignment, runtime: Runtime[Turn]) -> Reply:
        task, turn = state["task"], runtime.context
        call = task.called(ListAgenda)
        window = call.period.window if call.period else Window()
        due = pending_items(self.services, task, turn.scope, window, call.collection)
        items = self.services.agenda.with_evidence(due[:MOST_LISTED], turn.scope)
        part = agenda_answer(items, len(due), window, task.now.date(), task.language)
        turn.trace(
            "rag",
            "list_agenda",
            say(task.language, "Items on the agenda: {count}.", count=len(due)),
            sources=sorted({piece.source for piece in part.evidence}),
            collections=sorted({item.collection for item in items}),
        )
        if task.planned:
            return {"part": part}
        if not items:
            return {"observation": Observation("The agenda has nothing for that. The sources may.")}
        told = "Code prints this under your answer, so do not repeat it:\n" * bool(turn.model) + part.answer
        return {"part": part, "observation": Observation(told, part.evidence, reliable=True, exhibit=True)}

    def read_brief(self, state: Assignment, runtime: Runtime[Turn]) -> Reply:
        task, turn = state["task"], runtime.context
        (collection,) = _collections(task, turn.scope, task.called(ReadBrief).collection)
        brief = self.services.briefs.get(collection, turn.scope)
        if not brief.lines or not brief.written or _is_filtered(task):
            return {"observation": Observation("There is no brief to show. Answer from the sources.")}
        part, day = (
            brief.as_result(),
            spell_day(self.services.local_time(brief.written).date(), task.language),
        )
        if brief.unread:
            part.notices.append(
                say(
                    task.language,
                    "This brief is of {day}. Sources that it does not reflect yet: {count}.",
                    day=day,
                    count=brief.unread,
                )
            )
        # Its model saw facts from every source of the matter, and not only from those that it cites.
        seen = [
            source.id
            for source in self.services.library.sources(turn.scope)
            if source.collection == collection
        ]
        turn.trace("rag", "read_brief", say(task.language, "The brief of {day}.", day=day), sources=seen)
        if task.planned or not brief.unread:
            return {"part": part}
        told = "Code prints the brief under your answer. It is behind its sources: give only what it lacks."
        return {
            "part": part,
            "observation": Observation(f"{told}\n{uncited(part.answer)}", exhibit=True),
        }


def pending_items(
    services: Services, task: Task, scope: Scope, window: Window, collection: str = ""
) -> list[Item]:
    """The open and unconfirmed items in a window. One that includes today includes what is overdue."""
    if _is_filtered(task):
        return []
    today = task.now.date()
    wanted = Window(end=window.end) if window.holds(today) else window
    items = services.agenda.items(_collections(task, scope, collection), today)
    return [item for item in items if item.status in PENDING and wanted.holds(item.due)]


def _is_filtered(task: Task) -> bool:
    """A brief and an item rest on a whole matter, so they cannot keep to a filter within one."""
    return bool(task.filters.model_dump(exclude_defaults=True).keys() - {"collections"})


def _collections(task: Task, scope: Scope, named: str) -> list[str]:
    allowed = scope.readable.intersection(task.filters.collections or scope.readable)
    if named and (named := collection_meant(named, allowed)) not in allowed:
        raise no_collection(named)
    return [named] if named else sorted(allowed)


def agenda_answer(
    items: Sequence[Item], total: int, window: Window, today: dt.date, language: Language
) -> Result:
    evidence: list[Evidence] = list(
        {piece.fragment: piece for item in items for piece in item.evidence}.values()
    )
    numbers = {piece.fragment: number for number, piece in enumerate(evidence, 1)}
    heading = say(language, "On the agenda")
    heading += f" ({spell_window(window, language)})" if window != Window() else ""
    lines = []
    for item in items:
        remarks = [
            item.who,
            collection_title(item.collection).shown(language),
            say(language, "overdue") if item.due < today else "",
            say(language, "unconfirmed") if item.status == "unconfirmed" else "",
            say(language, "the sources now say otherwise") if item.proposal else "",
        ]
        marks = "".join(f"[{numbers[piece.fragment]}]" for piece in item.evidence)
        when = f"{spell_day(item.due, language)} {item.time}".strip()
        lines.append(
            f"- **{when}**: {plain(item.what)} ({plain('; '.join(filter(None, remarks)))}) {marks}".strip()
        )
    left = total - len(items)
    return Result(
        answer="\n".join([f"{heading}:\n", *lines]),
        window=window if window != Window() else None,
        evidence=evidence,
        workings=[item.working for item in items if item.working],
        notices=[say(language, "Later items that are not listed: {count}.", count=left)] * bool(left),
    )
