"""A vector for each common word of the sources, so that a question's word can find its nearest."""

from collections.abc import Iterable, Iterator, Sequence

from sqlalchemy import Connection, delete, select

from tools.language.words import WORD, content_words, fold, forms_of
from tools.library.saved_segments import uncovered
from tools.storage.database import batches
from tools.storage.tables.segments import segments
from tools.storage.tables.sources import passages, sources, versions, word_vectors

SHORTEST, LONGEST = 3, 24
VERSIONS_AT_ONCE = 500


def spellings(texts: Iterable[str], terms: set[str]) -> dict[str, str]:
    """For each of `terms`, the shortest word that gave it.

    Names have no meaning to embed, so are left out.
    """
    written = {word for text in texts for word in WORD.findall(text)}
    common = (
        word for word in written if word.isalpha() and word.islower() and SHORTEST <= len(word) <= LONGEST
    )
    longest_first = sorted(common, key=lambda word: (-len(word), word))
    return {form: word for word in longest_first for form in forms_of(fold(word)) if form in terms}


def title_terms(titles: Iterable[str]) -> set[str]:
    return {form for title in titles for word in content_words(title) for form in forms_of(word)}


def unembedded(db: Connection, words: dict[str, str], embedder: str) -> dict[str, str]:
    ours = select(word_vectors.c.term).where(word_vectors.c.embedder == embedder)
    held = {
        term
        for batch in batches(list(words))
        for term in db.scalars(ours.where(word_vectors.c.term.in_(batch)))
    }
    return {term: word for term, word in words.items() if term not in held}


def drop_unused_words(db: Connection, terms: Sequence[str], titles: Sequence[str]) -> None:
    """Delete the word vectors of erased passages and titles, unless another source has those words."""
    doomed = {term for row in terms for term in row.split()} | title_terms(titles)
    held = select(word_vectors.c.term).distinct()
    doomed = {
        term
        for some in batches(list(doomed))
        for term in db.scalars(held.where(word_vectors.c.term.in_(some)))
    }
    for used in _terms_in_use(db) if doomed else ():
        doomed.difference_update(used)
        if not doomed:
            return
    for batch in batches(sorted(doomed)):
        db.execute(delete(word_vectors).where(word_vectors.c.term.in_(batch)))


def _terms_in_use(db: Connection) -> Iterator[Iterable[str]]:
    """Lots of terms: each saved segment's, and then those of the versions that are in none."""
    ranges = db.execute(select(segments.c.first, segments.c.last).order_by(segments.c.first)).all()
    for first, _ in ranges:
        yield (db.scalar(select(segments.c.words).where(segments.c.first == first)) or "").split()
    for gap in uncovered(ranges):
        for ids in batches(db.scalars(select(versions.c.id).where(gap)).all(), VERSIONS_AT_ONCE):
            yield " ".join(db.scalars(select(passages.c.terms).where(passages.c.version.in_(ids)))).split()
            yield title_terms(
                db.scalars(select(sources.c.title).join(versions).where(versions.c.id.in_(ids)))
            )
