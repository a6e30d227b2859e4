"""A lawyer's folders, asked about through the whole assistant with no model."""

import datetime as dt

import pytest

from legajo import Legajo
from tests.rag.conftest import conversations
from tests.support.files import email, pdf
from tools.settings import Settings

FILES = {
    "García Molina/firmado.txt": """CONTRATO DE ARRENDAMIENTO DE LOCAL

En Sevilla, a 1 de febrero de 2023.

PRIMERA.- Objeto. Dña. Marta García Molina arrienda el local de la calle Feria 12, para panadería.

SEGUNDA.- Renta. La arrendataria abonará la cantidad de MIL DOSCIENTOS EUROS (1.200 €) mensuales.
La renta se actualizará conforme al IPC.

TERCERA.- Fianza. La arrendataria entrega 2.400 € de fianza, dos mensualidades de renta.

CUARTA.- Duración. El arrendamiento se pacta por cinco años.

QUINTA.- Fuero. Las partes se someten a los juzgados de Sevilla.
""",
    "García Molina/anexo.txt": """ANEXO AL CONTRATO DE ARRENDAMIENTO

En Sevilla, a 15 de marzo de 2025.

Dña. Marta García Molina acepta modificar el contrato.

Primero. La renta será de 1.350 euros mensuales con efectos desde el 1 de abril de 2025.
""",
    "García Molina/chat.txt": """3/4/25, 8:28\xa0p.\xa0m. - Marta García: hola Pablo
ayer se inundó el obrador
20/5/25, 1:25\xa0p.\xa0m. - Pablo Ortiz: Marta, mis honorarios son 1.500 euros
2/10/25, 5:00\xa0p.\xa0m. - Pablo Ortiz: han aplazado el juicio al 20 de enero
""",
    "García Pardo/notas.txt": "Reunión de 14/01/2025\r\n\r\nLe despidió Muñoz. Honorarios: 800 €.\r\n",
    "Brightwell/msa.md": """# Master Services Agreement

This Agreement is made on March 4, 2024 between Brightwell Ltd and Kestrel Software Inc.

## 1. Fees

The Customer shall pay a monthly fee of $8,000.

## 2. Liability

The Supplier's total liability shall not exceed $250,000.

## 3. Term

It continues for 36 months.

## 4. Acceptance

The Customer may reject a release within ten days of delivery.
""",
    "Brightwell/first.md": """# Amendment No. 1 to the Master Services Agreement

Dated 10 February 2025

With effect from 1 March 2025, the monthly fee is increased to $9,500.

In clause 2, "$250,000" is replaced by "$500,000".
""",
    "Brightwell/second DRAFT.md": """# Amendment No. 2 to the Master Services Agreement

Dated 1 September 2025

The monthly fee is increased to $11,000.
""",
}


@pytest.fixture(scope="module")
def answer(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clients")
    for name, text in FILES.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(text.encode("cp1252"))
    legajo = Legajo.open(Settings(workspace=tmp_path_factory.mktemp("workspace")))
    legajo.sources.add([folder], per_folder=True)
    return lambda question: legajo.chat.ask(question, now=dt.datetime(2025, 10, 7)).answer.replace("**", "")


@pytest.mark.parametrize(
    ("question", "in_order"),
    [
        ("cuanto paga de alquiler marta", ["Vigente", "1.350", "Antes", "1.200"]),
        ("¿Cuál es la renta del local de la calle Feria?", ["Vigente", "1.350", "Antes", "1.200"]),
        ("¿Cómo se actualiza la renta del local?", ["IPC", "Vigente"]),
        ("cual era la renta del local en 2024", ["Vigente (2024)", "1.200", "Después", "1.350"]),
        ("What is Brightwell's monthly fee?", ["In force", "9,500", "Earlier", "8,000", "proposed", "draft"]),
        ("What is Kestrel's liability cap?", ["In force", "500,000", "Earlier", "not exceed $250,000"]),
        ("¿Cuándo se inundó el obrador?", ["ayer se inundó", "2 de abril de 2025"]),
        ("cuando es el juicio", ["aplazado", "20 de enero de 2026"]),
        ("resume el contrato de arrendamiento", ["Objeto", "Renta", "1.200", "Fianza", "2.400"]),
    ],
)
def test_the_answer_says_these_things_in_this_order(answer, question, in_order):
    rest = answer(question)
    for said in in_order:
        assert said in rest
        rest = rest.partition(said)[2]


@pytest.mark.parametrize(
    ("question", "clause"),
    [
        ("¿Cuánto dura el contrato de Marta?", "cinco años"),
        ("¿Qué juzgados son competentes en el contrato de Marta?", "juzgados de Sevilla"),
        ("¿Qué dice la cláusula 4 del contrato de Marta?", "cinco años"),
        ("How long does the Brightwell agreement last?", "36 months"),
        ("How long does Brightwell have to reject a release?", "ten days"),
        ("What does the third clause of the Brightwell agreement say?", "36 months"),
    ],
)
def test_a_name_says_which_agreement_and_the_rest_of_the_question_which_clause(answer, question, clause):
    assert clause in answer(question).splitlines()[0]


def test_the_lease_is_not_its_amendment_in_whichever_language_they_are_named(legajo):
    rent = "\n\n## Renta\n\nLa renta es de {} euros."
    legajo.sources.upload("a.md", f"# Contrato de arrendamiento{rent.format(900)}".encode())
    legajo.sources.upload("b.md", f"# Adenda al contrato de arrendamiento{rent.format(950)}".encode())

    answer = legajo.chat.ask("Compare the lease with the amendment").answer

    assert answer.index("900") < answer.index("950")


def test_a_conversation_is_quoted_as_far_as_its_answer(legajo):
    talk = """Eva: El proveedor Tamarindo quiere que le renovemos el pedido de cajas para toda la campaña.
Luis: Esta mañana he repasado sus últimos envíos y casi todos llegaron tarde y con humedad.
Eva: Entonces no. Buscaremos a otro antes del verano, aunque salga algo más caro."""
    legajo.sources.upload("a.json", conversations([("Compras", "2024-03-04", talk)]).encode())

    assert "con humedad" in legajo.chat.ask("¿Por qué dejamos al proveedor Tamarindo?").answer


def test_a_rent_is_not_given_as_the_size_in_force(answer):
    assert "Vigente" not in answer("¿Cuánto mide el local de Marta?")


def test_a_clause_that_stands_is_not_called_earlier(answer):
    assert "2.400" not in answer("¿Cuál es la renta del local?").partition("---")[0]
    assert "Antes" not in answer("¿Cuál es la fianza del local?")


def test_two_clients_of_one_name_are_answered_for_apart_unless_one_is_named(answer):
    both, one = (
        answer("¿Cuáles son los honorarios de García?"),
        answer("¿Cuáles son los honorarios de Marta García?"),
    )

    assert all(said in both for said in ("#### García Molina", "1.500", "#### García Pardo", "800"))
    assert "Antes" not in both
    assert ("1.500" in one, "800" in one) == (True, False)


def test_an_edited_file_answers_with_its_new_text(legajo, tmp_path):
    for days in (30, 45):
        (tmp_path / "pago.txt").write_text(f"El plazo de pago es de {days} días.", encoding="utf-16")
        legajo.sources.add([tmp_path / "pago.txt"])

    now = legajo.chat.ask("cual es el plazo de pago").answer
    changed = legajo.chat.ask("¿Qué cambió en el plazo de pago?").answer

    assert ("45" in now, "30" in now) == (True, False)
    assert changed.index("45") < changed.index("30 días") < changed.index("versión anterior")


def test_two_files_of_one_name_are_cited_apart_and_do_not_conflict(legajo, tmp_path):
    for place, rent in (("north", 900), ("south", 700)):
        (tmp_path / "leases" / place).mkdir(parents=True)
        (tmp_path / "leases" / place / "lease.txt").write_text(f"The rent is ${rent}.")
    legajo.sources.add([tmp_path / "leases"])

    answer = legajo.chat.ask("What is the rent?").answer

    assert all(said in answer for said in ("north/lease.txt", "south/lease.txt", "900", "700"))
    assert "differ" not in answer


def test_one_tenant_s_amendment_leaves_the_landlord_s_other_lease_alone(legajo):
    def add(name, title, day, tenant, clause):
        text = f"# {title}\n\nEn Lugo, a {day}.\n\nFirman Inmuebles Ebro y {tenant}.\n\n## Renta\n\n{clause}"
        legajo.sources.upload(name, text.encode())

    add("a.md", "Contrato de arrendamiento", "3 de enero de 2024", "Eva Ruiz", "La renta es de 900 euros.")
    add("b.md", "Contrato de arrendamiento", "9 de enero de 2024", "Luis Soto", "La renta es de 600 euros.")
    add("c.md", "Adenda al contrato", "3 de junio de 2024", "Luis Soto", "La renta pasa a 650 euros.")

    ruiz, soto = (
        legajo.chat.ask(f"¿Cuál es la renta de {name}?").answer for name in ("Eva Ruiz", "Luis Soto")
    )

    assert ("900" in ruiz, "650" in ruiz, "Antes" in ruiz) == (True, False, False)
    assert soto.index("650") < soto.index("Antes") < soto.index("600")


def test_a_row_on_the_next_page_is_quoted_under_its_unit_and_heads(legajo):
    first = ["# Revenue by region", "(in thousands of euros)", ("Region", "2023", "2022")]
    first += [("North", "1,200", "1,100"), ("South", "900", "870")]
    legajo.sources.upload("revenue.pdf", pdf(first, [("Islands", "45", "41")]))

    answer = legajo.chat.ask("What was the revenue of the Islands?").answer

    assert all(
        said in answer for said in ("thousands", "| Region | 2023 | 2022 |", "| **Islands** | 45 | 41 |")
    )


def test_a_late_message_stays_on_its_own_day(legajo):
    legajo.sources.upload("mail.eml", email("Hoy firmamos el acuerdo.", {}, date="10 Mar 2024 23:30 -0300"))

    assert "firmamos" in legajo.chat.ask("¿Qué pasó el 10 de marzo de 2024?").answer
    assert legajo.chat.ask("¿Qué pasó el 11 de marzo de 2024?").abstained
