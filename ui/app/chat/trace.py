"""The steps of a turn, while they happen and afterwards."""

from collections.abc import Iterator, Sequence

import htpy as h

from tools.language.dates.spelling import spell_window
from tools.result import Result, Window
from tools.turn import TraceEvent
from ui.app.components.html_pieces import badge
from ui.app.visit import language, t
from ui.app.wording import count, number


def steps(events: Sequence[TraceEvent], names: dict[str, str]) -> h.Element:
    return h.ol(".steps")[
        [
            h.li[
                h.time[f"{number(event.seconds, 2)} s"],
                h.b[names.get(event.agent, event.agent)],
                h.span[
                    event.text, [h.code[detail] for detail in _details(event) if detail not in event.text]
                ],
            ]
            for event in events
            if event.kind == "step"
        ]
    ]


def summary(result: Result, names: dict[str, str]) -> str:
    """The route, the window and what the turn cost."""
    usage = result.usage
    parts = [
        " + ".join(names.get(agent, agent) for agent in result.route),
        result.window and spell_window(result.window, language()),
        f"{number(usage.seconds, 2)} s",
        usage.model_calls and count(usage.model_calls, t("model call|model calls")),
        usage.tokens and count(usage.tokens, t("token|tokens")),
    ]
    return " · ".join(str(part) for part in parts if part)


def sections(events: Sequence[TraceEvent]) -> h.Node:
    """A report's sections, each marked once it is done."""
    headings = [
        name for event in events if event.step == "outline" for name in event.details.get("sections", [])
    ]
    tones = {
        event.details.get("section"): "good" if event.details.get("filled") else "warn"
        for event in events
        if event.step == "section"
    }
    return h.div(".sections")[[badge(heading, tones.get(heading, "")) for heading in headings]]


def draft(events: Sequence[TraceEvent]) -> str:
    """The answer streamed so far, by every agent. A new writing step discards that agent's earlier text."""
    drafts: dict[str, list[str]] = {}
    for event in events:
        if event.kind == "token":
            drafts.setdefault(event.agent, []).append(event.text)
        elif event.step in ("write", "answer"):
            drafts[event.agent] = []
    return "\n\n".join("".join(tokens) for tokens in drafts.values()).strip()


def _details(event: TraceEvent) -> Iterator[str]:
    details = event.details
    if window := details.get("window"):
        yield spell_window(Window.model_validate(window), language())
    if searched := details.get("searched"):
        yield ", ".join(searched)
    yield from map(str, details.get("queries") or [])
    yield from (str(details[name]) for name in ("query", "url") if details.get(name))
