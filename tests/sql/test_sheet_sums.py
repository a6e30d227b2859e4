"""A sum over a spreadsheet is the one that its reader would give, or is refused."""

import pytest

from tests.sql.firm import ask
from tests.support.spreadsheets import Drawn, workbook
from tools.sql.sheets import databases
from tools.sql.sheets.tables import read_tables

BILLS = "supplier;amount\nHarbor;$10.00\nHarbor;$20.00\nSol;5.00 €\nKent;£7.00\n"
ASSETS = "asset;units;note;Currency;value\nHouse;1;a;USD;100\nVan;2;b;ARS;9000\nLand;3;c;USD;50\n"


def names(file):
    read = read_tables("source", "Fees.xlsx", file, True)
    return {table.bare_name: [column.name for column in table.columns] for table, _ in read}


def test_several_currencies_are_never_added_up_as_one(legajo):
    legajo.sources.upload("bills.csv", BILLS.encode())
    legajo.sources.upload("assets.csv", ASSETS.encode())

    for sql in (
        "SELECT SUM(amount) FROM bills",
        "SELECT AVG(b.amount * 1.21) FROM bills b WHERE amount_currency <> 'GBP'",
        "SELECT SUM(amount) OVER () FROM bills",
        "WITH b AS (SELECT amount AS a FROM bills) SELECT SUM(a) FROM b",
        "SELECT SUM(t) FROM (SELECT SUM(amount) AS t FROM bills GROUP BY amount_currency) AS parts",
        "SELECT SUM(value) FROM assets",
    ):
        result = ask(legajo, sql)
        assert result.abstained and "several currencies" in result.answer, sql
    for sql, rows in {
        "SELECT amount_currency, SUM(amount) FROM bills GROUP BY 1 ORDER BY 2": [
            ["EUR", 5],
            ["GBP", 7],
            ["$", 30],
        ],
        "SELECT SUM(amount) FROM bills WHERE supplier = 'Harbor'": [[30]],
        "SELECT SUM(amount) FILTER (WHERE supplier = 'Sol') FROM bills": [[5]],
        "WITH b AS (SELECT amount FROM bills WHERE amount_currency = '$') SELECT SUM(amount) FROM b": [[30]],
        "SELECT SUM(CASE WHEN currency = 'ARS' THEN value / 1000 ELSE value END) FROM assets": [[159]],
        "SELECT SUM(units) FROM assets": [[6]],
    }.items():
        assert ask(legajo, sql).sql.rows == rows, sql


def test_an_answer_says_what_its_table_leaves_out(legajo):
    lines = "Issued\nclient;hours\nEbro;30:30\nTajo;1:00\nTotal;32:00\n\nReceived\nclient;hours\nSol;40:00\n"
    legajo.sources.upload("work.csv", lines.encode())
    result = ask(legajo, "SELECT SUM(hours) FROM work")

    assert result.sql.rows == [[31.5]] and ask(legajo, "SELECT hours FROM work_received").sql.rows == [[40]]
    assert all(said in result.answer for said in ("other tables on its sheet", "(row 5)", "1.5 is 1:30"))


def test_names_that_saved_queries_use_stay_when_a_sheet_is_hidden_or_heads_are_grouped():
    def hide(book, _):
        (draft := book.add_worksheet("Draft")).write(0, 0, "Old")
        draft.hide()

    rows = [
        [Drawn("Who", across=2), None, Drawn("Bill", across=2)],
        ["Name", "Town", "Net", "VAT"],
        ["Ebro", "Vigo", 9, 2],
    ]

    assert names(workbook(rows, hide)) == {"fees_hoja1": ["Name", "Town", "Net", "VAT"]}


def test_tables_kept_by_an_earlier_reader_are_read_again(legajo):
    legajo.sources.upload("fees.csv", b"client,fee\nEbro,1\nTajo,2\n,3\n")
    with pytest.MonkeyPatch.context() as earlier:
        earlier.setattr(databases, "READER_VERSION", databases.READER_VERSION - 1)
        earlier.setattr("tools.readers.spreadsheets.sheets.find_totals", lambda *_: {})
        assert ask(legajo, "SELECT SUM(fee) FROM fees").sql.rows == [[6]]

    assert ask(legajo, "SELECT SUM(fee) FROM fees").sql.rows == [[3]]
