"""Added CSV and Excel files, as one DuckDB database for each collection."""

import threading
from collections import Counter, defaultdict
from functools import partial
from typing import Any

from sqlalchemy import delete, insert, select

from tools.errors import LegajoError
from tools.library.catalogue import SPREADSHEETS
from tools.scope import Scope
from tools.sql.catalog import Database, Survey, Table
from tools.sql.names import SHEETS_SUFFIX
from tools.storage.tables.databases import sheet_tables
from tools.storage.tables.sources import sources, versions
from tools.storage.workspace import Workspace

READER_VERSION = 3
"""The version of the cell reader. Increase it when reading changes, so that cached tables are rebuilt."""


class SheetDatabases:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._held: dict[str, Database] = {}
        self._reading = threading.Lock()

    def databases(self, scope: Scope) -> list[Database]:
        files: defaultdict[str, list[tuple[str, str, str]]] = defaultdict(list)
        for source, collection, file_name, digest in self._files(scope):
            files[collection].append((source, file_name, f"{digest}/{READER_VERSION}"))
        for emptied in scope.readable - files.keys():
            self._held.pop(emptied, None)
        found = [self._database(collection, sorted(files[collection]), scope) for collection in sorted(files)]
        return [database for database in found if database.survey.tables]

    def _files(self, scope: Scope) -> list[tuple[str, str, str, str]]:
        """The id, collection, file name and digest of each spreadsheet."""
        query = select(sources.c.id, sources.c.collection, sources.c.file, versions.c.original).join(versions)
        query = query.where(
            sources.c.collection.in_(scope.readable),
            sources.c.file.ilike("%.xls%") | sources.c.file.ilike("%._sv"),
            versions.c.superseded_at.is_(None),
            versions.c.original.is_not(None),
        )
        with self._workspace.read() as db:
            return [tuple(row) for row in db.execute(query) if row.file.lower().endswith(SPREADSHEETS)]

    def _database(self, collection: str, files: list[tuple[str, str, str]], scope: Scope) -> Database:
        revision = repr(files)
        if (held := self._held.get(collection)) and held.revision == revision:
            return held
        with self._reading:
            tables = [table for file in files for table in self._tables(*file, scope) if table.columns]
        stored = [table.bare_name for table in tables]
        # Tables that share a name are all renamed, so that a saved query never silently switches table.
        for table, namesakes in zip(tables, map(Counter(stored).get, stored), strict=True):
            table.bare_name += f"_{(table.source or '')[-6:]}" if namesakes != 1 else ""
        load = partial(self._load, list(zip(stored, tables, strict=True)))
        self._held[collection] = database = Database(
            collection + SHEETS_SUFFIX,
            collection,
            "duckdb://",
            Survey(tables=tables),
            revision=revision,
            load=load,
            time_zone=lambda: self._workspace.region.time_zone,
        )
        return database

    def _tables(self, source: str, file_name: str, digest: str, scope: Scope) -> list[Table]:
        """A spreadsheet's tables: from the cache, or else read from its file and cached."""
        workspace, of_source = self._workspace, sheet_tables.c.source == source
        with workspace.read() as db:
            kept = db.scalars(
                select(sheet_tables.c.table).where(of_source, sheet_tables.c.digest == digest)
            ).all()
        if kept:
            return [Table.model_validate(table | {"file": file_name}) for table in kept]

        from tools.library import history
        from tools.sql.sheets.tables import read_tables

        try:
            with workspace.snapshot() as db:
                _, data = history.download(db, history.state(db, scope, source))
            read = read_tables(source, file_name, data, self._workspace.region.day_first)
        except LegajoError:
            # The file was just removed, or holds no table. Either way the other files still answer.
            return []
        with workspace.write() as db:
            db.execute(delete(sheet_tables).where(of_source))
            # Checked again under the write lock, so that a source removed meanwhile is not written back.
            if source in {found[0] for found in self._files(scope)}:
                for table, parquet in read:
                    row = {"source": source, "name": table.bare_name, "digest": digest, "parquet": parquet}
                    db.execute(insert(sheet_tables), row | {"table": table.model_dump(mode="json")})
        return [table for table, _ in read]

    def _load(self, tables: list[tuple[str, Table]]) -> Any:
        from tools.sql.sheets.tables import in_duckdb

        with self._workspace.read() as db:
            parquet = select(sheet_tables.c.parquet)
            return in_duckdb(
                (table.bare_name, data)
                for name, table in tables
                for data in db.scalars(parquet.filter_by(source=table.source, name=name))
            )
