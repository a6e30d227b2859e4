import httpx
import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from legajo import Legajo
from tests.support.browser import Visitor, running_app
from tests.support.oidc import QUIET, oidc_provider, person, variables_for
from tests.support.servers import free_port
from tools.errors import LegajoError, NotAllowed
from tools.settings import Settings
from ui.app.launch import check

OIDC = {"oidc_issuer": "http://127.0.0.1:1", "oidc_client_id": "legajo", "oidc_client_secret": "secret"}
PUBLIC = {"public_url": "https://legajo.firm.example"}


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    legajo = Legajo.open(Settings(workspace=tmp_path_factory.mktemp("office") / "workspace"))
    legajo.configuration.change("region.language", "en")
    legajo.configuration.use_no_model()
    legajo.accounts.add_user("ada", email="ada@firm.example", admin=True)
    legajo.sources.upload("dock.md", b"# Dock lease\n\nThe dock costs 410 euros a month.", "docks")
    legajo.sources.upload("merger.md", b"# Merger plan\n\nThe merger closes in May.", "board")
    yield legajo
    legajo.services.close()


@pytest.fixture(scope="module")
def app(office):
    people = [person("ada"), person("ben"), person("ben", verified=False, sub="impostor")]
    with (
        oidc_provider(people) as issuer,
        running_app(office.services.workspace.folder, **variables_for(issuer)) as url,
    ):
        yield url


def signed_in(browser, app, subject):
    visitor = Visitor(browser, app).open("sources")
    assert visitor.page.get_by_text("Merger plan").count() == 0
    visitor.press("Sign in")
    visitor.press(subject)
    visitor.page.wait_for_url(f"{app}/**")
    return visitor.settled()


@QUIET
def test_people_sign_in_and_see_only_what_an_administrator_gives_them(browser, app, office):
    ada = signed_in(browser, app, "ada").go("People")
    ada.unfold("Add a user")
    ada.fill("Login", "ben")
    ada.fill("Email they sign in with", "ben@firm.example")
    ada.press("Add")
    expect(ada.page.get_by_role("cell", name="ben@firm.example")).to_be_visible()
    ada.tab("Collections")
    ada.unfold("Change a collection")
    ada.choose("Collection to change", "docks")
    ada.choose("Readers", "ben")
    ada.page.keyboard.press("Escape")
    ada.press("Save")
    ada.tab("Tokens")
    ada.press("Create a token")
    assert office.accounts.authenticate(ada.page.locator(".secret").inner_text()) == "ada"

    expect(signed_in(browser, app, "impostor").page.get_by_role("alert")).to_contain_text("No user here")

    ben = signed_in(browser, app, "ben").go("Sources")
    expect(ben.main).to_contain_text("Dock lease")
    expect(ben.main).not_to_contain_text("Merger plan")
    assert ben.go("Settings").page.get_by_role("tab").all_inner_texts() == [
        "Databases",
        "Forms",
        "Outlines",
        "Memory",
        "Channels",
    ]
    expect(ben.open("people").page.get_by_role("alert")).to_contain_text("Only an administrator")
    hers = office.as_user("ada").chat.ask("When does the merger close?").thread
    expect(ben.open(f"?thread={hers}").page.get_by_role("alert")).to_be_visible()
    assert "merger" not in ben.page.content().lower()

    office.accounts.update_user("ben", disabled=True)
    expect(ben.way_in).to_contain_text("Your session has ended.")
    ben.press("Sign in")
    ben.press("ben")
    expect(ben.way_in.get_by_role("alert")).to_contain_text("Your user is disabled")
    assert "Dock lease" not in ben.page.content()


@pytest.mark.full
def test_whoever_adds_the_first_user_stays_in_and_others_need_a_token(browser, tmp_path):
    with running_app(tmp_path / "workspace", LC_ALL="C") as url:
        first, other = Visitor(browser, url).open("people"), Visitor(browser, url).open()
        first.fill("Login", "ada")
        first.press("Add")
        token = first.page.locator(".secret").inner_text()

        expect(first.open("people").page.get_by_role("cell", name="ada")).to_be_visible()
        expect(other.way_in).to_be_visible()
        expect(other.sign_in("lgj_wrong").page.get_by_role("alert")).to_contain_text("unknown")
        other.sign_in(token).press("Sign out")
        other.way_in.get_by_text("ES", exact=True).click()
        expect(other.page.get_by_role("button", name="Iniciar sesión")).to_be_visible()
        expect(other.sign_in(token).page.get_by_role("button", name="Cerrar sesión")).to_be_visible()


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example"},
        {"Origin": "https://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "iframe"},
    ],
)
def test_it_serves_no_other_website(app, headers):
    assert httpx.get(app, headers=headers, trust_env=False).status_code == 403


def test_its_socket_opens_only_for_its_own_page(app):
    stream = app.replace("http", "ws") + "/_stcore/stream"
    with connect(stream, origin=app, proxy=None):
        pass
    with pytest.raises(InvalidStatus):
        connect(stream, origin="http://127.0.0.1:1", proxy=None)


@pytest.mark.parametrize(
    ("address", "given", "users"),
    [
        ("0.0.0.0", {}, False),
        ("0.0.0.0", PUBLIC, True),
        ("0.0.0.0", OIDC, True),
        ("0.0.0.0", OIDC | PUBLIC, False),
        ("127.0.0.1", PUBLIC, False),
    ],
)
def test_beyond_loopback_it_refuses_before_listening_unless_people_sign_in(tmp_path, address, given, users):
    legajo = Legajo.open(Settings(workspace=tmp_path / "workspace", **given))
    if users:
        legajo.accounts.add_user("ada")

    with pytest.raises(NotAllowed, match="needs sign-in"):
        check(legajo, address, free_port())


def test_beyond_loopback_it_refuses_to_start_when_nobody_could_sign_in(tmp_path):
    legajo = Legajo.open(Settings(workspace=tmp_path / "workspace", **OIDC, **PUBLIC))
    legajo.accounts.add_user("ada", admin=True)

    with pytest.raises(NotAllowed, match="no enabled user has an email"):
        check(legajo, "127.0.0.1", free_port())
    legajo.accounts.update_user("ada", email="ada@firm.example")
    assert check(legajo, "127.0.0.1", free_port()) == PUBLIC["public_url"]


def test_a_port_in_use_is_one_sentence(legajo, app):
    with pytest.raises(LegajoError, match="--port"):
        check(legajo, "127.0.0.1", int(app.rpartition(":")[2]))
