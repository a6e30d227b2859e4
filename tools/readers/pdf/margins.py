"""Page numbers, which become a page's label, and running heads and footers, which are kept only once."""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from tools.readers.pdf.lines import Line
from tools.readers.pdf.tables import has_amounts

_PAGE_WORD = r"\b(?:p[aá]g(?:e|ina)?\.?|p\.|folio|hoja) ?"
_NUMBER = r"(?P<label>(?:[A-Z]-)?(?P<n>\d{1,4}))"
_ALONE = re.compile(rf"(?i)[-–—\[( ]*(?:{_PAGE_WORD})?{_NUMBER}(?: ?(?:of|de|/) ?\d+)?[-–—\]) ]*")
_NAMED = re.compile(rf"(?i){_PAGE_WORD}{_NUMBER}\b")
_BESIDE = re.compile(r"(?P<label>(?P<n>^\d{1,3}(?= )|(?<= )\d{1,3}$))")
_ROMAN = re.compile(r"x{0,3}(ix|iv|v?i{0,3})")


class _Printed(NamedTuple):
    label: str
    line: Line


def strip_margins(pages: list[list[Line]]) -> tuple[list[list[Line]], list[str | None]]:
    """The pages without their margins, and the number printed on each."""
    candidates = [_numbers(lines, index) for index, lines in enumerate(pages)]
    bodies, labels = [], []
    for index, lines in enumerate(pages):
        # A page number is one that goes up in step with those on the pages around it.
        around = candidates[max(0, index - 2) : index] + candidates[index + 1 : index + 3]
        in_step = (
            found for step, found in candidates[index].items() if any(step in other for other in around)
        )
        printed = next(in_step, None) or _lone_number(lines, len(pages))
        labels.append(printed.label if printed else None)
        bodies.append([line for line in lines if line is not printed.line] if printed else lines)
    return _without_running_heads(bodies), labels


def _edges(lines: list[Line]) -> list[Line]:
    """The two lowest lines from the foot up, then the three highest from the top down."""
    upwards = sorted(lines, key=lambda line: line.top)
    return list(dict.fromkeys(upwards[:2] + upwards[:-4:-1]))


def _numbers(lines: list[Line], index: int) -> dict[tuple[str, int], _Printed]:
    """The candidates for the page's number, keyed by their words and their offset from its index."""
    found = {}
    for place, line in enumerate(_edges(lines)):
        match = _ALONE.fullmatch(line.text) or _NAMED.search(line.text)
        # Elsewhere than at the foot, "Invoice 12" and then "Invoice 13" are titles.
        match = match or (_BESIDE.search(line.text) if place == 0 and len(line.text) > 20 else None)
        if match and len(line.text) < 120:
            words = line.text[: match.start("n")] + line.text[match.end("n") :]
            found[words.strip(), int(match["n"]) - index] = _Printed(match["label"], line)
    return found


def _lone_number(lines: list[Line], pages: int) -> _Printed | None:
    if len(lines) < 2:
        return None
    foot = _edges(lines)[0]
    if _ROMAN.fullmatch(foot.text):
        return _Printed(foot.text, foot)
    match = _ALONE.fullmatch(foot.text)
    in_margin = foot.top < 72
    return (
        _Printed(match["label"], foot)
        if match and pages == 1 and in_margin and int(match["n"]) < 1900
        else None
    )


def _set_apart(lines: list[Line]) -> set[Line]:
    """The lines at the head and foot that a gap parts from the text. A table's heads have no such gap."""
    upwards = sorted(lines, key=lambda line: line.top)
    apart: set[Line] = set()
    for edge in (upwards[:3], upwards[:-5:-1]):
        for count, (outer, inner) in enumerate(pairwise(edge), 1):
            if abs(outer.top - inner.top) > 2 * outer.size:
                apart.update(edge[:count])
    return {line for line in apart if not has_amounts(line.text)}


def _without_running_heads(pages: list[list[Line]]) -> list[list[Line]]:
    """The pages less repeated running heads. The first stays: it may be all that names the author."""
    edges = [_set_apart(lines) for lines in pages]
    counts = Counter((line.text, line.size) for lines in edges for line in lines)
    often = 2 if len(pages) <= 3 else max(3, min(0.4 * len(pages), 30))
    running = {head for head, count in counts.items() if count >= often and len(head[0]) > 3}
    seen: set[str] = set()
    bodies = []
    for lines, edge in zip(pages, edges, strict=True):
        repeated = {line for line in edge if (line.text, line.size) in running}
        bodies.append(
            [
                line._replace(running=True) if line in repeated else line
                for line in lines
                if line not in repeated or line.text not in seen
            ]
        )
        seen |= {line.text for line in repeated}
    return bodies
