import pytest

from graph.memory import MOST_NOTES
from graph.planner.memory import MemoryCommand, read_memory_command
from tests.support.office import RENT, TAKE_LEAVE, files_holding, reader_of
from tests.support.scripted_model import citing
from tools.errors import LegajoError

FISCAL = "my fiscal year ends in June"


@pytest.mark.parametrize(
    ("message", "order"),
    [
        (f"Remember that {FISCAL}.", MemoryCommand("add", FISCAL)),
        (f"Can you remember that {FISCAL}?", MemoryCommand("add", FISCAL)),
        ("Por favor, recordá que trabajo en Rosario", MemoryCommand("add", "trabajo en Rosario")),
        ("From now on, give amounts in euros", MemoryCommand("add", "From now on, give amounts in euros")),
        (f"Remember that {FISCAL}. What is the rent?", MemoryCommand("add", FISCAL, "What is the rent?")),
        ("¿Qué recuerdas de mí?", MemoryCommand("list")),
        ("Forget everything about me", MemoryCommand("clear")),
        ("Remember that case about the lease?", None),
        ("Recuérdame qué dijo Ana", None),
        ("¿Qué recuerdas del caso Soto?", None),
        ("forget it", None),
        ("Forget the lease and tell me the fee", None),
        ("A partir de ahora cuánto paga Soto", None),
        ("Forget the lease, what is the fee?", None),
    ],
)
def test_only_an_order_is_taken_for_one(message, order):
    assert read_memory_command(message) == order


def test_a_note_reaches_the_agents_in_every_thread_of_that_user_alone(lease, legajo, writer):
    writer.otherwise = citing("It is 900 euros [900 euros].")
    legajo.chat.ask(f"Remember that {FISCAL}")

    legajo.chat.ask(RENT)
    reader_of(legajo, "ana.r@example.com", "olmedo").chat.ask(RENT)

    assert [FISCAL in prompt for prompt in writer.prompts] == [True, False]


def test_notes_are_listed_and_forgotten_by_asking(say, legajo):
    for note in (FISCAL, FISCAL, "I work in Burgos"):
        say(f"Remember that {note}")
    assert say("What do you remember about me?").answer.count(FISCAL) == 1

    assert "cannot tell" in say("Forget my birthday").answer
    say("Forget what I told you about the fiscal year")

    assert [note.text for note in legajo.memory.list()] == ["I work in Burgos"]


def test_an_erased_note_leaves_nothing_in_any_file(legajo, services):
    legajo.memory.erase(legajo.memory.add("I was born in Quixotania").id)

    assert files_holding(services.workspace.folder, "Quixotania") == []


def test_a_note_made_during_a_form_leaves_it_waiting_and_thanks_for_it_sends_nothing(forms, say, sent):
    asked = say(TAKE_LEAVE)

    assert say(f"Remember that {FISCAL}").pending == asked.pending
    assert say("perfect, thanks").pending == asked.pending
    assert sent() == []


def test_a_full_memory_refuses_and_drops_nothing(legajo):
    for number in range(MOST_NOTES):
        legajo.memory.add(f"note {number}")

    with pytest.raises(LegajoError, match="full"):
        legajo.memory.add("one more")
    assert len(legajo.memory.list()) == MOST_NOTES


def test_notes_that_differ_by_a_sign_are_two_and_a_repeat_is_one(legajo):
    for text in ("The balance is -200", "The balance is 200", "the balance is 200.", "The balance is 2,00"):
        legajo.memory.add(text)

    assert [note.text[15:] for note in legajo.memory.list()] == ["-200", "200", "2,00"]
