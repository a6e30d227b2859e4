"""Restoring removals: what was removed since the backup stays removed, unless the user asks for it."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import Connection, Table, delete, select, update

from tools.backups.merge import Merge, is_private_to_another, rows_of
from tools.backups.passwords import database_secret, secret_section
from tools.backups.report import Item, Kind, counted
from tools.errors import NotFound
from tools.library.erasure import erase, erase_mails
from tools.messages import EnglishText
from tools.scope import Scope
from tools.storage.database import batches
from tools.storage.preferences import Region, chosen_in
from tools.storage.tables.databases import databases, saved_queries
from tools.storage.tables.forms import forms
from tools.storage.tables.reviews import reviews
from tools.storage.tables.sources import mail_files, sources
from tools.storage.tables.text_drafts import text_drafts
from tools.storage.tables.threads import threads
from tools.storage.tables.web import reports
from tools.storage.threads import redact_turns


@dataclass(frozen=True)
class ToRecover:
    """The removed things that the user asks to recover, as subjects of the audit log."""

    every_source: bool
    subjects: frozenset[str]

    @classmethod
    def of(cls, saved: Connection, scope: Scope, every_source: bool, names: Collection[str]) -> "ToRecover":
        """Each name is a source's id, title or file name, or a database's or a form's name."""
        columns = sources.c.id, sources.c.title, sources.c.file, sources.c.collection
        known: list[tuple[str, ...]] = [
            (row.id, row.title, row.file)
            for row in saved.execute(select(*columns))
            if not is_private_to_another(row.collection, scope)
        ]
        known += [tuple(row) for row in saved.execute(select(databases.c.id, databases.c.name))]
        known += [(name,) for name in saved.scalars(select(forms.c.name))]
        subjects = set()
        for name in names:
            found = {one[0] for one in known if name.casefold() in map(str.casefold, one)}
            if not found:
                raise NotFound(
                    EnglishText(
                        f"The backup has no source, database or form called {name}. Nothing was changed;"
                        " check the name, or try an earlier backup."
                    )
                )
            subjects |= found
        return cls(every_source, frozenset(subjects))


def keep_sources_erased(merge: Merge, wanted: ToRecover) -> None:
    saved, present = merge.both(sources)
    removed, doomed, private = merge.history.removed("remove", "recover source"), [], 0
    for source, old in saved.items():
        if source not in removed or source in present:
            continue
        what = f'The source "{old["title"]}" ({source}, in {old["collection"]})'
        if is_private_to_another(old["collection"], merge.scope):
            # Never recovered, as the user who restores could not erase it again.
            doomed.append(source)
            private += 1
        elif wanted.every_source or source in wanted.subjects:
            _recover(merge, "source", source, what)
        else:
            doomed.append(source)
            merge.hold("source", source, f"{what} stays erased.", recoverable=True)
    if private:
        merge.hold("source", None, f"Still erased: {counted(private, 'private file')} of other users.")
    if doomed:
        erase(merge.saved, merge.scope.user, doomed, {})


def keep_mails_pruned(merge: Merge, wanted: ToRecover) -> None:
    pruned = merge.history.removed("prune").keys() - wanted.subjects
    saved, present = merge.both(sources) if pruned and not wanted.every_source else ({}, {})
    doomed = {}
    for source in sorted(pruned & saved.keys() & present.keys()):
        held = select(mail_files.c.mail).where(mail_files.c.source == source)
        if lost := set(merge.saved.scalars(held)) - set(merge.present.scalars(held)):
            doomed[source] = lost
            what = f'The mails pruned from "{saved[source]["title"]}" ({source}) stay erased.'
            merge.hold("source", source, what, recoverable=True)
    if doomed:
        erase_mails(merge.saved, merge.scope.user, doomed, {}, chosen_in(merge.saved).get(Region))


def keep_databases_disconnected(merge: Merge, wanted: ToRecover) -> None:
    saved, present = merge.both(databases)
    removed = merge.history.removed("disconnect database", "recover database")
    for name, old in saved.items():
        if old["id"] not in removed or name in present:
            continue
        what = f"The database {name} (in {old['collection']})"
        if old["id"] in wanted.subjects:
            _recover(merge, "database", name, what, subject=old["id"])
        else:
            merge.saved.execute(delete(saved_queries).filter_by(database=name))
            merge.saved.execute(delete(databases).filter_by(name=name))
            merge.keep_preference(secret_section(database_secret(name)))
            merge.hold("database", name, f"{what} stays disconnected.", recoverable=True)


def keep_forms_removed(merge: Merge, wanted: ToRecover) -> None:
    saved, present = merge.both(forms)
    removed = merge.history.removed("remove form", "recover form")
    for name, old in saved.items():
        if name not in removed or name in present:
            continue
        what = f"The form {name} (in {old['collection']})"
        if name in wanted.subjects:
            _recover(merge, "form", name, what)
        else:
            merge.saved.execute(delete(forms).filter_by(name=name))
            merge.hold("form", name, f"{what} stays removed.", recoverable=True)


def keep_queries_removed(merge: Merge) -> None:
    saved, present = merge.both(saved_queries)
    for query in sorted((saved.keys() - present.keys()) & merge.history.removed("remove query").keys()):
        merge.saved.execute(delete(saved_queries).filter_by(id=query))
        merge.hold("query", query, f"The saved query {query} of {saved[query]['database']} stays removed.")


def keep_reviews_deleted(merge: Merge) -> None:
    removed = merge.history.removed("delete review")
    owners = {
        review: old["user"] for review, old in rows_of(merge.saved, reviews).items() if review in removed
    }
    _delete_own(merge, "review", reviews, owners)
    # A filling that was under way, then or now, must store nothing in the restored table.
    merge.saved.execute(update(reviews), {"holder": None, "leased_until": 0})


def keep_threads_deleted(merge: Merge) -> None:
    removed = merge.history.removed("delete thread")
    # Clients choose a thread's id, so the deleted thread may have been an earlier one with the same id.
    owners = {
        thread: old["owner"]
        for thread, old in rows_of(merge.saved, threads).items()
        if thread in removed and removed[thread]["at"] >= old["created"]
    }
    _delete_own(merge, "thread", threads, owners)


def keep_reports_deleted(merge: Merge) -> None:
    removed = merge.history.removed("delete report")
    owners = {
        report: old["user"] for report, old in rows_of(merge.saved, reports).items() if report in removed
    }
    _delete_own(merge, "report", reports, owners)
    redact_turns(merge.saved, "report", sorted(owners))


def keep_drafts_deleted(merge: Merge) -> None:
    removed = merge.history.removed("delete draft")
    owners = {
        draft: old["owner"] for draft, old in rows_of(merge.saved, text_drafts).items() if draft in removed
    }
    _delete_own(merge, "draft", text_drafts, owners)


def _delete_own(merge: Merge, kind: Kind, table: Table, owners: dict[str, str]) -> None:
    """Delete threads or reports. They are private to their owners, so the report only counts them."""
    for some in batches(list(owners)):
        merge.saved.execute(delete(table).where(table.c.id.in_(some)))
    for owner, count in sorted(Counter(owners.values()).items()):
        merge.hold(kind, None, f"Still deleted: {counted(count, kind)} of {owner}.")


def _recover(merge: Merge, kind: Kind, id: str, what: str, subject: str | None = None) -> None:
    merge.history.record(merge.scope.user, f"recover {kind}", subject or id)
    merge.recovered[id] = Item(kind=kind, id=id, text=f"{what} is back, as the backup has it.")
