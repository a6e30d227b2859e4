"""Walks the source, so that no message can be added without its Spanish, or for the app with a command."""

import ast
import json
import re
from pathlib import Path
from string import Formatter
from typing import NamedTuple

import pytest

from agents.help.manual_search import read_topics
from graph.specialists import SPECIALISTS
from tools import remedies
from tools.messages import CATALOGUE, Text

ROOT = Path(__file__).parents[2]
FILES = [
    path
    for top in ("agents", "graph", "legajo", "tools", "ui/app", "ui/cli")
    for path in sorted((ROOT / top).rglob("*.py"))
]
COMMAND = re.compile(r"`|\blegajo [a-z]|(?<![\w-])--[a-z]|\b(model|web|region)\.[a-z_]{4,}|~local")
SPANISH = json.loads(CATALOGUE.read_bytes())
NOT_PARTS = {"cli", "context", "remedy"}
# Where English alone is enough, as the app never gets there: folders, files, and functions.
ENGLISH_ONLY = (
    "tools/backups/",
    "legajo/demo/",
    "legajo/backups.py",
    "tools/library/missing_files.py",
    "tools/readers/llamaparse.py",
    "tools/storage/database.py",
    "tools/storage/scratch.py",
    "ui/app/launch.py",
    "ui/cli/",
    "legajo/configuration.py:change",
    "legajo/configuration.py:_unknown",
    "legajo/forms.py:read_definition",
    "legajo/forms.py:start",
    "legajo/threads.py:rate",
    "legajo/threads.py:start",
    "graph/memory.py:__init__",
    "graph/state.py:_exists",
    "tools/errors.py:__init__",
    "tools/messages.py:restored",
    "tools/readers/reading.py:read",
    "tools/sql/setup/upkeep.py:_survey",
)


def calls(node, function=""):
    if isinstance(node, ast.Call):
        yield function, node
    for child in ast.iter_child_nodes(node):
        yield from calls(child, node.name if isinstance(node, ast.FunctionDef) else function)


def called(call):
    return getattr(call.func, "id", None) or getattr(call.func, "attr", "")


def holes(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name}


@pytest.fixture(scope="module")
def trees():
    return {path.relative_to(ROOT).as_posix(): ast.parse(path.read_text(encoding="utf-8")) for path in FILES}


class Message(NamedTuple):
    place: str
    made_by: str
    english: ast.expr
    given: dict

    @property
    def key(self):
        context = self.given.get("context")
        return self.english.value + (f"|{context.value}" if context else "")


def message_classes(trees):
    """`Text`, and the errors that pass their first argument on to it."""
    classes = [node for tree in trees.values() for node in ast.walk(tree) if isinstance(node, ast.ClassDef)]
    plain = [one for one in classes if not any(getattr(part, "name", "") == "__init__" for part in one.body)]
    found = {"LegajoError"}
    while more := {one.name for one in plain if found & set(map(ast.unparse, one.bases))} - found:
        found |= more
    return found | {"Text"}


@pytest.fixture(scope="module")
def messages(trees):
    makers, found = message_classes(trees) | {"t", "say", "for_admins"}, []
    for file, tree in trees.items():
        for _, call in calls(tree):
            name, given = called(call), {keyword.arg: keyword.value for keyword in call.keywords}
            after = name == "say" or (
                name == "__init__" and call.args and ast.unparse(call.args[0]) == "self"
            )
            english = call.args[bool(after)] if len(call.args) > bool(after) else None
            is_listed = isinstance(english, ast.Constant) and english.value in SPANISH
            if isinstance(english, ast.Constant | ast.JoinedStr) and (
                name in makers or (is_listed and name == "__init__")
            ):
                found.append(Message(f"{file}:{call.lineno}", name, english, given))
    assert len(found) > 1400
    return found


def test_a_template_is_never_made_of_a_users_text(messages):
    """It could not be in the catalogue, and a brace in a file's name would be read as a part."""
    assert [one.place for one in messages if not isinstance(one.english, ast.Constant)] == []


def test_the_catalogue_has_every_message_and_nothing_else(messages):
    # One with no words of its own is the same in both languages.
    worded = {one.key for one in messages if one.key in SPANISH or re.sub(r"\{.*?\}", "", one.key)}

    assert worded ^ SPANISH.keys() == set()
    assert list(SPANISH) == sorted(SPANISH, key=lambda key: (key.lower(), key))


def test_every_message_is_translated():
    same = [english for english, spanish in SPANISH.items() if english == spanish or not spanish]

    assert [one for one in same if len(re.findall(r"[a-z]{3,}", re.sub(r"\{.*?\}", "", one))) > 2] == []


def test_no_spanish_is_written_outside_the_catalogue(trees):
    inline = {
        file
        for file, tree in trees.items()
        for _, call in calls(tree)
        if any(
            keyword.arg == "es" and isinstance(keyword.value, ast.Constant | ast.JoinedStr)
            for keyword in call.keywords
        )
    }

    assert inline == set()


def test_no_message_for_the_app_has_a_command_or_a_backtick(messages):
    in_the_app = (one for one in messages if not one.place.startswith("ui/cli/"))

    assert [one.place for one in in_the_app if COMMAND.search(f"{one.key} {SPANISH.get(one.key)}")] == []


def test_a_template_is_given_exactly_its_parts(messages):
    wrong = []
    for one in messages:
        if parts := one.given.keys() - NOT_PARTS:
            cli = [one.given["cli"].value] if "cli" in one.given else []
            templates = [one.english.value, SPANISH.get(one.key, ""), *cli]
            if set().union(*map(holes, templates)) != parts:
                wrong.append(one.place)
    assert wrong == []


def test_a_users_own_message_needs_no_catalogue():
    own = Text(es="Hay {count}.", en="There are {count}.", count=2)

    assert (str(own), own.shown("es")) == ("There are 2.", "Hay 2.")
    assert Text("Not listed.").shown("es") == "Not listed."


def test_english_alone_is_raised_only_where_the_app_never_gets(trees):
    english = {"EnglishError", "EnglishText", "_NotUtf8"}
    places = {
        f"{file}:{function}"
        for file, tree in trees.items()
        for function, call in calls(tree)
        if called(call) in english
    }
    assert [place for place in sorted(places) if not place.startswith(ENGLISH_ONLY)] == []


def test_a_remedy_is_a_command_only_on_the_command_line():
    catalogue = [one for one in vars(remedies).values() if isinstance(one, remedies.Remedy)]
    for remedy in (*catalogue, remedies.list_tables("hr"), remedies.resume_report("r1")):
        command_line, *in_the_app = remedy.wordings
        assert f"`{remedy.commands[0]}`" in command_line
        assert not COMMAND.search(" ".join(in_the_app))


def test_a_place_is_named_as_its_screen_and_its_tab_are(messages):
    labels = {(SPANISH[one.key], one.english.value) for one in messages if one.made_by == "t"}
    labels |= {("Web", "Web"), ("Tokens", "Tokens")}
    places = [one.name for one in vars(remedies).values() if isinstance(one, remedies.Place)]
    for place in (*places, remedies.model_settings("seconds")):
        spanish, english = (place.shown(language).split(" > ") for language in ("es", "en"))
        assert set(zip(spanish, english, strict=True)) <= labels


def test_help_speaks_of_the_app_and_says_the_same_in_both_languages():
    for topic in read_topics():
        assert not COMMAND.search(topic.es + topic.en), topic.name
        assert holes(topic.es) == holes(topic.en), topic.name


def test_every_tool_says_in_words_what_it_does():
    for tool in (tool for specialist in SPECIALISTS.values() for tool in specialist.tools):
        assert isinstance(vars(tool).get("title"), Text), tool.tool
