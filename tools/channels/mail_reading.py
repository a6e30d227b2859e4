"""Who wrote a mail to Legajo, and what is newly written in it."""

import re
from contextlib import suppress
from email import message_from_bytes, policy
from email.errors import InvalidHeaderDefect
from email.message import EmailMessage
from email.utils import getaddresses
from functools import partial
from mimetypes import guess_type
from typing import Literal

from lxml.html import tostring

from tools.channels.adapter import File, Incoming
from tools.channels.mail_writing import ADDRESS, MESSAGE_ID, proof_in, topic_of
from tools.language.words import fold, words
from tools.readers.characters import tidy
from tools.readers.mail.bodies import html_text
from tools.readers.mail.letter import Letter, people
from tools.readers.mail.mime import part_text, read_letter
from tools.readers.mail.quotations import split_body
from tools.readers.markup.html import parse_html
from tools.readers.material import Message
from tools.readers.options import ReadOptions
from tools.text.asides import without_asides
from tools.text.digest import digest

_AUTOMATIC_HEADERS = {"list-id", "list-post", "list-unsubscribe", "x-autoreply", "x-autorespond"}
_DELIMITER = re.compile(r"^-- \r?$", re.MULTILINE)
# Whole lines that programs and habit put above a signature. Any other line may be a correction, and stays.
_CLOSING = re.compile(
    r"((best|kind|warm) )?regards|best( wishes)?|(yours )?sincerely|cheers|(many )?thanks|thank you"
    r"|(un )?(cordial )?saludos?( cordiales)?|atentamente|un abrazo|(muchas )?gracias( y un saludo)?"
    r"|(sent from|enviado desde) (my |mi )?(iphone|ipad|android|galaxy|outlook (for|para) \w+)"
    r"|(get|obtener) outlook (for|para) \w+( <\S+>)?"
)
_LOGOS = (
    "//img[ancestor::a or ancestor::table or ancestor::*[contains(concat(@id, @class), 'ignature')]]/@src"
)
_LAYOUT = (
    "//table[not(.//th) and (.//img or .//table or .//br or .//a or .//td[count(p | div) > 1])]"
    "/descendant-or-self::*[self::table or self::tbody or self::tr or self::td]"
)
_START = "…"


def read_incoming(data: bytes, own_address: str) -> tuple[Incoming, str] | None:
    """The mail as a message, with its Message-ID. None unless one person wrote it."""
    mime = message_from_bytes(data, policy=policy.default)
    sender = _sender(mime)
    if not sender or sender == own_address:
        return None
    letter = read_letter(data, ReadOptions())
    if _is_automatic(letter, sender):
        return None
    _undo_layout(letter, mime)
    headers, files = letter.headers, letter.files
    proof = proof_in(headers.get("in-reply-to", ""), own_address)
    text, has_quotations = _newly_written(letter, sender)
    if has_quotations and not files and letter.is_forward:
        files = [("forwarded.eml", data)]
    incoming = Incoming(
        id=digest(ascii((sender, letter.id, "message-id" in headers or letter.subject))),
        account=sender,
        conversation=sender,
        is_direct=True,
        # The subject of a reply to Legajo is old, and must not pass for an answer.
        text=text or ("" if proof else letter.subject),
        topic=topic_of(next(filter(MESSAGE_ID.fullmatch, [*letter.earlier, letter.id]), ""), letter.subject),
        files=tuple(File(name, _kind(name), len(one), partial(bytes, one)) for name, one in files),
        proof=proof,
        is_shared=_recipients(mime) != {own_address},
    )
    return incoming, letter.id


def _sender(mime: EmailMessage) -> str | None:
    """Parsed before it is decoded, as a display name may spell out someone else's address."""
    with suppress(ValueError):
        [header] = mime.get_all("From", [])
        [address] = header.addresses
        is_malformed = any(isinstance(defect, InvalidHeaderDefect) for defect in header.defects)
        if not is_malformed and ADDRESS.fullmatch(address.addr_spec):
            return str(address.addr_spec).lower()
    return None


def _recipients(mime: EmailMessage) -> set[str]:
    written = [value for name, value in mime.raw_items() if name.lower() in ("to", "cc", "bcc")]
    return {address.lower() for _, address in getaddresses(written)}


def _is_automatic(letter: Letter, sender: str) -> bool:
    headers = {name: value.lower() for name, value in letter.headers.items()}
    return bool(
        headers.get("auto-submitted", "no") != "no"
        or headers.keys() & _AUTOMATIC_HEADERS
        or headers.get("precedence") in ("bulk", "list", "junk", "auto_reply")
        or headers.get("return-path") == "<>"
        or headers.get("content-type", "").startswith("multipart/report")
        or sender.startswith(("mailer-daemon@", "postmaster@"))
    )


def _newly_written(letter: Letter, sender: str) -> tuple[str, bool]:
    """The sender's own words, and whether the mail also quotes another."""
    name = next(iter(people(letter.headers["from"])), sender)
    # The readers take no first line for a signature, but a mail that asks in its subject has nothing else.
    start = "" if letter.earlier else f"{_START}\n\n"
    # The readers end a mail at dashes only above a card's line, but the standard delimiter always ends it.
    body = _DELIMITER.sub("--\nSignature", letter.body)
    *quoted, own = split_body(Message(name, start + body, letter.id, letter.time), letter.is_reply, True, [])
    lines = [line.rstrip() for line in tidy(without_asides(own.text)).split("\n")]
    names = set(words(f"{name} {sender.partition('@')[0]}".replace(".", " ")))
    while len(lines) > 1 and _is_sign_off(lines[-1], "\n".join(lines[:-1]).strip(), names):
        lines.pop()
    return "\n".join(lines).removeprefix(_START if start else "").strip(), bool(quoted)


def _is_sign_off(line: str, above: str, names: set[str]) -> bool:
    """Whether a last line is blank, a closing formula or the sender's bare name."""
    if not line or not above or above.endswith(":"):
        return not line
    is_name = bool(words(line)) and set(words(line)) <= names
    return is_name or line == "--" or bool(_CLOSING.fullmatch(fold(line).strip(" ,.!")))


def _undo_layout(letter: Letter, mime: EmailMessage) -> None:
    """Signatures are laid out in tables, which the readers take for data, and with logos of any size."""
    if not isinstance(body := mime.get_body(("html",)), EmailMessage):
        return
    root = parse_html(part_text(body))
    shown = {f"<{source.removeprefix('cid:')}>" for source in root.xpath(_LOGOS)}
    logos = [part.get_payload(decode=True) for part in mime.walk() if part.get("Content-ID") in shown]
    letter.files = [(name, content) for name, content in letter.files if content not in logos]
    if (cells := root.xpath(_LAYOUT)) and not mime.get_body(("plain",)):
        for cell in cells:
            cell.tag = "div"
        letter.body = html_text(tostring(root, encoding="unicode"))


def _kind(name: str) -> Literal["photo", "document"]:
    return "photo" if (guess_type(name)[0] or "").startswith("image/") else "document"
