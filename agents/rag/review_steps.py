"""The RAG agent's step that makes and fills a review table, once the user has agreed to what it costs."""

import uuid

from langgraph.runtime import Runtime

from agents.rag.calls import ReviewDocuments
from agents.rag.filters import narrowed, sources_named
from tools.errors import LegajoError
from tools.messages import say
from tools.result import Language, Pending, Result
from tools.reviews.numbering import numbered_together
from tools.reviews.table import Cost, Review
from tools.scope import Scope
from tools.services import Services
from tools.task import Assignment, Reply, Task
from tools.text.markdown import plain
from tools.turn import Turn

CALLS_UNASKED = 5
MOST_ROWS_SHOWN = 25


class ReviewSteps:
    def __init__(self, services: Services) -> None:
        self.services = services

    def review_documents(self, state: Assignment, runtime: Runtime[Turn]) -> Reply:
        task, turn = state["task"], runtime.context
        call, tables, language = task.called(ReviewDocuments), self.services.review_tables, task.language
        review = call.table or tables.store(turn.scope).open(
            call.columns, *self._chosen(call, task, turn.scope)
        )
        cost = tables.cost(review, turn.scope, turn.model)
        table = tables.store(turn.scope).get(review)
        turn.trace("rag", "review_cost", task.told(cost.text), sources=table.sources)
        if cost.calls > max(CALLS_UNASKED, call.agreed_calls if task.approved else 0):
            return {"part": _offer(table, cost, call, task)}

        def progress(done: int, total: int) -> None:
            if done:
                read = say(language, "Documents read: {done} of {total}", done=done, total=total)
                turn.trace("rag", "review_progress", read)

        tables.fill(review, turn.scope, turn.model, turn.stop, progress)
        table = tables.get(review, self.services.workspace.scope(turn.scope.user))
        turn.trace("rag", "review_documents", say(language, "Review table"), sources=table.sources)
        part = _shown(table, language)
        part.notices += [task.told(table.failure)] if table.failure else []
        return {"part": part}

    def _chosen(self, call: ReviewDocuments, task: Task, scope: Scope) -> tuple[str | None, list[str]]:
        """A collection to follow, or else the documents. Both keep to the user's filters."""
        if call.sources:
            whole = task.model_copy(update={"planned": True})  # A model's list is otherwise cut short.
            return None, [source.id for source in sources_named(call.sources, whole, self.services, scope)]
        filters = narrowed(task, self.services, scope, call.collection)
        documents = [one for one in self.services.library.sources(scope) if one.kind == "document"]
        if not filters.model_dump(exclude_defaults=True).keys() - {"collections"}:
            homes = {one.collection for one in documents}.intersection(filters.collections or scope.readable)
            if len(homes) == 1:
                return homes.pop(), []
        found = self.services.retriever.matching([one.id for one in documents], scope, filters)
        if not (chosen := [source.id for matches in found for source in matches]):
            raise LegajoError("Choose a collection, or some documents.")
        return None, chosen


def _offer(table: Review, cost: Cost, call: ReviewDocuments, task: Task) -> Result:
    """As `Call.offer`, which cannot know the cost. The supervisor runs the stored call on a yes."""
    language = task.language
    lead = say(language, "I can make a review table with these columns:")
    columns = "\n".join(f"- {plain(column)}" for column in table.columns)
    question = f"""{say(language, "Shall I fill it?")} {say(language, 'Answer "yes".')}"""
    prompt = f"{lead}\n\n{columns}\n\n{plain(task.told(cost.text))}\n\n{question}"
    agreed = call.model_copy(update={"table": table.id, "agreed_calls": cost.calls})
    details = {"agent": "rag", "message": task.message, "tool": call.tool, "arguments": agreed.model_dump()}
    pending = Pending(agent="supervisor", id=uuid.uuid4().hex, prompt=prompt, details=details)
    return Result(answer=prompt, pending=pending)


def _shown(table: Review, language: Language) -> Result:
    rows, evidence = numbered_together(table.rows[:MOST_ROWS_SHOWN])
    lines = [
        [say(language, "Document"), *map(plain, table.columns)],
        ["---"] * (len(table.columns) + 1),
        *(
            [
                plain(table.name_of(row)),
                *(_in_a_cell("" if cell.outdated else cell.answer) for cell in row.cells),
            ]
            for row in rows
        ),
    ]
    kept = say(
        language,
        "Documents shown: {shown} of {total}. The whole table is kept in Reviews, where it exports to Excel.",
        shown=len(rows),
        total=table.documents,
    )
    return Result(
        answer="\n".join(f"| {' | '.join(line)} |" for line in lines) + f"\n\n{kept}",
        evidence=evidence,
        workings=[working for row in rows for cell in row.cells for working in cell.workings],
        commands=[f"legajo review show {table.id}"],
    )


def _in_a_cell(answer: str) -> str:
    return answer.replace("\\|", "|").replace("|", "\\|") or "—"
