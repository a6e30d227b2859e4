"""Making the vectors that stored versions lack: of their passages, their titles and their words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from sqlalchemy import ColumnElement, exists, select

from tools.library import vocabulary
from tools.library.fragments.analysis import Row, embedded_text
from tools.library.search_models import Embedders
from tools.library.vectors import packed
from tools.storage.database import batches
from tools.storage.tables.sources import fragments, passages, sources, vectors, versions
from tools.storage.workspace import Workspace

TEXTS_A_COMMIT = 1024
WORDS_AT_ONCE = 100_000


def text_vectors(
    workspace: Workspace,
    embedders: Embedders,
    embedder: str,
    ids: Sequence[int],
    at_once: int = TEXTS_A_COMMIT,
) -> Iterator[tuple[list[Row], float]]:
    """Yield batches of rows for the `vectors` table, each with its share of the work."""
    texts = sorted(_unembedded(workspace, embedder, ids).items(), key=lambda item: len(item[1]))
    characters = sum(len(text) + 1 for _, text in texts)
    for batch in batches(texts, at_once):
        found = embedders.load(embedder).embed([text for _, text in batch])
        rows = [
            {"digest": key, "embedder": embedder, "vector": packed(vector)}
            for (key, _), vector in zip(batch, found, strict=True)
        ]
        yield rows, sum(len(text) + 1 for _, text in batch) / characters


def word_vectors(
    workspace: Workspace,
    embedders: Embedders,
    embedder: str,
    ids: Sequence[int],
    at_once: int = WORDS_AT_ONCE,
) -> Iterator[list[Row]]:
    """Yield batches of rows for the `word_vectors` table, without their revision."""
    with workspace.read() as db:
        titles = db.scalars(select(sources.c.title).join(versions).where(versions.c.id.in_(ids))).all()
        lines = db.scalars(select(passages.c.terms).where(passages.c.version.in_(ids)))
        terms = {term for line in lines for term in line.split()}
        texts = db.scalars(select(fragments.c.text).where(fragments.c.version.in_(ids)))
        of_titles = vocabulary.spellings(map(str.lower, titles), vocabulary.title_terms(titles))
        words = vocabulary.unembedded(db, of_titles | vocabulary.spellings(texts, terms), embedder)
    terms_of = defaultdict(list)
    for term, word in words.items():
        terms_of[word].append(term)
    for spelt in batches(sorted(terms_of), at_once):
        found = map(packed, embedders.load(embedder).embed(spelt))
        yield [
            {"term": term, "embedder": embedder, "vector": vector}
            for word, vector in zip(spelt, found, strict=True)
            for term in terms_of[word]
        ]


def _unembedded(workspace: Workspace, embedder: str, ids: Sequence[int]) -> dict[str, str]:
    """By digest, the passages and titles of these versions that have no vector yet."""

    def missing(digest: ColumnElement[str]) -> ColumnElement[bool]:
        return ~exists().where(vectors.c.digest == digest, vectors.c.embedder == embedder)

    inside = (fragments.c.version == passages.c.version) & (fragments.c.position == passages.c.fragment)
    pieces = (
        select(passages.c.digest, fragments.c.text, passages.c.start, passages.c.end, passages.c.is_table)
        .join(fragments, inside)
        .where(passages.c.version.in_(ids), missing(passages.c.digest))
    )
    titles = (
        select(sources.c.title_digest, sources.c.title)
        .join(versions)
        .where(versions.c.id.in_(ids), missing(sources.c.title_digest))
    )
    with workspace.read() as db:
        texts = {
            key: embedded_text(text[start:end], table) for key, text, start, end, table in db.execute(pieces)
        }
        return texts | dict(db.execute(titles).all())
