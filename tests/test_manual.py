"""The manual's examples run, and its links and commands exist."""

import datetime as dt
import re
import shlex
from pathlib import Path

import click
import pytest

from tools.readers.options import ReadOptions
from tools.task import Task
from ui.cli.main import legajo as command_line

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def example(page, containing):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.DOTALL)
    names = {"__name__": __name__}
    exec(next(block for block in blocks if containing in block), names)
    return names


def test_the_example_reader_gives_a_source_that_can_be_found(legajo, services):
    materials = example("extending.md", "read_log")["read_log"](
        "pump.log", b"Pump 2 overheated\n", ReadOptions()
    )
    services.library.store(materials, legajo.scope, "default", "pump.log", b"")

    assert legajo.sources.search("overheated").evidence[0].text == "Pump 2 overheated"


def test_the_example_agent_answers(services, turn, events):
    task = Task(message="time?", question="time?", now=dt.datetime(2025, 3, 12, 9, 30), language="en")

    reply = example("extending.md", "def build")["build"](services).invoke({"task": task}, context=turn)

    assert reply["part"].answer == "It is 09:30."
    assert [event.step for event in events] == ["tell_time"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#\s]+\.\w+)(?:#([\w-]+))?\)", page.read_text(encoding="utf-8"))

    for target, anchor in links:
        assert (page.parent / target).exists(), target
        if anchor:
            headings = re.findall(
                r"^#+ (.*)", (page.parent / target).read_text(encoding="utf-8"), re.MULTILINE
            )
            assert anchor in {re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings}, (
                target
            )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_command_shown_exists_with_its_options(page):
    blocks = "".join(re.findall(r"```(?:sh|console)\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL))

    for line in re.findall(
        r"^(?:\$ )?(?:\.venv/bin/)?legajo ([^|>\n]*)", blocks.replace("\\\n", " "), re.MULTILINE
    ):
        command, words = command_line, shlex.split(line, comments=True)
        while isinstance(command, click.Group) and words and not words[0].startswith("-"):
            command = command.commands[words.pop(0)]
        known = {
            "--help",
            *(name for option in command.params for name in option.opts + option.secondary_opts),
        }
        assert {word.split("=")[0] for word in words if word.startswith("--")} <= known, line
