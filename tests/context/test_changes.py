"""What came later is found along the graph, though it shares no word with the question."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.context.conftest import NOW
from tests.support.files import email
from tools.context.settings import GraphSettings
from tools.language import clauses

LEASE = """# Lease

Dated 5 January 2021, between Alder Estates Ltd and {tenant}.

## 6. Repairs

The Tenant keeps the interior in good repair.

## 7. Subletting

The Tenant may sublet the premises with written notice.
"""
DEED = """# Deed of variation

Dated 9 December 2024, between Alder Estates Ltd and Moss Bakery Ltd.

## Operative part

Clause 7 is deleted.
"""


def said(result):
    return result.answer.replace("**", "")


@pytest.fixture
def leases(shelf):
    shelf.document("moss.md", LEASE.format(tenant="Moss Bakery Ltd"))
    shelf.document("deed.md", DEED)
    return shelf


def test_a_clause_comes_with_its_amendment_however_late(leases, legajo):
    result = legajo.chat.ask("May the tenant sublet?", now=NOW)
    answer, deed = said(result), next(piece for piece in result.evidence if "deleted" in piece.text)
    tree = legajo.context_graph.answer_tree("May the tenant sublet?", result.evidence)

    assert answer.index("may sublet") < answer.index("What came later") < answer.index("Clause 7 is deleted")
    assert (deed.via, deed.path[0]) == (["amendment"], result.evidence[0].fragment)
    assert "amendment" in [link.kind for link in tree.links]


def test_without_that_edge_the_amendment_is_not_reached_by_it(leases, legajo):
    legajo.configuration.set(GraphSettings(without=["amendment"]))

    assert not any("amendment" in piece.via for piece in leases.find("May the tenant sublet?").evidence)


def test_another_clause_does_not_come_with_it(leases, legajo):
    assert "deleted" not in legajo.chat.ask("Who keeps the interior in repair?", now=NOW).answer


def test_an_amendment_stays_in_its_collection(shelf):
    shelf.document("moss.md", LEASE.format(tenant="Moss Bakery Ltd"), "one")
    shelf.document("deed.md", DEED, "other")

    assert not any(
        piece.via for piece in shelf.find("May the tenant sublet?").evidence if "deleted" in piece.text
    )


def test_an_ordinal_finds_the_clause_that_is_set_out_in_figures(shelf, legajo):
    def paper(title, day, body):
        shelf.document(
            f"{title}.md", f"# {title}\n\nEn Tudela, a {day}, entre Fincas Arga y Taller Roncal.\n\n{body}"
        )

    paper("Contrato", "2 de mayo de 2022", "## 11. Animales\n\nNo se admiten perros en el local.")
    paper("Anexo", "3 de junio de 2024", "## Acuerdo\n\nQueda sin efecto la cláusula undécima.")

    assert "sin efecto" in legajo.chat.ask("¿Se admiten perros?", now=NOW).answer


def test_a_short_reply_that_names_nothing_comes_with_what_it_answers(legajo):
    first = email(
        "The site inspection is booked for 14 April.",
        date="3 Feb 2025 10:00 +0000",
        message_id="<a@b.example>",
    )
    reply = email(
        "Sorry, let's make it the 21st.", date="3 Mar 2025 10:00 +0000", in_reply_to="<a@b.example>"
    )
    legajo.sources.upload("a.eml", first)
    legajo.sources.upload("b.eml", reply)

    answer = said(legajo.chat.ask("When is the site inspection?", now=NOW))

    assert answer.index("14 April") < answer.index("make it the 21st")


def test_a_sum_that_is_added_is_not_the_price_in_force(shelf, legajo):
    shelf.talks(
        ("Obra", "2024-03-04", "Eva: El precio de la obra es de 312.000 euros."),
        ("Obra, cubierta", "2024-06-10", "Eva: Al precio de la obra se suman 38.500 euros por la cubierta."),
    )

    answer = legajo.chat.ask("¿Cuál es el precio de la obra?", now=NOW).answer

    assert all(amount in answer for amount in ("312.000", "38.500"))
    assert not any(label in answer for label in ("Vigente", "Antes"))


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("Se suprime la cláusula undécima.", {"11"}),
        ("La estipulación DECIMOCTAVA queda así", {"18"}),
        ("la vigésima primera cláusula", {"21"}),
        ("Clauses 4.2, 5 and 9 are replaced.", {"4.2", "5", "9"}),
        ("Clause 7. Subletting", set()),
        ("la cláusula penal", set()),
    ],
)
def test_the_clauses_that_a_text_refers_to(text, numbers):
    assert clauses.referred_to(text) == numbers


@given(st.integers(1, 99), st.integers(1, 99), st.integers(1, 9))
def test_a_reference_meets_its_own_clause_and_its_parts_and_no_other(number, other, part):
    cited = clauses.referred_to(f"We agree to waive clause {number} this year.")

    assert clauses.overlap(cited, clauses.set_out(f"{other}.{part} The Tenant pays.")) == (number == other)
