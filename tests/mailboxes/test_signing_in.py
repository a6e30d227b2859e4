"""Connecting a mailbox: addresses, TLS, passwords and OAuth."""

from dataclasses import replace

import pytest

from tests.support.dovecot import PASSWORD
from tests.support.mailboxes import mail
from tests.support.workspaces import holders
from tools.errors import LegajoError, NotAllowed, NotFound
from tools.mailbox import connection, oauth
from tools.mailbox.address import parse
from tools.mailbox.connection import Login, connect
from tools.mailbox.oauth import Grant, NotYet
from tools.web.settings import WebSettings


@pytest.mark.parametrize(
    "url",
    ["http://a:hush@b", "imaps://b", "imaps://a:hush@b:x", "imaps://a%0D%0Ab:hush@b", "imaps://a:hush@["],
)
def test_a_bad_address_is_refused_without_repeating_its_password(url):
    with pytest.raises(LegajoError, match="not a mailbox's address") as refusal:
        parse(url)
    assert "hush" not in str(refusal.value)


@pytest.mark.parametrize("scheme", ["imaps", "imap"])
def test_the_certificate_must_be_trusted_and_name_the_host(dovecot, monkeypatch, scheme):
    class Elsewhere:
        is_loopback = False

    monkeypatch.setattr(connection, "ip_address", lambda _: Elsewhere)

    def version(host):
        port = dovecot.tls_port if scheme == "imaps" else dovecot.port
        with connect(parse(f"{scheme}://ana@{host}:{port}")[0], Login(PASSWORD)) as client:
            return client.socket().version()

    with pytest.raises(LegajoError, match="not trusted"):
        version("localhost")
    monkeypatch.setenv("SSL_CERT_FILE", str(dovecot.certificate))
    with pytest.raises(LegajoError, match="not trusted"):
        version("127.0.0.1")
    assert version("localhost").startswith("TLS")


def test_a_password_is_tried_first_and_is_never_kept_in_clear(ana, legajo):
    with pytest.raises(LegajoError, match="refused the sign-in"):
        ana.legajo.mailboxes.add(ana.url, "wrong")
    assert ana.legajo.connectors.list() == []

    added = ana.legajo.mailboxes.add(ana.url.replace("@", f":{PASSWORD}@"))

    assert added.place == ana.url
    assert holders(legajo, "del buz") == set()
    with pytest.raises(NotFound):
        legajo.mailboxes.map_folder(added.id, "INBOX", "soto")


@pytest.mark.usefixtures("quickly")
def test_a_member_reaches_neither_private_hosts_nor_the_environment(ana, legajo, monkeypatch):
    monkeypatch.setenv("MAIL_PASSWORD", PASSWORD)
    by_variable = ana.gets(mail(1)).connect().url.replace("@", ":${MAIL_PASSWORD}@")
    with pytest.raises(NotAllowed, match="Only an administrator"):
        ana.legajo.mailboxes.add(by_variable)

    legajo.configuration.set(WebSettings())

    assert "private network" in ana.run().failure
    with pytest.raises(NotAllowed, match="private network"):
        ana.legajo.mailboxes.add(f"{ana.url}/INBOX", PASSWORD)
    own = replace(ana, legajo=legajo)
    own.id = legajo.mailboxes.add(by_variable).id
    assert own.sync().added == 1


@pytest.mark.usefixtures("quickly")
@pytest.mark.parametrize("name", ["microsoft", "google"])
def test_oauth_outlasts_replaced_refresh_tokens_and_says_when_it_is_revoked(ana, provider, monkeypatch, name):
    local = {"start_url": f"{provider.url}/devicecode", "token_url": f"{provider.url}/token"}
    monkeypatch.setitem(oauth.PROVIDERS, name, replace(oauth.PROVIDERS[name], **local))
    provider.user, provider.is_approved, mailboxes = ana.user, False, ana.legajo.mailboxes
    application = Grant(name, "firm", "hush" * (name == "google"))

    def signed_in():
        started = mailboxes.begin_sign_in(ana.url, application)
        if name == "google":
            with pytest.raises(LegajoError, match="not the address"):
                mailboxes.finish_sign_in(started, "?code=granted&state=another")
            return mailboxes.finish_sign_in(started, provider.approve(started.url))
        provider.is_approved = False
        with pytest.raises(NotYet):
            mailboxes.finish_sign_in(started)
        provider.is_approved = True
        return mailboxes.finish_sign_in(started)

    ana.id = mailboxes.add(ana.url, signed_in()).id
    assert [ana.gets(mail(number)).sync().added for number in (1, 2)] == [1, 1]
    assert holders(ana.legajo, provider.refresh_tokens.pop()) == set()

    assert "Sign in again" in ana.run().failure
    mailboxes.sign_in_again(ana.id, signed_in())
    assert ana.gets(mail(3)).sync().added == 1
