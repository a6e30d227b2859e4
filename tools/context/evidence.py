"""From rows of the corpus to the evidence that users see."""

import datetime as dt
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tools.context.arrays.corpus import Corpus
from tools.context.links.spreading import Arrival
from tools.result import Evidence


class Pick(NamedTuple):
    """A chosen run of consecutive rows in one fragment, before it is read as `Evidence`."""

    first: int
    last: int
    score: float = 0.0
    arrival: Arrival | None = None
    matching: tuple[int, ...] = ()
    """The rows that matched, if not all of them did."""
    span: tuple[int, int] | None = None
    """Where the part that was picked lies in its one row, if it is only a part."""


def whole_fragment(corpus: Corpus, fragment: int, score: float = 0.0, arrival: Arrival | None = None) -> Pick:
    return Pick(
        corpus.fragments.starts.item(fragment), corpus.fragments.ends.item(fragment) - 1, score, arrival
    )


def as_evidence(corpus: Corpus, picks: Sequence[Pick]) -> list[Evidence]:
    firsts, lasts = np.array([pick[:2] for pick in picks], np.intp).reshape(-1, 2).T
    column, places = corpus.column, corpus.fragments.of[firsts].tolist()
    fragments = corpus.read(sorted(set(places))) if picks else {}
    speakers = corpus.speakers.names
    spans = zip(column["start"][firsts].tolist(), column["end"][lasts].tolist(), strict=True)
    found = []
    for (first, last, score, arrival, matching, span), place, (start, end) in zip(
        picks, places, spans, strict=True
    ):
        if (fragment := fragments.get(place)) is None:
            continue
        if span:
            start, end = start + span[0], start + len(fragment.text[start : start + span[1]].rstrip())
        version = corpus.version_of(first)
        source, day = version.source, corpus.day.item(first)
        way = _way(corpus, arrival, place)
        steps = [corpus.fragment_id(at) for at in way]
        found.append(
            Evidence(
                fragment=steps[-1],
                source=source.id,
                collection=source.collection,
                title=source.title,
                file=source.file,
                date=dt.date.fromordinal(day) if day else None,
                precision="day" if column["has_own_day"][first] else source.precision,
                period=source.period,
                page=column["page"].item(first) or None,
                page_label=fragment.page_label,
                heading=fragment.heading,
                url=source.url,
                messages=[message for row in range(first, last + 1) if (message := corpus.message_ids[row])],
                speakers=[
                    name
                    for code in dict.fromkeys(column["speaker"][first : last + 1].tolist())
                    if (name := speakers[code])
                ],
                text=fragment.text[start:end],
                matching=[
                    (column["start"].item(row) - start, column["end"].item(row) - start)
                    for row in sorted(matching)
                ],
                score=round(min(float(score), 1.0), 4),
                hops=len(steps) - 1,
                path=steps,
                via=list(way.values())[1:],
                superseded=bool(version.superseded_on),
            )
        )
    return found


def _way(corpus: Corpus, arrival: Arrival | None, end: int) -> dict[int, str]:
    """The fragments on a path, each with the kind of edge that led into it."""
    way: dict[int, str] = {}
    for row, kind in zip(arrival.path, ("", *arrival.via), strict=True) if arrival else ():
        if end not in way:
            way.setdefault(corpus.fragments.of.item(row), kind)
    way.setdefault(end, arrival.kind if arrival else "")
    return way
