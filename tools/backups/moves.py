"""Restoring what changed collection since the backup: it goes back only if that narrows access."""

from typing import Any

from sqlalchemy import Connection, Table, delete, select, update

from tools.backups.merge import Merge, is_private_to_another
from tools.backups.report import Kind, counted
from tools.matters.forgetting import move_sources
from tools.reviews.forgetting import drop_rows
from tools.storage.database import batches, insert_new
from tools.storage.tables.access import collections, grants
from tools.storage.tables.databases import databases
from tools.storage.tables.forms import forms
from tools.storage.tables.sources import neighbours, sources, versions
from tools.storage.tables.web import report_sources

_ADMINISTRATORS = ("", "edit")


def keep_moves(merge: Merge) -> None:
    """Keep moved sources, databases and forms where they are. Call it after the grants are settled."""
    rule = _MoveRule(merge)
    _keep_sources_moved(merge, rule)
    _keep_moved(merge, rule, databases, "database")
    _keep_moved(merge, rule, forms, "form")


class _MoveRule:
    def __init__(self, merge: Merge) -> None:
        self._merge = merge
        self._stays: dict[tuple[str, str], bool] = {}

    def stays(self, old: dict[str, Any], now: dict[str, Any]) -> bool:
        """Whether a moved row stays in its present collection, which is then made in the backup too."""
        move = was, here = old["collection"], now["collection"]
        if was == here:
            return False
        if move not in self._stays:
            self._stays[move] = not _rights(self._merge.saved, was) < _rights(self._merge.present, here)
            if self._stays[move]:
                insert_new(self._merge.saved, collections, [{"name": here}])
        return self._stays[move]


def _rights(db: Connection, collection: str) -> set[tuple[str, str]]:
    """Who may read or edit a collection, as pairs of user and right."""
    if collection.startswith("~"):
        return {(collection[1:], "read"), (collection[1:], "edit")}
    given = db.execute(select(grants).filter_by(collection=collection)).all()
    reading = {(row.user, "read") for row in given}
    return reading | {(row.user, "edit") for row in given if row.editor} | {_ADMINISTRATORS}


def _keep_moved(merge: Merge, rule: _MoveRule, table: Table, kind: Kind) -> None:
    saved, present = merge.both(table)
    for name, old in saved.items():
        now = present.get(name)
        if not now and merge.history.touched(old.get("id", name)):
            _warn(merge, name, f"The {kind} {name}", old["collection"])
        if now and merge.history.touched(now.get("id", name)) and rule.stays(old, now):
            merge.put(table, old | {"collection": now["collection"]})
            merge.hold(
                kind, name, f"The {kind} {name} stays in {now['collection']}, not {old['collection']}."
            )


def _keep_sources_moved(merge: Merge, rule: _MoveRule) -> None:
    saved, present = merge.both(sources)
    moved, private = [], 0
    for source, old in saved.items():
        now = present.get(source)
        # An attachment moves with its conversation, and the log names only the conversation.
        if not merge.history.touched(source, old["attached_to"], now["attached_to"] if now else None):
            continue
        if not now:
            _warn(merge, source, f'The source "{old["title"]}" ({source})', old["collection"])
        elif rule.stays(old, now):
            _move(merge.saved, old, now)
            moved.append(source)
            if is_private_to_another(now["collection"], merge.scope):
                private += 1
            else:
                where = f"{now['collection']}, not {old['collection']}"
                merge.hold("source", source, f'The source "{now["title"]}" ({source}) stays in {where}.')
    if private:
        merge.hold("source", None, f"Still among other users' private files: {counted(private, 'source')}.")
    if moved:
        _unlink(merge.saved, moved)


def _warn(merge: Merge, id: str, what: str, collection: str) -> None:
    """Warn that something which an earlier restore dropped is back: its later place and limits are lost."""
    if not is_private_to_another(collection, merge.scope) and id not in merge.recovered:
        merge.notices.append(f"{what} is back in {collection}, without the changes made after the backup.")


def _move(db: Connection, old: dict[str, Any], now: dict[str, Any]) -> None:
    place = {"collection": now["collection"]}
    move_sources(db, [old["id"]], now["collection"])
    drop_rows(db, [old["id"]])
    # The same file may have been there at the time of the backup. Both are kept.
    namesake = update(sources).filter_by(**place, origin=old["origin"], key=old["key"])
    db.execute(namesake.values(key=sources.c.key + "#" + sources.c.id, file_digest=None))
    marks = sorted({*old["corrected"], *now["corrected"]})
    db.execute(update(sources).filter_by(id=old["id"]), place | {"corrected": marks})
    db.execute(update(report_sources).filter_by(source=old["id"]), place)


def _unlink(db: Connection, moved: list[str]) -> None:
    """Drop the moved sources' edges, and detach attachments left behind: neither may cross collections."""
    for some in batches(moved):
        own = select(versions.c.id).where(versions.c.source.in_(some))
        for end in (neighbours.c.version, neighbours.c.other_version):
            db.execute(delete(neighbours).where(end.in_(own)))
        db.execute(update(versions).where(versions.c.source.in_(some)), {"indexed_with": None})
    parents = sources.alias()
    home = select(parents.c.collection).where(parents.c.id == sources.c.attached_to).scalar_subquery()
    db.execute(update(sources).where(sources.c.collection != home), {"attached_to": None})
