"""The context graph drawn on a time axis, in HTML and SVG.

Every mark is a button that carries the id of what it opens, so a click cannot open something else.
"""

import datetime as dt
import math
from collections import defaultdict
from collections.abc import Collection, Iterator

import htpy as h
from babel.dates import format_date

from tools.context.pictures.shapes import GraphPart, Link, Node, Path, Picture
from ui.app.components import clicks
from ui.app.components.html_pieces import icon
from ui.app.graph.layout import Layout, spare_links
from ui.app.graph.pictures import kind_name, node_button, stroke, swatch
from ui.app.visit import language, t
from ui.app.wording import collection_name, count, day, name_of, number

REPEATED = {"tabindex": "-1", "aria-hidden": "true"}
"""Attributes for the second of two buttons that open the same thing, so that the keyboard skips it."""


class Drawing:
    def __init__(self, picture: Picture, view: str, width: float, hidden: Collection[str]) -> None:
        """`view` names the tab whose path a click changes. `hidden` are kinds of link."""
        self._picture, self._view, self._hidden = picture, view, hidden
        self._path = picture.trail[-1].path if picture.trail else ()
        self._layout = Layout(picture, width)
        self._columns = self._layout.columns
        self._nodes = {node.id: node for node in picture.nodes}
        # The rarest kinds are drawn last, on top.
        shown = (link for link in picture.links if link.kind not in hidden)
        self._links = sorted(shown, key=lambda link: -picture.kinds[link.kind])
        self._spare = spare_links(picture, self._links)

    def whole(self) -> h.Element:
        picture, columns = self._picture, self._columns
        strips = self._lanes() if picture.lanes else self._rows()
        plot = h.div(
            ".plot", style=f"--above: {self._layout.above}rem; --names: {self._share(columns.names)}"
        )[self._lines(), strips]
        contents = self._many(picture.total)
        return h.figure(
            class_=["graph", "by-lane" if picture.lanes else "by-row", {"narrow": columns.narrow}],
            aria_label=t("Graph of {contents}", contents=contents),
        )[self._trail(), self._legend(), self._axis(), plot, self._pages(), self._caption()]

    def _trail(self) -> h.Element:
        steps: list[tuple[Path, str]] = [(part.path, _name(part)) for part in self._picture.trail]
        *outer, (_, here) = steps if self._view == "around" else [((), t("Everything")), *steps]
        centred = any(node.central for node in self._picture.nodes)
        return h.nav(".trail")[
            [(self._go("link", path)[name], icon("chevron_right")) for path, name in outer],
            h.strong[here],
            not centred and h.span(".quiet")[self._many(self._picture.total)],
            bool(self._picture.lanes) and self._go("link listed", (*self._path, "list:"))[t("See as a list")],
        ]

    def _legend(self) -> h.Element:
        switches = [
            clicks.button(
                "kind",
                "graph-kind",
                kind,
                "show" if kind in self._hidden else "hide",
                **{"aria-pressed": str(kind not in self._hidden).lower()},
            )[swatch(kind), kind_name(kind), " ", h.small[number(many), not self._picture.all_links and "+"]]
            for kind, many in self._picture.kinds.items()
        ]
        shapes = sorted({node.kind for node in self._picture.nodes if node.source and not node.fragment})
        return h.div(".legend")[
            switches, [h.span(".shape")[h.i(class_=["dot", kind]), name_of(kind)] for kind in shapes]
        ]

    def _axis(self) -> h.Element:
        ticks, year = [], None
        for tick in self._picture.ticks:
            pattern = {"day": "d MMM", "month": "MMM"}.get(tick.unit)
            ticks.append(
                h.span(style=f"left: {self._x(tick.x)}")[
                    tick.date.year != year and h.b[str(tick.date.year)],
                    pattern and format_date(tick.date, pattern, locale=language()),
                ]
            )
            year = tick.date.year
        undated = self._layout.undated and h.span(".undated", style=f"left: {self._x(None)}")[day(None)]
        return h.div(".axis", aria_hidden="true")[ticks, undated]

    def _lines(self) -> h.Element:
        picture, columns, height = self._picture, self._columns, self._layout.tops[-1]

        def upright(kind: str, x: float) -> h.Element:
            return h.path(class_=kind, d=f"M{x:.2f} 0V{height:.2f}")

        def band(left: float, right: float) -> h.Element:
            return h.path(".break", d=f"M{left:.2f} 0H{right:.2f}V{height:.2f}H{left:.2f}")

        links = [
            h.path(
                class_=["edge", stroke(link.kind), {"spare": at in self._spare}],
                d=curve,
                style=f"--width: {min(1.3 + 0.35 * math.log2(link.count), 3):.1f}px",
                data_ends=f"{link.source} {link.target}",
                data_tip=self._about_link(link),
            )
            for at, (link, curve) in enumerate(
                zip(self._links, self._layout.curves(self._links), strict=True)
            )
        ]
        return h.svg(
            viewBox=f"0 0 {columns.width} {height:.2f}", preserveAspectRatio="none", aria_hidden="true"
        )[
            [upright("tick", columns.x(tick.x)) for tick in picture.ticks],
            [band(columns.x(start) + 0.2, columns.x(end) - 0.2) for start, end in picture.breaks],
            self._layout.undated and upright("border", columns.edge),
            self._activity(),
            links,
        ]

    def _lanes(self) -> Iterator[h.Element]:
        for at, lane in enumerate(self._picture.lanes):
            nodes = [node for node in self._picture.nodes if node.lane == at]
            # A lane that is the whole picture has nothing to open but its list.
            path = (*lane.path, "list:") if lane.path == self._path else lane.path
            name = self._go("name", path, title=_name(lane))[
                h.span[_name(lane)], " ", h.small[self._many(lane.count)]
            ]
            yield h.div(".strip", style=self._height(at))[name, map(self._mark, nodes)]

    def _rows(self) -> Iterator[h.Element]:
        kinds = defaultdict(set)
        for link in self._links:
            for end in (link.source, link.target):
                kinds[end].add(link.kind)
        mixed = len({node.collection for node in self._picture.nodes}) > 1
        follow = t("See what it is linked with")
        for at, node in enumerate(self._picture.nodes):
            title = " ".join(node.text.split()) or node.label
            named = [kind_name(kind) for kind in self._picture.kinds if kind in kinds[node.id]]
            about = [_days(node), collection_name(node.collection) if mixed else ""]
            about += [node.label if node.fragment and not node.central else "", *named]
            name = node_button("name", node, title=title)[
                h.span[title], " ", h.small[" · ".join(filter(None, about))]
            ]
            around = bool(node.path) and self._view != "around"
            yield h.div(
                class_=["strip", {"central": node.central}], style=self._height(at), data_node=node.id
            )[
                name,
                around and self._go("follow", node.path, title=follow, **{"aria-label": follow})[icon("hub")],
                self._mark(node),
            ]

    def _height(self, at: int) -> str:
        return f"height: {self._layout.heights[at]:.2f}rem"

    def _activity(self) -> Iterator[h.Element]:
        """For each lane or row, a line from its first day to its last, with a bead for each active day."""
        levels: defaultdict[float, set[float]] = defaultdict(set)
        for node in self._picture.nodes:
            levels[self._layout.places[node.id][1]] |= {self._columns.x(place) for place in node.active}
        for y, places in levels.items():
            if len(places) > 1:
                yield h.path(".span", d=f"M{min(places):.2f} {y:.2f}H{max(places):.2f}")
                yield h.path(".beads", d="".join(f"M{x:.2f} {y:.2f}h0.001" for x in sorted(places)))

    def _mark(self, node: Node) -> h.Node:
        title = node.label if node.count == 1 else self._many(node.count)
        tip = "\n".join(filter(None, [title, _days(node), node.text]))
        left = f"left: {self._x(node.x)}"
        shared = {"data-node": node.id, "data-tip": tip, "aria-label": f"{title}, {_days(node)}"}
        if node.count > 1:
            size = min(1.15 + 0.12 * math.log2(node.count), 1.65)
            shown = str(node.count) if node.count < 1000 else f"{node.count // 1000}k"
            return self._go("mark", node.path, style=left, **shared)[
                h.i(".dot.group", style=f"--size: {size:.2f}rem")[shown]
            ]
        if not self._picture.lanes:
            shared |= REPEATED
        room = self._layout.label_room.get(node.id)
        return (
            node_button("mark", node, style=left, **shared)[h.i(class_=["dot", node.kind])],
            room is not None
            and node_button(
                "caption",
                node,
                style=f"{left}; max-width: {self._share(room)}",
                **shared | REPEATED,
            )[h.span[" ".join(node.text.split()) or node.label]],
        )

    def _pages(self) -> h.Node:
        page, pages = self._picture.page, self._picture.pages
        current, total = number(page + 1), number(pages)
        where = t("Page {current} of {total}", current=current, total=total)
        return (
            pages > 1
            and h.nav(".pages")[
                page > 0 and self._go("link", self._path, page - 1)[t("Previous")],
                h.span(".quiet")[where],
                page + 1 < pages and self._go("link", self._path, page + 1)[t("Next")],
            ]
        )

    def _caption(self) -> h.Element:
        picture = self._picture
        sentences = [
            picture.lanes
            and t("Press a name or a numbered circle to see what it holds, and a dot to read it."),
            any(lane.kind == "subject" for lane in picture.lanes)
            and t("Each row gathers sources that share uncommon words."),
            any(link.count > 1 for link in self._links)
            and t("The thicker a line, the more links between their fragments."),
            self._spare
            and t("Where there are many, only some are drawn: point at a dot to see all of its own."),
            picture.breaks and t("A shaded band shortens an empty period."),
            not picture.all_links
            and t("There is too much to follow every link: open a part, or narrow the dates."),
        ]
        return h.figcaption(".quiet")[" ".join(one for one in sentences if isinstance(one, str))]

    def _about_link(self, link: Link) -> str:
        ends = (self._nodes[end] for end in (link.source, link.target))
        names = [f"{node.label or self._many(node.count)} · {_days(node)}" for node in ends]
        many = count(link.count, t("link|links"))
        return "\n".join([f"{kind_name(link.kind)} · {many}", *names])

    def _go(self, classes: str, path: Path, page: int = 0, /, **attributes: str) -> h.Element:
        """A button that moves the view to `path`."""
        return clicks.button(classes, "graph-part", self._view, page, *path, **attributes)

    def _many(self, many: int) -> str:
        if self._view == "sources":
            return count(many, t("source|sources"))
        return count(many, t("fragment|fragments"))

    def _x(self, place: float | None) -> str:
        return self._share(self._columns.x(place))

    def _share(self, rems: float) -> str:
        """A length as a percentage of the width, which may have changed a little since it was measured."""
        return f"{100 * rems / self._columns.width:.2f}%"


def _name(part: GraphPart) -> str:
    if part.kind == "collection":
        return collection_name(part.label)
    if part.kind == "days":
        return _period(part.first, part.last)
    if part.kind == "list":
        return t("List")
    if part.kind == "around":
        return t("Links of {label}", label=part.label)
    if part.kind == "subject":
        return part.label[:1].upper() + part.label[1:] or t("Other sources")
    return part.label


def _days(node: Node) -> str:
    return day(node.date, node.precision) if node.last in (None, node.date) else _period(node.date, node.last)


def _period(first: dt.date | None, last: dt.date | None) -> str:
    return day(first) if first == last else f"{day(first)} – {day(last)}"
