"""MIME email: .eml files and mbox mailboxes."""

import re
from collections.abc import Iterator
from email import message_from_bytes, policy
from email.message import EmailMessage
from mimetypes import guess_extension

from tools.errors import LegajoError
from tools.readers import progress
from tools.readers.characters import one_line, text_of
from tools.readers.containers.signed import signed_content
from tools.readers.mail.bodies import has_marks, html_text, unflowed
from tools.readers.mail.letter import Letter, decoded_header, header_time
from tools.readers.mail.outlook import TNEF_SIGNATURE, unpack_winmail
from tools.readers.mail.threads import read_threads
from tools.readers.material import Material
from tools.readers.options import MAX_DEPTH, ReadOptions
from tools.readers.reading import errors_named_after

_ENVELOPE = re.compile(rb"^From \S+ .*\d\d:\d\d.*\n|^From - ?.*\n", re.MULTILINE)
_ESCAPED_FROM = re.compile(rb"^>(>*From )", re.MULTILINE)
_ENCODING = "Content-Transfer-Encoding"
_LOGO_BYTES = 30_000


def read_eml(name: str, data: bytes, options: ReadOptions) -> list[Material]:
    return read_threads(name, [read_letter(data, options)], options)


def read_mbox(name: str, data: bytes, options: ReadOptions) -> list[Material]:
    # The standard library's mailbox reads only from a path, and splits at any line that starts with "From ".
    parts = (_ESCAPED_FROM.sub(rb"\1", part) for part in _ENVELOPE.split(_as_mime(data)) if part.strip())
    return read_threads(name, [read_letter(part, options) for part in parts], options)


def _as_mime(data: bytes) -> bytes:
    """The bytes as the parser needs them. A byte order mark or UTF-16, from an editor, hides headers."""
    if data.startswith((b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff")):
        return text_of(data).encode()
    return data if b"\n" in data else data.replace(b"\r", b"\n")


def read_letter(data: bytes, options: ReadOptions) -> Letter:
    progress.advance()
    mime = message_from_bytes(_as_mime(data).lstrip(), policy=policy.default)
    headers = {key.lower(): decoded_header(value) for key, value in mime.raw_items()}
    letter = Letter(headers, header_time(headers))
    _fill(letter, mime, options)
    return letter


def _fill(letter: Letter, mime: EmailMessage, options: ReadOptions, depth: int = 0) -> None:
    for part in _leaves(mime):
        kind, name = part.get_content_type(), part.get_filename()
        try:
            if kind in ("text/plain", "text/html") and not part.is_attachment() and not name:
                letter.body += "\n\n" * bool(letter.body) + _body(part)
            elif kind.endswith("pkcs7-mime") and (name or "smime.p7m") == "smime.p7m" and depth < MAX_DEPTH:
                with errors_named_after("smime.p7m"):
                    inner = message_from_bytes(signed_content(_bytes(part)), policy=policy.default)
                _fill(letter, inner, options, depth + 1)
            elif kind.startswith("application/") and _bytes(part).startswith(TNEF_SIGNATURE):
                with errors_named_after("winmail.dat"):
                    unpack_winmail(letter, _bytes(part), options)
            elif file := _file(part):
                letter.files.append(file)
        except LegajoError as error:
            letter.unread.append(error.text)


def _leaves(part: EmailMessage) -> Iterator[EmailMessage]:
    if part.get_content_maintype() != "multipart" or not part.is_multipart():
        yield part
        return
    parts = [
        leaf for inner in part.iter_parts() if isinstance(inner, EmailMessage) for leaf in _leaves(inner)
    ]
    if part.get_content_subtype() == "alternative":
        # One version of the text is enough, but files may come with only one of them.
        versions = [
            leaf for leaf in parts if leaf.get_content_maintype() == "text" and not leaf.get_filename()
        ]
        plain, html = (
            [leaf for leaf in versions if leaf.get_content_subtype() == kind and part_text(leaf).strip()]
            for kind in ("plain", "html")
        )
        chosen = html if any(has_marks(part_text(leaf)) for leaf in html) else plain or html
        parts = chosen + [leaf for leaf in parts if leaf not in versions]
    yield from parts


def _bytes(part: EmailMessage) -> bytes:
    # The standard library leaves the text encoded if a space follows the encoding's name.
    if (encoding := part.get(_ENCODING, "")) != encoding.strip():
        part.replace_header(_ENCODING, encoding.strip())
    payload = part.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""


def part_text(part: EmailMessage) -> str:
    data, charset = _bytes(part), part.get_content_charset("ascii")
    try:
        # Programs that say Latin-1 mean Windows-1252, which has the euro sign.
        return data.decode("cp1252" if charset == "iso-8859-1" else charset)
    except (LookupError, ValueError):
        return text_of(data)


def _body(part: EmailMessage) -> str:
    if part.get_content_subtype() == "html":
        return html_text(part_text(part))
    flowed, delsp = (str(part.get_param(name, "")).lower() for name in ("format", "delsp"))
    return unflowed(part_text(part), delsp == "yes") if flowed == "flowed" else part_text(part)


def _file(part: EmailMessage) -> tuple[str, bytes] | None:
    kind = part.get_content_type()
    if kind == "message/rfc822" and part.is_multipart():
        return "forwarded.eml", part.get_content().as_bytes()
    data = _bytes(part)
    is_logo = kind.startswith("image/") and not part.is_attachment() and len(data) < _LOGO_BYTES
    if is_logo or not data or kind.endswith("-signature"):
        return None
    return one_line(part.get_filename() or f"attachment{guess_extension(kind) or ''}"), data
