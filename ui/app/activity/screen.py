"""The Activity screen: past turns, submissions, reports and evaluations."""

import statistics
from collections.abc import Sequence

import htpy as h
import streamlit as st

from evals.records import RunRecord, list_records
from tools.language.words import fold
from tools.remedies import EVALUATE
from tools.storage.threads import PastTurn
from ui.app import safe
from ui.app.activity import submissions
from ui.app.chat import answer
from ui.app.components import clicks
from ui.app.components.html_pieces import badge, empty, figures, heading, quiet, table
from ui.app.components.widgets import PAGE, page_start, paged, tabs
from ui.app.visit import language, legajo, t, told
from ui.app.wording import agent_names, count, day, moment, number

TURNS_IN_FIGURES = 200
EXCERPT, BEFORE_MATCH = 180, 40


def draw() -> None:
    heading(
        t("Activity"),
        t("What you have asked and submitted, and how it went."),
    )
    views = {
        t("Answers"): _turns,
        t("Submissions"): submissions.draw,
        t("Reports"): _reports,
    }
    if legajo().scope.admin:
        views[t("Evaluations")] = _evaluations
    tabs("activity-tab", views)


def _turns() -> None:
    threads = legajo().threads
    if not (total := threads.count_turns()):
        next_step = t("Ask something in the chat, and its steps and cost will be here.")
        empty("history", t("No answers yet"), next_step)
        return
    _figures(total)
    sought = st.text_input(
        t("Search"),
        key="turns-search",
        type="search",
        placeholder=t("Words of a message or of its answer"),
        label_visibility="collapsed",
        persist_state="session",
    ).strip()
    found = threads.search(sought) if sought else None
    if found == []:
        next_step = t("Try fewer words, or other ones.")
        empty("search_off", t("No answer matches"), next_step)
        return
    listing, start = st.container(), page_start(f"turns-page {sought}", len(found) if found else total)
    turns = threads.among(found[start : start + PAGE]) if found else threads.activity(PAGE, start)
    columns = [
        t("Message and answer"),
        t("When"),
        t("Route"),
        t("Time"),
        "Tokens",
        t("Feedback"),
    ]
    names = agent_names()
    with listing:
        safe.show(table(columns, (_row(turn, names, fold(sought).split()) for turn in turns)))


def _figures(total: int) -> None:
    turns = [turn for turn in legajo().threads.activity(TURNS_IN_FIGURES) if not turn.withheld]
    rated = [turn.feedback.helpful for turn in turns if turn.feedback and turn.feedback.helpful is not None]
    seconds = [turn.result.usage.seconds for turn in turns]
    totals = {
        t("Answers"): number(total),
        t("Median time"): f"{number(statistics.median(seconds), 2)} s" if seconds else "–",
        "Tokens": number(sum(turn.result.usage.tokens for turn in turns)),
        t("Rated helpful"): f"{sum(rated)} / {len(rated)}" if rated else "–",
    }
    latest = t(
        "Time, tokens and ratings are those of the latest {turns_in_figures}.",
        turns_in_figures=TURNS_IN_FIGURES,
    )
    safe.show(figures(totals), total > TURNS_IN_FIGURES and quiet(latest))


def _row(turn: PastTurn, names: dict[str, str], terms: Sequence[str]) -> list[h.Node]:
    result = turn.result
    thread = clicks.button("link", "thread", turn.thread)[t("Open the thread")]
    if turn.withheld:
        reason = quiet(answer.why_withheld(), thread)
        return [reason, moment(turn.at), None, None, None, badge(t("Withheld"))]
    whole = h.details(".past")[
        h.summary[_excerpt(safe.markdown(result.answer).striptags(), terms)],
        h.div(".answer")[safe.markdown(result.answer, answer.citations(turn))],
        quiet(legajo().threads.filters_in_words(result, language()), thread),
    ]
    return [
        (clicks.button("link", "why", turn.id)[_excerpt(answer.in_words(turn.message), terms)], whole),
        moment(turn.at),
        " + ".join(names.get(agent, agent) for agent in result.route),
        f"{number(result.usage.seconds, 2)} s",
        number(result.usage.tokens),
        _outcome(turn),
    ]


def _excerpt(text: str, terms: Sequence[str]) -> str:
    """The start of the text, or the part from just before the first word that was searched for."""
    folded = fold(text)
    first = min((at for term in terms if (at := folded.find(term)) >= 0), default=0)
    start = text.rfind(" ", 0, first - BEFORE_MATCH) + 1 if first > EXCERPT - BEFORE_MATCH else 0
    return "…" * bool(start) + text[start : start + EXCERPT] + "…" * (len(text) > start + EXCERPT)


def _outcome(turn: PastTurn) -> h.Node:
    given = turn.feedback
    return [
        given and given.helpful is True and badge(t("Helpful"), "good"),
        given and given.helpful is False and badge(t("Not helpful", context="short"), "bad"),
        given and (given.correction or given.agent) and badge(t("Corrected"), "warn"),
        turn.result.abstained and badge(t("Not found")),
        turn.result.failed and badge(t("Failed"), "bad"),
    ]


def _reports() -> None:
    if not (reports := legajo().reports.list()):
        next_step = t('Ask for one in the chat: "Write a report on…".')
        empty("article", t("No reports yet"), next_step)
        return
    paged(
        "reports-page",
        reports,
        [t("Report"), t("Date"), t("Sections"), t("Status")],
        lambda report: [
            clicks.button("link", "report", report.id)[report.title],
            day(report.date),
            f"{report.filled} / {report.sections}",
            badge(t("Finished"), "good")
            if report.finished
            else clicks.button("link", "resume", report.id)[t("Resume")],
        ],
    )


def _evaluations() -> None:
    if not (records := list_records(legajo().folder)):
        next_step = t("Their figures will be here. ") + told(EVALUATE)
        empty("fact_check", t("No evaluations yet"), next_step)
    safe.show(map(_record, records[:30]))


def _record(record: RunRecord) -> h.Node:
    metrics = dict.fromkeys(metric for values in record.systems.values() for metric in values)
    rows = [
        [
            metric,
            *(number(values[metric], 3) if metric in values else "–" for values in record.systems.values()),
        ]
        for metric in metrics
    ]
    kind = t("Benchmark") if record.kind == "bench" else t("Evaluation")
    return [
        h.h4[f"{kind}: {record.suite}"],
        quiet(moment(record.at), count(record.cases, t("case|cases"))),
        table([t("Measure"), *record.systems], rows),
    ]
