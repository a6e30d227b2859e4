import datetime as dt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tools.citations.checking import check_citations
from tools.citations.numbering import cited
from tools.result import Evidence


def passage(title, text, **more):
    return Evidence(fragment=title, source=title, collection="default", title=title, text=text, **more)


LEASE = passage(
    "Contrato de la nave",
    "La renta mensual es de 4.200 euros. El preaviso es de treinta días. El arrendatario no podrá"
    " subarrendar la nave. Se firmó el 15 de enero de 2024 (expediente NC-2023-017).",
)
AMENDMENT = passage("Adenda", "Desde el 1 de junio de 2024 la renta mensual será de 4.650 euros.")
CHAT = passage("Chat", "Ana: ayer firmamos con Ibarra. Mis honorarios son 500 €.", date=dt.date(2024, 3, 10))
FEES = passage("Honorarios", "Los honorarios de Luis son 700 €.")
REPORT = passage(
    "Acme annual report",
    "Cash flows\n(In millions, except per share amounts)\n2022 2021\nRevenue $ 34,229 $ 35,355\n"
    "Purchases of equipment (1,749) (1,603)\nNet income 5,777 5,921\nEarnings per share $ 10.18 $ 10.12",
)
STAFF = passage("Staff", "Name | Fee | Hours\nMarta | 300 | 41\nPedro | 450 | 52")
EVIDENCE = [LEASE, AMENDMENT, CHAT, FEES, REPORT, STAFF]


def check(answer, language, **options):
    return check_citations(answer, EVIDENCE, language, keep_numbers=True, **options)


@pytest.mark.parametrize(
    ("language", "answer"),
    [
        ("es", "La renta era de 4.200 € [1]. Desde el 1 de junio de 2024 es de 4.650 € [2]."),
        ("es", "La renta era de 4200,00 euros [1]."),
        ("es", "El preaviso es de 30 días [1], y se firmó el 15/01/2024 [1]."),
        ("es", "Dice que «no podrá subarrendar la nave» [1]."),
        ("es", "Dice: “El arrendatario no podrá … la nave” [1]."),
        ("es", "Firmaron con Ibarra el 9 de marzo de 2024 [3]."),
        ("es", "Hay dos documentos sobre la renta [1][2]. Es una nave [1]."),
        ("es", "1. El expediente es el NC-2023-017 [1].\n2. La renta subió en junio de 2024 [2]."),
        ("en", "The monthly rent was €4,200 [1], signed on January 15, 2024 [1]."),
        ("en", "The rent has been 4,650 euros since 1 June 2024 [2]. Notice is thirty days [1]."),
        ("en", "Revenue was $34,229 million in 2022, down from $35,355 million in 2021 [5]."),
        ("en", "Revenue in FY2022 was $34.2 billion, down from $35.4 billion [5]."),
        ("en", "Total capital expenditure was $1,749 million in 2022 [5]."),
        ("en", "Earnings per share were $10.18 in 2022 [5]."),
        ("en", "In USD millions, net income was 5,777 in 2022 [5]."),
        ("es", "Los ingresos de 2022 fueron de 34.229 millones de dólares [5]."),
        ("en", "Pedro's fee is 450, for 52 hours [6]."),
        ("en", "## Rent\n\n- **Rent:** €4,200 [1]\n  - Notice: 30 days [1]"),
    ],
)
def test_what_the_passages_bear_out_is_left_alone(language, answer):
    checked = check(answer, language)

    assert (checked.answer, checked.notices) == (answer, [])


@pytest.mark.parametrize(
    ("language", "answer", "wrong"),
    [
        ("es", "La renta mensual es de 4.800 euros [1].", "4.800"),
        ("es", "La renta mensual es de 4.200 dólares [1].", "dólares"),
        ("es", "La renta mensual es de 4.200 mil euros [1].", "mil"),
        ("es", "El preaviso es de quince días [1].", "quince"),
        ("es", "El preaviso es de 30 meses [1].", "meses"),
        ("es", "Se firmó el 16 de enero de 2024 [1].", "16"),
        ("es", "Se firmó el 15 de enero de 2023 [1].", "enero de 2023"),
        ("es", "Se firmó en febrero de 2024 [1].", "febrero"),
        ("es", "El expediente es el NC-2023-018 [1].", "018"),
        ("es", "Dice que «podrá ceder libremente la nave» [1].", "ceder"),
        ("es", "La fianza se devuelve al terminar [9].", "fianza"),
        ("es", "La renta es de 4.200 € [1]. La fianza es de 8.000 €.", "8.000"),
        ("es", "El juzgado archivó definitivamente toda la causa penal [1].", "archivó"),
        ("en", "The rent is €4,300 [1].", "4,300"),
        ("en", "Revenue was $34,229 billion [5].", "billion"),
        ("en", "Revenue was $34,229 thousand [5].", "thousand"),
        ("en", "Revenue in 2021 was $34,229 million [5].", "in 2021 was"),
        ("en", "Revenue was $35,355 million in 2022 and $34,229 million in 2021 [5].", "million in 2022"),
        ("en", "Net income was $34,229 million in 2022 [5].", "was $34,229"),
        ("en", "Pedro's fee is 300 [6].", "fee is 300"),
        ("en", "Pedro's fee is 52 [6].", "fee is 52"),
        ("en", "The rent rose by {{ 4650 - 3900 }} euros [1][2].", "750"),
        ("en", "It is {{ __import__('os').getcwd() }} [1].", "import"),
        ("en", "It is {{ 4200 ** 4200 }} [1].", "{{"),
        ("en", "It is {{ 4200 / 0 }} [1].", "{{"),
    ],
)
def test_what_they_do_not_bear_out_never_reaches_the_user(language, answer, wrong):
    checked = check(answer, language)

    assert wrong not in checked.answer
    assert checked.notices


def test_a_citation_after_the_full_stop_belongs_to_the_sentence_before():
    checked = check("La renta era de 4.200 €. [1] Ahora es de 4.650 €. [2]", "es")

    assert (checked.answer, checked.notices) == ("La renta era de 4.200 € [1]. Ahora es de 4.650 € [2].", [])


def test_an_altered_amount_gives_way_to_the_passage_itself():
    checked = check("La renta mensual es de 4.800 euros [1].", "es")

    assert "La renta mensual es de 4.200 euros" in checked.answer
    assert cited(checked.answer) == [1]


@pytest.mark.parametrize("wrong", ["[1]", "[9]"])
def test_a_true_claim_with_the_wrong_citation_gets_the_right_one(wrong):
    checked = check(f"La renta mensual será de 4.650 euros {wrong}.", "es")

    assert checked.answer == "La renta mensual será de 4.650 euros [2]."


def test_a_figure_is_not_rescued_by_a_passage_about_someone_else():
    checked = check("Los honorarios de Ana son 700 € [3].", "es", asked="¿Cuánto cobra Ana?")

    assert "700" not in checked.answer


def test_a_name_that_no_passage_holds_is_marked():
    checked = check("Los honorarios de Marcelo son 500 € [3].", "es")

    assert "Marcelo (⚠ sin verificar)" in checked.answer


def test_a_figure_from_the_question_is_not_passed_off_as_the_source_s():
    checked = check("Yes, the rent is €9,000 [1].", "en", asked="Is the rent €9,000?")

    assert "9,000 (⚠ unverified)" in checked.answer


def test_a_scale_that_was_left_out_is_put_back():
    assert check("Revenue was $34,229 [5].", "en").answer == "Revenue was $34,229 (in millions) [5]."


def test_a_translation_is_not_shown_as_a_quotation():
    checked = check('The tenant "may not sublet the premises" [1].', "en")

    assert checked.answer == "The tenant may not sublet the premises [1]."


@pytest.mark.parametrize(
    ("language", "answer", "shown"),
    [
        ("es", "La renta subió {{ 4650 - 4200 }} € [1][2].", "subió 450 € (4.650 − 4.200)"),
        (
            "es",
            "Subió un {{ (4.650 - 4.200) / 4.200 * 100 }} % [1][2].",
            "10,71 % ((4.650 − 4.200) ÷ 4.200 × 100)",
        ),
        ("en", "The rent rose: 4,650 - 4,200 = 550 euros [1][2].", "4,650 − 4,200 = 450 euros"),
        ("en", "Revenue fell by ${{35,355 - 34,229}} million [5].", "$1,126 million (35,355 − 34,229)"),
        ("en", "The rent went from €4,200 to €4,650, up €450 [1][2].", "€450 (4,650 − 4,200)"),
        (
            "en",
            "The rent went from €4,200 to €4,650, up 10.7% [1][2].",
            "10.7% ((4,650 − 4,200) ÷ 4,200 × 100)",
        ),
    ],
)
def test_code_does_the_arithmetic_and_shows_its_operands(language, answer, shown):
    assert shown in check(answer, language).answer


def test_a_comparison_has_every_cell_cited_or_marked():
    checked = check(
        "| USD millions | 2022 | 2021 | 2020 |\n|---|---|---|---|\n"
        "| Revenue | 34,229 [5] | 35,355 | |\n| Net income | 5,921 [5] | 5,921 [5] |",
        "en",
    )

    assert checked.answer.splitlines()[2:] == [
        "| Revenue | 34,229 [5] | 35,355 [5] | — (not found) |",
        "| Net income | (⚠ unverified) | 5,921 [5] | — (not found) |",
    ]


@pytest.mark.parametrize("marks", ["[4, 2]", "[Source 4][Source 2]", "【4】【2】", "[[4]][[2]]", "[^4][^2]"])
def test_the_evidence_is_what_is_cited_however_the_model_writes_it(marks):
    checked = check_citations(f"Los honorarios y la renta {marks}.", EVIDENCE, "es")

    assert (checked.answer, checked.evidence) == ("Los honorarios y la renta [1][2].", [FEES, AMENDMENT])


def test_images_links_and_html_that_the_model_adds_are_not_live():
    answer = (
        "La renta [1]. ![x](https://example.com/?q=renta) [Ver](https://example.com) <img src=//example.com>"
    )

    shown = check(answer, "es").answer

    assert "https://" not in shown
    assert "\\<img" in shown


PIECES = [
    *'0123456789.,%€$-|\n {}()[]«»"`>*/=',
    "[1]",
    "[5]",
    "[9]",
    "{{",
    "}}",
    "4.200",
    " mil",
    "marzo",
    "|---|\n",
    "Ana",
]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join), st.sampled_from(["es", "en"]))
def test_whatever_the_model_writes_every_citation_left_exists(answer, language):
    checked = check_citations(answer, EVIDENCE, language)

    assert cited(checked.answer) == list(range(1, len(checked.evidence) + 1))
