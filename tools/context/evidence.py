"""From rows of the corpus to the evidence that users see."""

import datetime as dt
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tools.context.arrays.corpus import Corpus
from tools.result import Evidence


class Pick(NamedTuple):
    """Consecutive rows of one fragment."""

    first: int
    last: int
    score: float = 0.0
    path: tuple[int, ...] = ()


def whole_fragment(corpus: Corpus, fragment: int, score: float = 0.0, path: tuple[int, ...] = ()) -> Pick:
    return Pick(int(corpus.fragments.starts[fragment]), int(corpus.fragments.ends[fragment]) - 1, score, path)


def as_evidence(corpus: Corpus, picks: Sequence[Pick]) -> list[Evidence]:
    firsts, lasts = np.array([pick[:2] for pick in picks], np.intp).reshape(-1, 2).T
    column, places = corpus.column, corpus.fragments.of[firsts].tolist()
    fragments = corpus.read(sorted(set(places))) if picks else {}
    speakers = corpus.speakers.names
    spans = zip(column["start"][firsts].tolist(), column["end"][lasts].tolist(), strict=True)
    found = []
    for (first, last, score, path), place, (start, end) in zip(picks, places, spans, strict=True):
        if (fragment := fragments.get(place)) is None:
            continue
        version = corpus.version_of(first)
        source, day = version.source, corpus.day.item(first)
        steps = [
            corpus.fragment_id(at) for at in dict.fromkeys((*map(corpus.fragments.of.item, path), place))
        ]
        found.append(
            Evidence(
                fragment=steps[-1],
                source=source.id,
                collection=source.collection,
                title=source.title,
                file=source.file,
                date=dt.date.fromordinal(day) if day else None,
                precision="day" if column["day"].item(first) else source.precision,
                period=source.period,
                page=column["page"].item(first) or None,
                page_label=fragment.page_label,
                heading=fragment.heading,
                url=source.url,
                messages=[message for message in corpus.message_ids[first : last + 1] if message],
                speakers=[
                    name
                    for code in dict.fromkeys(column["speaker"][first : last + 1].tolist())
                    if (name := speakers[code])
                ],
                text=fragment.text[start:end],
                score=round(min(float(score), 1.0), 4),
                hops=len(steps) - 1,
                path=steps,
                superseded=bool(version.superseded_on),
            )
        )
    return found
