"""The filters that a call names. They narrow the user's own filters, and never replace them."""

from collections.abc import Sequence

from tools.errors import NotFound
from tools.language.words import words
from tools.library.catalogue import Source
from tools.scope import Scope
from tools.services import Services
from tools.task import Filters, Task

MOST_SOURCES = 12


def narrowed(
    task: Task,
    services: Services,
    scope: Scope,
    collection: str = "",
    person: str = "",
    sources: Sequence[str] = (),
) -> Filters:
    chosen = task.filters
    changes: dict[str, object] = {"person": chosen.person or person or None}
    if collection:
        allowed = sorted(chosen.collections or scope.readable)
        if not (named := [name for name in allowed if words(name) == words(collection)]):
            raise NotFound(
                "There is no collection called {collection}. Leave it out, or take one of the list.",
                collection=collection,
            )
        changes["collections"] = named
    if sources:
        chosen = chosen.within([source.id for source in sources_named(sources, task, services, scope)])
    return chosen.model_copy(update=changes)


def sources_named(names: Sequence[str], task: Task, services: Services, scope: Scope) -> list[Source]:
    """Sources by handle, id, title or file name. One outside the user's filters counts as not found."""
    wanted = [task.handles.get(name.strip().upper(), name) for name in names]
    found = services.retriever.matching(wanted, scope, task.filters)
    if missing := [name for name, matches in zip(names, found, strict=True) if not matches]:
        name = missing[0]
        raise NotFound("There is no source called {name}.", name=name)
    sources = list({source.id: source for matches in found for source in matches}.values())
    return sources if task.planned else sources[:MOST_SOURCES]
