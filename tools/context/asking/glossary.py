"""From the terms that people ask with to what documents call them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from importlib.resources import files

from pydantic import Field

from tools.storage.preferences import Section
from tools.text.words import Phrase, phrase_of, words


def _standard_entries() -> list[str]:
    lines = files(__package__).joinpath("glossary.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


class Glossary(Section):
    section = "glossary"

    entries: list[str] = Field(
        default_factory=lru_cache(_standard_entries),
        description='Each is "term, synonym, ...", optionally followed by "= related term, ...".',
    )


def expansions(text: str, glossary: Glossary) -> Iterator[tuple[list[str], list[Phrase]]]:
    """For each of the glossary's terms in a text, the longest first: its words, and what it leads to."""
    index = _index(tuple(glossary.entries))
    said = words(text)
    at = 0
    while at < len(said):
        matches = (entry for entry in index.get(_singular(said[at]), ()) if _starts(said[at:], entry[0]))
        term, others = next(matches, ((), []))
        if term:
            yield said[at : at + len(term)], others
        at += len(term) or 1


def _singular(word: str) -> str:
    """Stems would be too loose here: "minutes" is not "minuta", nor "rental" "rentable"."""
    return word.removesuffix("s").removesuffix("e") if len(word) > 3 else word


def _starts(said: Sequence[str], term: Sequence[str]) -> bool:
    return [_singular(word) for word in said[: len(term)]] == list(term)


@lru_cache(maxsize=4)
def _index(entries: tuple[str, ...]) -> dict[str, list[tuple[tuple[str, ...], list[Phrase]]]]:
    index = defaultdict(list)
    for entry in entries:
        same, _, related = (part.split(",") for part in entry.partition("="))
        for term in same:
            if key := tuple(map(_singular, words(term))):
                others = (phrase_of(other) for other in (*same, *related) if other != term)
                index[key[0]].append((key, [phrase for phrase in others if phrase]))
    return {first: sorted(found, key=lambda one: -len(one[0])) for first, found in index.items()}
