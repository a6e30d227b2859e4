"""What an administrator hides stays hidden, however it is asked for."""

import pytest

from tests.sql.firm import LIMITS, ask, colleague, execute
from tools.errors import LegajoError, NotAllowed, NotFound
from tools.sql.lookups import run_query, run_saved

SECRETS = ("71234", "82345", "93456", "Migraine", "Asthma", "Zephyr", "Surgery", "Exams")


@pytest.fixture
def ana(legajo, url):
    legajo.databases.connect("firm", url, **LIMITS)
    return colleague(legajo, "ana")


def test_a_star_gives_only_the_visible_columns(ana):
    assert ana.databases.run("firm", "SELECT * FROM employees").columns == ["id", "login", "name"]
    assert ana.databases.run("firm", "SELECT e.* FROM (SELECT * FROM employees) e").columns == [
        "id",
        "login",
        "name",
    ]
    assert len(ana.databases.run("firm", "SELECT * FROM directory").rows) == 3


def test_nothing_reaches_a_hidden_column_or_table(ana):
    for sql in (
        "SELECT salary FROM employees",
        'SELECT e."salary" FROM employees e',
        "SELECT name FROM employees WHERE salary > 80000",
        "SELECT name FROM employees ORDER BY SALARY",
        "SELECT (SELECT MAX(salary) FROM employees) AS salary",
        "SELECT name FROM customers UNION SELECT diagnosis FROM employees",
        "SELECT a.name FROM employees a JOIN employees b USING (salary)",
        "WITH board_minutes AS (SELECT * FROM board_minutes) SELECT * FROM board_minutes",
        "SELECT * FROM payroll",
        "SELECT * FROM top_pay",
        "SELECT * FROM absences",
        "SELECT * FROM sqlite_master",
        "SELECT * FROM information_schema.columns",
        "SELECT 1 WHERE 1 IN board_minutes",
    ):
        with pytest.raises(LegajoError) as refusal:
            ana.databases.run("firm", sql)
        assert not any(secret in str(refusal.value) for secret in SECRETS), sql


def test_a_whole_row_holds_no_hidden_column(legajo, url_of):
    for engine in ("postgresql", "duckdb"):
        legajo.databases.connect(engine, url_of(engine), **LIMITS)
        rows = legajo.databases.run(engine, "SELECT to_json(e) FROM employees e WHERE id = 1").rows
        assert "login" in str(rows) and "71234" not in str(rows)


def test_each_user_sees_their_own_rows(ana, legajo):
    total = "SELECT SUM(days) FROM leave_days"
    shadowed = f"WITH employees AS (SELECT 2 AS id, 'ana' AS login) {total}"

    for sql in (total, f"{total} WHERE 1 = 1 OR employee_id = 2", f"SELECT ({total})", shadowed):
        assert ana.databases.run("firm", sql).rows == [[10]], sql
    assert legajo.databases.run("firm", total).rows == [[5]]
    assert run_query(ana.services.databases, ana.scope, "firm", total, {"user": "luis"}).found.rows == [[10]]
    assert colleague(legajo, "o'hara\\").databases.run("firm", total).rows == [[None]]


def test_hidden_values_are_neither_matched_nor_shown_to_the_model(ana, writer):
    writer.say("SELECT days FROM leave_days WHERE reason = 'surgery'")
    result = ask(ana, "Leave days for surgery, asthma, zephyr or a weding?")
    seen = result.model_dump_json() + writer.prompts[0]

    assert [value.value for value in result.sql.values] == ["Wedding"]
    assert result.sql.rows == []
    assert not any(secret in seen for secret in (*SECRETS, "salary", "board_minutes", "payroll"))


def test_functions_that_reach_outside_the_tables_are_refused(firm, tmp_path):
    (note := tmp_path / "note.csv").write_text("word\nprivate\n")
    for sql in (
        f"SELECT * FROM read_csv('{note}')",
        f"SELECT * FROM '{note}'",
        f"SELECT pg_read_file('{note}')",
        f"SELECT t.pg_read_file FROM unnest(ARRAY['{note}']) AS t",
        f"SELECT LOAD_FILE('{note}')",
        f"SELECT load_extension('{note}')",
        f"SELECT name FROM customers INTO OUTFILE '{tmp_path}/out'",
        "SELECT query_to_xml('SELECT * FROM employees', true, true, '')",
        "SELECT nextval('counter')",
    ):
        with pytest.raises(LegajoError):
            firm.databases.run("firm", sql)
    assert not (tmp_path / "out").exists()


def test_ordinary_sql_still_works_under_limits(ana):
    for sql, rows in {
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 3) SELECT SUM(i) FROM n": [
            [6]
        ],
        "SELECT employees.name FROM firm.employees WHERE name LIKE '%Luis%'": [["Luis García"]],
        "SELECT RANK() OVER (ORDER BY days DESC) FROM leave_days ORDER BY days": [[2], [1]],
        "SELECT COUNT(l.days) FROM employees e LEFT JOIN leave_days l ON l.employee_id = e.id;": [[2]],
        "SELECT UPPER(city), ':user' FROM customers WHERE name = 'O''Neill Marine' -- why": [
            ["CORK", ":user"]
        ],
        "SELECT issued, total FROM invoices WHERE issued < :today AND id = 2": [["2025-01-15", 250.5]],
    }.items():
        assert ana.databases.run("firm", sql).rows == rows, sql


def test_a_limit_set_later_binds_queries_saved_before(small):
    small.databases.save("firm", "What is the top salary?", "SELECT MAX(salary) FROM employees")
    small.databases.save("firm", "Total leave days", "SELECT SUM(days) FROM leave_days")
    small.databases.limit("firm", **LIMITS)
    ana = colleague(small, "ana")

    assert ask(ana, "What is the top salary?").sql.rows == []
    assert [saved.template.question for saved in ana.databases.queries()] == ["Total leave days"]
    assert ask(ana, "Total leave days").sql.rows == [[10]]
    assert run_saved(ana.services.databases, ana.scope, "total leave days").found.rows == [[10]]


def test_only_allowed_tables_are_read(small):
    info = small.databases.limit("firm", allowed=["Customers"])

    assert [table.name for table in info.tables] == ["customers"]
    assert "no table invoices" in ask(small, "SELECT * FROM invoices").answer


def test_a_column_computed_from_a_hidden_one_is_hidden_too(small, own_url):
    execute(own_url, "ALTER TABLE employees ADD COLUMN monthly INT GENERATED ALWAYS AS (salary / 12) VIRTUAL")
    small.databases.limit("firm", **LIMITS)

    assert "monthly" not in small.databases.run("firm", "SELECT * FROM employees").columns


def test_a_misspelt_limit_is_refused_and_not_ignored(small):
    with pytest.raises(LegajoError, match=r"Did you mean employees\.salary"):
        small.databases.limit("firm", hidden=["employees.salery"])
    with pytest.raises(LegajoError, match="condition for leave_days does not work"):
        small.databases.limit("firm", own_rows={"leave_days": "owner = :user"})


def test_connecting_again_keeps_the_limits(small, own_url):
    small.databases.limit("firm", **LIMITS)
    assert small.databases.connect("firm", own_url).limits.hidden == LIMITS["hidden"]


def test_a_database_belongs_to_its_collection_and_to_administrators(small, own_url):
    ana, outsider = colleague(small, "ana", editor=True), colleague(small, "eve", collection=None)

    assert outsider.databases.list() == [] and ask(outsider, "SELECT * FROM customers").sql is None
    assert ana.databases.get("firm").url is None
    with pytest.raises(NotFound):
        outsider.databases.run("firm", "SELECT 1")
    with pytest.raises(NotAllowed):
        ana.databases.limit("firm", hidden=[])
    with pytest.raises(NotAllowed):
        ana.databases.connect("again", own_url)
