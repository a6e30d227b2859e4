"""The one way to the page for text from documents, web pages, databases, models and users.

Streamlit's Markdown fetches remote images, draws mermaid fences and reads dollars as LaTeX, in labels too.
So such text is turned into HTML here, with none of those, or escaped before it becomes a label.
"""

import re
from collections.abc import Callable, Sequence
from importlib.resources import files
from typing import Any

import htpy as h
import streamlit as st
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import Markup, escape

from tools.citations.numbering import CITATION

Cite = Callable[[int], h.Node]
"""Draws citation `n`, or returns None if there is no such evidence."""

LEAST_WIDTH, USUAL_WIDTH, MOST_WIDTH = 16, 54, 100
_DRAWING = files(__package__).joinpath("drawing.js").read_text()
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
_WORD_JOINER = "\u2060"


def show(*nodes: h.Node) -> None:
    """Draw HTML. It is safe because htpy escapes every string that it is given, in text and attributes."""
    st.html(str(h.div(".legajo")[nodes]))


def drawing(node: h.Element, key: str, place: str) -> None:
    """Draw HTML that holds SVG, which `show` would drop. A new `place` scrolls its top back into view."""

    def measured() -> None:
        if isinstance(width := st.session_state[key].get("width"), int):
            st.session_state.drawing_width = min(max(width, LEAST_WIDTH), MOST_WIDTH)

    component = st.components.v2.component("drawing", js=_DRAWING, isolate_styles=False)
    widths = {"width": drawing_width(), "least": LEAST_WIDTH, "most": MOST_WIDTH}
    component(key=key, data={"html": str(node), "place": place, **widths}, on_width_change=measured)


def drawing_width() -> int:
    """The width of a drawing in rems, as the browser last reported it."""
    return int(st.session_state.get("drawing_width", USUAL_WIDTH))


def label(text: str) -> str:
    """Escape text for a widget's label, its help or an alert, all of which Streamlit reads as Markdown."""
    escaped = _PUNCTUATION.sub(r"\\\g<0>", " ".join(text.split()))
    # Streamlit finds shortcodes, bare addresses and arrows after undoing escapes, so they are split too.
    return re.sub(r"(?<=[:@])(?=\S)|(?<=www)|(?<=[-<>~])(?=\\[->=])", _WORD_JOINER, escaped)


def markdown(text: str, cite: Cite = lambda number: None) -> Markup:
    """Markdown as HTML, with no images or raw HTML, and with citations drawn by `cite`."""
    return Markup(_PARSER.render(text, {"cite": cite}))


def link(url: str) -> h.Node:
    """A link's text is always its address, so that it shows what a click would send."""
    if not url.lower().startswith(("http://", "https://")):
        return url
    return h.a(href=url, target="_blank", rel="noopener noreferrer")[url]


def chart(spec: dict[str, Any], **options: Any) -> None:
    """Draw an ECharts chart. Its tooltips are painted on the canvas, so that no text is read as HTML."""
    tooltip = {**spec.get("tooltip", {}), "renderMode": "richText", "confine": True}
    st.echarts_chart({**spec, "tooltip": tooltip, "animation": False}, **options)


def in_chart(text: str) -> str:
    """Text for a chart, without the braces that mark ECharts' templates and styles."""
    return text.replace("{", "(").replace("}", ")")


def _citation(state: StateInline, silent: bool) -> bool:
    found = CITATION.match(state.src, state.pos, state.posMax)
    drawn = found and state.env["cite"](int(found[1]))
    if not (found and drawn):
        return False
    if not silent:
        state.push("html_inline", "", 0).content = str(h.fragment[drawn])
    state.pos = found.end()
    return True


def _link_open(_: object, tokens: Sequence[Token], at: int, options: object, env: dict[str, Any]) -> str:
    url = env["address"] = str(tokens[at].attrs["href"])
    if tokens[at].markup == "autolink" and not url.startswith("mailto:"):
        tokens[at + 1].content = ""
    return ""


def _link_close(_: object, tokens: Sequence[Token], at: int, options: object, env: dict[str, Any]) -> str:
    url = env["address"]
    if tokens[at].markup == "autolink":
        return "" if url.startswith("mailto:") else str(h.fragment[link(url)])
    return f" ({escape(url)})" if "//" in url else ""


_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["image", "reference"])
_PARSER.inline.ruler.before("link", "citation", _citation)
_PARSER.add_render_rule("link_open", _link_open)
_PARSER.add_render_rule("link_close", _link_close)
