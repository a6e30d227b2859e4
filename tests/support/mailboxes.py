"""A user's mailbox on Dovecot, mail to put in it, and an OAuth provider on loopback."""

import base64
import datetime as dt
import hashlib
import json
import secrets
import threading
from dataclasses import dataclass
from email.utils import format_datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from legajo import Legajo
from legajo.connectors import runner
from tests.support.dovecot import PASSWORD, Dovecot
from tests.support.files import email
from tests.support.workspaces import messages_of
from tools.mailbox.oauth import DEVICE_GRANT

SECRET_KEY = "a phrase for the tests"
START = dt.datetime(2024, 3, 1, 9, tzinfo=dt.UTC)


def mail(number, body=None, subject=None, answers=(), files=None, **headers):
    """A higher number is a later mail. `answers` has the numbers of its thread so far."""
    earlier = [f"<m{one}@x>" for one in answers]
    replying = {"references": " ".join(earlier), "in_reply_to": earlier[-1]} if earlier else {}
    return email(
        body or f"Texto {number}.",
        files,
        **{"sender": "Luis <luis@olmedo.example>", "to": "ana@firm.example", **replying, **headers},
        subject="Re: " * bool(answers) + (subject or f"Asunto {[*answers, number][0]}"),
        date=format_datetime(START + dt.timedelta(hours=number)),
        message_id=f"<m{number}@x>",
    )


@dataclass
class Mailbox:
    server: Dovecot
    user: str
    legajo: Legajo

    @property
    def url(self):
        return self.server.url(self.user)

    def connect(self, **options):
        self.id = self.legajo.mailboxes.add(self.url, PASSWORD, **options).id
        return self

    def gets(self, *mails, folder="INBOX"):
        self.server.deliver(self.user, *mails, folder=folder)
        return self

    def run(self):
        """One sync, with no wait for embeddings."""
        services = self.legajo.services
        return runner(services).to_the_end(services.connectors.named(self.legajo.scope, self.id))

    def sync(self):
        synced = self.run()
        assert synced.failure is None
        return synced

    @property
    def state(self):
        return self.legajo.connectors.get(self.id)

    def takes_out(self, number, folder="INBOX", to=None):
        with self.server.client(self.user) as client:
            if to and not client.folder_exists(to):
                client.create_folder(to)
            client.select_folder(folder)
            found = client.search(["HEADER", "Message-ID", f"<m{number}@x>"])
            if to:
                client.move(found, to)
            else:
                client.delete_messages(found)
                client.expunge()

    def renumber(self):
        self.server.admin("mailbox", "update", "-u", self.user, "--uid-validity", "7", "INBOX")

    def threads(self, collection=None):
        """The numbers of the mails of each thread in a collection: by default, the private one."""
        found = self.legajo.sources.list(collection or f"~{self.legajo.user}")
        return sorted(
            sorted(int(said.id[1:-2]) for said in messages_of(self.legajo, one.id) if not said.quoted_by)
            for one in found
            if one.kind == "conversation"
        )


class TokenServer(ThreadingHTTPServer):
    """The device and PKCE flows, for `user`. A refresh token works once, unless it `lasts`."""

    def __init__(self, lasts=False):
        super().__init__(("127.0.0.1", 0), _Tokens)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.user, self.is_approved, self.challenge, self.lasts = "", False, "", lasts
        self.refresh_tokens, self.access_tokens = set(), set()
        threading.Thread(target=self.serve_forever, kwargs={"poll_interval": 0.05}, daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def approve(self, url):
        """What a user's consent at this address leads to."""
        asked = dict(parse_qsl(urlsplit(url).query))
        assert (asked["code_challenge_method"], asked["access_type"]) == ("S256", "offline")
        self.challenge = asked["code_challenge"]
        return f"{asked['redirect_uri']}?state={asked['state']}&code=granted&scope={asked['scope']}"

    def answer(self, path, form):
        if path.endswith("/devicecode"):
            assert "offline_access" in form["scope"]
            return {"device_code": "device", "user_code": "ABCD", "verification_uri": self.url, "interval": 0}
        if form["grant_type"] == DEVICE_GRANT and not self.is_approved:
            return {"error": "authorization_pending"}
        proof = hashlib.sha256(form.get("code_verifier", "").encode()).digest()
        is_proved = base64.urlsafe_b64encode(proof).decode().rstrip("=") == self.challenge
        is_valid = {
            DEVICE_GRANT: form.get("device_code") == "device",
            "authorization_code": is_proved
            and form.get("client_secret") == "hush"
            and "redirect_uri" in form,
            "refresh_token": form.get("refresh_token") in self.refresh_tokens,
        }
        if form["client_id"] != "firm" or not is_valid[form["grant_type"]]:
            return {"error": "invalid_grant", "error_description": "Expired or revoked"}
        access, refresh = secrets.token_hex(), secrets.token_hex()
        self.access_tokens.add(access)
        self.refresh_tokens = {refresh, *(self.refresh_tokens if self.lasts else ())}
        return {"access_token": access, "refresh_token": refresh, "token_type": "Bearer", "expires_in": 60}


class _Tokens(BaseHTTPRequestHandler):
    def do_GET(self):
        is_known = self.path.partition("token=")[2] in self.server.access_tokens
        self._send({"email": self.server.user} if is_known else {"error": "invalid_token"})

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["content-length"])).decode()))
        self._send(self.server.answer(self.path, form))

    def _send(self, reply):
        body = json.dumps(reply).encode()
        self.send_response(400 if "error" in reply else 200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
