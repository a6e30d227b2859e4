"""The names of the suites and benchmarks, and whether they can run, found without importing them."""

import pkgutil
from importlib.util import find_spec

from evals import benchmarks, suites
from tools.errors import EnglishError

SUITES = sorted(module.name for module in pkgutil.iter_modules(suites.__path__))
BENCHMARKS = sorted(module.name.replace("_", "-") for module in pkgutil.iter_modules(benchmarks.__path__))
EXTRA_MODULES = ("bm25s", "langchain", "langchain_huggingface", "langchain_text_splitters", "psutil")


def require_extra() -> None:
    if not all(find_spec(module) for module in EXTRA_MODULES):
        raise EnglishError(
            "Evaluations and benchmarks need the `evals` extra. In Legajo's folder: pip install '.[evals]'"
        )
