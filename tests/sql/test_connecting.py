"""Registering databases, from the facade and from the command line."""

import json
import logging
from contextlib import closing

import pytest
from openpyxl import load_workbook
from sqlalchemy.dialects import registry
from sqlalchemy.dialects.sqlite.pysqlite import SQLiteDialect_pysqlite

from agents.sql import background
from agents.sql.checks import checks
from legajo import Legajo
from legajo.process import Process
from tests.sql.firm import ask, execute
from tests.support.postgres import PASSWORD
from tools.errors import LegajoError
from tools.sql.setup import upkeep
from tools.sql.values import index


class Warehouse(SQLiteDialect_pysqlite):
    """A dialect of which Legajo knows nothing."""

    name = "warehouse"
    supports_statement_cache = True


def test_a_password_appears_nowhere(legajo, services, url_of, writer, cli, caplog):
    caplog.set_level(logging.DEBUG)
    url, events = url_of("postgresql"), []
    shown = [cli("connect", "firm", url), cli("databases"), cli("databases", "show", "firm", "--json")]
    writer.say("SELECT nothing FROM customers", "SELECT name FROM customers")
    shown += [ask(legajo, "List the customers", on_event=events.append), checks(services, legajo.scope)]
    for wrong in (f"{url}_missing", url.replace(PASSWORD, f"a@{PASSWORD}"), url.replace("://", ":")):
        with pytest.raises(LegajoError) as failure:
            legajo.databases.connect("other", wrong)
        shown.append(failure.value)

    assert "legajo@127.0.0.1" in shown[1]
    assert PASSWORD not in str([shown, events, writer.prompts, caplog.text])


def test_a_password_can_stay_in_the_environment(legajo, services, url_of):
    url = url_of("postgresql").replace(PASSWORD, "${FIRM_PASSWORD}")
    with pytest.raises(LegajoError, match="variable FIRM_PASSWORD is not set"):
        legajo.databases.connect("firm", url)

    services.settings.environment["FIRM_PASSWORD"] = PASSWORD
    legajo.databases.connect("firm", url)

    with closing(Process(services.settings)) as restarted:
        assert Legajo(restarted, legajo.user).databases.run("firm", "SELECT 1").rows == [[1]]
    for path in filter(lambda path: path.is_file(), services.workspace.folder.rglob("*")):
        assert PASSWORD.encode() not in path.read_bytes(), path


@pytest.mark.parametrize("pattern", ["meta.json", "*.store", "*.term", "*.npz"])
def test_a_damaged_copy_of_a_database_is_made_again(small, services, pattern):
    damaged = [path.write_bytes(b"PK") for path in (services.workspace.folder / "databases").rglob(pattern)]

    with closing(Process(services.settings)) as restarted:
        found = ask(Legajo(restarted, small.user), "Invoices of harbor foods").sql.values

    assert damaged and found[0].value == "Harbor Foods"


def test_a_column_of_very_many_values_is_indexed_up_to_the_limit(legajo, own_url, monkeypatch):
    monkeypatch.setattr(index, "FIRST_PASS", 2)
    monkeypatch.setattr(index, "MOST_VALUES", 4)
    execute(own_url, "CREATE TABLE ports (name TEXT)")
    execute(own_url, "INSERT INTO ports VALUES ('Vigo'), ('Vigo'), ('Cork'), ('Oslo'), ('Riga'), ('Bari')")

    assert "ports.name" in legajo.databases.connect("firm", own_url, allowed=["ports"]).notices[0]
    assert [found.value for found in ask(legajo, "Ships in riga or bari").sql.values] == ["Riga"]


def test_a_bad_address_gets_one_line_and_registers_nothing(legajo, tmp_path):
    (tmp_path / "notes.db").write_text("This is no database, whatever its name says.")
    for url, cause in {
        f"sqlite:///{tmp_path}/missing.db": "no database file",
        f"sqlite:///{tmp_path}/notes.db": "not a database",
        "nosuchengine:///data": "driver for nosuchengine is not installed",
        "firm": "not a database URL",
    }.items():
        with pytest.raises(LegajoError, match=cause):
            legajo.databases.connect("firm", url)
    assert legajo.databases.list() == [] and not (tmp_path / "missing.db").exists()


def test_a_database_that_has_gone_is_reported(small, services, tmp_path):
    (tmp_path / "firm.db").unlink()
    result = ask(small, "SELECT * FROM customers")

    assert result.failed and "firm cannot be opened" in result.answer
    assert [check.ok for check in checks(services, small.scope)] == [False]


def test_any_other_dialect_works_through_its_driver(legajo, own_url, monkeypatch):
    monkeypatch.setitem(registry.impls, "warehouse", lambda: Warehouse)
    info = legajo.databases.connect(
        "big", own_url.replace("sqlite", "warehouse", 1), hidden=["customers.city"]
    )

    assert "account that can only read" in info.notices[0] and not info.limits.match_values
    assert ask(legajo, "SELECT * FROM customers WHERE id = 1").sql.rows == [[1, "Harbor Foods"]]


def test_schemas_enums_partitions_and_capitals_on_postgresql(legajo, url_of):
    execute(
        url := url_of("postgresql"),
        """CREATE SCHEMA sales; CREATE TYPE sales.stage AS ENUM ('Won', 'Lost');
        CREATE TABLE sales."Deals" (owner TEXT, "Stage" sales.stage) PARTITION BY LIST (owner);
        CREATE TABLE sales.deals_rest PARTITION OF sales."Deals" DEFAULT;
        INSERT INTO sales."Deals" VALUES ('local', 'Won'), ('ana', 'Lost')""",
    )
    try:
        legajo.databases.connect("firm", url, own_rows={"sales.Deals": "owner"})
        assert ask(legajo, 'SELECT "Stage" FROM sales.deals').sql.rows == [["Won"]]
        assert ask(legajo, "SELECT * FROM sales.deals_rest").abstained
        assert [found.value for found in ask(legajo, "Deals won or lost?").sql.values] == ["Won"]
    finally:
        execute(url, "DROP SCHEMA sales CASCADE")


def test_a_large_database_is_read_again_in_the_background(small, services, own_url, monkeypatch):
    monkeypatch.setattr(upkeep, "QUICK_SECONDS", 0)
    execute(own_url, "INSERT INTO customers VALUES (4, 'Papelera Ebro', 'Zaragoza')")
    assert ask(small, "Invoices of papelera").sql.values == [] and not background.work(services)

    monkeypatch.setattr(background, "SOONEST", 0)
    monkeypatch.setattr(background, "PATIENCE", 0)
    assert background.work(services) and not background.work(services)
    assert ask(small, "Invoices of papelera").sql.values[0].value == "Papelera Ebro"


def test_limits_add_up_from_the_command_line(cli, own_url):
    cli("connect", "firm", own_url, "--hide", "employees.salary")
    cli("databases", "limit", "firm", "--own-rows", "employees", "login", "--hide", "employees.diagnosis")

    def employees():
        return json.loads(cli("queries", "run", "firm", "SELECT * FROM employees", "--json"))["rows"]

    assert employees() == [[3, "local", "Marta Núñez"]]
    cli("databases", "limit", "firm", "--lift", "employees", "--lift", "employees.salary")
    assert employees()[0] == [1, "ana", "Ana García", 71234]


def test_approving_exporting_and_disconnecting_from_the_command_line(small, services, cli, tmp_path):
    ask(small, "SELECT name, id FROM customers WHERE city = 'Cork'", thread="t")

    assert "Customers in <value>" in cli("queries", "approve", "t", "--question", "Customers in Cork")
    assert json.loads(cli("queries", "--json"))[0]["blanks"] == ["Cork"]
    cli("queries", "export", "t", tmp_path / "rows.xlsx")
    assert list(load_workbook(tmp_path / "rows.xlsx").active.values) == [
        ("name", "id"),
        ("O'Neill Marine", 3),
    ]

    cli("databases", "disconnect", "firm")
    assert json.loads(cli("queries", "--json")) == []
    assert list((services.workspace.folder / "databases").iterdir()) == []
