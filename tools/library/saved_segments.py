"""What changing sources has to do with the saved search arrays, which hold their titles and terms."""

from collections.abc import Collection, Sequence

from sqlalchemy import ColumnElement, Connection, delete, select

from tools.storage.database import batches
from tools.storage.tables.segments import segments
from tools.storage.tables.sources import versions


def forget_segments(db: Connection, source_ids: Collection[str]) -> None:
    """Call it before these sources lose any text, or their passages change."""
    holding = select(segments.c.first).join(
        versions, versions.c.id.between(segments.c.first, segments.c.last)
    )
    for some in batches(list(source_ids)):
        if firsts := set(db.scalars(holding.where(versions.c.source.in_(some)))):
            db.execute(delete(segments).where(segments.c.first.in_(firsts)))


def uncovered(ranges: Sequence[tuple[int, int]]) -> list[ColumnElement[bool]]:
    """A condition for each run of versions outside these ranges of ids, which are in order."""
    ends = [0, *(last for _, last in ranges)]
    gaps = [(end + 1, first - 1) for end, (first, _) in zip(ends, ranges, strict=False) if end + 1 < first]
    return [*(versions.c.id.between(*gap) for gap in gaps), versions.c.id > ends[-1]]
