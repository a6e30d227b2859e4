"""What is new in a matter since its user last looked."""

import datetime as dt

import htpy as h

from tools.matters.brief import Brief, BriefLine
from tools.matters.overview import Matter
from ui.app import safe
from ui.app.agenda.items import when
from ui.app.components import clicks
from ui.app.components.html_pieces import quiet
from ui.app.matters.citations import citing
from ui.app.visit import legajo, t
from ui.app.wording import count, day, moment, number

SOURCES_SHOWN, LINES_SHOWN, ITEMS_SHOWN = 5, 4, 3


def in_brief(matter: Matter) -> list[str]:
    """A few words for each kind of news."""
    if not matter.was_opened:
        return [t("Not opened yet")] if matter.has_news else []
    kinds = (
        matter.new_sources and count(matter.new_sources, t("new source|new sources")),
        matter.new_items and count(len(matter.new_items), t("new item|new items")),
        matter.has_new_brief and t("Brief updated"),
    )
    return [words for words in kinds if isinstance(words, str)]


def since(brief: Brief, looked: dt.datetime) -> h.Node:
    overview = legajo().overview
    sources, total = overview.new_sources(brief.collection, looked, SOURCES_SHOWN)
    lines = [line for line in brief.lines if line.written_at > looked.timestamp()]
    pending = [item for listed in overview.agenda(brief.collection).values() for item in listed]
    items = overview.new_among(pending, looked)
    if not (sources or lines or items):
        return None
    # Repeating a brief that is all new would only push it down the page.
    is_whole = len(lines) == len(brief.lines) and not any(line.was for line in lines)
    arrived = [
        h.li[
            clicks.button("link", "source", source.id)[source.title],
            " ",
            h.small[day(source.date, source.precision)],
        ]
        for source in sources
    ]
    due = [
        h.li[
            clicks.button("link clipped", "item", item.id)[item.what],
            quiet(when(item), item.proposal and t("Change proposed")),
        ]
        for item in items[:ITEMS_SHOWN]
    ]
    return h.section(".news")[
        h.h3[t("New since you last looked")],
        quiet(moment(looked)),
        bool(sources) and (h.h4[count(total, t("new source|new sources"))], _capped(arrived, total)),
        bool(lines)
        and (h.h4[t("In the brief")], quiet(t("All of it is new.")) if is_whole else _lines(brief, lines)),
        bool(items) and (h.h4[t("On the agenda")], _capped(due, len(items))),
    ]


def _capped(rows: list[h.Element], total: int) -> h.Element:
    more = total > len(rows) and h.li[quiet(t("and {count} more", count=number(total - len(rows))))]
    return h.ul[rows, more]


def _lines(brief: Brief, lines: list[BriefLine]) -> h.Node:
    cite, titles = citing(brief.evidence), {piece.source: piece.title for piece in brief.evidence}
    listed = [
        h.li[
            safe.markdown(line.text, cite),
            line.was and h.div(".quiet.was")[t("It said:"), " ", safe.markdown(line.was)],
            quiet(
                *(
                    (t("From:"), " ", clicks.button("link", "source", source)[titles[source]])
                    for source in line.causes
                    if source in titles
                )
            ),
        ]
        for line in sorted(lines, key=lambda line: (-line.written_at, not line.was))
    ]
    rest = listed[LINES_SHOWN:]
    more = h.summary(".quiet")[t("and {count} more", count=number(len(rest)))]
    return h.ul[listed[:LINES_SHOWN]], bool(rest) and h.details[more, h.ul[rest]]
