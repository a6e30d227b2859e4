"""How much each table of a database has to do with each word of a question, in either language."""

import uuid
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

from tools.language.words import content_words, stem
from tools.sql.catalog import Database, Table, name_words
from tools.text.digest import digest

if TYPE_CHECKING:
    from tools.models.embedder import Embedder

Scores = NDArray[np.float32]

IN_NAME, IN_COLUMN, IN_FOREIGN_KEY = 1.0, 0.7, 0.45
# Unrelated single words score up to the first cosine, and translations from about the second.
UNRELATED, SAME = 0.45, 0.9


class TableMeanings:
    def __init__(self, database: Database, embedder: "Embedder") -> None:
        self.tables = list(database.tables.values())
        weighted = [_terms(table, database) for table in self.tables]
        self.terms = sorted({term for terms in weighted for term in terms})
        place = {term: number for number, term in enumerate(self.terms)}
        self._places = np.array([place[term] for terms in weighted for term in terms], np.intp)
        self._weights = np.array([weight for terms in weighted for weight in terms.values()], np.float32)
        self._starts = np.cumsum([0, *map(len, weighted)])[:-1]
        self._stems = [np.array([stem(term, language) for term in self.terms]) for language in ("en", "es")]
        self._spelt = np.array(self.terms)
        vectors = _vectors(database, embedder, self.terms + [_sentence(table) for table in self.tables])
        self._term_vectors, self._table_vectors = np.split(vectors, [len(self.terms)])

    def by_word(self, said: Sequence[str], vectors: Scores) -> Scores:
        """How well each word fits each table, from 0 to 1, as a [words, tables] array."""
        alike = 0.9 * np.clip((vectors @ self._term_vectors.T - UNRELATED) / (SAME - UNRELATED), 0, 1) ** 1.5
        edits = process.cdist(said, self.terms, scorer=OSA.distance, score_cutoff=1)
        for row, word, distance in zip(alike, said, edits, strict=True):
            if len(word) > 3:
                # `countrylanguage` and `fname` are words run together.
                glued = np.char.startswith(self._spelt, word) | np.char.endswith(self._spelt, word)
                np.maximum(row, 0.7 * (glued | ((distance == 1) & (len(word) > 5))), out=row)
            row[(self._stems[0] == stem(word, "en")) | (self._stems[1] == stem(word, "es"))] = 1
        return np.asarray(np.maximum.reduceat(alike[:, self._places] * self._weights, self._starts, axis=1))

    def by_sense(self, question: Scores) -> Scores:
        """The cosine between the whole question and each table's description."""
        return np.asarray(self._table_vectors @ question)


@lru_cache(maxsize=20_000)
def text_vector(embedder: "Embedder", text: str) -> Scores:
    return np.asarray(embedder.embed([text])[0])


def _terms(table: Table, database: Database) -> dict[str, float]:
    """The words that describe a table, each weighted by where it appears."""
    foreign = {name for link in table.links for name in link.columns}
    named = content_words(" ".join(name_words(table.bare_name))) or [table.bare_name.lower()]
    # `singer` is more about singers than `singer_in_concert` is.
    found = [(word, IN_NAME - 0.1 * min(len(named) - 1, 2)) for word in named]
    found += [(word, IN_FOREIGN_KEY) for word in name_words(f"{database.name} {database.description}")]
    found += [(word, IN_COLUMN) for word in content_words(table.description)]
    for column in table.columns:
        weight = IN_FOREIGN_KEY if column.name in foreign else IN_COLUMN
        found += [(word, weight) for word in name_words(column.name) + content_words(column.description)]
    return {
        word: weight
        for word, weight in sorted(found, key=lambda pair: pair[1])
        if not word.isdigit() or word in named
    }


def _sentence(table: Table) -> str:
    columns = ", ".join(" ".join(name_words(column.name)) for column in table.columns[:16])
    return f"{' '.join(name_words(table.bare_name))}: {table.description or columns}"


def _vectors(database: Database, embedder: "Embedder", texts: list[str]) -> Scores:
    """The texts' vectors, cached on disk for each embedder, so that only new names are embedded."""
    name = f"meanings-{digest(embedder.name)[:12]}.npz"
    path = database.folder and database.folder / name
    known: dict[str, Scores] = {}
    if path:
        # A file that is missing or damaged is simply made again.
        with (
            suppress(OSError, ValueError, EOFError, BadZipFile),
            path.open("rb") as file,
            np.load(file) as kept,
        ):
            known = dict(zip(kept["texts"].tolist(), kept["vectors"], strict=True))
    missing = [text for text in dict.fromkeys(texts) if text not in known]
    known |= zip(missing, embedder.embed(missing), strict=True) if missing else ()
    vectors = np.array([known[text] for text in texts], np.float32)
    if path and missing:
        path.parent.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_name(f"unfinished-{uuid.uuid4().hex}.npz")
        np.savez(unfinished, texts=np.array(texts), vectors=vectors)
        unfinished.replace(path)
    return vectors
