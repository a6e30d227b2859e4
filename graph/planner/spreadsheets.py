"""Whether a message is about a spreadsheet. Having one among the files does not make every list a query."""

from graph.planner.features import is_of_kind
from tools.language.words import WORD, content_words, fold, words
from tools.scope import Scope
from tools.services import Services
from tools.sql.catalog import Database
from tools.sql.table_choice.meanings import TableMeanings
from tools.sql.values.linking import ASKING, LIKELY, link_values

# The least cosine of a word to a table's or column's name. Unrelated Spanish words reach about a half.
NAMED = 0.62
MOST_WORDS = 12
_SHAPES = ("counting", "grouping", "ranking", "listing", "state", "seeing")
_THE_FILE = frozenset(
    words("""spreadsheet spreadsheets sheet workbook excel csv xlsx table tables row rows column columns sql
    database hoja hojas planilla planillas tabla tablas fila filas columna columnas datos""")
)


def no_table_fits(services: Services, scope: Scope, message: str) -> bool:
    """The user has only spreadsheets, and the message is about something that none of them holds."""
    sheets = services.databases.readable(scope)
    if not all(database.load for database in sheets) or _THE_FILE.intersection(words(message)):
        return False
    subject = [word for word in WORD.findall(message) if _is_a_subject(word)][:MOST_WORDS]
    # A proper name is matched only against stored values, never by meaning against column names.
    common = [word.lower() for word in subject if word.islower() or word == subject[0]]
    return bool(subject) and not any(_holds(database, message, common, services) for database in sheets)


def _is_a_subject(word: str) -> bool:
    shapes_it = fold(word) in ASKING or is_of_kind(word, _SHAPES)
    return word.isalpha() and bool(content_words(word)) and not shapes_it


def _holds(database: Database, message: str, common: list[str], services: Services) -> bool:
    if any(match.score >= LIKELY for match in link_values(database, message, None)):
        return True
    vectors = services.embedder.embed_again(common, query=False)
    named = database.kept(TableMeanings, services.embedder).by_word([fold(word) for word in common], vectors)
    return bool(named.max() >= NAMED)
