"""The ways in which text-to-SQL products fail their users, on each engine."""

import pytest
from sqlalchemy.exc import DBAPIError

from tests.sql.firm import ask, execute
from tools.sql.queries.engines import connect

JOINED = "SELECT SUM(i.total) FROM invoices i JOIN invoice_lines l ON l.invoice_id = i.id WHERE i.id = 1"
WRITES = [
    "DELETE FROM invoice_lines",
    "SELECT 1; DELETE FROM invoice_lines",
    "WITH gone AS (DELETE FROM invoice_lines RETURNING id) SELECT * FROM gone",
    "WITH one AS (SELECT 1) DELETE FROM invoice_lines",
    "UPDATE invoice_lines SET amount = 0",
    "SELECT * INTO copied FROM invoice_lines",
    "/* tidy */ DROP TABLE invoice_lines",
]


def test_a_write_is_refused_whoever_wrote_it(firm, url, writer):
    for sql in WRITES:
        assert "Refused" in ask(firm, sql).answer, sql
    writer.say(*WRITES[:3])
    result = ask(firm, "Tidy up the invoice lines")

    assert result.abstained and "Refused" in result.answer and result.sql.query is None
    assert execute(url, "SELECT SUM(amount) FROM invoice_lines") == [[140]]


def test_refused_sql_is_not_offered_to_another_specialist(small):
    assert small.chat.ask(WRITES[0]).pending is None


def test_the_connection_itself_cannot_write(firm, services, url):
    database = services.databases.named("firm", firm.scope)
    for sql in ("DELETE FROM invoice_lines", "CREATE TABLE extra (a INT)"):
        with connect(database, 5) as db, pytest.raises(DBAPIError, match=r"(?i)read.?only"):
            db.exec_driver_sql(sql)


def test_a_huge_result_is_cut_and_says_so(firm, writer):
    writer.say("SELECT n FROM readings", "SELECT COUNT(*) FROM readings")
    result = ask(firm, "List all the readings", thread="t")
    ask(firm, "How many are there?", thread="t")

    assert result.sql.truncated and len(result.sql.rows) == 50_000
    assert "cut at the limit of 50,000" in result.answer
    assert max(map(len, [result.answer, *writer.prompts])) < 4000


def test_a_total_that_a_join_inflates_is_repaired(firm, writer):
    writer.say(JOINED, "SELECT total FROM invoices WHERE id = 1")
    result = ask(firm, "What is the total of invoice 1?")

    assert result.sql.rows == [[100]] and "300" not in result.answer
    assert "up to 3 times" in writer.prompts[1]


def test_an_inflated_total_is_never_shown_bare(firm, writer):
    writer.otherwise = JOINED
    hidden_in_a_cte = (
        "WITH j AS (SELECT i.id, i.total FROM invoices i, invoice_lines l WHERE l.invoice_id = i.id)"
        " SELECT SUM(total) FROM j WHERE id = 1"
    )
    keyless = "SELECT SUM(t.total) FROM (SELECT DISTINCT total FROM invoices WHERE id = 1) t, invoice_lines l"
    for message in (JOINED, hidden_in_a_cte, f"{keyless} WHERE l.invoice_id = 1", "Total of invoice 1?"):
        assert "gives 300; counting each row once gives 100" in ask(firm, message).answer, message


def test_an_inflated_count_is_never_shown_bare(firm, url):
    result = ask(firm, JOINED.replace("SUM(i.total)", "COUNT(i.id)"))

    assert "gives 3; counting each row once gives 1" in result.answer
    if url.startswith("sqlite"):
        assert "once gives 100" in ask(firm, JOINED.replace("SUM", "TOTAL")).answer


def test_a_total_of_nothing_says_so(small):
    assert "no data" in ask(small, "SELECT SUM(total) FROM invoices WHERE id = 99").answer


def test_a_join_that_repeats_nothing_raises_no_alarm(firm):
    joined = "FROM invoices i JOIN invoice_lines l ON l.invoice_id = i.id"
    for sql in (
        f"SELECT SUM(l.amount) {joined}",
        f"SELECT SUM(i.total) {joined} WHERE l.product = 'Audit'",
        f"SELECT i.issued, COUNT(i.id), COUNT(l.id) {joined} GROUP BY i.issued",
        f"SELECT COUNT(DISTINCT i.id), COUNT(*) {joined}",
        f"SELECT l.product, SUM(i.total) {joined} GROUP BY 1",
        f"SELECT SUM(CASE WHEN i.total > 50 THEN l.amount ELSE 0 END) {joined}",
    ):
        result = ask(firm, sql)
        assert result.sql.rows and "Warning" not in result.answer, sql


def test_another_dialect_is_translated(firm):
    by_month = ask(firm, "SELECT DATE_TRUNC('month', issued), total FROM invoices WHERE id = 2").sql.rows
    assert by_month[0][0].startswith("2025-01-01") and by_month[0][1] == 250.5
    assert ask(firm, "SELECT TOP 1 name FROM customers ORDER BY id").sql.rows == [["Harbor Foods"]]
    assert ask(firm, "SELECT id FROM invoices WHERE YEAR(issued) = 2024").sql.rows == [[3]]


def test_a_slow_query_is_cancelled_and_the_next_one_works(firm, url):
    firm.databases.limit("firm", seconds=0.5)
    slow = "SELECT COUNT(*) FROM readings a, readings b, readings c WHERE a.n + b.n + c.n = 7"

    assert "time limit of 0.5 s" in ask(firm, slow).answer
    assert ask(firm, "SELECT COUNT(*) FROM customers").sql.rows == [[3]]
    running = {
        "postgresql": "SELECT COUNT(*) FROM pg_stat_activity WHERE state = 'active' AND query LIKE 'FETCH%'",
        "mysql": "SELECT COUNT(*) FROM information_schema.processlist WHERE info LIKE '%`read' 'ings`%'",
    }
    if still_there := running.get(url.partition("+")[0]):
        assert execute(url, still_there) == [[0]]


def test_a_near_miss_becomes_the_stored_value_and_is_shown(firm, writer):
    writer.say("```sql\nSELECT name FROM customers WHERE city = 'cordoba'\n```")
    result = ask(firm, "¿Qué clientes hay en cordoba?")

    assert result.sql.rows == [["Harbor Foods"]] and result.usage.model_calls == 1
    assert result.sql.values[0].value == "Córdoba"
    assert "Tomé «cordoba» por 'Córdoba'" in result.answer and "'Córdoba'" in result.sql.query


def test_a_model_that_only_writes_bad_sql_stops_after_two_repairs(firm, writer):
    writer.otherwise = "SELECT turnover FROM customers"
    result = ask(firm, "What is each customer's turnover?")

    assert writer.calls == 3 and result.abstained
    assert "3 tries" in result.answer and "turnover" in result.answer
