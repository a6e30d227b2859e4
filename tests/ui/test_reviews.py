"""The screen of review tables."""

from playwright.sync_api import expect

from evals.benchmarks.review import reader


def test_a_table_shows_its_cost_is_filled_and_opens_its_citations(visitor, model, firm):
    model.otherwise = reader
    before = firm.reviews.list()
    visitor.go("Reviews").unfold("New table")
    visitor.choose("Collection", "valdeluz")
    visitor.settled().fill("Questions, one a line", "<b>La</b> renta\nParking")
    visitor.press("Create the table")
    expect(visitor.main).to_contain_text("Expected calls: 2")
    assert model.calls == 0

    visitor.press("Fill the table")

    expect(visitor.main.get_by_text("Not stated")).to_have_count(2)
    expect(visitor.main.get_by_role("columnheader", name="<b>La</b> renta")).to_be_visible()
    assert visitor.download("Excel").startswith(b"PK")
    visitor.press("Citation 1")
    expect(visitor.panel).to_contain_text("4.650 euros")
    visitor.close_panel()
    visitor.press("Delete")
    visitor.press("Yes, go ahead")
    expect(visitor.main).to_contain_text("New table")
    assert firm.reviews.list() == before
