"""The parts of a Word or PowerPoint file (OOXML, Strict too), and the links between them."""

import posixpath
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from urllib.parse import unquote
from zipfile import BadZipFile, ZipFile

from tools.readers.containers.zip_limits import open_package, parse_xml
from tools.readers.images.embedded import EmbeddedObjects
from tools.readers.markup.tree import Element

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
R = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"

_STRICT = re.compile(rb"""(?<==["'])http://purl\.oclc\.org/ooxml/(\w+)/""")
_USUAL = rb"http://schemas.openxmlformats.org/\1/2006/"


class Part:
    def __init__(self, package: ZipFile, path: str, members: dict[str, str]) -> None:
        self._package = package
        self._members = members
        self.path = path
        self.name = posixpath.basename(path)

    @classmethod
    def main(cls, data: bytes) -> "Part":
        package = open_package(data)
        members = {unquote(name).replace("\\", "/").lower(): name for name in package.namelist()}
        for part in cls(package, "", members).of_kind("officeDocument"):
            return part
        raise ValueError("it holds no document")

    def data(self) -> bytes:
        return self._package.read(self._members[self.path.lower()])

    def xml(self) -> Element:
        data = self.data()
        return parse_xml(_STRICT.sub(_USUAL, data) if b"purl.oclc.org/ooxml" in data else data)

    def linked(self, link: str | None) -> "Part | None":
        """The part that a link's id points to. None for a link to something outside the file."""
        return self._links[link][1] if link in self._links else None

    def of_kind(self, *kinds: str) -> list["Part"]:
        return list({part.path: part for kind, part in self._links.values() if kind in kinds}.values())

    @cached_property
    def _links(self) -> dict[str | None, tuple[str, "Part"]]:
        folder = posixpath.dirname(self.path)
        listing = self._at(folder, f"_rels/{self.name}.rels")
        if listing.path.lower() not in self._members:
            return {}
        return {
            link.get("Id"): (
                posixpath.basename(link.get("Type", "")),
                self._at(folder, link.get("Target", "")),
            )
            for link in listing.xml().iter("{*}Relationship")
            if link.get("TargetMode") != "External"
        }

    def _at(self, folder: str, target: str) -> "Part":
        path = posixpath.normpath(posixpath.join("/", folder, unquote(target).replace("\\", "/")))
        return Part(self._package, path.lstrip("/"), self._members)


@contextmanager
def skipping_damage(name: str, embedded: EmbeddedObjects) -> Iterator[None]:
    """A part that is missing or malformed is named as unread, and the rest of the file still goes in."""
    try:
        yield
    except (KeyError, ValueError, OverflowError, SyntaxError, BadZipFile, zlib.error):
        embedded.skip(name)
