"""What is imported is declared, extras stay optional, and each library's private parts stay in one place."""

import ast
import re
import subprocess
import sys
import tomllib
from functools import cache
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

from evals.catalogue import EXTRA_MODULES
from tests.support.workspaces import refusal, run

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
EXTRAS = PROJECT["optional-dependencies"]
PACKAGES = ("agents", "evals", "graph", "legajo", "tools", "ui")
WITHOUT_EVALS = f"import sys; sys.modules.update(dict.fromkeys({EXTRA_MODULES}))"


def names(requirements):
    return {re.match(r"[\w.-]+", one)[0].lower().replace("_", "-") for one in requirements}


@cache
def imports():
    """Each file with each module that it imports, inside functions too."""
    found = set()
    for file in (file for package in PACKAGES for file in (ROOT / package).rglob("*.py")):
        path = file.relative_to(ROOT).as_posix()
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                found |= {(path, alias.name) for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                found |= {(path, f"{node.module}.{alias.name}") for alias in node.names}
    return found


def importers(*modules):
    prefixes = tuple(f"{module}." for module in modules)
    return {file for file, module in imports() if f"{module}.".startswith(prefixes)}


def test_whatever_is_imported_is_declared():
    extras = (one for extra, listed in EXTRAS.items() if extra != "dev" for one in listed)
    declared, providers = names([*PROJECT["dependencies"], *extras]), packages_distributions()
    imported = {module.partition(".")[0] for _, module in imports()} - {*PACKAGES, *sys.stdlib_module_names}

    assert {module for module in imported if not names(providers.get(module, [module])) & declared} == set()


def test_only_the_evaluations_import_their_extra():
    assert names(EXTRA_MODULES) == names(EXTRAS["evals"])
    assert {file for file in importers(*EXTRA_MODULES) if not file.startswith("evals/")} == set()


def test_the_app_and_the_commands_load_without_the_evals_extra():
    """They import parts of evals/, which must not bring the extra in."""
    modules = "ui.app.launch, ui.app.activity.screen, ui.cli.main, ui.cli.commands.evaluate"
    code = f"{WITHOUT_EVALS}; import {modules}"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, cwd=ROOT)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("command", [("eval", "legal"), ("bench", "search")], ids=" ".join)
def test_without_the_evals_extra_its_commands_name_it(tmp_path, command):
    assert "pip install '.[evals]'" in refusal(run(tmp_path, *command, before=WITHOUT_EVALS))


def test_only_its_reader_imports_llamaparse():
    assert importers("llama_cloud") == {"tools/readers/llamaparse.py"}


def test_only_one_module_imports_streamlits_private_parts():
    private = {module for _, module in imports() if re.match(r"streamlit\.(?!typing)\w+\.", module)}
    assert importers(*private, "streamlit.proto", "google.protobuf") == {"ui/app/streamlit_internals.py"}


def test_only_one_module_imports_chromas_private_parts():
    private = {
        module for _, module in imports() if re.match(r"chromadb\.(?!config|errors)\w+\.\w+\.", module)
    }
    assert importers(*private) == {"tools/storage/chroma_internals.py"}


def test_only_one_module_imports_each_servers_private_parts():
    assert importers("langgraph_runtime_inmem") == {"ui/server/memory_runtime.py"}
    assert importers("aegra_api") == {"ui/server/aegra_runtime.py"}
