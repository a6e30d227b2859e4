"""The names of the suites and benchmarks, found without importing them."""

import pkgutil

from evals import benchmarks, suites

SUITES = sorted(module.name for module in pkgutil.iter_modules(suites.__path__))
BENCHMARKS = sorted(module.name.replace("_", "-") for module in pkgutil.iter_modules(benchmarks.__path__))
