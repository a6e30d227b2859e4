"""From rows of the corpus to the evidence that users see."""

import datetime as dt
from collections.abc import Sequence
from typing import NamedTuple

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
    of, column = corpus.fragments.of, corpus.column
    fragments = corpus.read(sorted({int(of[pick.first]) for pick in picks})) if picks else {}
    speakers = corpus.speakers.names
    found = []
    for first, last, score, path in picks:
        if (fragment := fragments.get(int(of[first]))) is None:
            continue
        version = corpus.version_of(first)
        source, day = version.source, int(corpus.day[first])
        steps = list(dict.fromkeys(corpus.fragment_id(of[row]) for row in (*path, first)))
        found.append(
            Evidence(
                fragment=steps[-1],
                source=source.id,
                collection=source.collection,
                title=source.title,
                file=source.file,
                date=dt.date.fromordinal(day) if day else None,
                precision="day" if column["day"][first] else source.precision,
                period=source.period,
                page=int(column["page"][first]) or None,
                page_label=fragment.page_label,
                heading=fragment.heading,
                url=source.url,
                messages=[message for message in corpus.message_ids[first : last + 1] if message],
                speakers=[
                    name
                    for code in dict.fromkeys(column["speaker"][first : last + 1].tolist())
                    if (name := speakers[code])
                ],
                text=fragment.text[column["start"][first] : column["end"][last]],
                score=round(min(float(score), 1.0), 4),
                hops=len(steps) - 1,
                path=steps,
                superseded=bool(version.superseded_on),
            )
        )
    return found
