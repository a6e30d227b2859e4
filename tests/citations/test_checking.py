import datetime as dt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tools.citations.checking import check_answer
from tools.citations.marks import tagged, untagged
from tools.citations.numbering import cited
from tools.citations.verdicts import ShownToModel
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
    return check_answer(answer, ShownToModel(EVIDENCE, today=dt.date(2025, 3, 12), **options), language)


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
        ("es", "El juzgado archivó definitivamente toda la causa penal [2][1].", "archivó"),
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
    assert checked.faults


def test_a_citation_after_the_full_stop_belongs_to_the_sentence_before():
    checked = check("La renta era de 4.200 €. [1] Ahora es de 4.650 €. [2]", "es")

    assert (checked.answer, checked.notices) == ("La renta era de 4.200 € [1]. Ahora es de 4.650 € [2].", [])


def test_an_altered_amount_is_a_fault_and_no_passage_takes_its_place():
    checked = check("Se firmó el 15 de enero de 2024 [1]. La renta mensual es de 4.800 euros [1].", "es")

    assert checked.answer == "Se firmó el 15 de enero de 2024 [1]."
    assert [(fault.said, fault.cause) for fault in checked.faults] == [
        ("4.800", "is not in the passages cited")
    ]


@pytest.mark.parametrize(
    "answer",
    [
        "I would write to the landlord first, and keep a copy.",
        "There are 3 things to do, and the first takes two steps.",
        "That was a Monday, 15/01/2024.",
        "You could hold back 4,200 euros until they answer.",
        "You asked about 7 days and €9,000.",
    ],
)
def test_the_models_own_words_are_kept_without_a_warning(answer):
    checked = check(answer, "en", asked="Can we give them 7 days to pay €9,000?")

    assert (checked.answer, checked.notices) == (answer, [])


def test_a_passage_that_the_model_repeats_is_cited_for_it():
    assert (
        check("La renta mensual es de 4.200 euros.", "es").answer == "La renta mensual es de 4.200 euros [1]."
    )


@pytest.mark.parametrize("claim", ["Offer them €3,100.", "It is due on 9 May 2025."])
def test_an_uncited_amount_or_date_from_nowhere_is_a_fault_unless_it_is_marked(claim):
    assert check(claim, "en").faults
    for mark, label in (("draft", "Draft, in the model's words"), ("general", "not from your files")):
        checked = check(f"<{mark}>{claim}</{mark}>", "en")

        assert not checked.faults
        assert checked.answer.endswith(f"{label}:*\n\n{claim}")


def test_a_draft_is_held_to_what_it_cites_and_may_use_the_users_figures():
    draft = "<draft>Pay the rent of €4,200 within 7 days [1].\nThe deposit is €5,000 [1].</draft>"

    checked = check(draft, "en", asked="Firmer, and give them 7 days")

    assert "€4,200 within 7 days [1]." in checked.answer
    assert [fault.said for fault in checked.faults] == ["5,000"]


def test_what_the_model_read_in_a_picture_is_kept_and_flagged():
    checked = check("La renta es de 4.800 euros [1].", "es", pictured={LEASE.source})

    assert (checked.answer, checked.faults) == ("La renta es de 4.800 euros [1].", [])
    assert "imagen" in checked.notices[0]


def test_an_answer_says_that_the_material_does_not_tell_only_by_opening_so():
    assert check("<missing>No deposit is on file.</missing> The rent is €4,200 [1].", "en").missing
    assert not check("The rent is €4,200 [1]. <missing>No deposit is on file.</missing>", "en").missing


def test_marks_survive_the_round_trip_through_the_thread():
    written = "Here it is.\n\n<draft>\nDear Sir\n</draft>\n\nAlso:\n\n<general>\nLetters help.\n</general>"

    assert tagged(check(written, "en").answer) == written


@given(st.lists(st.sampled_from(["<draft>", "</draft>", "<missing>", "a < b", " word", "\n"])).map("".join))
def test_a_stream_never_shows_a_tag_or_takes_anything_back(text):
    shown = [untagged(text[:end]) for end in range(len(text) + 1)]

    assert not any("<d" in one or "<m" in one or "</" in one for one in shown)
    assert all(shown[-1].startswith(one) for one in shown)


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


def test_a_figure_from_the_question_may_be_repeated_beside_what_it_gives():
    checked = check(
        "Ten days after signing was {{ 2024-01-15 + days(10) }} [1].", "en", asked="And 10 days on?"
    )

    assert (checked.answer, checked.notices) == ("Ten days after signing was 25 January 2024 [1].", [])


def test_a_formula_on_a_passages_figures_ties_a_sentence_to_it():
    shown = ShownToModel([passage("Mail", "He owes us 5,400 euros, and he has sent 2,350 of them.")])
    balance = "The outstanding balance, excluding interest and costs, stands at {{ %s }} [1]."

    assert "3,050 [1]" in check_answer(balance % "5400 - 2350", shown, "en").answer
    assert check_answer(balance % "1 + 1", shown, "en").faults


def test_an_amount_said_in_slang_is_kept_marked_and_can_be_worked_with():
    said = passage("Chat", "Ramón: si llegan a 23 palos cierro", speakers=["Ramón"])

    checked = check_answer(
        "Cierra con $ 23.000.000 [1]. La mitad es {{ 23000000 / 2 }}.", ShownToModel([said]), "es"
    )

    assert checked.answer == "Cierra con $ 23.000.000 (⚠ sin verificar) [1]. La mitad es 11.500.000."


@pytest.mark.parametrize(("day", "holds"), [(15, True), (17, True), (13, False)])
def test_a_message_that_names_no_date_may_mean_the_day_before_or_after(day, holds):
    said = passage("Chat", "Dave: sheet went off yday", speakers=["Dave"], date=dt.date(2024, 10, 16))

    assert (
        bool(check_answer(f"The sheet went on {day} October [1].", ShownToModel([said]), "en").faults)
        != holds
    )


def test_an_answer_may_say_which_year_the_month_asked_about_is_in():
    answer = "En marzo de 2024 la renta era de 4.200 euros [1]."

    assert check(answer, "es", asked="¿y en marzo?").answer == answer
    assert check(answer, "es", asked="¿y en abril?").faults


@pytest.mark.parametrize(
    ("text", "claim"),
    [
        ("The settlement brought the company $219 in the second quarter.", "It brought $219 million"),
        ("2023 2022\nInventories 2,213 2,439", "Inventories were $2,213 million"),
        (
            "(Billions)\n2022 2021\nVolumes 1,552 1,284\nCards (millions) 133.3 121.7",
            "Cards were 133.3 million",
        ),
        ("($ thousand)\n2023 2022\nEBITDA 2,018 2,117", "EBITDA was $2,018 thousand"),
        ("2022 2021\nGains 1 7\nCharges 5 3", "Charges were one-off"),
        ("2022 2021\nGains 2 7\nCharges 5 3", "There were two charges"),
        ("2022 2021\nAcme 907 930\nTotal 969 982", "Acme had 969 stores in all"),
        ("2022 2021\nEurope 415 480\nRevenues 734 742", "Europe fell most. Its revenues were 415"),
    ],
)
def test_a_true_reading_of_a_report_is_no_fault(text, claim):
    pages = [
        passage("Report", said, page=page) for page, said in enumerate([text, "(Dollars in millions)"], 1)
    ]

    checked = check_answer(f"{claim} [1].", ShownToModel(pages), "en")

    assert (checked.answer, checked.notices) == (f"{claim} [1].", [])


def test_a_scale_that_was_left_out_is_put_back():
    assert check("Revenue was $34,229 [5].", "en").answer == "Revenue was $34,229 (in millions) [5]."


def test_a_translation_is_not_shown_as_a_quotation():
    checked = check('The tenant "may not sublet the premises" [1].', "en")

    assert checked.answer == "The tenant may not sublet the premises [1]."


@pytest.mark.parametrize(
    ("language", "answer", "shown", "steps"),
    [
        ("es", "La renta subió {{ 4650 - 4200 }} € [1][2].", "subió 450 € [1][2]", ["4.650 − 4.200"]),
        (
            "es",
            "Subió un {{ (4.650 - 4.200) / 4.200 * 100 }} % [1].",
            "10,71 % [1][2]",
            ["(4.650 − 4.200) ÷ 4.200 × 100"],
        ),
        ("en", "The rent rose: 4,650 - 4,200 = 550 euros [1][2].", "4,650 − 4,200 = 450 euros", []),
        ("en", "Revenue fell by ${{35,355 - 34,229}} million [5].", "$1,126 million", ["35,355 − 34,229"]),
        ("en", "The rent went from €4,200 to €4,650, up €450 [1][2].", "up €450", ["4,650 − 4,200"]),
        (
            "en",
            "It went from €4,200 to €4,650, up 10.7% [1][2].",
            "up 10.7%",
            ["(4,650 − 4,200) ÷ 4,200 × 100"],
        ),
        (
            "en",
            "Notice ran to {{ 2024-01-15 + days(30) }} [1].",
            "14 February 2024",
            ["15 January 2024 + 30 calendar days"],
        ),
    ],
)
def test_code_does_the_arithmetic_and_keeps_its_working(language, answer, shown, steps):
    checked = check(answer, language)

    assert shown in checked.answer
    assert ([working.steps for working in checked.workings], checked.faults) == (steps, [])


@pytest.mark.parametrize("formula", ["2024-01-16 + days(30)", "2024-01-15 + days(8)"])
def test_a_deadline_counts_only_from_a_day_and_a_period_that_were_given(formula):
    assert check(f"Notice ran to {{{{ {formula} }}}} [1].", "en").faults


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
    checked = check(f"Los honorarios y la renta {marks}.", "es")

    assert checked.narrowed(EVIDENCE) == ("Los honorarios y la renta [1][2].", [FEES, AMENDMENT])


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
    "<draft>",
    "</general>",
    "2024-01-15",
    " + days(",
    "workdays(",
]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join), st.sampled_from(["es", "en"]))
def test_whatever_the_model_writes_every_citation_left_exists(answer, language):
    shown, evidence = check(answer, language).narrowed(EVIDENCE)

    assert cited(shown) == list(range(1, len(evidence) + 1))
