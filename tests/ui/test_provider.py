"""Signing in and out through an OpenID Connect provider, directly and behind a TLS proxy."""

from urllib.parse import parse_qs, urlsplit

import httpx
import pytest
from oidc_provider_mock import User
from playwright.sync_api import expect

from legajo import Legajo
from tests.support.browser import Visitor, chromium, running_app
from tests.support.oidc import QUIET, oidc_provider, person, variables_for
from tests.support.proxy import HOST, tls_proxy
from tests.support.servers import free_port
from tools.settings import Settings

pytestmark = [QUIET, pytest.mark.full]


def at_entra(name, **claims):
    """With the claims of a member's ID token from Entra's v2.0 endpoint."""
    address = f"{name}@firm.example"
    usual = {"tid": "aaaabbbb-0000-cccc-1111-dddd2222eeee", "ver": "2.0", "preferred_username": address}
    return User(sub=name, claims={**usual, "email": address.title(), **claims})


PEOPLE = [person("ada"), at_entra("eva", xms_edov=True), at_entra("gil")]


@pytest.fixture(scope="module")
def browser():
    names = f"MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"
    with chromium(f"--host-resolver-rules={names}", "--no-proxy-server") as browser:
        yield browser


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    legajo = Legajo.open(Settings(workspace=tmp_path_factory.mktemp("office") / "workspace"))
    legajo.configuration.change("region.language", "en")
    legajo.configuration.use_no_model()
    for name in ("ada", "eva", "gil"):
        legajo.accounts.add_user(name, email=f"{name}@firm.example", admin=name == "ada")
    legajo.sources.upload("dock.md", b"# Dock lease\n\nThe dock costs 410 euros a month.")
    yield legajo
    legajo.services.close()


@pytest.fixture(scope="module")
def port():
    """The provider's, which each test starts, or leaves down."""
    return free_port()


@pytest.fixture
def provider(port):
    with oidc_provider(PEOPLE, port) as issuer:
        yield issuer


@pytest.fixture(scope="module")
def app(office, port):
    with running_app(office.services.workspace.folder, **variables_for(f"http://localhost:{port}")) as url:
        yield url


def sign_in(visitor, subject):
    visitor.press("Sign in")
    visitor.press(subject)
    visitor.page.wait_for_url(f"{visitor.url}/**")
    return visitor.settled()


def signed_in_as(visitor):
    return expect(visitor.page.locator(".signed-in .quiet"))


def test_sign_out_ends_the_session_here_and_at_the_provider(browser, app, provider):
    ada = sign_in(Visitor(browser, app).open("sources"), "ada")
    second, cookies = ada.another_tab().open("sources"), ada.page.context.cookies()

    ada.press("Sign out")

    ada.page.wait_for_url(f"{provider}/oauth2/end_session?**")
    told = parse_qs(urlsplit(ada.page.url).query)
    assert told["id_token_hint"] and told["post_logout_redirect_uri"] == [f"{app}/oauth2callback"]
    expect(second.way_in).to_be_visible()
    ada.press("End session")
    expect(ada.way_in).to_be_visible()
    assert ada.page.get_by_role("alert").count() == 0
    ada.page.context.add_cookies(cookies)
    expect(ada.open("sources").way_in).to_be_visible()


def test_a_provider_that_is_down_is_explained_and_does_not_stop_a_sign_out(browser, app, port):
    with oidc_provider(PEOPLE, port):
        ada = sign_in(Visitor(browser, app).open(), "ada")

    ada.press("Sign out")
    expect(ada.way_in.get_by_role("alert")).to_contain_text("You are signed out of Legajo")
    ada.open("sources").press("Sign in")
    expect(ada.way_in.get_by_role("alert")).to_contain_text("is not answering. Try again")

    with oidc_provider(PEOPLE, port):
        assert sign_in(ada, "ada").page.url == f"{app}/sources"


def test_a_denial_is_explained_and_the_link_asked_for_outlasts_it(browser, app, office, provider):
    link = f"?thread={office.as_user('ada').chat.ask('What does the dock cost?', agent='rag').thread}"
    ada = sign_in(Visitor(browser, app).open(link), "Deny")
    expect(ada.way_in.get_by_role("alert")).to_contain_text("did not let you in")

    expect(sign_in(ada, "ada").answers).to_contain_text("410")


def test_a_client_that_the_provider_does_not_know_is_explained(browser, app, port):
    visitor = Visitor(browser, app).open()
    with oidc_provider(PEOPLE, port):
        visitor.press("Sign in")
        answer = httpx.post(visitor.page.url, data={"sub": "ada"}, trust_env=False).headers["location"]

    with oidc_provider(PEOPLE, port, require_client_registration=True):
        visitor.page.goto(answer)

    expect(visitor.way_in.get_by_role("alert")).to_contain_text("how Legajo is registered")
    expect(visitor.way_in.get_by_role("alert")).to_contain_text("invalid_client")


def test_an_answer_meant_for_another_browser_signs_nobody_in(browser, app, provider):
    begun = httpx.get(f"{app}/provider", trust_env=False).headers["location"]
    visitor = Visitor(browser, app)

    visitor.page.goto(httpx.post(begun, data={"sub": "ada"}, trust_env=False).headers["location"])

    expect(visitor.way_in.get_by_role("alert")).to_contain_text("began in another browser")


def test_it_can_be_opened_as_localhost(browser, app, provider):
    visitor = Visitor(browser, app)
    visitor.page.goto(app.replace("127.0.0.1", "localhost"))

    signed_in_as(sign_in(visitor, "ada")).to_have_text("ada")


@pytest.mark.full
def test_entra_lets_in_at_once_someone_whose_address_it_vouches_for(browser, app, provider):
    signed_in_as(sign_in(Visitor(browser, app).open(), "eva")).to_have_text("eva")


@pytest.mark.full
def test_the_identity_in_a_refusal_works_when_pasted(browser, app, provider):
    gil = sign_in(Visitor(browser, app).open(), "gil")
    expect(gil.way_in.get_by_role("alert")).to_contain_text("xms_edov")
    identity = gil.page.locator(".identity").inner_text()
    assert identity == f"{provider}#gil"

    ada = sign_in(Visitor(browser, app).open("people"), "ada")
    ada.unfold("Change a user")
    ada.choose("User to change", "gil")
    expect(ada.page.get_by_label("Their email").first).to_have_value("gil@firm.example")
    ada.settled().fill("Their identity at the provider", identity)
    ada.press("Save")
    expect(ada.page.get_by_text("Saved.")).to_be_visible()

    signed_in_as(sign_in(gil, "gil")).to_have_text("gil")


@pytest.mark.full
def test_the_first_user_is_never_locked_out(browser, provider, tmp_path):
    with running_app(tmp_path / "workspace", LC_ALL="C", **variables_for(provider)) as url:
        first = Visitor(browser, url).open("people")
        first.fill("Login", "ada")
        first.press("Add")
        expect(first.page.get_by_role("alert")).to_contain_text("Give the email")
        first.fill("Email they sign in with", "mistyped@firm.example")
        first.press("Add")
        token = first.page.locator(".secret").inner_text()

        first.press("Sign out")
        expect(sign_in(first, "ada").way_in.get_by_role("alert")).to_contain_text("No user here")
        first.page.get_by_text("Use a token instead").click()
        signed_in_as(first.sign_in(token)).to_have_text("ada")


def test_the_app_works_behind_a_tls_proxy(browser, office, provider, tmp_path):
    port = free_port()
    public, contract = f"https://{HOST}:{port}", tmp_path / "crane.md"
    contract.write_text("# Crane hire\n\nThe crane costs 95 euros an hour.")
    variables = variables_for(provider) | {"LEGAJO_PUBLIC_URL": public}
    with running_app(office.services.workspace.folder, **variables) as app, tls_proxy(tmp_path, port, app):
        ada = Visitor(browser, public, ignore_https_errors=True).open("?from=mail")
        assert ada.page.locator("#token").count() == 0
        token = {"token": office.accounts.create_token("ada")[1]}
        assert "set-cookie" not in httpx.post(f"{app}/sign-in", data=token, trust_env=False).headers

        assert sign_in(ada, "ada").page.url == f"{public}/?from=mail"
        (cookie,) = (one for one in ada.page.context.cookies() if one["name"].startswith("__Host-"))
        assert (cookie["secure"], cookie["httpOnly"], cookie["sameSite"]) == (True, True, "Lax")
        ada.upload(contract)
        expect(ada.ask("What does the crane cost?")).to_contain_text("95")
        ada.press("Options")
        assert b"95 euros" in ada.download("Download")

        second = ada.another_tab().open()
        second.press("Sign out")
        second.press("End session")
        expect(ada.way_in).to_be_visible()
        expect(second.way_in).to_be_visible()
        assert [url for url in ada.requests if url.startswith((app, f"http://{HOST}"))] == []
