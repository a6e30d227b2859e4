"""Activity: past turns, submissions, reports and evaluations."""

import statistics

import htpy as h

from evals.records import Record, list_records
from tools.forms.outbox import Submission
from tools.storage.threads import PastTurn
from ui.app import clicks, safe
from ui.app.chat.answer import in_words
from ui.app.pieces import badge, empty, figures, heading, quiet, table
from ui.app.visit import language, legajo, t
from ui.app.widgets import paged, tabs
from ui.app.wording import agent_names, count, day, moment, name_of, number

TURNS = 200
TONES = {"submitted": "good", "failed": "bad", "rejected": "bad"}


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
        t("Envíos", "Submissions"): _submissions,
        t("Informes", "Reports"): _reports,
    }
    if legajo().scope.admin:
        views[t("Evaluaciones", "Evaluations")] = _evaluations
    tabs("activity-tab", views)


def _turns() -> None:
    if not (turns := legajo().threads.activity(TURNS)):
        next_step = t(
            "Pregunta algo en el chat, y verás aquí sus pasos y su coste.",
            "Ask something in the chat, and its steps and cost will be here.",
        )
        empty("history", t("Aún no hay respuestas", "No answers yet"), next_step)
        return
    rated = [turn.feedback.helpful for turn in turns if turn.feedback and turn.feedback.helpful is not None]
    median = statistics.median(turn.result.usage.seconds for turn in turns)
    totals = {
        t("Últimas respuestas", "Latest answers"): number(len(turns)),
        t("Tiempo mediano", "Median time"): f"{number(median, 2)} s",
        "Tokens": number(sum(turn.result.usage.tokens for turn in turns)),
        t("Valoradas como útiles", "Rated helpful"): f"{sum(rated)} / {len(rated)}" if rated else "–",
    }
    safe.show(figures(totals))
    names = agent_names()

    def row(turn: PastTurn) -> list[h.Node]:
        result = turn.result
        return [
            clicks.button("link", "why", turn.id)[in_words(turn.message)[:140] or "…"],
            moment(turn.at),
            " + ".join(names.get(agent, agent) for agent in result.route),
            f"{number(result.usage.seconds, 2)} s",
            number(result.usage.tokens),
            _outcome(turn),
        ]

    columns = [
        t("Mensaje", "Message"),
        t("Cuándo", "When"),
        t("Ruta", "Route"),
        t("Tiempo", "Time"),
        "Tokens",
        t("Valoración", "Feedback"),
    ]
    paged("turns-page", turns, columns, row)


def _outcome(turn: PastTurn) -> h.Node:
    given = turn.feedback
    return [
        given and given.helpful is True and badge(t("Útil", "Helpful"), "good"),
        given and given.helpful is False and badge(t("No útil", "Not helpful"), "bad"),
        given and (given.correction or given.agent) and badge(t("Corregida", "Corrected"), "warn"),
        turn.result.abstained and badge(t("Sin respuesta", "Not found")),
        turn.result.failed and badge(t("Falló", "Failed"), "bad"),
    ]


def _submissions() -> None:
    forms = legajo().forms
    submissions, drafts = forms.submissions(), forms.drafts()
    titles = {form.name: form.title for form in forms.list(language())}
    if not (submissions or drafts):
        next_step = t(
            "Pide un formulario en el chat. Nada se envía sin tu confirmación.",
            "Ask for a form in the chat. Nothing is sent until you confirm it.",
        )
        empty("outbox", t("Aún no hay envíos", "No submissions yet"), next_step)
    if drafts:
        rows = [
            [
                clicks.button("link", "thread", one.thread)[titles.get(one.form, one.form)],
                badge(name_of(one.status), "warn"),
            ]
            for one in drafts
        ]
        safe.show(table([t("Sin terminar", "Unfinished"), t("Estado", "Status")], rows))

    def row(sent: Submission) -> list[h.Node]:
        values = [quiet(f"{name}: {value}") for name, value in sent.payload.items()]
        return [
            (h.details[h.summary[titles.get(sent.form, sent.form)], values], quiet(sent.problem)),
            moment(sent.confirmed),
            sent.user,
            badge(name_of(sent.status), TONES.get(sent.status, "warn")),
            number(sent.attempts),
            sent.receipt or sent.reference,
        ]

    if submissions:
        columns = [
            t("Formulario", "Form"),
            t("Confirmado", "Confirmed"),
            t("Por", "By"),
            t("Estado", "Status"),
            t("Intentos", "Attempts"),
            t("Recibo", "Receipt"),
        ]
        paged("submissions-page", submissions, columns, row)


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
    if not (records := list_records(legajo().services.workspace.folder)):
        next_step = t(
            "Ejecuta «legajo eval» o «legajo bench» en este espacio, y sus cifras aparecerán aquí.",
            'Run "legajo eval" or "legajo bench" on this workspace, and the figures will be here.',
        )
        empty("fact_check", t("Aún no hay evaluaciones", "No evaluations yet"), next_step)
    safe.show(map(_record, records[:30]))


def _record(record: Record) -> h.Node:
    metrics = dict.fromkeys(metric for values in record.systems.values() for metric in values)
    rows = [
        [
            metric,
            *(number(values[metric], 3) if metric in values else "–" for values in record.systems.values()),
        ]
        for metric in metrics
    ]
    return [
        h.h4[f"legajo {record.kind} {record.suite}"],
        quiet(moment(record.at), count(record.cases, "caso|casos", "case|cases")),
        table([t("Medida", "Measure"), *record.systems], rows),
    ]
