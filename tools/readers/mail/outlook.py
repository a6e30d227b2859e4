"""Outlook's own formats: a .msg file, and the winmail.dat in which it may send a mail's text and files."""

from contextlib import suppress

from tools.errors import LegajoError
from tools.readers.characters import one_line, text_of
from tools.readers.mail.bodies import blocks_text, has_marks, html_text
from tools.readers.mail.letter import Letter, decoded_header, header_time
from tools.readers.mail.threads import read_threads
from tools.readers.material import Material
from tools.readers.options import ReadOptions
from tools.readers.reading import read

TNEF_SIGNATURE = b"\x78\x9f\x3e\x22"

# A sent item has no headers, only these properties.
_PROPERTIES = {"message-id": 0x1035, "references": 0x1039, "in-reply-to": 0x1042}
_COMPRESSED_RTF = 0x1009


def read_msg(name: str, data: bytes, options: ReadOptions) -> list[Material]:
    import oxmsg
    from compressed_rtf import decompress

    found = oxmsg.Message.load(data)
    headers = {key: found.properties.str_prop_value(number) or "" for key, number in _PROPERTIES.items()}
    headers |= {key.lower(): value for key, value in found.message_headers.items()}
    receivers = ", ".join(f'"{one.name}" <{one.email_address}>' for one in found.recipients)
    headers |= {"from": found.sender or "", "subject": found.subject, "to": receivers}
    headers = {key: decoded_header(value) for key, value in headers.items()}
    letter = Letter(headers, header_time(headers) or found.sent_date)
    letter.body = _body(found.body or "", found.html_body or "")
    if not letter.body.strip() and (rtf := found.properties.binary_prop_value(_COMPRESSED_RTF)):
        letter.body = _rtf_text(decompress(rtf), options)
    letter.files = [(one.file_name or "attachment", one.file_bytes or b"") for one in found.attachments]
    return read_threads(name, [letter], options)


def unpack_winmail(letter: Letter, data: bytes, options: ReadOptions) -> None:
    from tnefparse import TNEF

    found = TNEF(data, do_checksum=False)
    html = _text(found.htmlbody)
    letter.body = _body(letter.body.strip() or _text(found.body), html)
    if not letter.body and found.rtfbody:
        letter.body = _rtf_text(found.rtfbody, options)
    for one in found.attachments:
        # The library takes a short name for UTF-8, which Outlook does not write.
        one._name = _text(one._name)
        letter.files.append((one_line(one.long_filename()) or "attachment", one.data))


def _body(plain: str, html: str) -> str:
    return html_text(html) if html and (has_marks(html) or not plain.strip()) else plain


def _text(given: str | bytes | None) -> str:
    return text_of(given.rstrip(b"\0")) if isinstance(given, bytes) and given else str(given or "")


def _rtf_text(data: bytes, options: ReadOptions) -> str:
    with suppress(LegajoError):  # A mail with only attachments has an RTF body with no text.
        return blocks_text(read("body.rtf", data, options)[0].blocks)
    return ""
