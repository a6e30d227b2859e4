"""The supervisor's read-only tools, for an agent outside Legajo: with no model, thread or turn of ours.

That agent keeps no state here. So sources go by their ids, and what is long comes in numbered parts.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from langgraph.runtime import Runtime
from pydantic import BaseModel, Field, ValidationError

from agents.rag.calls import Find, ListAgenda, ListSources, Read, Search
from agents.rag.filters import MOST_SOURCES
from agents.sql.calls import DescribeDatabase, QueryDatabase
from graph.specialists import Offers
from graph.state import LONGEST_MESSAGE
from graph.supervisor.passages import HEADER_TOKENS, NumberedPassages, inert
from graph.supervisor.prompt import MOST_COLLECTIONS
from graph.supervisor.specialist_nodes import specialist
from graph.supervisor.state import Dispatch
from graph.supervisor.toolbox import wrong_arguments
from tools.calls import Call, Observation, Schema
from tools.citations.numbering import renumber
from tools.models.chat import count_tokens
from tools.result import Result
from tools.scope import Scope
from tools.services import Services
from tools.task import Filters, Task
from tools.turn import OUTSIDE_LOOK_TOKENS, Turn

T = TypeVar("T")

_FOR_OUR_MODEL = {"purpose", "chronology", "summarise", "printed", "question"}
"""Fields that need Legajo's own model, or that shape an answer in its chat."""
_SOURCES = "Ids that `search`, `find` or `list` gave, or titles or file names."
_PART = {"type": "integer", "description": "Which part of a long result, from 1."}


class ToolReply(NamedTuple):
    text: str
    failed: bool = False


class _Paging(BaseModel):
    part: int = Field(1, ge=1)


@dataclass(frozen=True)
class OutsideTool:
    agent: str
    calls: tuple[type[Call], ...]
    description: str

    @property
    def schema(self) -> Schema:
        """The parameters of its calls. With several calls, the arguments choose, so none is required."""
        declared = [call.declaration()["function"]["parameters"] for call in self.calls]
        fields = {
            name: field | {"description": _SOURCES} if name == "sources" else field
            for one in declared
            for name, field in one["properties"].items()
            if name not in _FOR_OUR_MODEL
        }
        return {
            "type": "object",
            "properties": fields | ({"part": _PART} if self.agent == "rag" else {}),
            "required": declared[0].get("required", []) if len(declared) == 1 else [],
        }

    def call(self, arguments: dict[str, Any]) -> Call:
        if DescribeDatabase in self.calls and not arguments.get("sql"):
            return DescribeDatabase.from_model(arguments | {"about": arguments.get("about") or "tables"})
        return self.calls[0].from_model(arguments)


TOOLS = {
    "search": OutsideTool(
        "rag",
        (Search,),
        "Search the firm's documents and conversations by meaning and words. It returns passages in date"
        " order, each under its source's id, date, title and collection.",
    ),
    "find": OutsideTool("rag", (Find,), Find.declaration()["function"]["description"]),
    "read": OutsideTool(
        "rag", (Read,), f"Read up to {MOST_SOURCES} sources whole, or some of their pages, clauses or days."
    ),
    "list": OutsideTool(
        "rag",
        (ListSources,),
        "List every source in a period or collection, on a topic or with a person: its id, date, title and"
        " collection. With no arguments it lists them all.",
    ),
    "query": OutsideTool(
        "sql",
        (QueryDatabase, DescribeDatabase),
        "Query the firm's databases and spreadsheets. First call it without `sql`, to see the databases and"
        " the tables and columns that fit `about`. Then give `sql`: one read-only SELECT, in the database's"
        " own dialect. :user, :email and :full_name stand for the asker.",
    ),
    "agenda": OutsideTool(
        "rag",
        (ListAgenda,),
        "List who owes what by when, across matters, with what people have confirmed, edited or added. Use"
        " it for what is due, overdue or coming up.",
    ),
}


class _PassagesById(NumberedPassages):
    def handle(self, source: str) -> str:
        return self.handles.setdefault(source, source)


class OutsideTools:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._agents = {name: specialist(name, services, whole=False) for name in ("rag", "sql")}

    def run(self, name: str, arguments: dict[str, Any], scope: Scope) -> ToolReply:
        if refusal := _refusal(name, arguments):
            return ToolReply(refusal, failed=True)
        tool = TOOLS[name]
        try:
            call, part = tool.call(arguments), _Paging(part=arguments.get("part") or 1).part
        except ValidationError as error:
            return ToolReply(wrong_arguments(error), failed=True)
        # The specialist would keep the first few in silence. One file's name can stand for many sources.
        names = getattr(call, "sources", [])
        named = self._services.retriever.matching(names, scope, Filters()) if names else []
        if (count := len({source.id for matches in named for source in matches})) > MOST_SOURCES:
            return ToolReply(f"That names {count} sources, and the limit is {MOST_SOURCES}.", failed=True)
        now = self._services.local_time()
        task = Task(message="", question="", now=now, language="en", call=call, planned=False)
        turn = Turn(scope, thread="", model=None, emit=lambda event: None)
        [outcome] = self._agents[tool.agent](Dispatch(tool.agent, task), Runtime(context=turn))["outcomes"]
        shown, observation = outcome.part or Result(), outcome.observation
        if observation is None or observation.failed:
            return ToolReply(observation.text if observation else shown.answer, failed=True)
        if tool.agent == "sql":
            # What the user would be shown holds the rows, and its notices quote them: neither is passed on.
            return self._passages(observation, [self._databases(call, scope)], part, scope)
        if isinstance(call, ListSources):
            return self._sources(shown, part, scope)
        return self._passages(observation, shown.notices, part, scope)

    def _passages(self, observation: Observation, remarks: list[str], part: int, scope: Scope) -> ToolReply:
        numbered, pieces = _PassagesById(self._services, scope), observation.passages
        numbers = {place: numbered.number(piece) for place, piece in enumerate(pieces, 1)}
        parts = _in_parts(pieces, [count_tokens(piece.text) + HEADER_TOKENS for piece in pieces])
        printed = numbered.printed(parts[part - 1]) if part <= len(parts) else ""
        text = renumber(observation.text, numbers) if part == 1 else ""
        return _reply([text, printed, *remarks], part, len(parts))

    def _sources(self, listed: Result, part: int, scope: Scope) -> ToolReply:
        """A line for each source. The list's first line says how many match, or why none does."""
        numbered, retriever = _PassagesById(self._services, scope), self._services.retriever
        sources = retriever.described(dict.fromkeys(piece.source for piece in listed.evidence), scope)
        lines = [f"{numbered.listed(one)} · {inert(one.collection)}" for one in sources.values()]
        parts = _in_parts(lines, [*map(count_tokens, lines)])
        held = [f"{inert(name)} ({count})" for name, count in retriever.holdings(scope, Filters()).items()]
        more = f", and {len(held) - MOST_COLLECTIONS} more" * (len(held) > MOST_COLLECTIONS)
        collections = f"Collections: {', '.join(held[:MOST_COLLECTIONS])}{more}." * bool(held)
        own = parts[part - 1] if part <= len(parts) else []
        heading = listed.answer.partition("\n")[0]
        return _reply([heading, *own, *listed.notices, collections], part, len(parts))

    def _databases(self, call: Call, scope: Scope) -> str:
        if not isinstance(call, DescribeDatabase):
            return ""
        return f"Databases: {', '.join(one.name for one in Offers(self._services, scope).of('sql'))}."


def _refusal(name: str, arguments: dict[str, Any]) -> str | None:
    if name not in TOOLS:
        return f"There is no tool called {name}."
    # An unknown argument is refused, since a misspelt filter would silently widen the result.
    known = TOOLS[name].schema["properties"]
    if unknown := sorted(arguments.keys() - known.keys()):
        return f"`{name}` takes no `{unknown[0]}`. It takes: {', '.join(known)}."
    if len(json.dumps(arguments, ensure_ascii=False)) > LONGEST_MESSAGE:
        return f"Its arguments are over the limit of {LONGEST_MESSAGE:,} characters."
    return None


def _in_parts(items: Sequence[T], sizes: Sequence[int]) -> list[list[T]]:
    """The items in order, in parts that an outside agent reads at once. There is always a first part."""
    parts: list[list[T]] = [[]]
    used = 0
    for item, size in zip(items, sizes, strict=True):
        if parts[-1] and used + size > OUTSIDE_LOOK_TOKENS:
            parts.append([])
            used = 0
        parts[-1].append(item)
        used += size
    return parts


def _reply(lines: list[str], part: int, parts: int) -> ToolReply:
    if part > parts:
        return ToolReply(f"There is no part {part}. The last is {parts}.", failed=True)
    place = f"This is part {part} of {parts}." * (parts > 1)
    place += f" For the next, repeat the call with `part` set to {part + 1}." * (part < parts)
    return ToolReply("\n".join(filter(None, [*lines, place])) or "Nothing was found.")
