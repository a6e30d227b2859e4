"""A database's password is kept as a model's key is."""

from contextlib import ExitStack, closing

import pytest
from sqlalchemy import NullPool, create_engine, select, update

from agents.sql import background
from agents.sql.checks import checks
from legajo import Legajo
from tests.sql.firm import ask, execute
from tests.support.keyrings import memory_keyring  # noqa: F401
from tests.support.postgres import PASSWORD
from tests.support.workspaces import holders
from tools.errors import LegajoError
from tools.settings import Settings
from tools.sql.addresses import split_secrets
from tools.sql.setup import upkeep
from tools.storage.tables.databases import databases
from tools.storage.tables.workspace import preferences


@pytest.fixture
def url(url_of):
    return url_of("postgresql")


@pytest.fixture
def bare(url):
    return url.replace(f":{PASSWORD}", "")


@pytest.fixture
def restart(settings):
    """Another process on the same workspace."""
    with ExitStack() as stack:

        def restart(**changes):
            legajo = Legajo.open(Settings(**{"workspace": settings.workspace} | changes))
            stack.enter_context(closing(legajo.services))
            return legajo

        yield restart


def works(legajo):
    return legajo.databases.run("firm", "SELECT COUNT(*) FROM customers").rows == [[3]]


def saved(legajo):
    with legajo.services.workspace.read() as db:
        return [name for name in db.scalars(select(preferences.c.section)) if name.startswith("secret:")]


def set_url(legajo, url):
    with legajo.services.workspace.write() as db:
        db.execute(update(databases).values(url=url))


def as_release_0_2_stored_it(legajo, url):
    legajo.databases.connect("firm", url)
    set_url(legajo, url)
    with legajo.services.workspace.write() as db:
        db.execute(preferences.delete().filter_by(section="secret:database firm"))
    legajo.services.workspace.flush_log()
    assert holders(legajo, PASSWORD)


@pytest.mark.parametrize("where", ["asked", "url", "option"])
def test_a_typed_password_is_never_stored_in_clear(legajo, restart, url, bare, where):
    typed = {"asked": bare, "url": url, "option": f"{bare}?password={PASSWORD}"}[where]
    info = legajo.databases.connect("firm", typed, password=PASSWORD if where == "asked" else None)

    assert works(restart()) and info.address == bare
    assert saved(legajo) == ["secret:database firm"] and holders(legajo, PASSWORD) == set()


@pytest.mark.parametrize(
    "option,secret",
    [
        ("sslpassword=x", True),
        ("credentials_base64=x", True),
        ("access_token=x", True),
        ("odbc_connect=DSN%3Derp%3BPWD%3Dx", True),
        ("odbc_connect=DSN%3Derp%3BTrusted_Connection%3Dyes", False),
        ("password=${FIRM_PASSWORD}", False),
        ("sslkey=/etc/client.key", False),
        ("credentials_path=/etc/account.json", False),
        ("sslmode=require", False),
    ],
)
def test_an_option_is_kept_apart_only_if_it_is_secret(option, secret):
    address, secrets = split_secrets(f"any://host/name?{option}")

    assert (bool(secrets), "?" not in address) == (secret, secret)


def test_the_keyring_holds_it_until_the_database_is_disconnected(restart, url, memory_keyring):  # noqa: F811
    legajo = restart(secret_key=None)
    legajo.databases.connect("firm", url)
    legajo.databases.connect("firm", url)

    assert works(restart(secret_key=None)) and holders(legajo, PASSWORD) == set()
    assert [PASSWORD in secret for secret in memory_keyring.passwords.values()] == [True]
    legajo.databases.disconnect("firm")
    assert (memory_keyring.passwords, saved(legajo)) == ({}, [])


def test_with_nowhere_to_keep_it_nothing_is_connected(restart, url, bare):
    legajo = restart(secret_key=None, environment={"PW": PASSWORD})
    with pytest.raises(LegajoError, match=r"LEGAJO_SECRET_KEY.*\$\{NAME\}"):
        legajo.databases.connect("firm", url)
    assert legajo.databases.list() == [] and holders(legajo, PASSWORD) == set()

    assert "legajo:${PW}@" in legajo.databases.connect("firm", bare, password="${PW}").address
    assert works(legajo)


def test_it_goes_only_to_the_address_that_it_was_entered_for(legajo, restart, url, bare):
    legajo.databases.connect("firm", url)
    legajo.databases.connect("firm", bare)

    with pytest.raises(LegajoError, match="no password supplied"):
        legajo.databases.connect("firm", f"{bare}?sslmode=disable", replace=True)
    assert works(restart())
    set_url(legajo, f"{bare}?sslmode=disable")
    with pytest.raises(LegajoError, match="no password supplied"):
        works(restart())


def test_a_new_password_reaches_a_running_process_and_a_wrong_one_changes_nothing(legajo, restart, url, bare):
    execute(url, "CREATE USER rotating PASSWORD 'first-one' IN ROLE pg_read_all_data")
    own, running = bare.replace("legajo@", "rotating@"), restart()
    legajo.databases.connect("firm", own, password="first-one")
    for password, limits in (("wrong", {}), ("first-one", {"hidden": ["nothing"]})):
        with pytest.raises(LegajoError):
            legajo.databases.connect("firm", own, password=password, **limits)
    assert works(running)

    execute(url, "ALTER USER rotating PASSWORD 'se@cond/${one}'")
    legajo.databases.connect("firm", own, password="se@cond/${one}")

    assert works(running)


def test_a_variable_takes_the_saved_passwords_place(legajo, services, url):
    legajo.databases.connect("firm", url)
    services.settings.environment["PW"] = PASSWORD
    legajo.databases.connect("firm", url.replace(PASSWORD, "${PW}"))

    assert works(legajo) and saved(legajo) == []


def test_one_that_cannot_be_read_is_asked_for_again(legajo, restart, url):
    legajo.databases.connect("firm", url)
    elsewhere = restart(secret_key="another phrase altogether")

    assert "password of the database firm cannot be read" in ask(elsewhere, "SELECT * FROM customers").answer
    assert [check.ok for check in checks(elsewhere.services, elsewhere.scope)] == [False]
    elsewhere.databases.connect("firm", url)
    assert works(elsewhere)


@pytest.mark.parametrize(
    "use",
    [
        lambda legajo: legajo.databases.list(),
        lambda legajo: ask(legajo, "SELECT * FROM customers"),
        lambda legajo: background.work(legajo.services),
        lambda legajo: checks(legajo.services, legajo.scope),
    ],
    ids=["listing", "asking", "background", "doctor"],
)
def test_one_stored_in_clear_moves_and_leaves_no_bytes(legajo, restart, url, use):
    as_release_0_2_stored_it(legajo, url)

    use(restart())

    assert holders(legajo, PASSWORD) == set() and works(restart())


def test_until_it_can_move_it_works_and_the_doctor_says_so(legajo, restart, url, bare):
    as_release_0_2_stored_it(legajo, url)
    keyless = restart(secret_key=None)

    keyless.databases.limit("firm", rows=10)
    assert "unencrypted" in keyless.databases.connect("firm", bare).notices[0]
    reached, password = checks(keyless.services, keyless.scope)
    assert works(keyless) and reached.ok and not password.ok and "LEGAJO_SECRET_KEY" in password.detail

    keyless.databases.disconnect("firm")
    assert holders(legajo, PASSWORD) == set()


def test_a_process_that_still_holds_it_does_not_write_it_back(legajo, restart, url):
    as_release_0_2_stored_it(legajo, url)
    keyless = restart(secret_key=None)
    (held,) = keyless.services.databases.connected()

    restart().databases.list()

    assert upkeep.refresh(keyless.services.databases, keyless.services.embedders, held)
    assert holders(legajo, PASSWORD) == set()


def test_in_a_shared_workspace_it_does_not_move_to_one_machines_keyring(restart, url, memory_keyring):  # noqa: F811
    with create_engine(url, poolclass=NullPool, isolation_level="AUTOCOMMIT").connect() as db:
        db.exec_driver_sql("CREATE DATABASE shared")
    shared = f"{url.rpartition('/')[0]}/shared"
    as_release_0_2_stored_it(restart(database_url=shared), url)
    laptop = restart(database_url=shared, secret_key=None)

    assert works(laptop) and saved(laptop) == []
    assert works(restart(database_url=shared)) and holders(laptop, PASSWORD) == set()
    assert memory_keyring.passwords == {}
