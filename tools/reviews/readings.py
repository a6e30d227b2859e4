"""What there is to read for each row: its document's fragments, and those of its amendments."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from sqlalchemy import select

from tools.context.retriever import Retriever
from tools.library.vectors import fragment_id
from tools.reviews.amendments import Amendments
from tools.reviews.table import Row
from tools.storage.tables.matters import fact_links
from tools.storage.tables.sources import sources, versions
from tools.storage.workspace import Workspace
from tools.text.digest import digest


class Reading(NamedTuple):
    source: str
    collection: str
    own: list[str]
    changes: list[str]
    seen: list[str]
    """The sources of all those fragments."""
    is_whole: bool
    """No part of those sources, such as a scanned page, was left unread when they were added."""
    basis: str
    """Changes whenever the fragments or their dates do."""


class Readings:
    """Keeps them until any source changes. They hold ids, and no text."""

    def __init__(self, workspace: Workspace, retriever: Retriever) -> None:
        self._workspace, self._retriever = workspace, retriever
        self._revision = -1
        self._known: dict[tuple[str, str, tuple[str, ...]], Reading] = {}

    def of(self, rows: Sequence[Row]) -> dict[str, Reading]:
        """By source. One that is gone, or has no text, has no fragments."""
        replacing = self._replacing({row.collection for row in rows})
        keys = [(row.source, row.collection, tuple(sorted(replacing[row.source]))) for row in rows]
        with self._retriever.corpus() as corpus:
            if corpus.revision != self._revision:
                self._revision, self._known = corpus.revision, {}
            within = cache(lambda collection: Amendments(corpus, collection))
            for key in set(keys) - self._known.keys():
                source, collection, later = key
                own, changes = within(collection).fragments(source, later) if len(corpus) else ([], [])
                places = (at for one in (*own, *changes) if (at := corpus.fragment_at(one)) is not None)
                starts = corpus.fragments.starts[list(places)].tolist() if own else []
                seen = {(one := corpus.version_of(row).source).id: one for row in starts}
                is_whole = bool(own) and not any(one.unread for one in seen.values())
                basis = digest(repr((own, changes, [one.date for one in seen.values()])))
                self._known[key] = Reading(
                    source, collection, own, changes, [*(seen or [source])], is_whole, basis
                )
            return {key[0]: self._known[key] for key in keys}

    def _replacing(self, collections: set[str]) -> dict[str, set[str]]:
        """By source, the fragments that replace one of its facts, at once or through later ones."""
        homes = fact_links.join(versions, versions.c.id == fact_links.c.earlier_version).join(sources)
        chosen = select(fact_links, versions.c.source).select_from(homes)
        with self._workspace.read() as db:
            links = db.execute(
                chosen.where(fact_links.c.kind == "replaces", sources.c.collection.in_(collections))
            ).all()
        after, found = defaultdict(list), defaultdict[str, set[str]](set)
        for link in links:
            after[link.earlier].append(link)
        for first in links:
            waiting, met = [first], set()
            while waiting:
                if (link := waiting.pop()).later not in met:
                    met.add(link.later)
                    found[first.source].add(fragment_id(link.later_version, link.later_fragment))
                    waiting += after[link.later]
        return found
