"""Keeping people's work when a source is erased only because others, its heirs, now hold its text.

Answers, drafts, reports and agenda edits come to rest on the heirs, so they go when an heir is erased.
"""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import product
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Table, delete, literal, select, update

from tools.library.identity import CURRENT
from tools.library.vectors import fragment_id
from tools.storage.database import insert_new
from tools.storage.tables.forms import drafts as form_drafts
from tools.storage.tables.matters import agenda_edits
from tools.storage.tables.sources import passages, sources, versions
from tools.storage.tables.text_drafts import text_draft_grounds, text_draft_versions
from tools.storage.tables.threads import grounds, turns
from tools.storage.tables.web import report_sections, report_sources, reports

Heirs = Mapping[str, Sequence[str]]
"""By a source's id, the sources that hold its text."""

_FRAGMENT_FIELDS = ("fragment", "fragments", "path")


def share_work(db: Connection, source: str, heirs: Sequence[str]) -> bool:
    """Make what rests on a source rest on its heirs too. False if no heir is left."""
    living = _living(db, heirs)
    for table, resting in _links(source):
        rows = db.execute(select(table).where(resting)).mappings().all()
        for row, heir in product(rows, living):
            own = {"source": heir.id, "collection": heir.collection} if "source" in row else {"name": heir.id}
            _link(db, table, {**row, **own})
    for edit in _edits(db, source):
        shared = list(dict.fromkeys([*edit.sources, *(heir.id for heir in living)]))
        db.execute(update(agenda_edits).filter_by(id=edit.id), {"sources": shared})
    return bool(living)


def hand_over_work(db: Connection, source: str, heirs: Sequence[str]) -> None:
    """As `share_work`, and then nothing rests on the source, and citations of it lead to the last heir."""
    if not share_work(db, source, heirs):
        return
    heir = _living(db, heirs)[-1]
    links = dict(_links(source))
    rewrite = partial(_rewrite, db, source, heir, _twin_fragments(db, source, heir.id))
    for edit in _edits(db, source):
        rewrite(agenda_edits, agenda_edits.c.id == edit.id, "sources", "fragments")
        if set(edit.sources) <= {source, *heirs}:
            db.execute(update(agenda_edits).filter_by(id=edit.id), {"collection": heir.collection})
    threads = select(grounds.c.thread).where(links[grounds])
    rewrite(turns, turns.c.thread.in_(threads), "result", "waiting", "attached")
    drafts = select(text_draft_grounds.c.draft).where(links[text_draft_grounds])
    rewrite(text_draft_versions, text_draft_versions.c.draft.in_(drafts), "evidence")
    drew_on = select(report_sources.c.report).where(links[report_sources])
    rewrite(reports, reports.c.id.in_(drew_on), "commission")
    rewrite(report_sections, report_sections.c.report.in_(drew_on), "progress")
    rewrite(form_drafts, form_drafts.c.cites, "content")
    for table, resting in links.items():
        db.execute(delete(table).where(resting))


def _living(db: Connection, heirs: Sequence[str]) -> list[Row[Any]]:
    found = db.execute(select(*sources.c["id", "collection"]).where(sources.c.id.in_(heirs)))
    return sorted(found, key=lambda row: heirs.index(row.id))


def _links(source: str) -> list[tuple[Table, ColumnElement[bool]]]:
    """The rows by which erasure finds what drew on a source."""
    named = [
        (one, (one.c.kind == "source") & (one.c.name == source)) for one in (grounds, text_draft_grounds)
    ]
    return [*named, (report_sources, report_sources.c.source == source)]


def _link(db: Connection, table: Table, row: dict[str, Any]) -> None:
    """The work may rest on the heir already. The stronger link stays: cited, or reaching a later turn."""
    insert_new(db, table, [row])
    for name in {"cited", "last"} & {*row} - {*table.primary_key.columns.keys()}:
        same = (key == row[key.name] for key in table.primary_key)
        db.execute(update(table).where(*same, table.c[name] < literal(row[name])), {name: row[name]})


def _edits(db: Connection, source: str) -> list[Row[Any]]:
    return [row for row in db.execute(select(*agenda_edits.c["id", "sources"])) if source in row.sources]


def _twin_fragments(db: Connection, source: str, heir: str) -> dict[str, str]:
    """By the id of each fragment of the source, the heir's that has a passage with the same text."""
    held = select(*passages.c["digest", "version", "fragment"]).join(versions).where(CURRENT)
    old, new = (
        {row.digest: fragment_id(*row[1:]) for row in db.execute(held.where(versions.c.source == one))}
        for one in (source, heir)
    )
    return {fragment: new[text] for text, fragment in old.items() if text in new}


def _rewrite(
    db: Connection,
    source: str,
    heir: Row[Any],
    fragments: Mapping[str, str],
    table: Table,
    chosen: ColumnElement[bool],
    *columns: str,
) -> None:
    """Name the heir in these JSON columns. A fragment's id looks like a number, so its field counts too."""

    def renamed(value: Any, field: str = "") -> Any:
        if isinstance(value, dict):
            moved = {"collection": heir.collection} if value.get("source") == source else {}
            return {name: renamed(moved.get(name, inner), name) for name, inner in value.items()}
        if isinstance(value, list):
            return [renamed(inner, field) for inner in value]
        return (fragments if field in _FRAGMENT_FIELDS else {source: heir.id}).get(value, value)

    for row in db.execute(select(*table.primary_key, *table.c[columns]).where(chosen)).mappings().all():
        stored = {name: row[name] for name in columns}
        if (changed := renamed(stored)) != stored:
            db.execute(update(table).where(*(key == row[key.name] for key in table.primary_key)), changed)
