"""A document's pictures and embedded objects: pictures are read by OCR, and the rest listed as unread."""

from collections import Counter
from typing import TYPE_CHECKING

from tools.messages import Text
from tools.readers.characters import one_line
from tools.readers.material import Block, Material

if TYPE_CHECKING:
    from tools.readers.images.pictures import PastedPictures

_NAMED_AT_ONCE = 10
_NAME_CHARS = 80


class EmbeddedObjects:
    def __init__(self) -> None:
        self.unread: list[Text] = []
        self._skipped: Counter[str] = Counter()
        self._seen: set[str] = set()
        self._pictures: PastedPictures | None = None

    def is_new(self, path: str) -> bool:
        """True the first time only, so that a part of the file that is shown many times is read once."""
        is_new = path not in self._seen
        self._seen.add(path)
        return is_new

    def picture(self, data: bytes) -> list[Block]:
        # Imported here: it loads the PDF reader, and most documents have no pictures.
        from tools.readers.images.pictures import PastedPictures

        self._pictures = self._pictures or PastedPictures()
        return self._pictures.blocks(data)

    def skip(self, name: str) -> None:
        self._skipped[one_line(name)[:_NAME_CHARS]] += 1

    def report(self, material: Material) -> Material:
        """`material`, with notes added on what was skipped and on how its pictures were read."""
        material.unread += self.unread
        if self._skipped:
            names = [name + f" ×{times}" * (times > 1) for name, times in self._skipped.items()]
            material.unread.append(
                Text(
                    "Objects or parts that were not read: {names}. If they matter, save the document as PDF,"
                    " or each object as a file, and add that.",
                    names=", ".join(names[:_NAMED_AT_ONCE]) + "…" * (len(names) > _NAMED_AT_ONCE),
                )
            )
        return self._pictures.report(material) if self._pictures else material
