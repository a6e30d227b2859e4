"""An SMTP server on loopback (aiosmtpd), and the people who write to Legajo's mailbox in Dovecot.

with dovecot_server() as dovecot, MailServer(dovecot) as post:
    adapter = MailAdapter(post.address, post.imap_url, post.smtp_url, post.password)
    post.say("ana@firm.example", "Hola")
    post.press("ana@firm.example", post.wait_for_reply("ana@firm.example"), "Sí")

Set `tools.channels.mail.POLL_SECONDS` low to keep a test short.
"""

import ssl
import uuid
from email import message_from_bytes, policy
from email.message import EmailMessage
from email.utils import formatdate, make_msgid
from mimetypes import guess_type

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from tests.support.chats import HANG_UP, Replies, Reply
from tests.support.dovecot import PASSWORD
from tests.support.servers import free_port

UNFOLDED = policy.SMTP.clone(max_line_length=900)


class MailServer(Replies):
    """A person is an address. A reply's `raw` is the mail, and its `topic` is the subject."""

    def __init__(self, dovecot, tls=None):
        """`tls` is "smtps" or "starttls", with Dovecot's certificate."""
        super().__init__()
        self._dovecot, port = dovecot, free_port()
        self.address, self.password = f"legajo-{uuid.uuid4().hex[:6]}@firm.example", PASSWORD
        self.imap_url = dovecot.url(self.address)
        self.smtp_url = (
            f"{'smtps' if tls == 'smtps' else 'smtp'}://{'localhost' if tls else '127.0.0.1'}:{port}"
        )
        self.script = []
        """The next answers to a mail, which keep nothing: HANG_UP, or a line such as "451 Slow down"."""
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        context.load_cert_chain(dovecot.certificate, dovecot.home / "key.pem")
        self._controller = Controller(
            self,
            "127.0.0.1",
            port,
            server_hostname="localhost",
            ready_timeout=60,
            ssl_context=context if tls == "smtps" else None,
            tls_context=context if tls == "starttls" else None,
            authenticator=self._authenticate,
            auth_require_tls=tls == "starttls",
        )

    def __enter__(self):
        self._controller.start()
        return self

    def __exit__(self, *_):
        self._controller.stop()

    def write(self, person, text="", subject="A question", reply_to=None, html=None, headers=None):
        """A mail that is not yet sent. With `html` and no `text`, it has no plain version."""
        mail = EmailMessage(UNFOLDED)
        given = {"From": person, "To": self.address, "Subject": subject, "Date": formatdate()}
        given["Message-ID"] = make_msgid(domain="firm.example")
        if reply_to:
            answered = reply_to.raw
            given["Subject"] = f"Re: {answered['Subject'].removeprefix('Re: ')}"
            given["In-Reply-To"] = answered["Message-ID"]
            given["References"] = f"{answered.get('References', '')} {answered['Message-ID']}".strip()
        for name, value in (given | (headers or {})).items():
            mail[name] = str(value)
        mail.set_content(*((html, "html") if html and not text else (text,)))
        if html and text:
            mail.add_alternative(html, "html")
        return mail

    def say(self, person, text="", **more):
        """Returns the mail, for `redeliver`."""
        return self.deliver(self.write(person, text, **more))

    def send_file(self, person, name, data, caption="", **more):
        mail = self.write(person, caption, **more)
        kind = guess_type(name)[0] or "application/octet-stream"
        mail.add_attachment(data, *kind.split("/"), filename=name)
        return self.deliver(mail)

    def press(self, person, reply, label):
        """Mail has no buttons, so this replies with the label, above a quotation."""
        quoted = "".join(f"> {line}\n" for line in reply.text.splitlines())
        heading = f"On Mon, 4 Jan 2027 at 10:00, Legajo <{self.address}> wrote:"
        return self.say(person, f"{label}\n\n{heading}\n{quoted}", reply_to=reply)

    def deliver(self, mail):
        self._dovecot.deliver(self.address, mail)
        return mail

    redeliver = deliver

    def _authenticate(self, server, session, envelope, mechanism, given):
        is_right = (given.login.decode(), given.password.decode()) == (self.address, self.password)
        return AuthResult(success=is_right, handled=False)

    async def handle_DATA(self, server, session, envelope):
        if not session.authenticated:
            return "530 5.7.0 Authentication required"
        if self.script:
            if self.script[0] == HANG_UP:
                server.transport.abort()
            return self.script.pop(0)
        mail = message_from_bytes(envelope.content, policy=policy.default)
        text = mail.get_body(("plain",)).get_content().replace("\r\n", "\n").strip()
        files = {part.get_filename(): part.get_payload(decode=True) for part in mail.iter_attachments()}
        for receiver in envelope.rcpt_tos:
            self.add_reply(Reply(receiver, text, mail["Subject"], files=files, raw=mail))
        return "250 OK"
