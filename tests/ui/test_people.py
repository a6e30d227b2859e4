"""The People screen, while another administrator works on the same people."""

import pytest
from playwright.sync_api import expect

from legajo import Legajo
from tests.support.browser import Visitor, running_app
from tools.settings import Settings
from tools.storage.audit_log import KINDS
from ui.app.people.audit_log import ACTIONS


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    legajo = Legajo.open(Settings(workspace=tmp_path_factory.mktemp("office") / "workspace"))
    legajo.configuration.change("region.language", "en")
    legajo.accounts.add_user("ada", admin=True)
    for name in ("ben", "eva", "gil", "ivo"):
        legajo.accounts.add_user(name, email=f"{name}@firm.example")
    yield legajo
    legajo.services.close()


@pytest.fixture(scope="module")
def signed_in(browser, office):
    with running_app(office.services.workspace.folder) as url:
        yield Visitor(browser, url).open("people").sign_in(office.accounts.create_token("ada")[1])


@pytest.fixture
def ada(signed_in):
    return signed_in.open("people")


def stored(office, name):
    return next(user for user in office.accounts.users() if user.name == name)


def open_user(ada, name):
    ada.unfold("Change a user")
    ada.choose("User to change", name)
    expect(ada.page.get_by_label("Their email").first).to_have_value(f"{name}@firm.example")
    ada.settled()


def open_collection(ada, name):
    ada.tab("Collections")
    ada.unfold("Change a collection")
    ada.choose("Collection to change", name)
    ada.settled()


def saved(ada):
    ada.press("Save")
    expect(ada.page.get_by_text("Saved.")).to_be_visible()


def test_changes_to_different_details_of_a_user_are_both_kept(ada, office):
    open_user(ada, "ben")
    ada.fill("Their name", "Ben Ortiz")
    office.accounts.update_user("ben", disabled=True, email="ortiz@firm.example")
    office.accounts.add_user("abel")

    saved(ada)

    ben = stored(office, "ben")
    assert (ben.full_name, ben.email, ben.disabled) == ("Ben Ortiz", "ortiz@firm.example", True)
    expect(ada.page.get_by_label("Their email").first).to_have_value("ortiz@firm.example")


def test_a_clash_over_one_detail_saves_nothing_and_loses_nothing(ada, office):
    open_user(ada, "eva")
    ada.fill("Their name", "Eva Ruiz")
    ada.fill("Their email", "mine@firm.example")
    office.accounts.update_user("eva", email="theirs@firm.example")

    ada.press("Save")

    expect(ada.page.get_by_role("alert")).to_contain_text("You typed: Eva Ruiz, mine@firm.example")
    expect(ada.page.get_by_label("Their email").first).to_have_value("theirs@firm.example")
    assert stored(office, "eva").full_name is None
    saved(ada.settled())
    assert (stored(office, "eva").full_name, stored(office, "eva").email) == (
        "Eva Ruiz",
        "theirs@firm.example",
    )


def test_a_user_is_added_although_another_was_meanwhile(ada, office):
    ada.unfold("Add a user")
    ada.fill("Login", "noa")
    office.accounts.add_user("olga")

    ada.press("Add")

    expect(ada.page.get_by_role("cell", name="noa", exact=True)).to_be_visible()
    expect(ada.page.get_by_label("Login", exact=True).first).to_have_value("")


def test_readers_added_by_two_administrators_are_both_kept(ada, office):
    office.accounts.add_collection("docks")
    open_collection(ada, "docks")
    ada.choose("Readers", "gil")
    ada.page.keyboard.press("Escape")
    office.accounts.grant("docks", "ivo", "reader")
    office.accounts.add_collection("archive")

    saved(ada)

    assert {one.name: one.readers for one in office.accounts.collections() if one.readers} == {
        "docks": ["gil", "ivo"]
    }


def test_a_collection_deleted_meanwhile_is_said_to_be_gone(ada, office):
    office.accounts.add_collection("old")
    open_collection(ada, "old")
    ada.choose("Editors", "gil")
    ada.page.keyboard.press("Escape")
    office.accounts.remove_collection("old")

    ada.press("Save")

    expect(ada.page.get_by_role("alert")).to_contain_text("no collection called old")
    assert not any(one.editors for one in office.accounts.collections())


def test_a_token_is_never_made_for_someone_other_than_the_one_chosen(ada, office):
    ada.tab("Tokens")
    ada.choose("For", "ivo")
    office.accounts.update_user("ivo", disabled=True)

    ada.press("Create a token")

    expect(ada.page.get_by_role("alert")).to_contain_text("ivo is disabled")
    assert len(office.accounts.tokens()) == 1


def test_the_audit_log_names_a_source_until_it_is_removed(ada, office):
    (source,) = office.sources.upload("crane.md", b"# Crane hire\n\nIt costs 95 euros an hour.").sources
    ada.tab("Audit log")
    latest = ada.page.get_by_role("row").nth(1)
    expect(latest).to_contain_text("Crane hireGeneralAdded a source")

    office.sources.remove([source])

    ada.open("people").tab("Audit log")
    expect(latest).to_contain_text("Removed a source")
    assert "Crane" not in ada.page.content()
    assert KINDS.keys() <= ACTIONS.keys()
