"""The matters that a drafted text draws on, by what it cites and by what it names."""

import re
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from tools.language.names import sure_name_words
from tools.result import Evidence
from tools.scope import DEFAULT_COLLECTION, Scope, private_collection


class Use(NamedTuple):
    matter: str
    what: Evidence | str
    """The passage that is cited, or the name that is used."""


def matters_in(scope: Scope) -> set[str]:
    return set(scope.readable) - {DEFAULT_COLLECTION, private_collection(scope.user)}


def drawn_on(
    text: str, cited: Iterable[Evidence], matters: Collection[str], holders: Callable[[str], Collection[str]]
) -> list[Use]:
    """Each use of one of the `matters`. A name is one if `holders` finds it in a single collection."""
    uses = [Use(piece.collection, piece) for piece in cited]
    uses += [
        Use(name, name) for name in sorted(matters) if re.search(rf"(?<=\w |, ){re.escape(name)}\b", text)
    ]
    for name in dict.fromkeys(sure_name_words(text, shortest=4)):
        if len(found := holders(name)) == 1:
            uses += [Use(collection, name) for collection in found]
    return [use for use in uses if use.matter in matters]
