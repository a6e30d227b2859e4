"""Connecting a mailbox, and filing its mail."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import Visitor, running_app
from tests.support.dovecot import PASSWORD, dovecot_server
from tests.support.mailboxes import SECRET_KEY, mail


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
