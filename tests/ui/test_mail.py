"""Connecting a mailbox, and filing its mail."""

import sys

import pytest
from playwright.sync_api import expect

from tests.support.browser import Visitor, running_app
from tests.support.dovecot import PASSWORD, dovecot_server
from tests.support.mailboxes import SECRET_KEY, TokenServer, mail

ON_LOOPBACK = """#!{python}
from dataclasses import replace
from tools.mailbox.oauth import PROVIDERS
from ui.app.connectors import mailbox
from ui.cli.main import main

local = dict(start_url="{url}/devicecode", token_url="{url}/token")
PROVIDERS["microsoft"] = replace(PROVIDERS["microsoft"], **local)
mailbox.PROVIDERS["microsoft"] = "Microsoft 365", "imap://127.0.0.1:{port}"
if __name__ == "__main__":
    main()
"""


@pytest.mark.full
def test_a_mailbox_is_connected_and_its_mail_is_filed_with_one_press(browser, legajo):
    legajo.sources.upload("1.eml", mail(1, subject="<b>Renta</b>"), "olmedo")
    with (
        dovecot_server() as dovecot,
        running_app(legajo.folder, LEGAJO_SECRET_KEY=SECRET_KEY) as url,
    ):
        dovecot.deliver("ana", mail(2, subject="<b>Renta</b>", answers=[1], cc="eva@firm.example"))
        visitor = Visitor(browser, url).open().go("Connectors")
        visitor.unfold("Connect a mailbox")
        visitor.fill("Address or user", "ana")
        visitor.settled().fill("IMAP server", f"imap://127.0.0.1:{dovecot.port}")
        visitor.settled().fill("Password", PASSWORD)
        visitor.press("Connect the mailbox")
        expect(visitor.main).to_contain_text("1 mail")

        visitor.go("Sources", "Mail to file")
        expect(visitor.main).to_contain_text("<b>Renta</b>")
        visitor.press("File in olmedo")

        expect(visitor.main).to_contain_text("No mail to file")
    assert [(one.collection, one.messages) for one in legajo.sources.list()] == [("olmedo", 2)]


@pytest.mark.full
def test_a_sign_in_outlasts_another_screen_and_a_wrong_folder(browser, legajo, tmp_path, monkeypatch):
    legajo.sources.upload("1.eml", mail(1), "olmedo")
    with TokenServer(lasts=True) as provider, dovecot_server(f"{provider.url}/tokeninfo?token=") as dovecot:
        launcher = tmp_path / "launcher"
        launcher.write_text(ON_LOOPBACK.format(python=sys.executable, url=provider.url, port=dovecot.port))
        launcher.chmod(0o700)
        monkeypatch.setattr("tests.support.browser.LEGAJO", launcher)
        provider.user, provider.is_approved = "ana", True
        dovecot.deliver("ana", mail(2))
        with running_app(legajo.folder, LEGAJO_SECRET_KEY=SECRET_KEY) as url:
            visitor = Visitor(browser, url).open().go("Connectors")
            visitor.unfold("Connect a mailbox")
            visitor.main.get_by_text("Microsoft 365").click()
            for label, text in {
                "Application (client) ID": "firm",
                "Address or user": "ana",
                "Folder": "No",
            }.items():
                visitor.settled().fill(label, text)
            visitor.settled().press("Continue")
            expect(visitor.main).to_contain_text("ABCD")

            visitor.go("Sources").go("Connectors").unfold("Connect a mailbox")
            visitor.press("Connect the mailbox")
            expect(visitor.main).to_contain_text("has no folder called No")
            provider.is_approved = False
            visitor.settled().fill("Folder", "")
            visitor.settled().press("Connect the mailbox")

            expect(visitor.main).to_contain_text("1 mail")
            expect(visitor.main).not_to_contain_text("ABCD")
