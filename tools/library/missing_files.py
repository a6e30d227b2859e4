"""Finding what to prune: the sources whose files have left a folder, and those that only seem to have."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Connection, select

from tools.library import mail_files
from tools.library.folders import files_under
from tools.library.origins import answers_to, is_gone, printable
from tools.library.report import Failure, ImportReport
from tools.messages import EnglishText
from tools.scope import Scope
from tools.storage.tables.sources import sources


class SourceFile(NamedTuple):
    """A source, and a file that it came from."""

    id: str
    collection: str
    origin: str
    corrected: list[str]
    unread: list[str]
    is_held: bool | None
    """For a thread of mail, whether that file held it when it was last read."""

    @property
    def file(self) -> tuple[str, str]:
        return self.id, self.origin


def stored_under(
    db: Connection, scope: Scope, places: Sequence[Path], collection: str | None
) -> list[SourceFile]:
    """The sources that came from these files and folders."""
    files = mail_files.files(db)
    columns = (sources.c[name] for name in ("id", "collection", "origin", "corrected", "unread"))
    found = (
        SourceFile(row.id, row.collection, origin, row.corrected, row.unread, is_held)
        for row in db.execute(select(*columns).where(sources.c.collection.in_(scope.editable)))
        if collection is None or answers_to(row, collection)
        for origin, is_held in (files[row.id].items() if row.id in files else [(row.origin, None)])
    )
    return [one for one in found if any(_is_in(one, place) for place in places)]


def vanished(stored: Sequence[SourceFile], added: ImportReport) -> list[SourceFile]:
    """The stored sources that were not found when their files were added again."""
    found, failed = set(added.sources), {failure.path for failure in added.failed}
    read = {(row.collection, row.origin) for row in stored if row.id in found}
    # A part that could not be read this time may well be there still.
    read -= {(row.collection, row.origin) for row in stored if row.id in found and row.unread}

    def has_left(row: SourceFile) -> bool:
        if row.is_held is not None:
            return not row.is_held or is_gone(row.origin)
        return row.id not in found and ((row.collection, row.origin) in read or is_gone(row.origin))

    return [row for row in stored if row.origin not in failed and has_left(row)]


def emptied(
    gone: Sequence[SourceFile],
    before: Collection[SourceFile],
    places: Sequence[Path],
    or_missing: bool = False,
) -> dict[Path, list[SourceFile]]:
    """By folder, those of `gone` whose folder is empty or lost every file, as if its drive were unmounted.

    With `or_missing`, so too those whose folder is no longer there.
    """
    lost = {row.file for row in gone if is_gone(row.origin)}
    is_empty = cache(lambda folder: (or_missing or folder.is_dir()) and not any(files_under(folder, [])))
    folders = defaultdict(list)
    for place in places:
        has_lost_all = all(row.file in lost for row in before if _is_in(row, place))
        for row in gone:
            if row.file in lost and _is_in(row, place):
                inner = (one for one in Path(row.origin).parents[::-1] if one.is_relative_to(place))
                if folder := place if has_lost_all else next(filter(is_empty, inner), None):
                    folders[folder].append(row)
    return folders


def whole_or_mails(db: Connection, gone: Sequence[SourceFile]) -> tuple[list[str], dict[str, set[str]]]:
    """What to erase: the sources with no file left, and for other threads the mails with no file left."""
    whole, partly = [], {}
    for source, origins in by_source(gone).items():
        lost, has_others = mail_files.only_in(db, source, origins)
        if not has_others:
            whole.append(source)
        elif lost:
            partly[source] = lost
    return whole, partly


def by_source(gone: Sequence[SourceFile]) -> dict[str, list[str]]:
    origins = defaultdict(list)
    for row in gone:
        origins[row.id].append(row.origin)
    return origins


def refusal(folder: Path, count: int) -> Failure:
    name, kept = printable(folder), "Its source was" if count == 1 else f"Its {count} sources were"
    return Failure(
        name,
        EnglishText(
            f"{name} has none of the files that were added from it, as when a drive is not mounted."
            f" {kept} kept. If the files are gone for good, prune again with --force."
        ),
    )


def _is_in(source: SourceFile, place: Path) -> bool:
    return Path(source.origin).is_relative_to(printable(place))
