"""A small firm's database, in SQL that every engine takes."""

from sqlalchemy import NullPool, create_engine, insert

from tools.storage.tables.access import grants, users

TABLES = """
CREATE TABLE employees (id INT PRIMARY KEY, login VARCHAR(20), name VARCHAR(60), salary INT,
  diagnosis VARCHAR(40));
CREATE TABLE leave_days (employee_id INT REFERENCES employees (id), year INT, days INT, reason VARCHAR(40));
CREATE TABLE customers (id INT PRIMARY KEY, name VARCHAR(60), city VARCHAR(40));
CREATE TABLE invoices (id INT PRIMARY KEY, customer_id INT REFERENCES customers (id),
  total DECIMAL(10, 2), issued DATE);
CREATE TABLE invoice_lines (id INT PRIMARY KEY, invoice_id INT REFERENCES invoices (id),
  product VARCHAR(40), amount INT);
CREATE TABLE board_minutes (id INT PRIMARY KEY, topic VARCHAR(60));
CREATE VIEW payroll AS SELECT name, salary AS pay FROM employees;
CREATE VIEW top_pay AS SELECT MAX(pay) AS most FROM payroll;
CREATE VIEW directory AS SELECT name FROM employees;
CREATE VIEW absences AS SELECT days, reason FROM leave_days;
INSERT INTO employees VALUES (1, 'ana', 'Ana García', 71234, 'Migraine'),
  (2, 'luis', 'Luis García', 82345, 'Asthma'),
  (3, 'local', 'Marta Núñez', 93456, NULL);
INSERT INTO leave_days VALUES (1, 2025, 7, 'Wedding'), (1, 2024, 3, 'Moving'), (2, 2025, 11, 'Surgery'),
  (3, 2025, 5, 'Exams');
INSERT INTO customers VALUES (1, 'Harbor Foods', 'Córdoba'), (2, 'Bodegas Valdeluz', 'Logroño'),
  (3, 'O''Neill Marine', 'Cork');
INSERT INTO invoices VALUES (1, 1, 100, '2025-02-10'), (2, 2, 250.5, '2025-01-15'), (3, 2, 40, '2024-11-30');
INSERT INTO invoice_lines VALUES (1, 1, 'Audit', 50), (2, 1, 'Training', 30), (3, 1, 'Travel', 20),
  (4, 3, 'Audit', 40);
INSERT INTO board_minutes VALUES (1, 'Merger with Zephyr')
"""
READINGS = f"""
CREATE TABLE digits (d INT);
INSERT INTO digits VALUES {", ".join(f"({digit})" for digit in range(10))};
CREATE TABLE readings AS SELECT a.d + 10 * b.d + 100 * c.d + 1000 * e.d + 10000 * f.d AS n
FROM digits a, digits b, digits c, digits e, digits f
"""
LIMITS = {
    "hidden": ["employees.salary", "employees.diagnosis", "board_minutes"],
    "own_rows": {"leave_days": "employee_id IN (SELECT id FROM employees WHERE login = :user)"},
}


def execute(url, script):
    """As the database's owner, not through Legajo. Returns the last statement's rows."""
    with create_engine(url, poolclass=NullPool).begin() as db:
        for statement in script.split(";"):
            result = db.exec_driver_sql(statement, execution_options={"no_parameters": True})
        return [list(row) for row in result] if result.returns_rows else None


def fill(url, readings=True):
    execute(url, TABLES + (f";{READINGS}" if readings else ""))


def colleague(legajo, name, collection="default", editor=False):
    with legajo.services.workspace.write() as db:
        db.execute(insert(users).values(name=name))
        if collection:
            db.execute(insert(grants).values(user=name, collection=collection, editor=editor))
    return legajo.as_user(name)


def ask(legajo, message, **options):
    return legajo.chat.ask(message, agent="sql", **options)
