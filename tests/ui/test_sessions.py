"""A session lasts across refreshes, and ends in every tab and for every file at once."""

import re
import time

import httpx
import pytest
from playwright.sync_api import expect
from sqlalchemy import update
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from legajo import Legajo
from tests.support.browser import Visitor, running_app
from tests.support.files import pdf
from tests.support.scripted_model import Reply, ScriptedModel, name_model
from tests.support.servers import free_port
from tools.settings import Settings
from tools.storage.tables.access import sessions

REDRAW = BackMsg(rerun_script={}).SerializeToString()


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    legajo = Legajo.open(Settings(workspace=tmp_path_factory.mktemp("office") / "workspace"))
    legajo.configuration.change("region.language", "en")
    legajo.configuration.use_no_model()
    legajo.accounts.add_user("ada", admin=True)
    legajo.sources.upload("dock.pdf", pdf(["The dock costs 410 euros a month."]), "docks")
    yield legajo
    legajo.services.close()


@pytest.fixture(scope="module")
def app(office):
    with running_app(office.services.workspace.folder) as url:
        yield url


class Member:
    """A new reader of the docks, with a token and a thread."""

    def __init__(self, office):
        self.name = f"member{len(office.accounts.users())}"
        office.accounts.add_user(self.name)
        office.accounts.grant("docks", self.name, "reader")
        self.token, self.secret = office.accounts.create_token(self.name)
        self.legajo = office.as_user(self.name)
        self.link = f"?thread={self.legajo.chat.ask('What does the dock cost?', agent='rag').thread}"


@pytest.fixture
def ben(office):
    return Member(office)


@pytest.fixture
def tab(browser, app, ben):
    visitor = Visitor(browser, app).open(ben.link).sign_in(ben.secret)
    expect(visitor.answers).to_contain_text("410")
    yield visitor
    visitor.page.context.close()


def cookies_of(visitor):
    return "; ".join(f"{one['name']}={one['value']}" for one in visitor.page.context.cookies())


def fetch(url, cookies=""):
    return httpx.get(url, headers={"Cookie": cookies}, trust_env=False)


def expire(office, ben):
    with office.services.workspace.write() as db:
        db.execute(update(sessions).where(sessions.c.user == ben.name), {"expires": time.time()})


def test_a_token_is_asked_for_once_and_leads_to_the_link_that_was_opened(tab, ben, app):
    assert tab.page.url == f"{app}/{ben.link}"

    tab.page.reload()
    expect(tab.answers).to_contain_text("410")
    expect(tab.another_tab().open("sources").main).to_contain_text("dock")
    (cookie,) = (one for one in tab.page.context.cookies() if one["name"].endswith("session"))
    assert (cookie["httpOnly"], cookie["sameSite"]) == (True, "Lax")
    assert ben.secret not in cookies_of(tab)


@pytest.mark.full
def test_a_session_outlasts_a_restart(browser, office, ben):
    folder, port = office.services.workspace.folder, free_port()
    with running_app(folder, port=port) as url:
        visitor = Visitor(browser, url).open().sign_in(ben.secret)

    with running_app(folder, port=port):
        expect(visitor.open(ben.link).answers).to_contain_text("410")


@pytest.mark.parametrize(
    "end",
    [
        lambda office, ben: office.accounts.revoke_token(ben.token.id),
        lambda office, ben: office.accounts.update_user(ben.name, disabled=True),
        expire,
    ],
    ids=["revoked", "disabled", "expired"],
)
def test_an_untouched_tab_and_its_files_are_closed_when_access_ends(tab, office, ben, end):
    tab.press("Options")
    with tab.page.expect_download() as caught:
        tab.press("Download")
    transcript, cookies = caught.value.url, cookies_of(tab)
    assert "410" in fetch(transcript, cookies).text

    end(office, ben)

    assert fetch(transcript, cookies).status_code == 403
    expect(tab.way_in).to_contain_text("Your session has ended.")
    assert "410 euros" not in tab.page.content()


def socket_of(visitor, resuming=""):
    stream, cookies = visitor.url.replace("http", "ws") + "/_stcore/stream", {"Cookie": cookies_of(visitor)}
    protocols = ["streamlit", "none", resuming] if resuming else None
    return connect(stream, origin=visitor.url, proxy=None, additional_headers=cookies, subprotocols=protocols)


def redraw(socket):
    """Returns the id under which Streamlit keeps the tab's state."""
    socket.send(REDRAW)
    state = None
    while not (told := ForwardMsg.FromString(socket.recv())).HasField("script_finished"):
        state = state or told.new_session.initialize.session_id
    return state


def test_the_very_next_message_of_a_tab_is_refused(tab, office, ben):
    """Reruns, fragments and downloads are all such messages, and none waits for the tab to be noticed."""
    with socket_of(tab) as socket:
        redraw(socket)

        office.accounts.revoke_token(ben.token.id)
        told = set()
        with pytest.raises(ConnectionClosed):
            socket.send(REDRAW)
            while True:
                told.add(ForwardMsg.FromString(socket.recv()).WhichOneof("type"))

    assert told <= {"auth_redirect", "session_status_changed"}


def test_a_tabs_state_is_given_back_only_to_its_own_session(tab, office, browser, app):
    colleague = Visitor(browser, app).open().sign_in(Member(office).secret)
    with socket_of(tab) as socket:
        state = redraw(socket)

    with socket_of(colleague, state) as other, socket_of(tab, state) as same:
        assert redraw(other) != state == redraw(same)


def test_while_sessions_cannot_be_read_nobody_is_let_in_and_nobody_is_signed_out(tab, office, app):
    def rename(old, new):
        with office.services.workspace.write() as db:
            db.exec_driver_sql(f"ALTER TABLE {old} RENAME TO {new}")

    tab.page.get_by_test_id("stChatInputTextArea").fill("Half a question")
    rename("sessions", "unreadable")
    try:
        replies = [fetch(f"{app}/{path}", cookies_of(tab)) for path in ("", "sign-in")]
        with socket_of(tab) as socket, pytest.raises(ConnectionClosed):
            redraw(socket)
    finally:
        rename("unreadable", "sessions")

    assert [(one.status_code, "cannot read" in one.text) for one in replies] == [(503, True)] * 2
    expect(tab.page.get_by_test_id("stChatInputTextArea")).to_have_value("Half a question")


def test_sign_out_ends_every_tab_and_the_cookie_but_not_another_browser(tab, ben, browser, app):
    second, cookies = tab.another_tab().open(ben.link), cookies_of(tab)
    at_home = Visitor(browser, app).open().sign_in(ben.secret)

    tab.press("Sign out")

    expect(tab.way_in).to_be_visible()
    expect(second.way_in).to_be_visible()
    assert fetch(app, cookies).headers["location"].startswith("/sign-in")
    tab.page.go_back()
    assert "410 euros" not in tab.settled().page.content()
    expect(at_home.open(ben.link).answers).to_contain_text("410")
    assert second.sign_in(ben.secret).page.url == f"{app}/{ben.link}"


def test_a_link_to_sign_out_only_offers_it(tab, ben):
    tab.open("sign-out")

    expect(tab.page.get_by_role("button", name="Sign out")).to_be_visible()
    expect(tab.open(ben.link).answers).to_contain_text("410")


def test_a_pictured_page_opens_only_for_the_session_that_was_shown_it(tab, office, browser, app):
    tab.answers.locator(".cite").first.click()
    picture = tab.panel.locator("img")
    expect(picture).not_to_have_js_property("naturalWidth", 0)
    address = picture.evaluate("image => image.src")
    colleague = Visitor(browser, app).open().sign_in(Member(office).secret)
    colleague.ask("/media/" + address.rpartition("/")[2])

    assert fetch(address, cookies_of(tab)).headers["cache-control"] == "no-store"
    assert [fetch(address, cookies).status_code for cookies in ("", cookies_of(colleague))] == [403, 403]


def test_an_answer_under_way_leaves_the_screen_and_goes_on(tab, office, ben):
    with ScriptedModel(otherwise=Reply("The tenant does. " * 2000, drip=0.1)) as model:
        name_model(office.services, model)
        tab.say("And who pays for it?")
        expect(tab.page.locator(".draft")).to_contain_text("The tenant")

        office.accounts.revoke_token(ben.token.id)

        expect(tab.way_in).to_be_visible()
        tab.page.locator("#token").fill(office.accounts.create_token(ben.name)[1])
        tab.press("Sign in")
        expect(tab.page.locator(".draft")).to_contain_text("The tenant")
        tab.answer_to(lambda: tab.press("Stop"))
    office.configuration.use_no_model()


def test_a_download_that_was_drawn_before_a_collection_was_lost_is_refused(tab, office, ben):
    tab.press("Options")
    expect(tab.page.get_by_role("button", name=re.compile("Download$"))).to_be_visible()
    office.accounts.grant("docks", ben.name, None)

    tab.press("Download")

    expect(tab.page.get_by_text("It could not be downloaded.")).to_be_visible()


def test_a_tab_that_slept_hands_nothing_to_the_next_person_at_that_browser(office, ben, browser, app):
    visitor = Visitor(browser, app)
    visitor.page.add_init_script("""
      WebSocket = class extends WebSocket { constructor(...given) { window.socket = super(...given); } };
    """)
    visitor.open("people").sign_in(office.accounts.create_token("ada")[1]).tab("Tokens")
    visitor.press("Create a token")
    secret = visitor.page.locator(".secret").inner_text()
    visitor.page.route("**/_stcore/health", lambda request: request.abort())
    visitor.page.evaluate("socket.close()")
    other = visitor.another_tab().open()
    other.press("Sign out")
    office.accounts.update_user(ben.name, admin=True)
    expect(other.way_in).to_be_visible()
    other.sign_in(ben.secret)

    visitor.page.unroute_all()

    expect(visitor.page.locator(".signed-in")).to_contain_text(ben.name)
    assert secret not in visitor.settled().page.content()


@pytest.mark.parametrize("asked", ["//other.example", "/\\other.example", "https://other.example", "/\t/x"])
def test_signing_in_leads_only_to_the_app(app, ben, asked):
    reply = httpx.post(f"{app}/sign-in", params={"next": asked}, data={"token": ben.secret}, trust_env=False)

    assert re.match(r"/[\w%]", reply.headers["location"])


def test_nothing_is_uploaded_without_a_session(app):
    assert httpx.put(f"{app}/_stcore/upload_file/a/b", content=b"x", trust_env=False).text.startswith(
        "This is not open"
    )
