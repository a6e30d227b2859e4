"""Email: a mailbox of Legajo's own, read by IMAP and answered by SMTP. A mail is marked read once safe."""

import logging
import smtplib
import ssl
import threading
from base64 import b64encode
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from functools import partial
from ipaddress import ip_address
from urllib.parse import quote, unquote, urlsplit

from imapclient import SEEN, IMAPClient

from tools.channels import network
from tools.channels.adapter import File, Incoming, Outgoing
from tools.channels.mail_reading import read_incoming
from tools.channels.mail_writing import ADDRESS, write
from tools.channels.network import Refused, Unavailable
from tools.errors import LegajoError
from tools.mailbox import connection
from tools.mailbox.address import parse
from tools.readers.options import MB

log = logging.getLogger(__name__)

POLL_SECONDS = 2.0
MAX_MAIL_BYTES = 50 * MB
_SMTP_PORTS = {"smtps": 465, "smtp": 587}
_REMEMBERED_THREADS = 1000


class MailAdapter:
    """`smtp_url` is `smtps://user@host[:port]`, or `smtp://…` for STARTTLS. The user may be left out."""

    def __init__(self, address: str, imap_url: str, smtp_url: str, password: str) -> None:
        self._address, self._password = _checked(address.strip().lower()), password
        if "@" not in imap_url:
            imap_url = imap_url.replace("://", f"://{quote(self._address)}@", 1)
        self._mailbox = parse(imap_url)[0]
        try:
            url = urlsplit(smtp_url.strip())
            usual_port = _SMTP_PORTS[url.scheme]
            self._host, self._port = (url.hostname or "").encode("idna").decode(), url.port or usual_port
            if not self._host:
                raise ValueError
        except (KeyError, ValueError):
            raise LegajoError(
                "That is not an SMTP server's address. Write it as smtps://smtp.firm.com, or with smtp:// for"
                " STARTTLS."
            ) from None
        self._is_tls, self._user = url.scheme == "smtps", unquote(url.username or "") or self._address
        self._latest: dict[tuple[str, str], str] = {}
        """The Message-ID last received in each thread. After a restart, a reply answers the first."""

    def check(self) -> str:
        with self._imap(), self._smtp():
            return self._address

    def listen(self, receive: Callable[[Incoming], None], stop: threading.Event) -> None:
        network.keep_listening(partial(self._session, receive, stop), stop)

    def send(self, message: Outgoing) -> None:
        receiver = _checked(message.conversation)
        data = write(message, self._address, self._latest.get((receiver, message.topic), ""))

        def hand_over() -> None:
            with self._smtp() as smtp:
                smtp.sendmail(self._address, [receiver], data)

        network.retried(hand_over)

    def show_busy(self, conversation: str) -> None:
        """Mail has no way to show it."""

    def _session(self, receive: Callable[[Incoming], None], stop: threading.Event) -> None:
        with self._imap() as imap:
            while not stop.is_set():
                imap.noop()
                for uid in sorted(imap.search(["UNSEEN", "UNDELETED"])):
                    if stop.is_set():
                        return
                    if incoming := self._read(imap, uid):
                        receive(incoming)
                    imap.add_flags([uid], [SEEN], silent=True)
                stop.wait(POLL_SECONDS)

    def _read(self, imap: IMAPClient, uid: int) -> Incoming | None:
        size = imap.fetch([uid], ["RFC822.SIZE"]).get(uid, {}).get(b"RFC822.SIZE", 0)
        section = "HEADER" if size > MAX_MAIL_BYTES else ""
        data = imap.fetch([uid], [f"BODY.PEEK[{section}]"]).get(uid, {}).get(f"BODY[{section}]".encode())
        try:
            found = read_incoming(data or b"", self._address)
        except Exception as error:  # noqa: BLE001 Anyone can write here, and no mail may hold up the rest.
            log.warning("Mail %s of %s cannot be read: %s", uid, self._address, type(error).__name__)
            return None
        if not found:
            return None
        incoming, self._latest[found[0].account, found[0].topic] = found
        if len(self._latest) > _REMEMBERED_THREADS:
            del self._latest[next(iter(self._latest))]
        if section:
            return replace(incoming, files=(File("mail.eml", "document", size, self._refuse_large_mail),))
        return incoming

    def _refuse_large_mail(self) -> bytes:
        raise network.too_large(self._address, MAX_MAIL_BYTES)

    @contextmanager
    def _imap(self) -> Iterator[IMAPClient]:
        try:
            with connection.connect(self._mailbox, connection.Login(self._password)) as imap:
                imap.select_folder(self._mailbox.folder or "INBOX")
                yield imap
        except connection.Refused as error:
            raise Refused(error.text) from None

    @contextmanager
    def _smtp(self) -> Iterator[smtplib.SMTP]:
        host, trust = self._host, ssl.create_default_context()
        opening = partial(smtplib.SMTP_SSL, context=trust) if self._is_tls else partial(smtplib.SMTP)
        own_name = self._address.partition("@")[2]
        try:
            with closing(opening(host, self._port, own_name, timeout=network.TIMEOUT_SECONDS)) as smtp:
                if not (self._is_tls or _is_local(smtp)):
                    smtp.ehlo()
                    if not smtp.has_extn("starttls"):
                        raise Refused(
                            "{host} offers no encryption, so nothing was sent to it. Try smtps:// in the"
                            " address.",
                            host=host,
                        )
                    smtp.starttls(context=trust)
                self._log_in(smtp)
                yield smtp
                with suppress(OSError):  # The mail was accepted, so a failed goodbye must not send it again.
                    smtp.quit()
        except ssl.SSLCertVerificationError as error:
            raise connection.no_tls(host, error) from None
        except smtplib.SMTPRecipientsRefused as error:
            raise self._failure(*next(iter(error.recipients.values()))) from None
        except smtplib.SMTPResponseException as error:
            raise self._failure(error.smtp_code, error.smtp_error) from None
        except OSError:
            raise Unavailable(host) from None

    def _log_in(self, smtp: smtplib.SMTP) -> None:
        smtp.ehlo()
        mechanisms = smtp.esmtp_features.get("auth", "").upper().split()
        if "PLAIN" in mechanisms:  # smtplib's own login takes only ASCII.
            secret = b64encode(f"\0{self._user}\0{self._password}".encode()).decode()
            code, _ = smtp.docmd("AUTH", f"PLAIN {secret}")
            if code != 235:
                raise smtplib.SMTPAuthenticationError(code, b"")
        elif mechanisms:
            if not (self._user + self._password).isascii():
                raise smtplib.SMTPAuthenticationError(535, b"")
            smtp.login(self._user, self._password)

    def _failure(self, code: int, said: bytes | str) -> LegajoError:
        if code < 500:
            return Unavailable(self._host)
        if code in (530, 534, 535):
            return Refused(
                "{host} refused the sign-in of {user}. Check the password, or sign in again.",
                host=self._host,
                user=self._user,
            )
        reply = said.decode(errors="replace") if isinstance(said, bytes) else said
        return network.rejected(self._host, " ".join([str(code), *reply.split()])[:200])


def _is_local(smtp: smtplib.SMTP) -> bool:
    return bool(smtp.sock and ip_address(smtp.sock.getpeername()[0]).is_loopback)


def _checked(address: str) -> str:
    if not ADDRESS.fullmatch(address):
        raise LegajoError("Write one plain email address, such as legajo@firm.com.")
    return address
