"""The RAG agent's steps."""

import textwrap
from dataclasses import replace
from functools import cache

from langgraph.runtime import Runtime

from agents.rag import answers
from agents.rag.calls import MOST_WORDINGS, Find, ListSources, Read, Search
from agents.rag.filters import narrowed, sources_named
from agents.rag.notes import as_notes, fits
from tools.calls import Observation
from tools.context.query import Findings, Gathered, Query
from tools.context.reading_order import ThreadFocus
from tools.language import clauses
from tools.language.dates.windows import covering_window
from tools.language.words import flatten
from tools.library.pictures import pictures_of
from tools.messages import say
from tools.models.chat import ModelError
from tools.result import Evidence
from tools.scope import Scope
from tools.services import Services
from tools.task import Assignment, Reply, Task
from tools.timeline.parties import same_parties
from tools.timeline.standing import settle
from tools.timeline.statements import Statement
from tools.turn import Turn

WEAK = 0.45
"""Below this strength, the model is told that nothing matches well, and a limited search is widened."""
TITLES_TOLD = 3
LONGEST_WORDING = 500
SHARE_OF_A_LOOK = 0.4
"""The share of the model's `look_tokens` that one search may add to the prompt."""


class RagState(Assignment, Reply, total=False):
    weak: bool
    too_long: bool


class RagSteps:
    def __init__(self, services: Services) -> None:
        self.services = services

    def search(self, state: Assignment, runtime: Runtime[Turn]) -> RagState:
        task, turn = state["task"], runtime.context
        call = task.called(Search)
        query = Query(
            call.queries[0],
            task.now,
            narrowed(task, self.services, turn.scope, call.collection, call.person, call.sources),
            tuple(period.window for period in call.periods),
            earlier_versions=call.earlier_versions,
            type=call.type,
            hints=call.hints,
        )
        if task.planned:
            return self._answer(query, task, turn)
        gathered = self._gather(query, task, turn, "search")
        was_limited = query != Query(query.text, task.now, task.filters, earlier_versions=True)
        return {
            "task": task,
            "observation": _observed(gathered),
            "weak": gathered.strength < WEAK and was_limited,
        }

    def widen(self, state: RagState, runtime: Runtime[Turn]) -> Reply:
        """Search again without the model's own limits, and in earlier versions too. User filters stay."""
        task, narrow = state["task"], state["observation"]
        first = narrow.passages if narrow else []
        query = Query(task.question, task.now, task.filters, earlier_versions=True)
        wider = _observed(self._gather(query, task, runtime.context, "widen"))
        both = {piece.fragment: piece for piece in (*first[: len(first) // 2], *wider.passages)}
        text = f"Little matched, so it was searched again without your limits. {wider.text}"
        return {"observation": Observation(text.strip(), list(both.values()))}

    def find(self, state: Assignment, runtime: Runtime[Turn]) -> Reply:
        task, turn = state["task"], runtime.context
        call = task.called(Find)
        filters = narrowed(task, self.services, turn.scope, sources=call.sources)
        found, more = self.services.retriever.find_exactly(call.text, turn.scope, filters)
        _trace_found(task, turn, "find", found)
        text = f"Passages that hold it: {len(found)}{' or more' * more}."
        return {"observation": Observation(text, found)}

    def read(self, state: Assignment, runtime: Runtime[Turn]) -> RagState:
        task, turn = state["task"], runtime.context
        call, retriever = task.called(Read), self.services.retriever
        sources = sources_named(call.sources, task, self.services, turn.scope)
        documents = [_chosen(retriever.read(source.id, turn.scope, task.filters), call) for source in sources]
        pieces = [piece for document in documents for piece in document]
        _trace_found(task, turn, "read", pieces, sources=[source.id for source in sources])
        unread = [task.told(sentence) for source in sources for sentence in source.unread]
        reply: RagState = {"task": task}
        if task.planned:
            reply["part"] = answers.whole_documents(documents, call.layout, unread, task.language)
        if turn.model or not task.planned:
            takes_pictures = turn.model and turn.model.takes_pictures
            pictures = pictures_of(sources, self.services.library, turn.scope) if takes_pictures else []
            text = " ".join(unread) if pieces else "It has no such pages, clause or days."
            reply["observation"] = Observation("" if pictures else text, pieces, "all", pictures=pictures)
            reply["too_long"] = turn.model is not None and not fits(pieces, turn.model)
        return reply

    def list_sources(self, state: Assignment, runtime: Runtime[Turn]) -> RagState:
        task, turn = state["task"], runtime.context
        call = task.called(ListSources)
        query = Query(
            call.topic,
            task.now,
            narrowed(task, self.services, turn.scope, call.collection, call.person, call.sources),
            tuple(period.window for period in call.periods),
            "chronology" if call.chronology else "list",
            call.earlier_versions,
            call.type,
            hints=call.hints if task.planned else replace(call.hints, counts_mentions=_is_ahead(call, task)),
        )
        reply = self._answer(query, task, turn)
        if turn.model and (observation := reply.get("observation")) and observation.exhibit:
            printed = " Code prints them under your answer, so do not repeat them." * call.printed
            reply["observation"] = replace(
                observation,
                text=observation.text + printed,
                exhibit=call.printed,
                reading="all" if call.summarise else "best",
            )
            reply["too_long"] = call.summarise and not fits(observation.passages, turn.model)
        return reply

    def take_notes(self, state: RagState, runtime: Runtime[Turn]) -> Reply:
        task, observation = state["task"], state["observation"]
        assert observation
        purpose = (isinstance(task.call, Read) and task.call.purpose) or task.question
        try:
            return {"observation": as_notes(observation, purpose, task, runtime.context)}
        except ModelError as error:
            if not (task.planned and (part := state.get("part"))):
                raise
            notices = [*part.notices, task.told(error.text)]
            return {"part": part.model_copy(update={"notices": notices}), "observation": None}

    def _gather(self, query: Query, task: Task, turn: Turn, step: str) -> Gathered:
        wordings = [text[:LONGEST_WORDING] for text in task.called(Search).queries[:MOST_WORDINGS]]
        queries = [replace(query, text=text) for text in wordings]
        tokens = int(SHARE_OF_A_LOOK * turn.look_tokens)
        gathered = self.services.retriever.gather(queries, turn.scope, ThreadFocus(seen=task.seen), tokens)
        window = covering_window(query.windows)
        details = {
            "strength": round(gathered.strength, 3),
            "window": window and window.model_dump(mode="json"),
        }
        seen = set(task.seen)
        _trace_found(
            task, turn, step, [one for one in gathered.passages if one.fragment not in seen], **details
        )
        return gathered

    def _answer(self, query: Query, task: Task, turn: Turn) -> RagState:
        """Find only the evidence that answers, and present it. A model, if there is one, reads the same."""
        found = self._find(query, task, turn)
        if task.planned and task.attached and found.shape == "fact" and not query.filters.sources:
            # Prefer the attached files, unless another source answers better.
            attached = replace(query, filters=query.filters.within(task.attached))
            within = self._find(attached, task, turn)
            if within.evidence and within.strength >= found.strength:
                query, found = attached, within
        reply: RagState = {
            "task": task,
            "part": answers.present(found, query, task, self.services, turn.scope),
        }
        if not task.planned or (turn.model and found.shape != "chronology"):
            is_list = found.shape != "fact" and bool(found.evidence)
            text = f"Sources that match: {len({piece.source for piece in found.evidence})}." * (
                found.shape != "fact"
            )
            reply["observation"] = Observation(text, found.evidence, "all", reliable=True, exhibit=is_list)
        return reply

    def _find(self, query: Query, task: Task, turn: Turn) -> Findings:
        found = self.services.retriever.find(query, turn.scope)
        if found.shape == "fact":
            found.evidence = _with_standing(found.evidence, query, self.services, turn.scope)
        listed = self.services.library.sources(turn.scope) if found.unread else []
        unread = {each.id for each in listed if any(line.startswith(each.file) for line in found.unread)}
        _trace_found(
            task,
            turn,
            "search",
            found.evidence,
            intent=found.intent,
            shape=found.shape,
            window=found.window and found.window.model_dump(mode="json"),
            strength=found.strength,
            searched=found.searched,
            audit=found.audit,
            sources=sorted({piece.source for piece in (*found.evidence, *found.outside)} | unread),
        )
        return found


def _with_standing(
    evidence: list[Evidence], query: Query, services: Services, scope: Scope
) -> list[Evidence]:
    """The evidence, with passages that conflict marked as in force, earlier, later and so on."""
    read = cache(lambda source: services.retriever.read(source, scope))

    def one_matter(change: Statement, original: Statement) -> bool:
        """Whether both have the same parties. A clause seldom names them, so more of each source is read."""
        piece, source = change.piece, original.piece.source
        opening = [] if piece.speakers else read(piece.source)[:1]
        return piece.source == source or same_parties([*opening, piece], read(source))

    if len(evidence) < 2:
        return evidence
    return settle(
        evidence,
        query.text,
        query.now.date(),
        covering_window(query.windows),
        services.region.day_first,
        one_matter,
    )


def _observed(gathered: Gathered) -> Observation:
    return Observation("Nothing matches well." * (gathered.strength < WEAK), gathered.passages)


def _is_ahead(call: ListSources, task: Task) -> bool:
    """Whether a period reaches into the future, where only sources that mention its days can match."""
    return any(period.last is None or period.last > task.now.date() for period in call.periods)


def _chosen(pieces: list[Evidence], call: Read) -> list[Evidence]:
    """The pieces on the pages, days or clause that the call asks for."""
    if call.pages:
        pieces = [piece for piece in pieces if piece.page in call.pages or piece.page is None]
    if days := call.days:
        pieces = [piece for piece in pieces if piece.date and days.window.holds(piece.date)]
    wanted = {clauses.in_figures(flatten(call.clause).strip())}
    opening = [at for at, piece in enumerate(pieces) if wanted & clauses.set_out(piece.text, piece.heading)]
    # A clause may run on into the next fragment.
    return [piece for place, piece in enumerate(pieces) if not opening or {place, place - 1} & {*opening}]


def _trace_found(task: Task, turn: Turn, step: str, found: list[Evidence], **details: object) -> None:
    """Trace how many passages were found, and their first titles."""
    sources = list(dict.fromkeys(piece.source for piece in found))
    passage_count, source_count = len(found), len(sources)
    told = say(
        task.language,
        "Passages found: {passage_count}. Sources: {source_count}.",
        passage_count=passage_count,
        source_count=source_count,
    )
    if step == "widen":
        widening = say(task.language, "Weak evidence: widening the search.")
        told = f"{widening} {told}"
    titles = list(dict.fromkeys(textwrap.shorten(piece.title, 60, placeholder="…") for piece in found))
    named = "; ".join([*titles[:TITLES_TOLD], *["…"] * (len(titles) > TITLES_TOLD)])
    turn.trace("rag", step, f"{told} {named}".strip(), **{"sources": sources} | details)
