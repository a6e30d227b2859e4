"""A draft as an `.eml` file, which a mail program opens as an unsent reply."""

import re
from email import policy
from email.message import EmailMessage
from email.parser import BytesHeaderParser
from email.utils import formataddr, getaddresses

from tools.drafts.conversations import Mail
from tools.drafts.layout import as_plain_text
from tools.readers.mail.letter import Letter, decoded_header

_ENVELOPE = re.compile(rb"^From .*\n", re.MULTILINE)
_ADDRESS = re.compile(r"[\w.+'=-]+@[\w.-]+", re.ASCII)
# A mail with no Message-ID is stored under a digest, which has no @.
_MESSAGE_ID = re.compile(r"[!-;=?-~]+@[!-;=?-~]+")


def to_eml(
    text: str, subject: str, recipient: str | None, mail: Mail | None, original: bytes | None
) -> EmailMessage:
    """`original` is the file that `mail` came in: only that holds its addresses."""
    # Folding a long id would encode it, and mail programs would no longer find its thread.
    message = EmailMessage(policy.SMTP.clone(max_line_length=998))
    message["X-Unsent"] = "1"
    to = _addresses(recipient or "")
    if mail:
        letter = _headers_of(mail, original or b"")
        headers = letter.headers
        answered = headers.get("reply-to") or headers.get("from") if mail.incoming else headers.get("to")
        to = to or _addresses(answered or mail.correspondent)
        subject = f"Re: {letter.subject or mail.subject}"
        if _MESSAGE_ID.fullmatch(mail.message_id):
            thread = filter(_MESSAGE_ID.fullmatch, dict.fromkeys([*letter.earlier, mail.message_id]))
            message["In-Reply-To"] = f"<{mail.message_id}>"
            message["References"] = " ".join(f"<{one}>" for one in thread)
    if to:
        message["To"] = ", ".join(to)
    message["Subject"] = " ".join(subject.split())
    message.set_content(as_plain_text(text), cte="quoted-printable")
    return message


def _headers_of(mail: Mail, original: bytes) -> Letter:
    """The mail's headers, from an .eml file or a mailbox. They are empty for any other file."""
    for part in (one for one in _ENVELOPE.split(original) if mail.message_id.encode() in one):
        raw = BytesHeaderParser().parsebytes(part.removeprefix(b"\xef\xbb\xbf").lstrip()).raw_items()
        letter = Letter({name.lower(): decoded_header(value) for name, value in raw}, None)
        if letter.id == mail.message_id:
            return letter
    return Letter({}, None)


def _addresses(written: str) -> list[str]:
    if written.count("@") == 1 and "<" in written:  # Once decoded, "Muñoz, Ana <…>" has no quotes.
        name, _, address = written.rpartition("<")
        people = [(name.strip('" '), address.strip("> "))]
    else:
        people = getaddresses([written])
    return [formataddr(person) for person in people if _ADDRESS.fullmatch(person[1])]
