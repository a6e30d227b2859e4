"""The entry point, `read`: it hands a file's name and bytes to the reader of its format."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import PurePosixPath
from pkgutil import resolve_name

from tools.errors import LegajoError
from tools.messages import EnglishText, Text, joined
from tools.readers.containers.zip_limits import nesting_level
from tools.readers.material import Material
from tools.readers.options import MAX_FILE_BYTES, MB, ReadOptions, Unreadable

_ReadFunction = Callable[[str, bytes, ReadOptions], list[Material]]

EDITION = 2
"""Raise this when a reader improves: sources stored under an earlier edition are then read again."""

# Readers are named in strings, so that reading a file imports only the libraries of its own format.
_READERS = {
    suffix: f"tools.readers.{reader}"
    for suffixes, reader in {
        ".txt .text": "text:read_text",
        ".md .markdown": "text:read_markdown",
        ".json": "chats.conversation_json:read_json",
        ".pdf": "pdf.document:read_pdf",
        ".docx": "office.word:read_docx",
        ".pptx": "office.slides:read_pptx",
        ".odt": "office.opendocument:read_odt",
        ".rtf": "office.rtf:read_rtf",
        ".html .htm .xhtml": "markup.web_page:read_html",
        ".png .jpg .jpeg .tif .tiff .bmp .webp": "images.pictures:read_image",
        ".eml": "mail.mime:read_eml",
        ".mbox": "mail.mime:read_mbox",
        ".msg": "mail.outlook:read_msg",
        ".p7m": "containers.signed:read_signed",
        ".vtt .srt": "chats.captions:read_captions",
        ".wav .mp3 .m4a .ogg .oga .opus .flac .aac .amr .wma": "chats.audio:read_audio",
        ".zip": "containers.archive:read_zip",
        ".csv .tsv .xlsx .xlsm .xls": "spreadsheets.text:read_spreadsheet",
    }.items()
    for suffix in suffixes.split()
}
SUFFIXES = frozenset(_READERS)
_NAMED_AT_ONCE = 10
_FOR_LLAMAPARSE = frozenset({".pdf", ".docx", ".pptx", ".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp"})


def suffix_of(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def is_recording(name: str) -> bool:
    return _READERS.get(suffix_of(name), "").endswith("read_audio")


def has_llamaparse() -> bool:
    return find_spec("llama_cloud") is not None


def unknown_formats(names: list[str]) -> Text:
    """One sentence on all the files of unknown formats, as a chat's export may hold thousands of videos."""
    more = len(names) - _NAMED_AT_ONCE
    listed = ", ".join(names[:_NAMED_AT_ONCE])
    if more > 0:
        return Text(
            "Not read, as Legajo does not know their format: {listed} and {more} more.",
            listed=listed,
            more=more,
        )
    return Text("Not read, as Legajo does not know their format: {listed}.", listed=listed)


def read(name: str, data: bytes, options: ReadOptions) -> list[Material]:
    """The sources in a file. Raises `LegajoError`, in one line that names the file, if there are none."""
    with errors_named_after(name), nesting_level():
        suffix = suffix_of(name)
        if suffix not in _READERS:
            raise Unreadable("is not in a format that Legajo reads. Save it as PDF, DOCX, XLSX or text.")
        if len(data) > MAX_FILE_BYTES:
            megabytes = MAX_FILE_BYTES // MB
            raise Unreadable(
                "is larger than {megabytes} MB. Split it and add the parts.", megabytes=megabytes
            )
        if not data:
            raise Unreadable("is empty.")
        if options.parser not in (None, "local", "llamaparse"):
            raise Unreadable(
                EnglishText(
                    f'was not read: there is no parser "{options.parser}". Choose local or llamaparse.'
                )
            )
        is_sent = options.parser == "llamaparse" and suffix in _FOR_LLAMAPARSE
        if is_sent and not has_llamaparse():
            raise Unreadable(
                EnglishText(
                    "was not sent to LlamaParse, which needs the `llamaparse` extra. In Legajo's folder:"
                    " pip install '.[llamaparse]'"
                )
            )
        reader: _ReadFunction = resolve_name(
            "tools.readers.llamaparse:read_with_llamaparse" if is_sent else _READERS[suffix]
        )
        found = reader(name, data, options)
        materials = [each for each in found if each.messages or each.blocks]
        if not materials:
            blank = Text("has no text in it.")
            raise Unreadable(joined(" ", [blank, *(why for each in found for why in each.unread)]))
        return materials


@contextmanager
def errors_named_after(name: str) -> Iterator[None]:
    """Turns any failure to read a file into one line that starts with its name."""
    try:
        yield
    except Unreadable as error:
        raise LegajoError(joined(" ", [name, error.text])) from error
    except LegajoError as error:
        raise LegajoError(joined(": ", [name, error.text])) from error
    except Exception as error:
        # Each format's library has its own ways of failing on a damaged file.
        cause = " ".join(str(error).split())[:120] or type(error).__name__
        raise LegajoError(
            "{name} is damaged, or is not what its name says. Save it again and add that.",
            cli="{name} is damaged, or is not what its name says ({cause}). Save it again and add that.",
            name=name,
            cause=cause,
        ) from error
