"""Setting a channel up, and linking an account, in Settings."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import Visitor, running_app
from tests.support.telegram import TelegramServer
from tools.channels.setup import TelegramSetup
from tools.settings import Settings

SECRET_KEY = "a phrase for the tests alone"


@pytest.fixture
def settings(tmp_path):
    return Settings(workspace=tmp_path / "workspace", secret_key=SECRET_KEY)


@pytest.fixture
def visitor(browser, legajo):
    """In an app of its own, which can keep a secret."""
    legajo.sources.upload("note.md", b"The rent is 900 euros.")
    with running_app(legajo.folder, LEGAJO_SECRET_KEY=SECRET_KEY) as url:
        yield Visitor(browser, url).open()


@pytest.mark.full
def test_a_person_links_their_account_and_asks_for_a_summary(visitor, legajo):
    visitor.go("Settings", "Channels").unfold("Set up Telegram")
    visitor.press("Check and save", first=True)
    expect(visitor.page.get_by_role("alert")).to_contain_text("Fill in every field.")

    with TelegramServer() as telegram:
        legajo.channels.add(TelegramSetup(token=telegram.token, api_url=telegram.url))
        visitor.tab("Memory")
        visitor.settled().tab("Channels")
        visitor.press("Link my account")
        telegram.say(7, visitor.main.locator("code").inner_text())
        expect(visitor.main).to_contain_text("Your account is linked: 7")
        visitor.choose("Morning summary of your agenda", "00:30")
        expect(visitor.page.get_by_text("Saved.")).to_be_visible()
        assert [link.summary_at for link in legajo.channels.get("telegram").links] == ["00:30"]

        visitor.unfold("Administer")
        visitor.press("Remove the channel")
        visitor.press("Yes, go ahead")
        expect(visitor.page.get_by_text("Channel removed.")).to_be_visible()
    assert legajo.channels.list() == []
