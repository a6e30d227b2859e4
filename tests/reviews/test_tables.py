"""What a review table promises, through the facade and the chat."""

import io
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from openpyxl import load_workbook

from evals.benchmarks.review import amendment, lease, reader, tenant
from tests.library.conftest import postgres, settings  # noqa: F401
from tests.support.matters import mail
from tests.support.scripted_model import Reply, calling, name_model
from tests.support.workspaces import holders, rows_in
from tools.errors import LegajoError, NotFound
from tools.library.vectors import fragment_key
from tools.matters.facts import Fact, save_facts, save_links
from tools.models.choice import ModelSettings

DEMO = Path(__file__).parents[2] / "legajo/demo/material/valdeluz"
either_engine = pytest.mark.parametrize(
    "settings", ["sqlite", pytest.param("postgresql", marks=pytest.mark.full)], indirect=True
)
on_sqlite = pytest.mark.parametrize("settings", ["sqlite"], indirect=True)


def filled(legajo, *columns, **chosen):
    return legajo.reviews.fill(legajo.reviews.create(columns, "leases", **chosen))


def row_of(table, source):
    return next(row for row in table.rows if row.source == source)


@either_engine
def test_each_document_takes_one_call_and_its_amendment_counts(legajo, leases, model):
    review = legajo.reviews.create(["Notice", "Rent", "Parking"], "leases")
    cost = legajo.reviews.cost(review)
    assert (cost.documents, cost.calls, model.calls) == (4, 4, 0)
    assert "127.0.0.1" in cost.text

    table = legajo.reviews.fill(review)

    notice, rent, parking = row_of(table, leases[1]).cells
    assert (notice.answer, notice.evidence[0].source) == (
        "Either party may end it with 90 days of notice [1].",
        leases[3],
    )
    assert (rent.answer, parking.status, model.calls) == (
        "The rent is 901 euros a month [1].",
        "not_stated",
        4,
    )
    assert [len(row_of(table, one).read_with) for one in leases] == [0, 1, 0, 0]
    assert all(sum(tenant(at) in prompt for at in range(3)) == 1 for prompt in model.prompts)


@on_sqlite
def test_a_mail_changes_only_the_lease_that_it_names_and_an_addendum_needs_no_clause(legajo, leases, model):
    text = f"As agreed with {tenant(2)}, clause 1 changes. The rent is 777 euros a month."
    legajo.sources.upload("rent.eml", mail("Rent", "03 Mar", text), "leases")
    lease_pdf, _ = (
        legajo.sources.upload(name, (DEMO / name).read_bytes(), "leases").sources[0]
        for name in ("contrato-de-arrendamiento.pdf", "adenda.md")
    )

    table = filled(legajo, "Rent")

    assert ["Rent" in row_of(table, one).read_with for one in leases[:3]] == [False, False, True]
    assert row_of(table, lease_pdf).read_with == ["Adenda al contrato de arrendamiento ARR-2024-007"]


@on_sqlite
def test_only_new_rows_new_columns_and_changed_documents_are_paid_for(legajo, leases, add, model):
    first = filled(legajo, "Notice")
    assert (filled(legajo, "Notice").id, model.calls) == (first.id, 4)

    filled(legajo, "Notice", "Deposit")
    assert [prompt.rpartition("Questions:\n")[2] for prompt in model.prompts[4:]] == ["1. Deposit"] * 4

    add("second-amendment.md", amendment(2))
    assert [row_of(legajo.reviews.get(first.id), one).cells[0].outdated for one in leases] == [0, 0, 1, 0]
    again = filled(legajo, "Notice")
    assert (again.usage.model_calls, len(again.rows)) == (2, 5)
    assert "90 days" in row_of(again, leases[2]).cells[0].answer


@on_sqlite
def test_a_wrong_answer_shows_its_passage_and_a_skipped_one_stays_empty(legajo, add, model):
    add("lease.md", lease(0))

    def careless(request):
        reply = reader(request)
        return Reply(reply.text.replace("900 euros", "950 euros").replace('"column": 2', '"column": 9'))

    model.say(careless)
    table = filled(legajo, "Rent", "Deposit")

    rent, deposit = table.rows[0].cells
    assert (rent.status, deposit.status) == ("unverified", "empty")
    assert (
        rent.answer.startswith("Could not be verified") and "900" in rent.answer and "950" not in rent.answer
    )
    assert "unanswered" in table.failure


@on_sqlite
def test_a_long_document_is_read_to_its_end(legajo, services, add, model):
    name_model(services, model, context_tokens=2048)
    filler = "".join(f"## Annex {at}\n\n{f'Item {at} is kept in good order. ' * 12}\n\n" for at in range(16))
    add("long.md", f"{lease(0)}\n\n{filler}## Parking\n\nThere are 4 parking spaces.")

    parking, pets = filled(legajo, "Parking", "Pets").rows[0].cells

    assert (parking.answer, pets.status) == ("There are 4 parking spaces [1].", "not_stated")
    assert model.calls > 2 and all(f"Item {at} is" in "".join(model.prompts) for at in range(16))


@on_sqlite
def test_a_busy_server_is_asked_again_and_a_failed_row_is_resumed(legajo, leases, model):
    model.otherwise = lambda request: "no JSON" if tenant(0) in request.prompt else reader(request)
    model.say(Reply("Slow down.", status=429))

    table = filled(legajo, "Rent")
    assert (table.filled, bool(table.failure)) == (3, True)

    model.otherwise = reader
    table = filled(legajo, "Rent")
    assert (table.filled, table.failure, table.usage.model_calls) == (4, None, 1)


@either_engine
def test_rows_run_side_by_side_once_and_can_be_stopped(legajo, leases, model):
    together = threading.Barrier(4, timeout=60)
    model.otherwise = lambda request: (together.wait(), reader(request))[1]
    with ThreadPoolExecutor() as pool:
        both = list(pool.map(lambda _: filled(legajo, "Rent"), range(2)))
    assert ([table.filled for table in both], model.calls) == ([4, 4], 4)

    review = legajo.reviews.create(["Term"], "leases")
    model.otherwise = lambda request: (legajo.reviews.stop(review), reader(request, delay=600))[1]
    table = legajo.reviews.fill(review)
    assert (table.filled, table.is_filling, table.failure) == (0, False, None)


@on_sqlite
def test_with_no_model_cells_hold_passages_until_there_is_one(legajo, services, leases, model):
    services.workspace.preferences.set(ModelSettings())
    notice, pets = row_of(filled(legajo, "notice", "Are pets allowed?", sources=leases[1:2]), leases[1]).cells
    assert (notice.status, pets.status) == ("passage", "not_stated")
    assert notice.answer.startswith("Passage: ") and "90 days" in notice.evidence[0].text

    name_model(services, model)
    assert (
        filled(legajo, "notice", "Are pets allowed?", sources=leases[1:2]).rows[0].cells[0].status
        == "answered"
    )


@on_sqlite
def test_excel_has_the_quotations_and_no_formulas(legajo, leases, model):
    table = filled(legajo, "=1+1 Rent", sources=leases[:1])

    cells, citations = load_workbook(io.BytesIO(legajo.reviews.export(table.id)[1]))

    assert (cells["B1"].value, cells["B1"].data_type) == ("=1+1 Rent", "s")
    assert cells["B2"].value == "The rent is 900 euros a month [1]."
    assert "The rent is 900" in citations["G2"].value


def test_erasing_or_moving_a_source_takes_its_row_and_the_cells_that_saw_it(legajo, leases, model):
    review = filled(legajo, "Notice", "Rent").id

    legajo.sources.remove([leases[3]])
    legajo.sources.correct_as_typed(leases[0], collection="elsewhere")

    rows = {row.source: {cell.status for cell in row.cells} for row in legajo.reviews.get(review).rows}
    assert rows == {leases[1]: {"empty"}, leases[2]: {"answered"}}
    assert holders(legajo, "90 days") == set()

    model.say(lambda request: (legajo.sources.remove([leases[1]]), reader(request))[1])
    assert legajo.reviews.fill(review).filled == rows_in(legajo, "review_cells") == 2


@either_engine
def test_a_table_is_private_and_loses_the_rows_that_its_reader_does(legajo, leases, model):
    legajo.accounts.add_user("first")
    legajo.accounts.add_user("ana")
    legajo.accounts.grant("leases", "ana", "reader")
    ana = legajo.as_user("ana")
    review = filled(ana, "Rent").id
    with pytest.raises(NotFound):
        legajo.reviews.fill(review)

    legajo.accounts.grant("leases", "ana", None)

    table = ana.reviews.fill(review)
    assert (table.rows, table.filled, table.collection, model.calls) == ([], 0, None, 4)


@on_sqlite
def test_a_restore_brings_back_neither_a_deleted_table_nor_a_moved_amendment(legajo, leases, model, tmp_path):
    kept, deleted = filled(legajo, "Notice").id, filled(legajo, "Rent").id
    legajo.backups.create(tmp_path / "backup.zip")
    legajo.reviews.delete(deleted)
    legajo.sources.correct_as_typed(leases[3], collection="elsewhere")

    legajo.backups.restore(tmp_path / "backup.zip", replace=True)

    assert [(one.id, one.documents, one.filled) for one in legajo.reviews.list()] == [(kept, 3, 2)]


@on_sqlite
def test_bad_requests_are_refused_and_leave_nothing(legajo, add):
    add("lease.md", lease(0))
    for columns, collection in [
        ([" "], "leases"),
        (["x" * 301], "leases"),
        (map(str, range(31)), "leases"),
        (["Rent"], "none"),
    ]:
        with pytest.raises(LegajoError):
            legajo.reviews.create(list(columns), collection)
    assert legajo.reviews.list() == []


@on_sqlite
def test_the_chat_asks_before_many_calls_and_its_answer_is_erased_with_a_source(legajo, leases, add, model):
    model.say(calling("review_documents", columns=["Rent"], collection="leases"))
    assert "The rent is 902 euros" in legajo.chat.ask("Make a table of the rents").answer
    for at in (3, 4):
        add(f"lease-{at}.md", lease(at))
    model.say(calling("review_documents", columns=["Notice"], collection="leases"))

    offer = legajo.chat.ask("Make a table of the notice periods")
    assert "Expected calls: 6" in offer.answer and model.calls == 6

    result = legajo.chat.ask("yes", thread=offer.thread)
    assert result.answer.count("90 days") == 2 and model.calls == 12
    legajo.sources.remove([leases[3]])
    assert holders(legajo, "90 days") == set()


@on_sqlite
def test_what_the_matters_brief_found_to_replace_a_term_is_read_with_its_document(
    legajo, services, add, model
):
    source = add("lease.md", lease(0))
    legajo.sources.upload("rent.eml", mail("New rent", "03 Mar", "From now on we pay 777 a month."), "leases")
    assert filled(legajo, "Rent").rows[0].read_with == []
    earlier, later = (
        Fact(
            id=one.id,
            version=fragment_key(first)[0],
            position=0,
            stored_at=0,
            kind="term",
            text="",
            said=None,
            fragments=[first],
        )
        for one in sorted(legajo.sources.list(), key=lambda one: one.id != source)
        for first in [legajo.sources.read(one.id)[0].fragment]
    )
    with services.workspace.write() as db:
        save_facts(db, [earlier, later])
        save_links(db, [(earlier, later, "replaces")])

    assert filled(legajo, "Rent").rows[0].read_with == ["New rent"] and "777" in model.prompts[-1]
