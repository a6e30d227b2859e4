import click

from agents.help.manual_search import read_topics
from tests.support.office import reader_of
from tests.support.scripted_model import Reply, calling
from tools import remedies
from ui.cli.main import legajo as program

PINNING = "How do I pin a thread to one collection?"


def test_an_empty_workspace_says_how_to_fill_it(say):
    result = say("ayuda")

    assert all(one in str(result.commands) for one in ("legajo add", "legajo connect", "legajo forms add"))
    assert "Fuentes > Subir archivos" in result.answer
    assert result.answer.startswith("Soy Legajo")


def test_help_names_what_this_user_has_and_nothing_else(lease, forms, database, say, legajo):
    answer = say("What can you do?").answer
    assert all(name in answer for name in ("olmedo (1)", "quality", "Request leave", "SearXNG"))

    hers = reader_of(legajo, "ana", "olmedo").chat.ask("What can you do?").answer
    assert not any(name in hers for name in ("default", "quality", "Request leave"))


def test_a_common_question_is_answered_in_the_askers_language(say):
    result = say("¿Cómo quito un documento que ya no quiero?", agent="help")

    assert result.answer.startswith("Abre la fuente en Fuentes y pulsa Eliminar.")
    assert result.commands == ["legajo remove TITLE"]


def test_anything_else_is_looked_up_in_the_manual(say):
    assert "legajo threads new --collection" in say(PINNING, agent="help").answer


def test_what_the_manual_does_not_cover_is_admitted(say):
    assert say("How long do I boil an egg?", agent="help").abstained


def test_a_model_explains_from_the_manual_and_can_fail_harmlessly(say, scripted):
    scripted.say(calling("help", question=PINNING), "Start it pinned.", Reply("Down", status=500))

    assert say(PINNING).answer.startswith("Start it pinned.")
    assert "legajo threads new --collection" in scripted.prompts[1]
    assert "legajo threads new --collection" in say(PINNING, agent="help").answer


def test_every_command_that_help_names_exists():
    remedied = (one.commands for one in vars(remedies).values() if isinstance(one, remedies.Remedy))
    every = [command for some in (*remedied, *(one.commands for one in read_topics())) for command in some]
    named = {command.removeprefix("legajo ") for command in every if command.startswith("legajo ")}

    for line in named:
        command, said = program, line.split()
        while isinstance(command, click.Group) and said and not said[0].startswith("-"):
            command = command.commands[said.pop(0)]
        assert {word for word in said if word.startswith("--")} <= {o for p in command.params for o in p.opts}
    assert len(named) > 10
