"""The "Why this answer" panel: how the evidence was reached, its dates, and each step taken."""

import datetime as dt

import htpy as h
import streamlit as st

from tools.context.pictures.shapes import Node
from tools.language.dates.spelling import spell_window
from tools.storage.threads import Feedback, PastTurn
from ui.app import safe
from ui.app.chat import trace
from ui.app.components import clicks
from ui.app.components.html_pieces import figures, quiet
from ui.app.graph import pictures
from ui.app.panels.passages import standing_badge
from ui.app.visit import done, explained, language, legajo, t
from ui.app.wording import agent_names, count, day, moment, number


def draw(turn_id: str) -> None:
    turn = legajo().threads.turn(turn_id)
    result, usage = turn.result, turn.result.usage
    opened = clicks.button("link", "thread", turn.thread)[t("Open the thread")]
    window = result.window and spell_window(result.window, language())
    spent = {
        t("Seconds"): number(usage.seconds, 2),
        t("Model calls"): number(usage.model_calls),
        "Tokens": number(usage.tokens),
    }
    safe.show(h.h3[turn.question], quiet(moment(turn.at), window, opened), figures(spent))
    picture = legajo().context_graph.answer_tree(turn.question, result.evidence)
    places = {piece.fragment: place for place, piece in enumerate(result.evidence, 1)}

    def title(node: Node) -> h.Element:
        if place := places.get(node.id):
            return clicks.button("link", "citation", turn.id, place)[f"[{place}] {node.label}"]
        return pictures.node_button("link", node)[node.label]

    if picture.links:
        how = t(
            "From the question to the passages that match it, and on to those that they lead to. Each number"
            " is a passage's weight."
        )
        safe.show(h.h4[t("Answer tree")], quiet(how), pictures.tree(picture, title))
    if result.evidence:
        safe.show(h.h4[t("The evidence in time")], _timeline(turn))
    safe.show(h.h4[t("Steps")], trace.steps(turn.trace, agent_names()))
    if not turn.withheld:
        _correction(turn)


def _timeline(turn: PastTurn) -> h.Element:
    numbered = sorted(enumerate(turn.result.evidence, 1), key=lambda pair: pair[1].date or dt.date.max)
    return h.ol(".timeline")[
        [
            h.li[
                h.time[day(piece.date, piece.precision)],
                h.div[
                    clicks.button("link", "citation", turn.id, place)[f"[{place}] {piece.title}"],
                    " ",
                    standing_badge(piece),
                    quiet(
                        _weight(piece.score),
                        count(piece.hops, t("hop|hops")) if piece.hops else t("direct"),
                    ),
                ],
            ]
            for place, piece in numbered
        ]
    ]


def _weight(score: float) -> str:
    weight = number(score, 2)
    return t("weight {weight}", weight=weight)


def _correction(turn: PastTurn) -> None:
    given, names, agents = turn.feedback or Feedback(), agent_names(), [*legajo().chat.agents(language())]
    with (
        st.expander(t("Correct this answer")),
        st.form("correction", border=False),
    ):
        agent = st.selectbox(
            t("Who should have answered"),
            agents,
            agents.index(given.agent) if given.agent else None,
            format_func=names.__getitem__,
            placeholder=t("The one that did"),
        )
        correction = st.text_area(t("The right answer"), given.correction or "")
        if st.form_submit_button(t("Save")):
            with explained():
                legajo().threads.rate(turn.id, agent=agent, correction=correction or None)
                done()
