import pytest

from tools.context.settings import UNPRUNED, GraphSettings
from tools.errors import LegajoError


@pytest.mark.parametrize("question", ["rescision contrato Nunez", "Who terminated the contracts?"])
def test_accents_and_language_do_not_hide_a_fact(practice, question):
    practice.document("nota.txt", "Núñez rescindió los contratos")

    assert [piece.file for piece in practice.find(question).evidence] == ["nota.txt"]


def test_a_passage_in_the_other_language_outranks_one_that_only_shares_words(practice):
    practice.document("camion.txt", "El camión volcó anoche con nueve toneladas de electrodomésticos.")
    practice.document("ships.txt", "Our ships carry paper and steel from Britain to the north of Spain.")

    assert practice.find("What was the truck carrying when it overturned?").evidence[0].file == "camion.txt"


@pytest.mark.parametrize(
    "question",
    ["Who has to repair the roof?", "¿Cuándo robaron el portátil?", "Where do disputes over the price go?"],
)
def test_asking_who_when_or_where_is_not_asking_for_a_list(practice, question):
    practice.document("terms.txt", "Any dispute over the price goes to arbitration in Leeds.")

    assert practice.find(question).shape == "fact"


def test_the_word_that_was_asked_counts_no_less_than_its_synonym(practice):
    practice.document(
        "lease.md", "# Contrato\n\n## Fianza\n\nLa arrendataria entrega una fianza de 8.400 euros."
    )
    practice.document("receipt.txt", "The deposit for the marquee is 915 euros.")

    assert practice.find("How much is the deposit for the marquee?").evidence[0].file == "receipt.txt"


def test_a_fact_is_short(practice):
    assert practice.titles("¿De cuánto es la deuda del local?") == ["Consulta de Ramiro"]


def test_an_answer_about_someone_else_is_no_answer(shelf):
    shelf.document("fees.txt", "Ana's fee is 500 euros an hour.")

    assert shelf.find("What is Ana's fee?").evidence[0].file == "fees.txt"
    assert shelf.titles("What is Luis's fee?") == []
    assert shelf.titles("what is luis's fee?") == []
    assert shelf.titles("how much does luis charge") == []
    assert shelf.titles("What is ACME's fee?") == []
    assert shelf.titles("What is PepsiCo's fee?") == []
    assert shelf.titles("What is Ana's fee in USD?") != []


def test_names_that_share_a_stem_are_different_people(shelf):
    shelf.document("a.txt", "La cuota de María es de 500 euros, y se paga cada martes.")
    shelf.document("b.txt", "La cuota de Julio es de 700 euros.")
    shelf.document("c.txt", "La cuota de Julia es de 900 euros.")

    assert [piece.file for piece in shelf.find("¿Cuál es la cuota de Julia?").evidence] == ["c.txt"]
    assert [piece.file for piece in shelf.find("¿Cuál es la cuota de Maria?").evidence] == ["a.txt"]
    assert shelf.titles("¿Cuál es la cuota de Mario?") == shelf.titles("¿Cuál es la cuota de Marta?") == []


def test_what_one_speaker_says_of_herself_is_not_said_of_the_other(shelf):
    shelf.talks(
        (
            "Coffee",
            "2024-05-02",
            "Luis: Morning! How was the weekend?",
            "Ana: I ran my first marathon in Valencia, and my time was four hours.",
            "Luis: Well done. Shall we go through the invoices now?",
        )
    )

    assert shelf.titles("Where did Ana run a marathon?") == ["Coffee"]
    assert shelf.titles("Where did Luis run a marathon?") == []


@pytest.mark.parametrize("question", ["¿Cuál es la contraseña del wifi?", "¿Qué dice la factura F-2020-311?"])
def test_an_abstention_says_what_was_searched_and_what_came_nearest(practice, question):
    found = practice.find(question)

    assert found.evidence == []
    assert found.searched
    assert len(found.outside) == 1


@pytest.fixture
def chain(practice):
    practice.document("a.md", "# Acuerdo Marco Zenit\n\nLa cooperativa suministra aceite a los hoteles.")
    practice.document("b.md", "# Factura F-2024-077\n\nImpagada. Se emite según el Acuerdo Marco Zenit.")
    practice.document("c.md", "# Juicio monitorio\n\nSe reclama ante el juzgado la factura F-2024-077.")
    return practice


def test_a_contract_activates_its_invoice_and_that_the_lawsuit(chain):
    found = chain.find("¿Qué pasó con el Acuerdo Marco Zenit?")
    by_title = {piece.title: piece for piece in found.evidence}
    lawsuit = by_title["Juicio monitorio"]

    assert set(by_title) == {"Acuerdo Marco Zenit", "Factura F-2024-077", "Juicio monitorio"}
    assert lawsuit.hops == len(lawsuit.path) - 1 >= 1
    assert lawsuit.path[-2:] == [by_title["Factura F-2024-077"].fragment, lawsuit.fragment]
    assert lawsuit.score < by_title["Acuerdo Marco Zenit"].score
    assert found.audit["propagated"] >= 1
    assert found.audit["direct"] + found.audit["propagated"] == 3
    assert found.audit["settings"]["steps"] == 3


def test_edges_stay_within_a_collection(shelf):
    shelf.document("a.md", "# Acuerdo Marco Zenit\n\nSu primera factura es la F-2024-077.", "north")
    shelf.document("c.md", "# Juicio monitorio\n\nSe reclama ante el juzgado la F-2024-077.", "south")

    assert shelf.titles("¿Qué pasó con el Acuerdo Marco Zenit?") == ["Acuerdo Marco Zenit"]


def test_settings_alone_switch_propagation_off_or_give_the_unpruned_graph(chain):
    preferences = chain.legajo.services.workspace.preferences
    preferences.set(GraphSettings(steps=0))
    assert "Juicio monitorio" not in chain.titles("¿Qué pasó con el Acuerdo Marco Zenit?")

    preferences.set(UNPRUNED)
    assert len(chain.titles("¿Cuál es la contraseña del wifi?")) >= UNPRUNED.seeds


def test_an_earlier_version_serves_only_what_changed(shelf):
    shelf.document("terms.txt", "El plazo de pago es de 30 días.")
    shelf.document("terms.txt", "El plazo de pago es de 45 días.")

    def found(question):
        return {(piece.text, piece.superseded) for piece in shelf.find(question).evidence}

    now, before = ("El plazo de pago es de 45 días.", False), ("El plazo de pago es de 30 días.", True)
    assert found("¿Cuál es el plazo de pago?") == {now}
    assert found("¿Cuál es el plazo de pago antes de la entrega?") == {now}
    assert found("¿Qué cambió en el plazo de pago?") == {now, before}


@pytest.fixture
def reports(shelf):
    for company, year, revenue in [("Altair", 2022, 10), ("Altair", 2023, 12), ("Borealis", 2023, 31)]:
        shelf.document(
            f"{company}_annual_report_{year}.md",
            f"# {company} annual report {year}\n\nFor the year ended 31 December {year}.\n\n"
            f"## Results\n\nNet sales were {revenue} million.\n\n## People\n\nThe staff is loyal.",
        )
    return shelf


def figures(found):
    return [piece.text.split()[-2] for piece in found.evidence if "Net sales" in piece.text]


def test_a_question_is_narrowed_to_the_report_that_it_names(reports):
    assert figures(reports.find("What was Altair's revenue in 2022?"))[0] == "10"
    assert figures(reports.find("What was Borealis's turnover?")) == ["31"]


def test_a_comparison_retrieves_for_each_company_and_year(reports):
    assert {"12", "31"} <= set(figures(reports.find("Compare the revenue of Altair and Borealis in 2023")))
    assert {"10", "12"} <= set(figures(reports.find("How did Altair's revenue differ in 2022 and 2023?")))


def test_filters_apply_before_ranking(reports, practice):
    assert figures(reports.find("What were the net sales?", year=2022)) == ["10"]
    assert figures(reports.find("What were the net sales?", title="boreal")) == ["31"]
    assert practice.titles("¿Qué casos hay sobre desahucios?", person="ramiro") == ["Consulta de Ramiro"]


def test_search_fills_its_words_and_cuts_nothing(practice):
    evidence = practice.legajo.sources.search("criptomonedas", words=60).evidence

    assert 35 < sum(len(piece.text.split()) for piece in evidence) <= 60
    assert [piece.score for piece in evidence] == sorted((piece.score for piece in evidence), reverse=True)
    assert all(len(piece.messages) == 1 for piece in evidence)


@pytest.mark.parametrize("question", ["", "?", "de la", "🙂", "a " * 5000, "¿Y en 2024?", "1", "the the"])
def test_any_text_can_be_searched(practice, question):
    assert practice.legajo.sources.search(question).evidence
    assert practice.find(question).shape in ("fact", "list")


def test_a_question_past_the_limit_is_refused(practice):
    with pytest.raises(LegajoError, match="20,000 characters"):
        practice.find("renta " * 4000)
