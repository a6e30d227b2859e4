"""From a question to the tables, the values and the answer."""

import pytest

from legajo.demo.firm import install_database
from tests.sql.firm import ask, colleague, execute
from tests.support.scripted_model import Reply
from tools.result import Chart

GARCIA = "SELECT SUM(days) FROM leave_days l JOIN employees e ON e.id = l.employee_id WHERE e.name {}"


@pytest.fixture
def two(small, tmp_path):
    """Beside the firm, a clinic whose schema is in Spanish."""
    execute(
        url := f"sqlite:///{tmp_path}/clinic.db",
        """CREATE TABLE pacientes (id INT PRIMARY KEY, nombre TEXT, edad INT);
        CREATE TABLE medicos (id INT PRIMARY KEY, nombre TEXT, especialidad TEXT);
        CREATE TABLE citas (paciente_id INT, medico_id INT, fecha DATE);
        CREATE TABLE customers (id INT, name TEXT, insurer TEXT);
        INSERT INTO customers VALUES (9, 'Mutua Sur', 'Sanitas')""",
    )
    small.databases.connect("clinic", url)
    return small


def test_with_no_model_it_shows_what_the_question_touches(small):
    result = ask(small, "How much have we invoiced to harbour foods?")

    assert result.abstained and result.sql.query is None
    assert "needs a language model" in result.answer
    assert "**invoices**" in result.answer and "Harbor Foods (customers.name)" in result.answer


def test_the_database_is_found_across_languages(two):
    assert ask(two, "¿Cuántas facturas tiene cada cliente?").sql.database == "firm"
    assert ask(two, "Which doctor sees the oldest patients?").sql.database == "clinic"


def test_among_many_tables_the_join_path_is_added(small, own_url, writer):
    filler = ", ".join(f"measure_{letter} INT" for letter in "abcdefghij")
    execute(own_url, ";".join(f"CREATE TABLE sensor_{n} ({filler})" for n in range(60)))
    small.databases.refresh("firm")
    writer.say("SELECT 1")
    result = ask(small, "Which products were sold in each city?")

    assert {"customers", "invoices", "invoice_lines"} == set(result.sql.tables[:3])
    assert len(result.sql.tables) < 30 and result.usage.tokens < 1500
    assert all(f"{table}(" in writer.prompts[0] for table in result.sql.tables)


def test_a_description_points_to_a_table(small, own_url):
    execute(own_url, "CREATE TABLE t_0417 (a INT, b INT)")
    small.databases.describe("firm", "t_0417", "Complaints received by telephone")

    assert ask(small, "¿Cuántas quejas hemos recibido?").sql.tables[0] == "t_0417"


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("LOGRONO", "Logroño"),
        ("Bodegas Valdelus", "Bodegas Valdeluz"),
        ("valdeluz", "Bodegas Valdeluz"),
        ("oneill marine", "O'Neill Marine"),
        ("Nunez Marta", "Marta Núñez"),
        ("Habror Foods", "Harbor Foods"),
    ],
)
def test_a_name_is_matched_to_its_stored_value(small, typed, stored):
    assert ask(small, f"Show the invoices for {typed}").sql.values[0].value == stored


@pytest.mark.parametrize(
    ("written", "reply", "days"),
    [("= 'Ana García'", "Luis", 11), ("= 'García'", "both", 21), ("LIKE '%García%'", "the first one", 10)],
)
def test_it_asks_when_several_names_fit(small, writer, written, reply, days):
    writer.say(GARCIA.format(written))
    question = ask(small, "How many leave days has García taken?", thread="t")
    answer = small.chat.ask(reply, thread="t")

    assert question.sql.rows == [] and "1. Ana García\n2. Luis García" in question.answer
    assert answer.sql.rows == [[days]] and answer.pending is None and writer.calls == 1


def test_when_very_many_names_fit_the_full_name_is_asked_for(small, own_url, writer):
    rows = ", ".join(f"({n}, '{name} Ortega', 'Vigo')" for n, name in enumerate("ABCDEFGHIJKL", 10))
    execute(own_url, f"INSERT INTO customers VALUES {rows}, (30, 'Zoe Ortega', 'Lugo')")
    writer.say("SELECT city FROM customers WHERE name = 'Ortega'")

    assert "fits many" in ask(small, "Where does Ortega live?", thread="t").answer
    assert small.chat.ask("zoe ortega", thread="t").sql.rows == [["Lugo"]]


def test_a_code_is_never_taken_for_a_similar_one(small, own_url, writer):
    execute(own_url, "INSERT INTO customers VALUES (4, 'Unit 4017', 'Not listed')")
    writer.say("SELECT id FROM customers WHERE name = 'Unit 4018' OR city = 'listed'")
    result = ask(small, "Is Unit 4018 a customer?")

    assert result.sql.rows == [] and "“Unit 4018” does not appear in customers.name" in result.answer


def test_an_empty_result_gets_one_recheck_of_its_values(small, writer):
    wrong = "SELECT COUNT(*) FROM customers WHERE name = 'Cork'"
    writer.say(wrong, wrong.replace("name", "city"), wrong, wrong)

    assert ask(small, "How many customers are in Cork?").sql.rows == [[1]]
    assert "customers.city has 'Cork'" in writer.prompts[1]
    assert ask(small, "How many customers are in Cork?").sql.rows == [[0]] and writer.calls == 4


def test_a_value_added_since_connecting_is_found(legajo, url_of, writer):
    legajo.databases.connect("firm", url := url_of("postgresql"))
    execute(url, "INSERT INTO board_minutes VALUES (2, 'Oficina de Cádiz')")
    writer.say("SELECT id FROM board_minutes WHERE topic = 'oficina de cadiz'")

    assert ask(legajo, "Which minutes are about the oficina de cadiz?").sql.rows == [[2]]


def test_a_changed_file_is_read_again(small, own_url):
    execute(own_url, "CREATE TABLE suppliers (name TEXT); INSERT INTO suppliers VALUES ('Papelera Ebro')")
    assert ask(small, "SELECT name FROM suppliers").sql.rows == [["Papelera Ebro"]]


def test_it_knows_who_asks_and_when(small, writer):
    writer.say(GARCIA.replace("e.name {}", "e.login = :user AND year = :year"))
    result = ask(colleague(small, "ana"), "How many leave days have I taken this year?")

    assert result.sql.rows == [[7]] and "'ana'" in result.sql.query
    assert "2025-03-12" in writer.prompts[0] and "from 2025-01-01" in writer.prompts[0]


def test_the_model_is_told_types_and_spellings_but_no_contact_details(small, own_url, writer):
    execute(own_url, "ALTER TABLE customers ADD COLUMN email TEXT DEFAULT 'office@harbor.example'")
    execute(
        own_url, "CREATE TABLE fees (amount NUMERIC, paid DATE); INSERT INTO fees VALUES (7, '31/01/2025')"
    )
    writer.say("SELECT 1")
    ask(small, "Which customers paid fees?")

    assert "fees(amount decimal, paid date '31/01/2025')" in writer.prompts[0]
    assert "email text" in writer.prompts[0] and "@" not in writer.prompts[0]


def test_a_login_that_is_nearly_the_askers_is_not_taken_for_it(small, writer):
    writer.say(GARCIA.replace("e.name {}", "e.login = :user"))
    result = ask(colleague(small, "luisa"), "How many leave days have I taken?")

    assert result.sql.rows == [[None]] and "“luisa” does not appear in employees.login" in result.answer


def test_a_follow_up_sees_the_last_query(small, writer):
    first = "SELECT id FROM customers WHERE city = 'Cork'"
    writer.say(first, first.replace("id", "name"))
    ask(small, "Which customers are in Cork?", thread="t")
    named = ask(small, "With their names instead", thread="t")

    assert first in writer.prompts[1] and named.sql.rows == [["O'Neill Marine"]]
    assert named.sql.question.startswith("Which customers are in Cork?")


def test_figures_come_from_the_rows_in_the_askers_notation(small, writer):
    sql = "SELECT name, salary + 0.5 AS sueldo FROM employees"
    writer.say(f"Ana gana 999.\n```sql\n{sql}\n```")
    result = ask(small, "¿Cuánto gana cada empleado?")

    assert (
        "| Ana García | 71.234,50 |" in result.answer and "999" not in result.answer and sql in result.answer
    )
    assert result.sql.chart == Chart(kind="bar", x="name", y=["sueldo"])


def test_stored_text_stays_text(small, own_url):
    execute(own_url, "INSERT INTO customers VALUES (4, '![x](y) | [1]', '=1+1')")
    result = ask(small, "SELECT name, city FROM customers WHERE id = 4")

    assert r"!\[x\](y) \| \[1\]" in result.answer
    assert b"'=1+1" in small.databases.export(result.sql, "csv")


def test_a_model_that_cannot_answer_or_fails_is_reported(small, writer):
    writer.say("CANNOT", Reply(status=401))
    for cause in ("do not answer the question", "key"):
        result = ask(small, "What colour are the invoices?")
        assert result.abstained and cause in result.answer and "needs a language model" not in result.answer


def test_typed_sql_finds_its_own_database(two):
    assert ask(two, "select count(*) from medicos").sql.database == "clinic"
    assert ask(two, 'SELECT name FROM customers WHERE city = "Cork"').sql.rows == [["O'Neill Marine"]]
    assert "No database has a table planets" in ask(two, "SELECT * FROM planets").answer


def test_typed_sql_that_fits_two_databases_shows_both(two):
    answer = ask(two, "SELECT name FROM customers").answer

    assert "Mutua Sur" in answer and "Harbor Foods" in answer
    assert ask(two, "-- database: firm\nSELECT COUNT(*) FROM customers").sql.rows == [[3]]


def test_typed_sql_is_never_altered_but_gets_a_suggestion(small):
    result = ask(small, "SELECT id FROM customers WHERE city = 'cordoba'")
    assert result.sql.rows == [] and "Did you mean 'Córdoba'?" in result.answer


def test_a_request_that_opens_with_select_is_a_question(small):
    assert "needs a language model" in ask(small, "Select customers from Cork").answer


def test_the_demo_answers_all_its_saved_questions_with_no_model(legajo):
    install_database(legajo)
    install_database(legajo)
    questions = [saved.template.question for saved in legajo.databases.queries()]

    assert len(questions) == len(set(questions)) > 15
    assert all(ask(legajo, question).sql.rows for question in questions)
    assert ask(legajo, "¿Cuántos días me quedan?").sql.rows == [[21]]
