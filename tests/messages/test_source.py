"""Walks the source, so that no message for the app can be added in one language or with a command."""

import ast
import re
from pathlib import Path
from string import Formatter

import pytest

from agents.help.manual_search import read_topics
from graph.specialists import SPECIALISTS
from tools import remedies
from tools.messages import Text

ROOT = Path(__file__).parents[2]
FILES = [
    path
    for top in ("agents", "graph", "legajo", "tools", "ui/app")
    for path in sorted((ROOT / top).rglob("*.py"))
]
COMMAND = re.compile(r"`|\blegajo [a-z]|(?<![\w-])--[a-z]|\b(model|web|region)\.[a-z_]{4,}|~local")
NOT_PARTS = {"es", "en", "cli", "remedy"}
# Where English alone is enough, as the app never gets there: folders, files, and functions.
ENGLISH_ONLY = (
    "tools/backups/",
    "legajo/demo/firm.py",
    "legajo/backups.py",
    "tools/library/missing_files.py",
    "tools/readers/llamaparse.py",
    "tools/storage/database.py",
    "tools/storage/scratch.py",
    "ui/app/launch.py",
    "legajo/configuration.py:change",
    "legajo/configuration.py:_unknown",
    "legajo/forms.py:read_definition",
    "legajo/forms.py:start",
    "legajo/threads.py:rate",
    "legajo/threads.py:start",
    "graph/memory.py:__init__",
    "graph/state.py:_exists",
    "tools/errors.py:__init__",
    "tools/library/importing.py:_collection_of",
    "tools/library/importing.py:_unopened",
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


def written(node):
    """The literal text of a string, with a mark for whatever is filled in."""
    if isinstance(node, ast.JoinedStr):
        return "".join(part.value if isinstance(part, ast.Constant) else "…" for part in node.values)
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def holes(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name}


@pytest.fixture(scope="module")
def trees():
    return {path.relative_to(ROOT).as_posix(): ast.parse(path.read_text(encoding="utf-8")) for path in FILES}


@pytest.fixture(scope="module")
def messages(trees):
    """Every call that is given a language, as where it is, its name and its keywords."""
    found = []
    for file, tree in trees.items():
        for _, call in calls(tree):
            given = {keyword.arg: keyword.value for keyword in call.keywords}
            if called(call) == "t" and len(call.args) == 2:
                given = dict(zip(("es", "en"), call.args, strict=True))
            # A form's author may write in one language.
            if given.keys() & {"es", "en"} and called(call) != "Bilingual":
                found.append((f"{file}:{call.lineno}", called(call), given))
    assert len(found) > 800
    return found


def test_every_message_has_both_languages(messages):
    def is_lacking(given):
        es, en = (written(given[language]) if language in given else "" for language in ("es", "en"))
        is_untranslated = es and es == en and len(re.findall(r"[a-z]{3,}", es)) > 2
        return es == "" or en == "" or is_untranslated

    assert [place for place, _, given in messages if is_lacking(given)] == []


def test_no_message_for_the_app_has_a_command_or_a_backtick(trees, messages):
    sentences = [(place, given[one]) for place, _, given in messages for one in ("es", "en")]
    for file, tree in trees.items():
        for node in ast.walk(tree):
            if isinstance(node, ast.Assign) and {"es", "en"} & set(
                ast.unparse(node.targets[0]).strip("()").split(", ")
            ):
                sentences += [(f"{file}:{node.lineno}", part) for part in ast.walk(node.value)]
    assert [place for place, node in sentences if COMMAND.search(written(node) or "")] == []


def test_a_template_fills_only_its_own_parts_and_never_holds_a_users_text(messages):
    """A brace in a file's name would otherwise be read as a part."""
    wrong = []
    for place, name, given in messages:
        parts = given.keys() - NOT_PARTS
        if parts and None not in parts and name not in ("trace", "Remedy", "Topic"):
            templates = [given[one] for one in ("es", "en", "cli") if one in given]
            is_literal = all(isinstance(one, ast.Constant) for one in templates)
            if not (is_literal and set().union(*(holes(one.value) for one in templates)) == parts):
                wrong.append(place)
    assert wrong == []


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
    labels = {(written(given["es"]), written(given["en"])) for _, name, given in messages if name == "t"} | {
        ("Web", "Web"),
        ("Tokens", "Tokens"),
    }
    places = [one for one in vars(remedies).values() if isinstance(one, remedies.Place)]
    advanced = remedies.model_settings("seconds").wordings
    for place in (*places, advanced):
        assert set(zip(place.es.split(" > "), place.en.split(" > "), strict=True)) <= labels


def test_help_speaks_of_the_app_and_says_the_same_in_both_languages():
    for topic in read_topics():
        assert not COMMAND.search(topic.es + topic.en), topic.name
        assert holes(topic.es) == holes(topic.en), topic.name


def test_every_tool_says_in_words_what_it_does():
    for tool in (tool for specialist in SPECIALISTS.values() for tool in specialist.tools):
        assert isinstance(vars(tool).get("title"), Text), tool.tool
