"""The edges that leave a passage. All stay within its collection and the user's view."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import islice

import numpy as np

from tools.context.arrays.store import Fragment
from tools.context.arrays.view import View
from tools.context.links.changes import ChangeEdges
from tools.context.links.weights import Edge, structural_weight
from tools.context.settings import EdgeKind, GraphSettings
from tools.language.identifiers import find_identifiers
from tools.language.words import phrase_of

# A title or an identifier that more sources than this hold ties none of them together.
MOST_SHARING = 12
COMMON = 2000
# The share for a one-word title, since a text that holds the word often does not mean the source.
ONE_WORD_TITLE = 0.4

LAWS_AND_STANDARDS = ("ley:", "art:", "decreto:", "reglamento:", "directiva:", "iso:", "niif:")


def edges_from(
    passages: dict[int, Fragment],
    view: View,
    settings: GraphSettings,
    changes: ChangeEdges,
    kinds: Collection[EdgeKind],
) -> list[Edge]:
    """The edges of these `kinds` that leave `passages`, which maps rows to their fragments' content."""
    corpus = view.corpus
    fragments = corpus.fragments.of[list(passages)].tolist()
    found = list(similarity_edges(fragments, view, settings)) if "similarity" in kinds else []
    if "update" in kinds:
        found += _updates(fragments, view)
    for fragment, (row, content) in zip(fragments, passages.items(), strict=True):
        if "reference" in kinds:
            found += _references(fragment, content.text, view)
        if "shared_identifier" in kinds:
            found += _shared_identifiers(fragment, content.text, view)
        if "attachment" in kinds:
            attached = corpus.versions.attached(corpus.wholes.of.item(row))
            found += [Edge(fragment, corpus.wholes.rows(at), "attachment") for at in attached]
        if "reply" in kinds:
            found += changes.replies(row)
        if "amendment" in kinds:
            found += changes.amendments(row, content)
        if "same_people" in kinds:
            found += changes.same_people(row, content.text)

    def allowed(edge: Edge) -> bool:
        near = corpus.wholes.of.item(corpus.fragments.starts.item(edge.fragment))
        far = corpus.wholes.of.item(edge.rows.item(0))
        apart = near != far or edge.kind in ("similarity", "reply", "same_people", "update")
        return bool(apart and view.rows[edge.rows[0]] and corpus.collection[near] == corpus.collection[far])

    return [edge for edge in found if allowed(edge)]


def similarity_edges(fragments: Sequence[int], view: View, settings: GraphSettings) -> Iterator[Edge]:
    for fragment, other, cosine, overlap in view.corpus.neighbours(fragments):
        weight = structural_weight(overlap, cosine, settings.alpha)
        if weight >= settings.threshold:
            yield Edge(fragment, view.corpus.fragments.rows(other), "similarity", weight)


def _updates(fragments: Sequence[int], view: View) -> Iterator[Edge]:
    """Edges to what moved, closed, cancelled or replaced a fragment's facts. None leads back in time."""
    corpus = view.corpus
    day, starts = corpus.day, corpus.fragments.starts
    pairs = [
        (earlier, later)
        for earlier, later in corpus.updates(fragments)
        if earlier != later and not 0 < day[starts[later]] < day[starts[earlier]]
    ]
    ends = Counter(earlier for earlier, _ in pairs)
    for earlier, later in pairs:
        yield Edge(earlier, corpus.fragments.rows(later), "update", share=ends[earlier] ** -0.5, later=True)


def _references(fragment: int, text: str, view: View) -> Iterator[Edge]:
    """Edges to the sources whose titles the text spells out, and to passages that name its own source."""
    corpus = view.corpus
    own = corpus.titles.of(corpus.wholes.of.item(corpus.fragments.starts[fragment]))
    spelt = {one.title: one.versions for one in corpus.titles.named_in(text, view.versions)}
    for title, versions in spelt.items():
        if title != own and len(versions) <= MOST_SHARING:
            holders = corpus.wholes.holding(view.find_phrase(phrase_of(" ".join(title))))[0]
            naming = max(len(holders) - len(versions), 1)
            share = (1 if len(title) > 1 else ONE_WORD_TITLE) / max(len(versions) * naming**0.5, 1)
            yield from (Edge(fragment, corpus.wholes.rows(at), "reference", share=share) for at in versions)
    phrase = phrase_of(" ".join(own))
    if len(phrase) < 2 or len(corpus.titles.called(own, view.versions)) > MOST_SHARING:
        return
    # A title that many repeat shows it in a small part of a large archive, which spares searching the rest.
    is_common = min(map(corpus.body.count, phrase)) > COMMON and len(corpus) > COMMON
    for near in (np.arange(0, len(corpus), len(corpus) // 4), None) if is_common else (None,):
        rows = view.find_phrase(phrase, near=near)
        differing = (at for at in corpus.wholes.holding(rows)[0].tolist() if corpus.titles.of(at) != own)
        if len(others := list(islice(differing, MOST_SHARING + 1))) > MOST_SHARING:
            return
    for at in others:
        yield Edge(fragment, rows[corpus.wholes.of[rows] == at], "reference", share=0.7 / len(others))


def _shared_identifiers(fragment: int, text: str, view: View) -> Iterator[Edge]:
    """Edges to sources with the same file or invoice number. A shared law or amount is only coincidence."""
    corpus = view.corpus
    text += "\n" + corpus.version_of(corpus.fragments.starts[fragment]).source.title
    for key in dict.fromkeys(found.key for found in find_identifiers(text) if found.kind != "amount"):
        if not key.startswith(LAWS_AND_STANDARDS):
            rows = view.identified(key)
            holders = corpus.wholes.holding(rows)[0].tolist()
            for at in holders if 1 < len(holders) <= MOST_SHARING else ():
                own = rows[corpus.wholes.of[rows] == at]
                yield Edge(fragment, own, "shared_identifier", share=(len(holders) - 1) ** -0.5)
