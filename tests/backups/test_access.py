"""A restore gives nobody back what was taken from them, and says what it held back."""

import json

import pytest

from tests.support.files import email
from tests.support.office import LEASE, LEAVE, add_database, add_forms
from tests.support.workspaces import rows_in
from tools.errors import LegajoError, NotAllowed
from tools.library.corrections import Correction
from tools.models.choice import ModelSettings
from tools.web.settings import WebSettings


@pytest.fixture
def accounts(legajo):
    accounts = legajo.accounts
    accounts.add_user("ana", email="ana@firm.example", identity="idp#ana")
    accounts.add_user("ben")
    for collection in ("olmedo", "partners"):
        accounts.add_collection(collection)
        accounts.grant(collection, "ana", "editor")
    accounts.grant("olmedo", "ben", "reader")
    return accounts


def held(restored):
    return [item.text for item in restored.held_back]


def test_a_restore_with_nothing_done_since_has_nothing_to_say(legajo, accounts, back_up, restore, tmp_path):
    add_database(legajo, tmp_path)
    add_forms(legajo)
    legajo.memory.add("I sit in Burgos.")

    restored = restore(back_up())

    assert (restored.held_back, restored.recovered, restored.secrets, restored.notices) == ([], [], [], [])


def test_revoked_tokens_and_disabled_users_stay_so(legajo, accounts, back_up, restore):
    (stolen, secret), (_, kept), (_, bens) = (accounts.create_token(user) for user in ("ana", "ana", "ben"))
    saved = back_up()
    accounts.revoke_token(stolen.id)
    accounts.update_user("ben", disabled=True)

    for _ in range(2):
        assert held(restore(saved)) == ["ben stays disabled.", f"The token {stolen.id} of ana stays revoked."]
        for refused in (secret, bens):
            with pytest.raises(NotAllowed):
                accounts.authenticate(refused)
        assert accounts.authenticate(kept) == "ana"


def test_the_audit_log_loses_nothing_and_repeats_nothing(accounts, back_up, restore):
    saved = back_up()
    accounts.update_user("ben", disabled=True)
    before = accounts.audit()

    restore(saved)

    latest, *earlier = accounts.audit()
    assert (latest.action, earlier) == ("restore", before)
    accounts.add_collection("later")
    assert accounts.audit()[0].subject == "later"


def test_rights_that_were_taken_stay_taken_and_those_given_since_are_undone(
    legajo, accounts, back_up, restore
):
    accounts.update_user("ana", admin=True)
    saved = back_up()
    accounts.update_user("ana", admin=False)
    accounts.grant("olmedo", "ana", "reader")
    accounts.grant("olmedo", "ben", None)
    accounts.remove_collection("partners")
    accounts.update_user("ben", admin=True)

    assert held(restore(saved)) == [
        "ana stays without an administrator's rights.",
        "ana stays a reader of olmedo, not an editor.",
        "ana stays without access to partners.",
        "ben stays without access to olmedo.",
    ]
    ana, ben = (legajo.as_user(user).scope for user in ("ana", "ben"))
    assert (ana.admin, ana.readable, ana.editable) == (False, {"olmedo", "~ana"}, {"~ana"})
    assert (ben.admin, ben.readable) == (False, {"~ben"})


def test_a_sign_in_or_an_address_that_changed_hands_does_not_go_back(accounts, back_up, restore):
    saved = back_up()
    accounts.update_user("ana", email="ana.ruiz@firm.example", identity="idp#new")
    accounts.add_user("abe", email="ana@firm.example")

    restored = restore(saved)

    assert [(user.name, user.email, user.identity) for user in accounts.users()] == [
        ("abe", "ana@firm.example", None),
        ("ana", "ana.ruiz@firm.example", "idp#new"),
        ("ben", None, None),
    ]
    assert "ana keeps their present email address and sign-in." in held(restored)


def test_a_backup_from_before_the_first_user_does_not_open_the_workspace(legajo, back_up, restore):
    saved = back_up()
    legajo.accounts.add_user("eva", admin=True)

    (told,) = held(restore(saved))

    assert legajo.accounts.users_exist()
    assert [(user.disabled, user.admin) for user in legajo.accounts.users()] == [(True, False)]
    assert "`legajo users enable eva`" in told


def test_a_later_backup_undoes_a_restore(legajo, accounts, back_up, restore):
    early = back_up()
    accounts.add_user("eva", admin=True)
    accounts.grant("partners", "ben", "reader")
    _, secret = accounts.create_token("eva")
    legajo.sources.upload("lease.md", LEASE.encode(), "partners")
    legajo.memory.add("I sit in Burgos.")
    late = back_up()
    restore(early)

    assert held(restore(late)) == []
    assert legajo.as_user(accounts.authenticate(secret)).scope.admin
    assert (len(legajo.as_user("ben").sources.list()), len(legajo.memory.list())) == (1, 1)


def test_a_standby_follows_each_newer_backup(legajo, elsewhere, back_up, restore):
    elsewhere.accounts.add_user("ana", disabled=True)
    (lease,) = elsewhere.sources.upload("lease.md", LEASE.encode()).sources
    restore(back_up(elsewhere))
    elsewhere.accounts.update_user("ana", disabled=False)
    elsewhere.sources.correct(lease, Correction(collection="partners"))

    restored = restore(back_up(elsewhere))

    assert (held(restored), legajo.accounts.users()) == ([], elsewhere.accounts.users())
    assert legajo.sources.get(lease).collection == "partners"


def test_a_workspace_that_cannot_know_what_came_later_says_so(accounts, elsewhere, back_up):
    (notice,) = elsewhere.backups.restore(back_up()).notices

    assert "no record of what was done after the backup" in notice


def test_what_was_moved_out_of_sight_stays_there(legajo, accounts, back_up, restore, tmp_path):
    mail, attachment = legajo.sources.upload(
        "mail.eml", email("Here is the lease.", {"lease.md": LEASE.encode()}), "olmedo"
    ).sources
    legajo.sources.upload("rent.md", b"# Rents\n\nWarehouse rents rose this year.", "olmedo")
    legajo.forms.upload("leave.json", json.dumps(LEAVE).encode(), collection="olmedo")
    add_database(legajo, tmp_path)
    address = f"sqlite:///{tmp_path / 'quality.sqlite'}"
    legajo.databases.connect("quality", address, "olmedo")
    ben = legajo.as_user("ben")
    assert "zanzibar" in ben.chat.ask("What is the gate code?", thread="t", agent="rag").answer
    saved = back_up()
    legajo.sources.correct(mail, Correction(collection="board"))
    legajo.forms.upload("leave.json", json.dumps(LEAVE).encode(), collection="partners")
    legajo.databases.connect("quality", address, "partners")

    restored = restore(saved)

    assert {item.id for item in restored.held_back} == {mail, attachment, "leave", "quality"}
    assert [source.title for source in ben.sources.list()] == ["Rents"]
    assert (ben.forms.list(), ben.databases.list()) == ([], [])
    assert [turn.withheld for turn in ben.threads.turns("t")] == [True]
    kept = legajo.sources.get(attachment)
    assert (kept.collection, kept.attached_to, legajo.sources.pending()) == ("board", mail, 0)
    edges = rows_in(legajo, "neighbours")
    legajo.sources.reindex()
    assert rows_in(legajo, "neighbours") == edges


def test_what_an_earlier_restore_dropped_comes_back_with_a_warning_if_it_had_changed(
    legajo, back_up, restore
):
    empty = back_up()
    (lease,) = legajo.sources.upload("lease.md", LEASE.encode(), "olmedo").sources
    saved = back_up()
    legajo.sources.correct(lease, Correction(collection="partners"))
    restore(empty)

    (notice,) = restore(saved).notices

    assert f"({lease}) is back in olmedo" in notice


def test_what_was_moved_into_view_goes_back(legajo, accounts, back_up, restore):
    (lease,) = legajo.sources.upload("lease.md", LEASE.encode(), "partners").sources
    saved = back_up()
    legajo.sources.correct(lease, Correction(collection="olmedo"))

    assert held(restore(saved)) == []
    assert legajo.sources.get(lease).collection == "partners"


def test_a_source_moved_into_the_place_of_a_recovered_namesake_stands_beside_it(legajo, back_up, restore):
    (first,) = legajo.sources.upload("lease.md", LEASE.encode(), "olmedo").sources
    (second,) = legajo.sources.upload("lease.md", b"# Draft\n\nThe rent is open.", "partners").sources
    saved = back_up()
    legajo.sources.remove([second])
    legajo.sources.correct(first, Correction(collection="partners"))

    restore(saved, with_erased=True)

    assert {(one.id, one.collection) for one in legajo.sources.list()} == {
        (first, "partners"),
        (second, "partners"),
    }


@pytest.mark.parametrize(
    "limit",
    [
        {"hidden": ["findings.process"]},
        {"own_rows": {"findings": "process = :user"}},
        {"allowed": []},
        {"send_rows": False},
    ],
    ids=lambda limit: next(iter(limit)),
)
def test_a_limit_on_a_database_is_not_lifted(legajo, back_up, restore, tmp_path, limit):
    add_database(legajo, tmp_path)
    saved = back_up()
    tightened = legajo.databases.limit("quality", **limit)

    assert held(restore(saved)) == ["The database quality keeps its present, tighter limits."]
    assert legajo.databases.get("quality") == tightened


def test_a_limit_that_was_lifted_comes_back(legajo, back_up, restore, tmp_path):
    add_database(legajo, tmp_path)
    legajo.databases.limit("quality", hidden=["findings.process"])
    saved = back_up()
    legajo.databases.limit("quality", hidden=[])
    assert legajo.databases.run("quality", "SELECT process FROM findings").rows

    assert held(restore(saved)) == []
    with pytest.raises(LegajoError):
        legajo.databases.run("quality", "SELECT process FROM findings")
    assert list(legajo.services.workspace.folder.glob("databases/*/values-*")) == []


def test_nothing_is_sent_again_to_an_address_that_was_given_up(legajo, back_up, restore, tmp_path):
    def point_at(name):
        (tmp_path / name).mkdir()
        add_database(legajo, tmp_path / name)
        url = f"http://127.0.0.1:9/{name}"
        legajo.forms.upload("leave.json", json.dumps(LEAVE | {"x-target": {"url": url}}).encode())
        legajo.configuration.set(ModelSettings(name="any", base_url=url))

    point_at("old")
    legajo.configuration.set(WebSettings(allowed_hosts=["wiki.example", "hr.example"], hops=2))
    saved = back_up()
    legajo.databases.disconnect("quality")
    point_at("new")
    legajo.configuration.set(WebSettings(enabled=False, allowed_hosts=["wiki.example"], hops=5))

    restored = restore(saved)

    kept = {item.id for item in restored.held_back}
    assert kept == {"quality", "leave", "model", "web.enabled", "web.allowed_hosts"}
    assert legajo.databases.get("quality").url.endswith("new/quality.sqlite")
    assert legajo.forms.definition("leave")["x-target"]["url"].endswith("new")
    assert legajo.configuration.get(ModelSettings).base_url.endswith("new")
    assert legajo.configuration.get(WebSettings) == WebSettings(
        enabled=False, allowed_hosts=["wiki.example"], hops=2
    )
