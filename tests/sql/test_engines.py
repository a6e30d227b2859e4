"""What each engine's manual says, on the engine itself."""

import sqlite3
import uuid
from contextlib import closing
from pathlib import PurePosixPath, PureWindowsPath

import pytest
from sqlalchemy import NullPool, create_engine, make_url

from tests.sql.firm import ask, execute
from tools.errors import LegajoError
from tools.sql.queries.engines import connect, sqlite_uri
from tools.storage.preferences import Region

MARIADB = pytest.param("mariadb", marks=pytest.mark.full)
SALES = """
CREATE TABLE clients (id INT PRIMARY KEY, code VARCHAR(9), name VARCHAR(20));
CREATE TABLE sales (id INT PRIMARY KEY, client_id INT, client VARCHAR(20), amount INT, day DATE,
  FOREIGN KEY (client_id) REFERENCES clients (id));
INSERT INTO clients VALUES (1, 'A', 'Alba'), (2, 'B', 'Bruno');
INSERT INTO sales VALUES (1, 1, 'Alba', 10, '2025-01-02'), (2, 2, 'Bruno', 90, '2025-01-03'),
  (3, 1, 'Alba', 5, '2025-02-04')
"""
JOINED = "FROM clients c JOIN sales s ON s.client_id = c.id"


@pytest.fixture
def empty(url_of, tmp_path):
    """Makes a database of the test's own, and fills it."""

    def make(engine, script, options=""):
        url, name = f"{engine}:///{tmp_path}/own.{engine}", f"d{uuid.uuid4().hex}"
        if engine in ("postgresql", "mariadb"):
            server = make_url(url_of(engine))
            with create_engine(server, poolclass=NullPool, isolation_level="AUTOCOMMIT").connect() as db:
                db.exec_driver_sql(f"CREATE DATABASE {name} {options}")
            url = server.set(database=name).render_as_string(hide_password=False)
        execute(url + ("?client_encoding=utf8" if engine == "postgresql" else ""), script)
        return url

    return make


def reader_of(url, grants):
    """The URL of an account that has only these grants."""
    name = f"r{uuid.uuid4().hex[:8]}"
    if url.startswith("mysql"):
        who, create = f"{name}@'127.0.0.1'", "IDENTIFIED BY 'reader-secret'"
    else:
        who, create = name, "PASSWORD 'reader-secret'"
    execute(url, ";".join([f"CREATE USER {who} {create}", *(f"GRANT {one} TO {who}" for one in grants)]))
    return make_url(url).set(username=name, password="reader-secret").render_as_string(hide_password=False)


def rows(legajo, sql):
    return legajo.databases.run("own", sql).rows


@pytest.mark.parametrize("engine", ["sqlite", MARIADB])
def test_an_arbitrary_row_beside_a_total_is_refused_or_on_sqlite_warned_of(legajo, empty, engine):
    legajo.databases.connect("own", empty(engine, SALES))
    for sql in (
        "SELECT client, SUM(amount) FROM sales",
        "SELECT client, MIN(amount), MAX(amount) FROM sales",
        "SELECT client, day, SUM(amount) FROM sales GROUP BY 1",
        "SELECT amount * COUNT(*) FROM sales GROUP BY client",
        "SELECT * FROM sales GROUP BY client",
        "SELECT client FROM sales GROUP BY client ORDER BY amount DESC LIMIT 1",
        "WITH t AS (SELECT client, SUM(amount) AS total FROM sales) SELECT * FROM t",
        "WITH t AS (SELECT * FROM sales) SELECT client, COUNT(*) FROM t",
        f"SELECT c.id, s.id, COUNT(*) {JOINED} GROUP BY c.id",
    ):
        result = legajo.chat.ask(sql, agent="sql")
        assert "Add it to GROUP BY" in result.answer, sql
        assert (
            result.answer.startswith("**Warning")
            == bool(result.sql and result.sql.rows)
            == (engine == "sqlite")
        )


def test_a_model_is_asked_to_mend_an_arbitrary_row(legajo, empty, writer):
    legajo.databases.connect("own", empty("sqlite", SALES))
    writer.say("SELECT client, SUM(amount) FROM sales", "SELECT client, SUM(amount) FROM sales GROUP BY 1")

    result = legajo.chat.ask("What did each client buy?", agent="sql")

    assert (len(result.sql.rows), "Warning" in result.answer) == (2, False)


@pytest.mark.parametrize("engine", ["sqlite", MARIADB])
def test_a_column_that_its_group_settles_is_still_answered(legajo, empty, engine):
    view = f"CREATE VIEW totals AS SELECT c.name, SUM(s.amount) AS total {JOINED} GROUP BY c.id"
    info = legajo.databases.connect("own", empty(engine, f"{SALES};{view}"))

    assert info.notices == []
    for sql in (
        f"SELECT c.name, SUM(s.amount) {JOINED} GROUP BY c.id",
        f"SELECT c.name, SUM(s.amount) {JOINED} GROUP BY c.code",
        f"SELECT UPPER(code), name AS who, SUM(amount) AS total {JOINED} GROUP BY who HAVING total > 1",
        f"SELECT c.*, SUM(s.amount) {JOINED} GROUP BY s.client_id",
        "SELECT client, CASE WHEN client = 'x' THEN 0 ELSE SUM(amount) END FROM sales GROUP BY client_id",
        "SELECT client, RANK() OVER (ORDER BY SUM(amount)), SUM(amount) FROM sales GROUP BY client",
        "SELECT client, (SELECT COUNT(id) FROM sales), SUM(amount) FROM sales GROUP BY client",
        "SELECT client, SUM(amount) AS amount FROM sales GROUP BY client ORDER BY amount LIMIT 2",
        "SELECT * FROM totals",
    ):
        result = legajo.chat.ask(sql, agent="sql")
        assert (sorted(row[-1] for row in result.sql.rows), "Warning" in result.answer) == (
            [15, 90],
            False,
        ), sql
    assert rows(legajo, "SELECT client, SUM(amount) FROM sales WHERE client_id = 1") == [["Alba", 15]]
    assert len(rows(legajo, "SELECT client, SUM(amount) OVER (PARTITION BY day) FROM sales")) == 3


def test_sqlite_names_the_row_of_a_maximum_as_it_documents(legajo, empty):
    legajo.databases.connect("own", empty("sqlite", SALES))

    assert rows(legajo, "SELECT client, MAX(amount) FROM sales") == [["Bruno", 90]]


@pytest.mark.full
def test_on_mysql_a_model_must_mend_a_client_beside_a_maximum(legajo, services, empty, writer):
    legajo.databases.connect("own", empty("mariadb", SALES))
    writer.say(
        "SELECT client, MAX(amount) FROM sales", "SELECT client FROM sales ORDER BY amount DESC LIMIT 1"
    )

    assert ask(legajo, "Which client has the largest sale?").sql.rows == [["Bruno"]]
    with connect(services.databases.named("own", legajo.scope), 5) as db:
        assert db.exec_driver_sql("SELECT @@sql_mode").scalar() == "ONLY_FULL_GROUP_BY"


@pytest.mark.full
def test_on_mysql_text_is_joined_whole_whatever_the_servers_mode(legajo, empty):
    url = empty("mariadb", SALES)
    execute(url, "SET GLOBAL sql_mode = 'ANSI,NO_BACKSLASH_ESCAPES', GLOBAL group_concat_max_len = 4")
    try:
        _, sales = legajo.databases.connect("own", url).tables
        assert (sales.key, [link.table for link in sales.links]) == (["id"], ["clients"])
        assert rows(legajo, "SELECT code || ' ' || name FROM clients WHERE id = 1") == [["A Alba"]]
        assert rows(legajo, "SELECT GROUP_CONCAT(name ORDER BY id) FROM clients") == [["Alba,Bruno"]]
        assert rows(legajo, "SELECT TIMEDIFF('08:00:00', '09:30:00')") == [["-1:30:00"]]
    finally:
        execute(url, "SET GLOBAL sql_mode = DEFAULT, GLOBAL group_concat_max_len = DEFAULT")


@pytest.mark.full
def test_on_mysql_a_column_computed_from_a_hidden_one_is_hidden_too(legajo, empty):
    script = (
        "CREATE TABLE staff (id INT, pay INT, label VARCHAR(30) AS (CONCAT('it''s ', pay))) COMMENT 'People'"
    )
    (staff,) = legajo.databases.connect("own", empty("mariadb", script), hidden=["staff.pay"]).tables

    assert (staff.description, [column.name for column in staff.columns]) == ("People", ["id"])


@pytest.mark.parametrize("engine", ["postgresql", "duckdb", MARIADB])
def test_a_sale_after_midnight_counts_on_the_workspaces_day(legajo, services, empty, engine):
    kind, moment = ("TIMESTAMP", "FROM_UNIXTIME(1738366200)") if engine == "mariadb" else ("TIMESTAMPTZ", "")
    moment = moment or "'2025-01-31 23:30:00+00'"
    script = f"CREATE TABLE sales (sold {kind}); INSERT INTO sales VALUES ({moment})"
    legajo.databases.connect("own", empty(engine, script))
    month = "SELECT EXTRACT(MONTH FROM sold), sold FROM sales"
    assert rows(legajo, month)[0][0] == 1

    services.workspace.preferences.set(Region(time_zone="Africa/Lagos"))

    ((number, sold),) = rows(legajo, month)
    assert number == 2 and sold.startswith("2025-02-01 00:30:00")


def test_a_spreadsheet_is_on_the_workspaces_clock_too(legajo, services):
    services.workspace.preferences.set(Region(time_zone="Europe/Madrid"))
    legajo.sources.upload("costs.csv", b"item,cost\nink,3\npaper,4\n")
    sql = "SELECT DAY(TIMESTAMPTZ '2025-01-31 23:30:00+00') FROM costs LIMIT 1"

    assert legajo.databases.run("default_sheets", sql).rows == [[1]]


@pytest.mark.full
def test_mysql_says_when_it_cannot_follow_summer_time(legajo, services, empty):
    services.workspace.preferences.set(Region(time_zone="Europe/Madrid"))
    url = empty("mariadb", "CREATE TABLE sales (sold TIMESTAMP); INSERT INTO sales VALUES (NOW())")

    assert "time zone tables" in legajo.databases.connect("own", url).notices[0]
    assert "may be an hour off" in ask(legajo, "SELECT sold FROM sales").answer

    execute(
        url,
        """INSERT INTO mysql.time_zone VALUES (1, 'N');
        INSERT INTO mysql.time_zone_name VALUES ('Europe/Madrid', 1);
        INSERT INTO mysql.time_zone_transition_type VALUES (1, 0, 3600, 0, 'CET')""",
    )
    assert legajo.databases.refresh("own").notices == []
    assert rows(legajo, "SELECT FROM_UNIXTIME(1738366200)") == [["2025-02-01 00:30:00"]]


@pytest.mark.parametrize("engine", ["postgresql", MARIADB])
def test_only_what_the_account_may_read_is_listed(legajo, empty, engine):
    extra = "CREATE TABLE payslips (pay INT); CREATE VIEW names AS SELECT name FROM clients"
    grants = ["SELECT ON sales", "SELECT (id, name) ON clients", "INSERT ON payslips", "SELECT ON names"]
    info = legajo.databases.connect("own", reader_of(empty(engine, f"{SALES};{extra}"), grants))

    assert [table.name for table in info.tables] == ["clients", "names", "sales"]
    assert [table.name for table in info.all_tables] == ["clients", "names", "sales"]
    assert (info.notices, info.tables[2].key, info.tables[2].links[0].table) == ([], ["id"], "clients")
    assert rows(legajo, "SELECT * FROM clients ORDER BY id") == [[1, "Alba"], [2, "Bruno"]]
    assert len(rows(legajo, "SELECT * FROM names")) == 2
    with pytest.raises(LegajoError, match="no table payslips"):
        rows(legajo, "SELECT * FROM payslips")

    legajo.databases.limit("own", own_rows={"clients": "name"}, hidden=["clients.name"])
    assert rows(legajo, "SELECT * FROM clients") == []
    assert "names" not in [table.name for table in legajo.databases.get("own").tables]


def test_on_postgresql_a_limit_reaches_through_what_the_account_cannot_read(legajo, empty):
    script = """CREATE SCHEMA closed; CREATE TABLE closed.staff (name TEXT, pay INT);
    CREATE TABLE rooms (n INT);
    CREATE VIEW closed.inner_pay AS SELECT pay FROM closed.staff;
    CREATE VIEW pay AS SELECT pay FROM closed.inner_pay;
    CREATE MATERIALIZED VIEW unfilled AS SELECT 1 AS n WITH NO DATA"""
    url = reader_of(empty("postgresql", script), ["SELECT ON closed.staff, pay, rooms, unfilled"])

    assert [table.name for table in legajo.databases.connect("own", url).tables] == ["pay", "rooms"]
    assert [one.name for one in legajo.databases.limit("own", hidden=["closed.staff.pay"]).tables] == [
        "rooms"
    ]


def test_postgresql_gives_the_times_that_python_lacks(legajo, empty):
    url = empty("postgresql", "CREATE TABLE terms (ends DATE); INSERT INTO terms VALUES ('infinity')")
    execute(url, f"ALTER DATABASE {make_url(url).database} SET DateStyle = 'SQL, DMY'")
    legajo.databases.connect("own", url)

    for value, shown in {
        "ends": "infinity",
        "CAST('-infinity' AS TIMESTAMPTZ)": "-infinity",
        "CAST('10000-01-01' AS TIMESTAMP)": "10000-01-01 00:00:00",
        "CAST('03/02/2025' AS TIMESTAMPTZ)": "2025-02-03 00:00:00+00",
        "CAST('24:00' AS TIME)": "24:00:00",
        "ARRAY[ends]": ["infinity"],
        "AGE(DATE '2025-03-01', DATE '2024-01-01')": "1 year 2 mons",
        "CAST('Infinity' AS NUMERIC)": "Infinity",
    }.items():
        assert rows(legajo, f"SELECT {value} FROM terms") == [[shown]], value


@pytest.mark.parametrize(
    "declared,held", [("SQL_ASCII", "utf8"), ("SQL_ASCII", "win1252"), ("LATIN1", "utf8")]
)
def test_postgresql_reads_accents_in_any_encoding(legajo, empty, declared, held):
    url = empty("postgresql", "CREATE TABLE towns (name TEXT)", f"ENCODING '{declared}' TEMPLATE template0")
    execute(f"{url}?client_encoding={held}", "INSERT INTO towns VALUES ('Logroño'), ('Cork')")

    assert legajo.databases.connect("own", url).notices == []
    assert rows(legajo, "SELECT name FROM towns WHERE name = 'Logroño'") == [["Logroño"]]
    assert ask(legajo, "Anything in logrono?").sql.values[0].value == "Logroño"
    assert not ask(legajo, "SELECT name FROM towns WHERE name = '東京'").failed


@pytest.mark.parametrize("engine", ["postgresql", "duckdb"])
def test_a_table_may_be_named_in_full(legajo, empty, engine):
    url = empty(engine, SALES)
    legajo.databases.connect("own", url, hidden=["clients.code"])
    full = "own.main" if engine == "duckdb" else f"{make_url(url).database}.public"

    assert rows(legajo, f"SELECT {full}.clients.name, * FROM {full}.clients WHERE id = 1") == [
        ["Alba", 1, "Alba"]
    ]
    with pytest.raises(LegajoError, match=r"no table other\.public\.clients"):
        rows(legajo, "SELECT * FROM other.public.clients")


def test_sqlite_opens_a_file_on_a_share_or_with_odd_characters(tmp_path):
    assert sqlite_uri(PureWindowsPath(r"\\files\firm\a b.db")) == "file:////files/firm/a%20b.db?mode=ro"
    assert sqlite_uri(PureWindowsPath(r"C:\Año\a.db")) == "file:///C:/A%C3%B1o/a.db?mode=ro"
    execute(f"sqlite:///{tmp_path}/a.db", SALES)
    odd = (tmp_path / "a.db").rename(tmp_path / "año #1?%.db")

    # Two slashes open a path here as they open a share on Windows.
    with closing(sqlite3.connect(sqlite_uri(PurePosixPath(f"/{odd}")), uri=True)) as db:
        assert db.execute("SELECT COUNT(*) FROM sales").fetchone() == (3,)
