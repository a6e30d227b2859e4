"""Ranking material that is not stored, such as web pages, with the workspace's own engine."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tools.context.arrays.corpus import Corpus
from tools.context.arrays.segment import segment_of, with_vectors
from tools.context.arrays.store import Fragment, Key
from tools.context.arrays.vectors import Scores
from tools.context.arrays.versions import Version
from tools.context.query import Query
from tools.context.retriever import Retriever
from tools.library.catalogue import Source
from tools.library.fragments.analysis import analyse, embedded_text
from tools.readers.material import Material
from tools.result import Evidence
from tools.scope import Scope
from tools.storage.preferences import Region

WEB = "web"
# Embedding a whole long page would take longer than fetching it, so its words choose what is embedded.
WORDS_SHORTLISTED = 3


class _Texts(dict[Key, Fragment]):
    def vectors(self, keys: Sequence[Key]) -> dict[Key, Scores]:
        return {}

    def fragments(self, keys: Sequence[Key]) -> dict[Key, Fragment]:
        return {key: self[key] for key in keys}

    def neighbours(self, keys: Sequence[Key]) -> dict[tuple[Key, Key], tuple[float, float]]:
        return {}

    def updates(self, keys: Sequence[Key]) -> list[tuple[Key, Key]]:
        return []


def rank_materials(
    materials: Sequence[Material], query: Query, retriever: Retriever, region: Region, words: int
) -> list[Evidence]:
    """The best passages, up to `words`. Each piece's `source` is its material's URL, or else its key."""
    store, versions, embeddable = _Texts(), [], []
    columns = defaultdict(list)
    for number, material in enumerate(materials):
        analysis = analyse(material, region)
        versions += [_version(number, material)] * bool(analysis.passages)
        for row in analysis.fragments:
            store[number, row["position"]] = Fragment(*(row[name] for name in Fragment._fields))
        for row in analysis.passages:
            text = analysis.fragments[row["fragment"]]["text"][row["start"] : row["end"]]
            embeddable.append(embedded_text(text, row["is_table"]))
            for name, value in (row | {"version": number}).items():
                columns[name].append(value)
    if not versions:
        return []
    corpus, segment = Corpus(store), segment_of(versions, columns, store)
    corpus.extend(segment)
    engine = replace(retriever.engine_over(corpus), reranker=lambda: None)
    scope = Scope(WEB, frozenset([WEB]), frozenset())
    shortlist = engine.search(query, scope, WORDS_SHORTLISTED * words).evidence
    fragments = [corpus.fragment_at(piece.fragment) or 0 for piece in shortlist]
    rows = np.flatnonzero(np.isin(corpus.fragments.of, fragments))
    found = engine.embedder.embed([embeddable[row] for row in rows] + [one.source.title for one in versions])
    vectors = np.zeros((len(corpus), found.shape[1]), np.float32)
    vectors[rows] = found[: len(rows)]
    embedded = Corpus(store)
    embedded.extend(with_vectors(segment, vectors, found[len(rows) :]))
    embedded.embedded[:] = True
    return replace(engine, corpus=embedded).search(query, scope, words).evidence


def _version(number: int, material: Material) -> Version:
    date = material.date
    source = Source(
        id=material.url or material.key,
        title=material.title,
        kind=material.kind,
        collection=WEB,
        date=date.day if date else None,
        first=None,
        last=None,
        messages=len(material.messages),
        pages=material.pages,
        fragments=0,
        file="",
        url=material.url,
        precision=date.precision if date else "day",
        period=material.period,
    )
    return Version(id=number, source=source, day=date.day.toordinal() if date else 0)
