"""Segments saved in the database, which a new process reads in place of every row that they were made of."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import safetensors.numpy
from sqlalchemy import Connection, Row, delete, exists, insert, select

from tools.context.arrays.growing import Strings, named, within
from tools.context.arrays.reading import in_lots
from tools.context.arrays.segment import MESSAGE_VECTORS, Segment
from tools.context.arrays.versions import Version
from tools.library.saved_segments import uncovered
from tools.library.vocabulary import title_terms
from tools.storage.revision import hold_revision
from tools.storage.tables.segments import segments
from tools.storage.tables.sources import sources, versions

LAYOUT = 1
"""Raise it when a segment's arrays, or how they are worked out, change. Older segments are made again."""
# Fewer passages than this load from their rows in a fraction of a second.
WORTH_SAVING = 5000
# A process describes again each version that changed after its segment was saved.
MOST_CHANGED = 100

_SIZES = select(*versions.c["id", "passages", "indexed_with"]).where(versions.c.passages > 0)


class Range(NamedTuple):
    """Versions by their first and last ids."""

    first: int
    last: int
    is_saved: bool = False
    is_worth_saving: bool = False


class Survey(NamedTuple):
    ranges: list[Range]
    """In order. Between them they have every version."""
    changed: set[str]
    """The sources that have changed since a segment of theirs was saved."""


def survey(db: Connection, embedder: str) -> Survey:
    ours = (segments.c.embedder == embedder) & (segments.c.layout == LAYOUT)
    held = db.execute(select(*segments.c["first", "last", "revision"]).where(ours).order_by("first")).all()
    changed = _changed(db, held)
    saved = [(first, last) for first, last, _ in held if len(changed[first]) <= MOST_CHANGED]
    ranges = [Range(first, last, is_saved=True) for first, last in saved]
    for gap in uncovered(saved):
        found = db.execute(_SIZES.where(gap).order_by(versions.c.id))
        for lot, size in in_lots((row, row.passages) for row in found):
            # Small gaps between saved segments would add up.
            is_large = size >= WORTH_SAVING or (bool(saved) and lot[-1].id < saved[-1][0])
            is_indexed = all(row.indexed_with for row in lot)
            ranges.append(Range(lot[0].id, lot[-1].id, is_worth_saving=is_large and is_indexed))
    return Survey(sorted(ranges), {source for first, _ in saved for source in changed[first]})


def _changed(db: Connection, held: Sequence[Row[Any]]) -> defaultdict[int, list[str]]:
    """By a segment's first version, the sources that changed after it was saved. It reads indexes alone."""
    changed, firsts = defaultdict[int, list[str]](list), [segment.first for segment in held]
    own = segments.c.first <= versions.c.id
    saved_at = select(segments.c.revision).where(own).order_by(segments.c.first.desc()).limit(1)
    # The first condition is the one that an index serves.
    later = sources.c.revision > min((one.revision for one in held), default=0)
    query = (
        select(versions.c.id, sources.c.id)
        .join(sources)
        .where(later, sources.c.revision > saved_at.scalar_subquery())
    )
    for version, source in db.execute(query) if held else ():
        segment = held[bisect_right(firsts, version) - 1]
        changed[segment.first] += [source] * (segment.first <= version <= segment.last)
    return changed


def read(db: Connection, saved: Range, with_message_vectors: bool) -> Segment:
    parts = [segments.c.data, *[segments.c.message_vectors] * with_message_vectors]
    found = db.execute(
        select(*parts).where(segments.c.first == saved.first).execution_options(binary=True)
    ).one()
    return {name: array for data in found for name, array in safetensors.numpy.load(data).items()}


def save(db: Connection, segment: Segment, lot: list[Version], embedder: str, revision: int) -> None:
    """Save a segment that was read at `revision`, unless what it holds may have been erased since."""
    first, last = lot[0].id, lot[-1].id
    later = exists().where(versions.c.id.between(first, last), versions.c.source == sources.c.id)
    if hold_revision(db)[1] > revision or db.scalar(select(later.where(sources.c.revision > revision))):
        return
    words = {*Strings.unpacked(segment["body.words"]), *title_terms({one.source.title for one in lot})}
    db.execute(delete(segments).where(segments.c.first <= last, segments.c.last >= first))
    row = {"first": first, "last": last, "embedder": embedder, "layout": LAYOUT, "revision": revision}
    apart = named(MESSAGE_VECTORS, within(MESSAGE_VECTORS, segment))
    row["data"] = safetensors.numpy.save({name: one for name, one in segment.items() if name not in apart})
    row["message_vectors"] = safetensors.numpy.save(apart)
    db.execute(insert(segments), row | {"words": " ".join(words)})
