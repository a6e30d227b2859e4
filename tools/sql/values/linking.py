"""Finding the stored values that a question names."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from tools.language.words import content_words, stem, words
from tools.sql.catalog import Database, name_words
from tools.sql.values.fit import EXACT, LONGEST_PHRASE, QuestionWord, ValueFit, best_fit, likeness, read_words
from tools.sql.values.index import StoredValue, ValueIndex

if TYPE_CHECKING:
    from tools.sql.queries.running import QueryRunner

LIKELY = 0.45
"""From this score, a match is worth showing to the user or the model."""
FAINTEST = 0.12
FAINTEST_NAME = 0.25
MOST_MATCHES = 30

# Words that phrase any question to any database, and so seldom name a value.
ASKING = frozenset(
    words("""
    list show give tell find return display get count number numbers many much total sum average mean
    maximum minimum max min most least highest lowest largest smallest greatest top more less fewer greater
    than order ordered sort sorted ascending descending alphabetical distinct different unique per every
    each please one two three first last either corresponding along whose id ids name names named called
    lista listar listado muestra muestrame dame dime busca encuentra cuenta numero cantidad suma media
    promedio maximo maxima minimo minima mayor menor menos ordena ordenado ordenados ordenadas orden
    distintos distintas diferentes favor uno dos tres primer primero ultimo nombre nombres llamado llamada
    llama
    """)
)

_NAMING = frozenset(
    words("""
    name surname client customer company supplier vendor contact account owner project party nombre apellido
    apellidos cliente empresa razón proveedor contacto titular proyecto
    """)
)


@dataclass(frozen=True)
class ValueMatch:
    table: str
    column: str
    value: str
    typed: str
    fit: ValueFit
    score: float


def link_values(database: Database, question: str, reader: "QueryRunner | None") -> list[ValueMatch]:
    """The stored values that the question names, best first.

    Without a reader, tables that are limited to each user's own rows are left out.
    """
    said = read_words(question)
    schema = database.kept(_schema_stems)
    matches = []
    for table, column, value in candidate_values(database, said):
        if fit := best_fit(said, value):
            run = said[fit.first : fit.last + 1]
            score = fit.quality * _salience(said, fit, schema) * (1 + 0.12 * min(len(run) - 1, 3))
            # "The city of Aberdeen" is likelier in `city` than in `airport_name`.
            score *= 1.05 if _stems(column) & {stem(word.text, "en") for word in said} else 1
            typed = question[run[0].start : run[-1].end]
            matches.append(ValueMatch(table, column, value, typed, fit, score))
    return _ranked(_in_own_rows(database, [match for match in matches if match.score >= FAINTEST], reader))


def stored_names(database: Database, text: str, reader: "QueryRunner") -> list[str]:
    """The words of `text` that name someone or something stored, and not a category such as "High"."""
    return [
        match.typed
        for match in link_values(database, text, reader)
        if match.score >= FAINTEST_NAME and _is_a_name(match)
    ]


def candidate_values(
    database: Database, said: list[QuestionWord], place: tuple[str, str] | None = None
) -> list[StoredValue]:
    """The index's candidates for these words: from visible columns, but from anyone's rows."""
    if not said or not database.limits.match_values:
        return []
    phrases = {
        "".join(word.text for word in said[first : first + length])
        for first in range(len(said))
        for length in range(1, LONGEST_PHRASE + 1)
    }
    terms = dict.fromkeys(
        word.text for word in said if word.marked or place or not (word.grammatical or word.text in ASKING)
    )
    return [
        found
        for found in database.kept(ValueIndex).propose(sorted(phrases), list(terms), place)
        if (table := database.tables.get(found[0].lower())) and table.column(found[1])
    ]


def _is_a_name(match: ValueMatch) -> bool:
    typed, stored = content_words(match.typed), [w for w in read_words(match.value) if not w.grammatical]
    meant = [word for word in stored if any(likeness(said, word.text) for said in typed)]
    if not meant or any(match.value[word.start].islower() for word in meant):
        return False
    # A first word's capital proves nothing, unless the column is one of names.
    titled = len(stored) > 1 and not any(match.value[word.start].islower() for word in stored)
    of_names = len(stored) == 1 and not _NAMING.isdisjoint(name_words(match.column))
    return titled or of_names or any(word.marked for word in meant)


def _stems(name: str) -> set[str]:
    return {stem(word, "en") for word in name_words(name)}


def _schema_stems(database: Database) -> set[str]:
    names = {name for t in database.tables.values() for name in (t.name, *(c.name for c in t.columns))}
    return {found for name in names for found in _stems(name)}


def _salience(said: list[QuestionWord], fit: ValueFit, schema: set[str]) -> float:
    """How likely these words are to be a value at all, and not just the wording of the question."""
    run = said[fit.first : fit.last + 1]
    marked = any(word.marked for word in run)
    if all(word.grammatical for word in run):
        return 0.7 if marked else 0.0
    if all(word.grammatical or word.text in ASKING or stem(word.text, "en") in schema for word in run):
        return (0.7 if fit.whole else 0.4) if marked else 0.3 if fit.whole else 0.2
    if marked:
        return 1.0
    return 0.8 if fit.quality == EXACT else 0.7


def _in_own_rows(
    database: Database, matches: list[ValueMatch], reader: "QueryRunner | None"
) -> list[ValueMatch]:
    """The matches, less those from rows that this user may not see."""
    limited: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for match in matches:
        if database.condition(database.tables[match.table.lower()]):
            limited[match.table, match.column].append(match.value)
    own = {
        place: reader.stored(database, *place, among) if reader else [] for place, among in limited.items()
    }
    return [match for match in matches if match.value in own.get((match.table, match.column), [match.value])]


def _ranked(matches: list[ValueMatch]) -> list[ValueMatch]:
    """The best matches in order. A match is demoted when a better one covers the same words."""
    ranked: list[ValueMatch] = []
    rivals: Counter[tuple[int, int]] = Counter()
    for match in sorted(matches, key=lambda match: (-match.score, len(match.value), match.value)):
        span = match.fit.first, match.fit.last
        beaten = any(
            better.fit.whole
            and better.fit.quality > match.fit.quality
            and better.fit.first <= span[0] <= span[1] <= better.fit.last
            for better in ranked
        )
        ranked.append(replace(match, score=match.score * (0.6 if beaten else 1) * 0.96 ** rivals[span]))
        rivals[span] += 1
    return sorted(ranked, key=lambda match: -match.score)[:MOST_MATCHES]
