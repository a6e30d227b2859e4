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
        t("Actividad", "Activity"),
        t(
            "Lo que has preguntado y enviado, y cómo fue.",
            "What you have asked and submitted, and how it went.",
        ),
    )
    views = {
        t("Respuestas", "Answers"): _turns,
        t("Envíos", "Submissions"): submissions.draw,
        t("Informes", "Reports"): _reports,
    }
    if legajo().scope.admin:
        views[t("Evaluaciones", "Evaluations")] = _evaluations
    tabs("activity-tab", views)


def _turns() -> None:
    threads = legajo().threads
    if not (total := threads.count_turns()):
        next_step = t(
            "Pregunta algo en el chat, y verás aquí sus pasos y su coste.",
            "Ask something in the chat, and its steps and cost will be here.",
        )
        empty("history", t("Aún no hay respuestas", "No answers yet"), next_step)
        return
    _figures(total)
    sought = st.text_input(
        t("Buscar", "Search"),
        key="turns-search",
        type="search",
        placeholder=t("Palabras de un mensaje o de su respuesta", "Words of a message or of its answer"),
        label_visibility="collapsed",
        persist_state="session",
    ).strip()
    found = threads.search(sought) if sought else None
    if found == []:
        next_step = t("Prueba con menos palabras, o con otras.", "Try fewer words, or other ones.")
        empty("search_off", t("Ninguna respuesta coincide", "No answer matches"), next_step)
        return
    listing, start = st.container(), page_start(f"turns-page {sought}", len(found) if found else total)
    turns = threads.among(found[start : start + PAGE]) if found else threads.activity(PAGE, start)
    columns = [
        t("Mensaje y respuesta", "Message and answer"),
        t("Cuándo", "When"),
        t("Ruta", "Route"),
        t("Tiempo", "Time"),
        "Tokens",
        t("Valoración", "Feedback"),
    ]
    names = agent_names()
    with listing:
        safe.show(table(columns, (_row(turn, names, fold(sought).split()) for turn in turns)))


def _figures(total: int) -> None:
    turns = [turn for turn in legajo().threads.activity(TURNS_IN_FIGURES) if not turn.withheld]
    rated = [turn.feedback.helpful for turn in turns if turn.feedback and turn.feedback.helpful is not None]
    seconds = [turn.result.usage.seconds for turn in turns]
    totals = {
        t("Respuestas", "Answers"): number(total),
        t("Tiempo mediano", "Median time"): f"{number(statistics.median(seconds), 2)} s" if seconds else "–",
        "Tokens": number(sum(turn.result.usage.tokens for turn in turns)),
        t("Valoradas como útiles", "Rated helpful"): f"{sum(rated)} / {len(rated)}" if rated else "–",
    }
    latest = t(
        f"El tiempo, los tokens y las valoraciones son de las últimas {TURNS_IN_FIGURES}.",
        f"Time, tokens and ratings are those of the latest {TURNS_IN_FIGURES}.",
    )
    safe.show(figures(totals), total > TURNS_IN_FIGURES and quiet(latest))


def _row(turn: PastTurn, names: dict[str, str], terms: Sequence[str]) -> list[h.Node]:
    result = turn.result
    thread = clicks.button("link", "thread", turn.thread)[t("Abrir la conversación", "Open the thread")]
    if turn.withheld:
        reason = quiet(answer.why_withheld(), thread)
        return [reason, moment(turn.at), None, None, None, badge(t("Retirada", "Withheld"))]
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
        given and given.helpful is True and badge(t("Útil", "Helpful"), "good"),
        given and given.helpful is False and badge(t("No útil", "Not helpful"), "bad"),
        given and (given.correction or given.agent) and badge(t("Corregida", "Corrected"), "warn"),
        turn.result.abstained and badge(t("Sin respuesta", "Not found")),
        turn.result.failed and badge(t("Falló", "Failed"), "bad"),
    ]


def _reports() -> None:
    if not (reports := legajo().reports.list()):
        next_step = t(
            "Pide uno en el chat: «Escribe un informe sobre…».",
            'Ask for one in the chat: "Write a report on…".',
        )
        empty("article", t("Aún no hay informes", "No reports yet"), next_step)
        return
    paged(
        "reports-page",
        reports,
        [t("Informe", "Report"), t("Fecha", "Date"), t("Secciones", "Sections"), t("Estado", "Status")],
        lambda report: [
            clicks.button("link", "report", report.id)[report.title],
            day(report.date),
            f"{report.filled} / {report.sections}",
            badge(t("Terminado", "Finished"), "good")
            if report.finished
            else clicks.button("link", "resume", report.id)[t("Reanudar", "Resume")],
        ],
    )


def _evaluations() -> None:
    if not (records := list_records(legajo().folder)):
        next_step = t("Sus cifras aparecerán aquí. ", "Their figures will be here. ") + told(EVALUATE)
        empty("fact_check", t("Aún no hay evaluaciones", "No evaluations yet"), next_step)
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
    kind = t("Rendimiento", "Benchmark") if record.kind == "bench" else t("Evaluación", "Evaluation")
    return [
        h.h4[f"{kind}: {record.suite}"],
        quiet(moment(record.at), count(record.cases, t("caso|casos", "case|cases"))),
        table([t("Medida", "Measure"), *record.systems], rows),
    ]
