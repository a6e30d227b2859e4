"""Which words of a query are the firm's own business, and so need the user's approval to leave."""

import re
from collections.abc import Iterator

from tools.language.identifiers import find_identifiers
from tools.language.names import capitalised_words
from tools.language.words import WORD, content_words, fold, words
from tools.result import Result
from tools.scope import Scope
from tools.services import Services
from tools.task import Task

_PUBLIC_REFERENCE = re.compile(r"(?:art|ley|decreto|resolucion|reglamento|directiva|convenio|iso|niif):")
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w.-]+\w")
_PIECE = re.compile(r"[^\W_]+|[^\w\s.,:;?¿!¡'\"()-]|_")
_YEAR_DIGITS = 4


def borrowed_words(outgoing: str, task: Task) -> list[str]:
    """Words that the user never typed: any that a model adds, and those from private material."""
    typed = " ".join([task.message, *(exchange.message for exchange in task.history)])
    if task.approved:
        return []
    if not task.planned:
        return sorted(_pieces(outgoing) - _pieces(typed))
    last_public = task.previous.answer if task.previous and _is_public(task.previous) else None
    answers = [exchange.answer for exchange in task.history if exchange.answer != last_public]
    private = content_words(" ".join([*_private_texts(task), *answers]))
    return sorted(set(content_words(outgoing)).intersection(private) - set(content_words(typed)))


def private_words(query: str, borrowed: list[str], task: Task, services: Services, scope: Scope) -> list[str]:
    """The words of `query` that need the user's approval, as it spells them."""
    texts = list(_private_texts(task))
    names = {fold(word.text) for text in texts for word in capitalised_words(text)}
    numbers = (word for text in texts for word in WORD.findall(text) if word.isdecimal())
    names.update(fold(number) for number in numbers if len(number) > _YEAR_DIGITS)
    flagged = names.intersection(content_words(query)).union(borrowed)
    found = [
        *services.retriever.private_words(query, scope),
        *_stored_names(query, task, services, scope),
        *_EMAIL.findall(query),
        *(
            query[identifier.start : identifier.end]
            for identifier in find_identifiers(query)
            if identifier.kind != "amount" and not _PUBLIC_REFERENCE.match(identifier.key)
        ),
        *(word for word in _PIECE.findall(query) if fold(word) in flagged),
    ]
    named = {fold(text): text for text in found}
    return [
        text for key, text in named.items() if not any(key in words(other) for other in named.keys() - {key})
    ]


def _pieces(text: str) -> set[str]:
    """The text's words and symbols, since either could spell out something private."""
    return set(map(fold, _PIECE.findall(text)))


def _stored_names(query: str, task: Task, services: Services, scope: Scope) -> list[str]:
    databases = services.databases.readable(scope)
    if not databases:
        return []
    from tools.sql.queries.running import QueryRunner
    from tools.sql.values.linking import stored_names

    reader = QueryRunner(scope, task.now.date())
    return [name for database in databases for name in stored_names(database, query, reader)]


def _is_public(result: Result) -> bool:
    return set(result.route) in ({"web"}, {"help"}, {"chat"}) and all(piece.url for piece in result.evidence)


def _private_texts(task: Task) -> Iterator[str]:
    yield from task.memory
    for result in (*task.earlier, task.previous):
        if result and not _is_public(result):
            yield result.answer
            yield from (piece.text for piece in result.evidence)
            if result.sql:
                yield from (str(cell) for row in result.sql.rows for cell in row)
