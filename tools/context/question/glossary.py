"""The glossary, which leads from the terms that people ask with to what documents call them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from pydantic import Field, model_validator

from tools.language.words import Phrase, phrase_of, words
from tools.storage.preferences import Section

OWN = "own"


@cache
def packs() -> dict[str, list[str]]:
    """The standard entries. Each pack has a switch of the same name in `Glossary`."""
    found: dict[str, list[str]] = {}
    for line in files(__package__).joinpath("glossary.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            entries = found[line.strip("[]")] = []
        elif line and not line.startswith("#"):
            entries.append(line)
    return found


class Glossary(Section):
    """The packs' entries are not stored, so that better ones reach every workspace."""

    section = "glossary"

    finance: bool = True
    legal: bool = True
    quality: bool = True
    own: list[str] = Field(
        [], description='Each is "term, synonym, ...", optionally followed by "= related term, ...".'
    )
    omitted: list[str] = Field([], description="Entries of the packs that the firm has taken out.")

    @model_validator(mode="before")
    @classmethod
    def _sorted_into_packs(cls, values: Any) -> Any:
        """Split a glossary that is stored as one list of `entries` into packs, own entries and omissions."""
        if not isinstance(values, dict) or "entries" not in values:
            return values
        entries = values["entries"]
        standard = {entry for pack in packs().values() for entry in pack}
        off = {name: False for name, pack in packs().items() if not {*pack} & {*entries}}
        wanted = (entry for name, pack in packs().items() if name not in off for entry in pack)
        return {
            **off,
            OWN: [entry for entry in entries if entry not in standard],
            "omitted": [entry for entry in wanted if entry not in entries],
        }

    @property
    def entries(self) -> list[str]:
        """The entries that searches use: the firm's own, and those of the packs that are on."""
        return [*self.own, *(entry for name in packs() if getattr(self, name) for entry in self.part(name))]

    def part(self, name: str) -> list[str]:
        """The firm's own entries, or what it keeps of a pack, whether that is on or off."""
        return self.own if name == OWN else [entry for entry in packs()[name] if entry not in self.omitted]

    def edited(self, part: str, before: Sequence[str], after: Sequence[str]) -> "Glossary":
        """A copy with one part edited from `before` to `after`, keeping what others changed meanwhile."""
        omitted, added = self.omitted, [entry for entry in after if entry not in before]
        if part == OWN:
            kept = [entry for entry in after if entry in self.own or entry in added]
            own = [*kept, *(entry for entry in self.own if entry not in before)]
        else:
            # What is written or changed in a pack is the firm's own.
            own = [*self.own, *(entry for entry in added if entry not in packs()[part])]
            omitted = [entry for entry in omitted if entry not in added]
            omitted += [entry for entry in self.part(part) if entry in before and entry not in after]
        return self.model_copy(update={OWN: [*dict.fromkeys(own)], "omitted": omitted})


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
    """A word without its plural ending. Stems are too loose: they join "minutes" and "minuta"."""
    return word.removesuffix("s").removesuffix("e") if len(word) > 3 else word


def _starts(said: Sequence[str], term: Sequence[str]) -> bool:
    return [_singular(word) for word in said[: len(term)]] == list(term)


@lru_cache(maxsize=4)
def _index(entries: tuple[str, ...]) -> dict[str, list[tuple[tuple[str, ...], list[Phrase]]]]:
    """Terms by their first word, the longest first, each with the phrases that all its entries lead to."""
    leads: dict[tuple[str, ...], list[Phrase]] = defaultdict(list)
    for entry in entries:
        same, _, related = (part.split(",") for part in entry.partition("="))
        for term in same:
            if key := tuple(map(_singular, words(term))):
                others = (phrase_of(other) for other in (*same, *related) if other != term)
                leads[key] += [phrase for phrase in others if phrase and phrase not in leads[key]]
    index = defaultdict(list)
    for key in sorted(leads, key=len, reverse=True):
        index[key[0]].append((key, leads[key]))
    return dict(index)
