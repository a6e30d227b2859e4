"""SQL Server and BigQuery, which cannot run here.

Each stands on SQLite, reflects as its SQLAlchemy dialect does, and notes the SQL that it is sent.
"""

import sqlite3
import zipfile
from contextlib import closing

import pytest
import sqlglot
from sqlalchemy import types
from sqlalchemy.dialects import registry
from sqlalchemy.dialects.sqlite.pysqlite import SQLiteDialect_pysqlite
from sqlalchemy.exc import NoSuchTableError

from legajo import Legajo
from tests.fixtures.new_format import FIXTURES
from tests.sql.firm import ask, colleague
from tools.errors import LegajoError
from tools.settings import Settings

SCRIPT = """
ATTACH ':memory:' AS hr;
CREATE TABLE offices (id INT PRIMARY KEY, city TEXT);
CREATE TABLE hr.staff (login TEXT, pay INT, office INT);
CREATE VIEW cities AS SELECT city FROM offices;
INSERT INTO offices VALUES (1, 'Vigo');
INSERT INTO hr.staff VALUES ('local', 10, 1), ('łukasz', 20, 1);
"""


class StandIn(SQLiteDialect_pysqlite):
    supports_statement_cache = True

    def create_connect_args(self, url):
        self.project_id, self.dataset_id = url.host, url.database
        return [], {}

    def connect(self):
        connection = sqlite3.connect(":memory:")
        connection.executescript(SCRIPT)
        connection.create_function("DB_NAME", 0, lambda: "Firm")
        return connection

    def do_execute_no_params(self, cursor, statement, context=None):
        self.sent.append(statement)
        tree = sqlglot.parse_one(statement, self.speaks)
        for text in tree.find_all(sqlglot.exp.National):
            text.replace(sqlglot.exp.Literal.string(text.name))
        cursor.execute(tree.sql("sqlite"))


class SqlServer(StandIn):
    speaks, supports_statement_cache = "tsql", True

    def _get_default_schema_name(self, connection):
        return "dbo"

    def get_schema_names(self, connection, **options):
        return ["dbo", "hr", "INFORMATION_SCHEMA", "sys"]

    def get_foreign_keys(self, connection, table_name, schema=None, **options):
        link = {"referred_schema": "dbo", "referred_table": "offices", "referred_columns": ["id"]}
        return [link | {"constrained_columns": ["office"]}] if schema else []

    def get_view_definition(self, connection, view_name, schema=None, **options):
        """As for an account without VIEW DEFINITION."""
        raise NoSuchTableError(view_name)


class BigQuery(StandIn):
    speaks, supports_statement_cache = "bigquery", True

    def get_table_names(self, connection, schema=None, **options):
        return ["staff"] if self.dataset_id else ["hr.staff", "main.offices"]

    def get_view_names(self, connection, schema=None, **options):
        return []

    def get_columns(self, connection, table_name, schema=None, **options):
        dataset, _, name = table_name.rpartition(".")
        columns = super().get_columns(connection, name, dataset or self.dataset_id)
        return [*columns, *([{"name": "office.floor", "type": types.Integer()}] if name == "staff" else [])]

    def get_pk_constraint(self, connection, table_name, schema=None, **options):
        return {"constrained_columns": []}

    def get_foreign_keys(self, connection, table_name, schema=None, **options):
        return []


@pytest.fixture
def sent(monkeypatch):
    monkeypatch.setitem(registry.impls, "mssql", lambda: SqlServer)
    monkeypatch.setitem(registry.impls, "bigquery", lambda: BigQuery)
    monkeypatch.setattr(StandIn, "sent", [], raising=False)
    return StandIn.sent


def test_sql_server_shows_every_schema_and_takes_full_names(legajo, sent):
    tables = legajo.databases.connect("erp", "mssql:///Firm").tables

    assert [table.name for table in tables] == ["cities", "offices", "hr.staff"]
    assert tables[2].links[0].table == "offices"
    for name in ("offices", "dbo.offices", "firm.dbo.offices", "[Firm]..[offices] WITH (TABLOCKX)"):
        assert ask(legajo, f"SELECT TOP 1 city FROM {name}").sql.rows == [["Vigo"]], name
        assert sent[-1].startswith("SELECT TOP 1 city FROM [offices] AS ") and "WITH" not in sent[-1]
    for name in ("other.dbo.offices", "firm.dbo.x.offices", "linked.firm.dbo.offices", "sys.tables"):
        with pytest.raises(LegajoError, match="has no table"):
            legajo.databases.run("erp", f"SELECT * FROM {name}")


def test_an_upgrade_exposes_no_other_schema_of_sql_server(tmp_path, sent):
    with zipfile.ZipFile(FIXTURES / "format-0001.zip") as archive:
        archive.extractall(tmp_path)
    row = ("erp", "1", "default", "mssql:///Firm", "", "{}", '{"tables": [{"bare_name": "offices"}]}', "1")
    with closing(sqlite3.connect(tmp_path / "legajo.sqlite")) as db, db:
        names = "name, id, collection, url, description, limits, survey, revision"
        db.execute(f"INSERT INTO databases ({names}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
    legajo = Legajo.open(Settings(workspace=tmp_path))

    with closing(legajo.services):
        assert [table.name for table in legajo.databases.refresh("erp").tables] == ["offices"]
        assert len(legajo.databases.limit("erp", allowed=None).tables) == 3


def test_sql_server_gets_own_rows_in_its_own_sql(legajo, sent):
    info = legajo.databases.connect("erp", "mssql:///Firm", own_rows={"hr.staff": "login"})

    assert colleague(legajo, "łukasz").databases.run("erp", "SELECT pay FROM hr.staff").rows == [[20]]
    assert sent[-1] == (
        "SELECT pay FROM (SELECT TOP 1000000000000000 [login], [pay], [office] FROM [hr].[staff]"
        " WHERE ([login] = N'łukasz'\n)) AS staff"
    )
    assert "cities" in info.notices[0], "a view whose definition is unknown may show anything"


@pytest.mark.parametrize("url", ["bigquery://firm-1/hr", "bigquery://firm-1"])
def test_bigquery_takes_qualified_names_under_its_limits(legajo, sent, url):
    staff, stored = ("staff", "`staff`") if url.endswith("hr") else ("hr.staff", "`hr`.`staff`")
    legajo.databases.connect("lake", url, own_rows={staff: "login"}, hidden=[f"{staff}.office"])

    for name in (
        staff,
        "hr.staff",
        "`hr.staff`",
        "firm-1.hr.staff",
        "`firm-1.hr.staff`",
        "`firm-1`.hr.staff",
    ):
        assert ask(legajo, f"SELECT * FROM {name}").sql.rows == [["local", 10]], name
        assert f"FROM (SELECT `login`, `pay` FROM {stored} WHERE (`login` = 'local'\n) LIMIT 1" in sent[-1]
    for name in ("`other-2.hr.staff`", "other.staff", "hr.INFORMATION_SCHEMA.TABLES", "`hr.sta*`"):
        with pytest.raises(LegajoError, match="has no table"):
            legajo.databases.run("lake", f"SELECT * FROM {name}")


def test_on_bigquery_no_alias_stands_in_for_the_dataset_of_a_condition(legajo, sent):
    condition = "id IN (SELECT office FROM hr.staff WHERE login = :user)"
    legajo.databases.connect("lake", "bigquery://firm-1", own_rows={"main.offices": condition})

    assert legajo.databases.run("lake", "SELECT city FROM main.offices, hr.staff LIMIT 1").rows == [["Vigo"]]
    with pytest.raises(LegajoError, match="hr is the name of a dataset"):
        legajo.databases.run("lake", "SELECT (SELECT city FROM main.offices) FROM (SELECT 1 AS staff) AS hr")


def test_bigquery_keeps_the_path_to_a_records_field(legajo, sent):
    (staff,) = legajo.databases.connect("lake", "bigquery://firm-1/hr").tables

    assert [column.name for column in staff.columns] == ["login", "pay", "office"]
    assert "office.floor" in staff.columns[2].description
    with pytest.raises(LegajoError, match="could not run"):  # SQLite has no records.
        legajo.databases.run("lake", "SELECT s.office.floor FROM hr.staff s")
    assert sent[0] == "SELECT s.office.floor FROM `staff` AS s"


def test_whatever_a_driver_raises_is_explained_without_the_secret(legajo, sent, monkeypatch):
    def refuse(self, url):
        raise ValueError(f"{url.query['credentials_base64']} is no key")

    monkeypatch.setattr(BigQuery, "create_connect_args", refuse)
    with pytest.raises(LegajoError, match=r"lake cannot be opened: \*\*\* is no key"):
        legajo.databases.connect("lake", "bigquery://firm-1?credentials_base64=c2VjcmV0")
