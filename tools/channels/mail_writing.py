"""An answer as a mail, and the marks on it by which a reply is known."""

import html
import re
import secrets
from email import policy
from email.message import EmailMessage
from email.utils import formatdate
from mimetypes import guess_type
from urllib.parse import quote, unquote

from tools.channels.adapter import Outgoing
from tools.channels.formatting import Run, plain, styled, with_links
from tools.language.detection import detect_language
from tools.messages import say
from tools.readers.characters import one_line

ADDRESS = re.compile(r"[\w.+'=&#-]{1,64}@[\w.-]{1,253}", re.ASCII)
MESSAGE_ID = re.compile(r"[!-;=?-~]{1,400}")
_TOPIC = re.compile(rf"(?:<({MESSAGE_ID.pattern})> ?)?(.*)", re.DOTALL)
_LONGEST_SUBJECT = 150
_TAGS = {"bold": "b", "italic": "i", "code": "code"}
# Refolding would encode a long Message-ID, which mail programs then fail to match.
_POLICY = policy.SMTP.clone(refold_source="none", cte_type="7bit")


def topic_of(first_id: str, subject: str) -> str:
    """It holds all that a reply needs, so nothing is lost in a restart."""
    return f"<{first_id or 'unknown'}> {_header_text(subject)[:_LONGEST_SUBJECT]}".strip()


def proof_in(in_reply_to: str, own_address: str) -> str:
    domain = re.escape(own_address.partition("@")[2])
    found = re.match(rf"<legajo\.[0-9a-f]+\.([^<>@\s]+)@{domain}>", in_reply_to)
    return unquote(found[1]) if found else ""


def write(message: Outgoing, own_address: str, answered_id: str = "") -> bytes:
    topic = _TOPIC.fullmatch(message.topic)
    assert topic
    first, subject = topic[1], _header_text(topic[2]) or "Legajo"
    mail = EmailMessage(_POLICY)
    mail["From"], mail["To"] = f"Legajo <{own_address}>", message.conversation
    mail["Subject"], mail["Date"] = f"Re: {subject}" if first else subject, formatdate(localtime=True)
    mail["Auto-Submitted"] = "auto-replied" if first else "auto-generated"
    mail["X-Auto-Response-Suppress"] = "OOF, AutoReply"
    own_id = ".".join(filter(None, ["legajo", secrets.token_hex(6), quote(message.proof, safe="")]))
    mail.set_raw("Message-ID", f"<{own_id}@{own_address.partition('@')[2]}>")
    if first:
        earlier = [f"<{one}>" for one in dict.fromkeys(filter(MESSAGE_ID.fullmatch, [first, answered_id]))]
        mail.set_raw("In-Reply-To", earlier[-1])
        mail.set_raw("References", " ".join(earlier))
    runs = styled(message.markdown)
    if message.buttons:
        labels = [one_line(button.label) for button in message.buttons]
        lead = say(detect_language(" ".join([plain(runs), *labels])), "Reply with one of these:")
        runs.append(Run("\n• ".join([f"\n\n{lead}", *labels])))
    mail.set_content(plain(runs))
    mail.add_alternative(f"<html><body>{''.join(map(_html, with_links(runs)))}</body></html>", "html")
    for name, data in message.files:
        kind, _, subkind = (guess_type(name)[0] or "application/octet-stream").partition("/")
        if kind == "message":  # Such a part may not be encoded.
            kind, subkind = "application", "octet-stream"
        mail.add_attachment(data, kind, subkind, filename=_header_text(name))
    return mail.as_bytes()


def _header_text(text: str) -> str:
    """The standard library decodes `=?…?=` in what it is given, which could hold a line break."""
    return one_line(text).replace("=?", "= ?")


def _html(run: Run) -> str:
    text = re.sub(r"(?<![^ \n]) (?= )", "&nbsp;", html.escape(run.text)).replace("\n", "<br>\n")
    if "link" in run.styles:
        text = f'<a href="{text}">{text}</a>'
    for tag in (tag for style, tag in _TAGS.items() if style in run.styles):
        text = f"<{tag}>{text}</{tag}>"
    return text
