"""The turn's result: the model's answer, the parts that code shows, and what then waits for the user."""

import datetime as dt
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from graph.planner.plan import Plan
from graph.planner.typed_sql import typed_sql
from graph.specialists import DEFAULT, SPECIALISTS, SUPERVISOR
from graph.supervisor.disagreements import disagreements
from graph.supervisor.pending import offer_of_a_specialist
from graph.supervisor.state import Outcome, TurnState
from tools.citations.numbering import renumber
from tools.connectors.staleness import behind
from tools.language.dates.spelling import spell_day
from tools.library.catalogue import SPREADSHEETS
from tools.messages import Text, say
from tools.result import Evidence, Language, Pending, Result
from tools.scope import Scope
from tools.services import Services
from tools.task import Task

MOST_WAITING = 3
SPREADSHEET_STALE_AFTER = dt.timedelta(days=14)

T = TypeVar("T")


def final_result(state: TurnState, written: Result | None, services: Services, scope: Scope) -> TurnState:
    """The turn's one `Result`, and what then waits for the user. `written` is the model's checked answer."""
    task, outcomes, plan = state["task"], state["outcomes"], state.get("plan", Plan())
    # If the model failed, the results of its look-ups are not shown: they were meant only for it.
    shown = (
        _shown_under_the_answer(written, outcomes)
        if written
        else [one for one in outcomes if one.is_final or one.dispatch.task.planned]
    )
    parts = [*filter(None, [written, *(outcome.part for outcome in shown)])]
    if plan.reply:
        parts.append(Result(answer=plan.reply, route=["chat"]))
    result = _merge_parts(parts, services, task.language, headed=not written)
    if written:
        _add_queries_and_notices(result, outcomes)
        result.abstained = written.abstained and (bool(written.evidence) or not result.evidence)
    ages = _stale_spreadsheet_notices(result, task, services, scope) if written or result.sql else ()
    remarks = [
        *state["notices"],
        *state["offers"].failures,
        *_connectors_behind(result, state, services, scope),
    ]
    result.notices = list(dict.fromkeys([*plan.notices, *result.notices, *ages, *map(task.told, remarks)]))
    result.commands = list(
        dict.fromkeys([*result.commands, *(one for text in remarks for one in text.commands)])
    )

    asked = [part.pending for part in parts if part.pending]
    answered = {
        one.dispatch.task.pending.id
        for one in shown
        if one.dispatch.task.pending and one.part and not one.part.failed
    }
    answered |= {pending.id for pending in asked}
    older = [old for old in state["history"].waiting if old.agent != SUPERVISOR and old.id not in answered]
    # An offer lapses with the next message, so it can only be the last thing shown.
    asked.sort(key=lambda pending: pending.agent == SUPERVISOR)
    waiting = [*older, *asked][-MOST_WAITING:] or (
        [] if written else _offer_another_specialist(plan, result, task)
    )
    result.pending = waiting[-1] if waiting else None
    if result.pending and not result.form:
        result.form = state["history"].forms.get(result.pending.id)
    last = parts[-1].pending
    reminder = (
        result.pending.prompt
        if result.pending and (not asked or (len(asked) > 1 and last != result.pending))
        else ""
    )
    result.answer = "\n\n".join(filter(None, [result.answer, reminder]))
    return {"result": result, "waiting": waiting}


def _merge_parts(parts: list[Result], services: Services, language: Language, headed: bool) -> Result:
    """Several parts as one result, with one numbering of citations.

    With `headed` (no model wrote the answer), each specialist's part gets a heading, and their figures are
    compared.
    """
    if len(parts) == 1:
        return parts[0].model_copy()
    evidence, answers = _one_numbering(parts)
    theirs = [part for part in parts if part.route != ["chat"]]
    headed = headed and len(theirs) > 1
    sections = [
        f"### {SPECIALISTS[part.route[0]].title.shown(language)}\n\n{answer}"
        if headed and part in theirs
        else answer
        for part, answer in zip(parts, answers, strict=True)
    ]
    if headed and (differing := disagreements(theirs, evidence, services.embedder, language)):
        heading = say(language, "The sources give different figures")
        sections.append("\n".join([f"### {heading}\n", *differing]))
    return Result(
        answer="\n\n".join(filter(None, sections)),
        route=list(dict.fromkeys(agent for part in theirs for agent in part.route)) or ["chat"],
        abstained=all(part.abstained or part.failed for part in theirs) and any(p.abstained for p in parts),
        failed=all(part.failed for part in parts),
        intent=_first(part.intent for part in parts),
        window=_first(part.window for part in parts),
        evidence=evidence,
        outside=[piece for part in parts for piece in part.outside],
        notices=list(dict.fromkeys(notice for part in parts for notice in _notices(part))),
        commands=list(dict.fromkeys(command for part in parts for command in part.commands)),
        workings=[working for part in parts for working in part.workings],
        language=_first(part.language for part in parts),
        sql=_first(part.sql for part in parts),
        form=_first(part.form for part in reversed(parts)),
        report=_first(part.report for part in parts),
        downloads=[download for part in parts for download in part.downloads],
    )


def _one_numbering(parts: list[Result]) -> tuple[list[Evidence], list[str]]:
    """All the parts' evidence, and their answers renumbered to cite it.

    A passage that two parts cite, as when a form is filled from an answer, gets a single number.
    """
    numbers: dict[tuple[str, str], int] = {}
    evidence: list[Evidence] = []
    answers = []
    for part in parts:
        for piece in part.evidence:
            if (piece.fragment, piece.text) not in numbers:
                evidence.append(piece)
                numbers[piece.fragment, piece.text] = len(evidence)
        new = {old: numbers[piece.fragment, piece.text] for old, piece in enumerate(part.evidence, 1)}
        answers.append(renumber(part.answer, new))
    return evidence, answers


def _notices(part: Result) -> list[str]:
    return [part.answer, *part.notices] if part.failed else part.notices


def _first(values: Iterable[T | None]) -> T | None:
    return next((value for value in values if value is not None), None)


def _shown_under_the_answer(written: Result, outcomes: Sequence[Outcome]) -> list[Outcome]:
    """The outcomes shown under a model's answer. Only a tool's latest list or table is kept."""

    def is_shown(outcome: Outcome) -> bool:
        if outcome.observation is None or not outcome.part:
            gave_way = (
                outcome.dispatch.task.planned and outcome.part and outcome.part.abstained and written.evidence
            )
            return outcome.is_final and not gave_way
        # A model that cannot call tools is often too weak to cite. The user then gets code's answer as well.
        if outcome.dispatch.task.planned and outcome.observation.passages and not written.evidence:
            return bool(written.outside or not written.abstained)
        later = (one for one in outcomes if one.dispatch.round > outcome.dispatch.round and one.part)
        return outcome.observation.exhibit and not any(type(one.call) is type(outcome.call) for one in later)

    return list(filter(is_shown, outcomes))


def _add_queries_and_notices(result: Result, outcomes: Sequence[Outcome]) -> None:
    """Add to a model's answer the query behind cited rows, its warnings, and specialists' failures."""
    cited = {piece.fragment for piece in result.evidence}
    for place, outcome in enumerate(outcomes):
        part, observation = outcome.part, outcome.observation
        if not (part and observation):
            continue
        if part.failed and not any(one.agent == outcome.agent for one in outcomes[place + 1 :]):
            result.notices.append(part.answer)
            result.commands += part.commands
        elif not cited.isdisjoint(piece.fragment for piece in observation.passages):
            result.notices += part.notices
            result.sql = result.sql if result.sql and observation.exhibit else part.sql or result.sql
            result.intent, result.window = part.intent or result.intent, part.window or result.window
        elif outcome.agent == "help" and "help" not in result.route:
            result.route.append("help")
            result.commands += part.commands
    consulted = [DEFAULT] if result.abstained else ["chat"]
    result.route = [name for name in result.route if name != "chat"] or consulted


def _connectors_behind(result: Result, state: TurnState, services: Services, scope: Scope) -> Iterable[Text]:
    """An answer relies on the collections that it cites or, if it abstains, on all that it searched."""
    filters = state["task"].filters
    relied_on = {piece.collection for piece in result.evidence}
    searched = DEFAULT in result.route or any(one.agent == DEFAULT for one in state["outcomes"])
    if searched and (result.abstained or not relied_on):
        relied_on = set(filters.collections or scope.readable)
        if filters.sources:
            relied_on &= {
                one.collection for one in services.retriever.described(filters.sources, scope).values()
            }
    relied_on &= scope.readable
    return behind(services.workspace, services.connector_kinds, scope, relied_on) if relied_on else ()


def _stale_spreadsheet_notices(result: Result, task: Task, services: Services, scope: Scope) -> Iterator[str]:
    """A warning for each old spreadsheet that is cited, since its totals look current however old it is."""
    today, language = task.now.date(), result.language or task.language
    sheets = {one.source for one in result.evidence if (one.file or "").lower().endswith(SPREADSHEETS)}
    for source in services.retriever.described(sorted(sheets), scope).values():
        day = source.date or services.retriever.last_day_named(source.id, scope, today)
        if day and today - day > SPREADSHEET_STALE_AFTER:
            yield _stale_notice(
                source.file, spell_day(day, language, source.precision), bool(source.date), language
            )


def _stale_notice(file: str, day: str, is_its_own: bool, language: Language) -> str:
    if is_its_own:
        return say(language, "{file} dates from {day}, and may be out of date.", file=file, day=day)
    return say(
        language,
        "{file} is undated, and may be out of date: the latest past date in it is {day}.",
        file=file,
        day=day,
    )


def _offer_another_specialist(plan: Plan, result: Result, task: Task) -> list[Pending]:
    """An offer to try the next likeliest specialist, after an abstention or a near tie in routing."""
    other = plan.alternative if result.abstained or plan.near_tie else None
    if not other and plan.odds and result.abstained and DEFAULT not in plan.agents:
        other = DEFAULT
    if not other or result.failed or typed_sql(task.message):
        return []
    question = plan.stages[0][0].question if len(plan.agents) == 1 else task.message
    return [offer_of_a_specialist(other, question, task)]
