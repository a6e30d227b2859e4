"""Reading web pages and PDFs in parallel, through a cache in the workspace."""

import hashlib
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from weakref import WeakValueDictionary

from pydantic import TypeAdapter
from sqlalchemy import delete, select

from tools.readers.material import Material
from tools.storage.database import upsert
from tools.storage.tables.web import web_pages
from tools.storage.workspace import Workspace
from tools.web.download import Downloader
from tools.web.extraction import Extractor
from tools.web.failures import WebFailure
from tools.web.settings import WebSettings

_MATERIAL = TypeAdapter(Material)


class PageReader:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._downloader = Downloader()
        self._extractor = Extractor(workspace)
        self._reading: WeakValueDictionary[str, threading.Semaphore] = WeakValueDictionary()
        self._lock = threading.Lock()

    def close(self) -> None:
        self._extractor.close()

    def read_all(self, urls: Sequence[str], limits: WebSettings) -> dict[str, Material | WebFailure]:
        def outcome(url: str) -> Material | WebFailure:
            try:
                return self.read(url, limits)
            except WebFailure as failure:
                return failure

        with ThreadPoolExecutor(limits.at_once) as pool:
            return dict(zip(urls, pool.map(outcome, urls), strict=True))

    def read(self, url: str, limits: WebSettings) -> Material:
        # With the allowed hosts in the key, a host that is no longer allowed is not served from the cache.
        key = hashlib.sha256(repr((url, limits.allowed_hosts)).encode()).hexdigest()
        now = self._workspace.clock().timestamp()
        stale = web_pages.c.read_at <= now - limits.cache_hours * 3600
        with self._lock:
            reading = self._reading.setdefault(key, threading.Semaphore())
        # Sections that want the same page wait for one download.
        with reading:
            with self._workspace.read() as db:
                if kept := db.scalar(select(web_pages.c.material).where(web_pages.c.key == key, ~stale)):
                    return _MATERIAL.validate_json(kept)
            material = self._extractor.extract(self._downloader.get(url, limits))
            row = {"key": key, "read_at": now, "material": _MATERIAL.dump_json(material).decode()}
            with self._workspace.write() as db:
                db.execute(
                    upsert(db, web_pages).values(row).on_conflict_do_update(index_elements=["key"], set_=row)
                )
                db.execute(delete(web_pages).where(stale))
        return material
