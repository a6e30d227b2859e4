"""The edges that leave a fragment for other sources. All stay within its collection and the user's view."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tools.context.arrays.corpus import Fragment
from tools.context.arrays.terms import Rows
from tools.context.arrays.view import View
from tools.context.links.edge_weights import structural_weight
from tools.context.tuning import EdgeKind, GraphSettings
from tools.text.identifiers import find_identifiers
from tools.text.words import phrase_of

# A title or an identifier that more sources than this hold ties none of them together.
MOST_SHARING = 12
# A title of one word is often just that word.
ONE_WORD_TITLE = 0.4

_LAWS_AND_STANDARDS = ("ley:", "art:", "decreto:", "reglamento:", "directiva:", "iso:", "niif:")


class Edge(NamedTuple):
    fragment: int
    rows: Rows
    """The passages at its far end, all of one source."""
    kind: EdgeKind
    weight: float = 1.0
    share: float = 1.0
    """What is split among several ends is weaker at each."""


def edges_from(
    fragments: dict[int, Fragment], view: View, settings: GraphSettings, least_conductance: float = 0.0
) -> list[Edge]:
    corpus = view.corpus
    kinds = {
        kind
        for kind, carries in settings.conductance.items()
        if carries > least_conductance and settings.uses(kind)
    }
    found = list(similar(list(fragments), view, settings)) if "similarity" in kinds else []
    for fragment, content in fragments.items():
        if "reference" in kinds:
            found += _references(fragment, content.text, view)
        if "shared_identifier" in kinds:
            found += _shared_identifiers(fragment, content.text, view)
        if "attachment" in kinds:
            source = corpus.version_of(corpus.fragments.starts[fragment]).source
            found += [
                Edge(fragment, corpus.wholes.rows(at), "attachment")
                for at in corpus.attached.get(source.id, ())
            ]

    def allowed(edge: Edge) -> bool:
        near, far = corpus.wholes.of[[corpus.fragments.starts[edge.fragment], edge.rows[0]]]
        apart = near != far or edge.kind == "similarity"
        return bool(apart and view.rows[edge.rows[0]] and corpus.collection[near] == corpus.collection[far])

    return [edge for edge in found if allowed(edge)]


def similar(fragments: Sequence[int], view: View, settings: GraphSettings) -> Iterator[Edge]:
    for fragment, other, cosine, overlap in view.corpus.neighbours(fragments):
        weight = structural_weight(overlap, cosine, settings.alpha)
        if weight >= settings.threshold:
            yield Edge(fragment, view.corpus.fragments.rows(other), "similarity", weight)


def _references(fragment: int, text: str, view: View) -> Iterator[Edge]:
    """To the sources whose titles it spells out, and from its own source to the fragments that name that."""
    corpus = view.corpus
    own = corpus.titles.of[corpus.wholes.of[corpus.fragments.starts[fragment]]]
    for title, versions in {one.title: one.versions for one in corpus.titles.named_in(text)}.items():
        versions = [at for at in versions if view.versions[at]]
        if title != own and len(versions) <= MOST_SHARING:
            holders = corpus.wholes.holding(view.find_phrase(phrase_of(" ".join(title))))[0]
            naming = max(len(holders) - len(versions), 1)
            share = (1 if len(title) > 1 else ONE_WORD_TITLE) / max(len(versions) * naming**0.5, 1)
            yield from (Edge(fragment, corpus.wholes.rows(at), "reference", share=share) for at in versions)
    if len(phrase := phrase_of(" ".join(own))) > 1:
        rows = view.find_phrase(phrase)
        others = [at for at in corpus.wholes.holding(rows)[0].tolist() if corpus.titles.of[at] != own]
        for at in others if len(others) <= MOST_SHARING else ():
            yield Edge(fragment, rows[corpus.wholes.of[rows] == at], "reference", share=0.7 / len(others))


def _shared_identifiers(fragment: int, text: str, view: View) -> Iterator[Edge]:
    """A file number or an invoice's ties two sources. A law or an amount only happens to be in both."""
    corpus = view.corpus
    text += "\n" + corpus.version_of(corpus.fragments.starts[fragment]).source.title
    for key in dict.fromkeys(found.key for found in find_identifiers(text) if found.kind != "amount"):
        if not key.startswith(_LAWS_AND_STANDARDS):
            rows = view.identified(key)
            holders = corpus.wholes.holding(rows)[0].tolist()
            for at in holders if 1 < len(holders) <= MOST_SHARING else ():
                own = rows[corpus.wholes.of[rows] == at]
                yield Edge(fragment, own, "shared_identifier", share=(len(holders) - 1) ** -0.5)
