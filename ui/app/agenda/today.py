"""What the app opens on: today's items, the overdue, the new, and the matters that have news."""

import htpy as h

from tools.matters.agenda import Item
from tools.matters.overview import Matter
from ui.app.agenda import items
from ui.app.components import clicks
from ui.app.components.html_pieces import quiet
from ui.app.matters import news
from ui.app.matters.links import to_matter
from ui.app.visit import legajo, t
from ui.app.wording import collection_name, number

ITEMS_SHOWN, MATTERS_SHOWN = 2, 3


def summary() -> h.Node:
    today = legajo().overview.today()
    if not any(today):
        return None
    return h.div(".today")[
        _items(t("Today"), today.due),
        _items(t("Overdue"), today.overdue, "wrong"),
        _items(t("New or changed"), today.new),
        _matters(today.matters),
    ]


def _items(title: str, listed: list[Item], tone: str = "") -> h.Node:
    rows = [
        h.li[
            clicks.button("line", "item", item.id, title=item.what)[item.what],
            quiet(
                items.when(item),
                collection_name(item.collection),
                item.status == "unconfirmed" and items.status_badge(item),
                item.proposal and t("Change proposed"),
            ),
        ]
        for item in listed[:ITEMS_SHOWN]
    ]
    return _section(title, rows, len(listed), "agenda", tone)


def _matters(listed: list[Matter]) -> h.Node:
    rows = [
        h.li(".line")[to_matter(matter.collection), " ", h.small[" · ".join(news.in_brief(matter))]]
        for matter in listed[:MATTERS_SHOWN]
    ]
    return _section(t("Matters with news"), rows, len(listed), "matter")


def _section(title: str, rows: list[h.Element], total: int, click: str, tone: str = "") -> h.Node:
    every = clicks.button("link", click)[t("See all {count}", count=number(total))]
    return bool(rows) and h.section[h.div[h.b(class_=tone)[title], total > len(rows) and every], h.ul[rows]]
