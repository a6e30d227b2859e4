"""Running a suite or a benchmark: every system in turn, on the same cases."""

import importlib
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from langsmith import tracing_context
from langsmith.utils import LangSmithError

from evals.experiments import CaseOutcome, Experiments, explain
from evals.lab import Lab
from evals.records import RunRecord
from evals.suite import DEFAULT_DATA, Benchmark, Case, Share, Suite
from tools.errors import EnglishError
from tools.settings import Settings

T = TypeVar("T")
Announce = Callable[[str], None]


@dataclass(frozen=True)
class RunOptions:
    data: Path | None = None
    systems: Sequence[str] = ()
    """The systems to run. By default, all of them."""
    limit: int | None = None
    ablate: bool = False
    upload: bool = False


@dataclass
class Report:
    record: RunRecord
    failed: dict[str, list[CaseOutcome]] = field(default_factory=dict)
    links: dict[str, str] = field(default_factory=dict)
    """Each system's experiment in LangSmith, after an upload."""


def load_suite(name: str) -> Suite:
    suite: Suite = importlib.import_module(f"evals.suites.{name}").SUITE
    return suite


def load_benchmark(name: str) -> Benchmark:
    benchmark: Benchmark = importlib.import_module(f"evals.benchmarks.{name.replace('-', '_')}").BENCHMARK
    return benchmark


def run_suite(name: str, suite: Suite, settings: Settings, plan: RunOptions, announce: Announce) -> Report:
    data = plan.data or DEFAULT_DATA / (suite.default_data or name)
    cases = _spread(suite.cases(data), plan.limit)
    if not cases:
        raise EnglishError(f"{data} holds no cases for {name}. See the manual's page on evaluations.")
    # A single ablation can be named as a system, since running all of them takes long.
    named = {label: system for label, system in suite.ablations().items() if label in plan.systems}
    systems = _chosen({**suite.systems, **named}, plan.systems)
    if plan.ablate:
        if not (ablations := suite.ablations()):
            raise EnglishError(f"The suite {name} has nothing to switch off. Leave --ablate out.")
        systems |= ablations
    given = str(plan.data.resolve()) if plan.data else None
    report = Report(RunRecord(kind="eval", suite=name, cases=len(cases), systems={}, data=given))
    try:
        with tracing_context(enabled=False), Lab(settings, data) as lab:
            experiments = Experiments(name, cases, plan.upload)
            for label, system in systems.items():
                announce(f"Running {label} on {len(cases)} cases")
                outcomes = experiments.run(label, system(lab), suite.score)
                report.record.systems[label] = suite.summarise(_averages(outcomes))
                report.failed[label] = [outcome for outcome in outcomes if _failed(outcome, suite)]
    except LangSmithError as error:
        raise explain(error) from error
    report.links = experiments.links
    return report


def run_benchmark(
    name: str, settings: Settings, size: int | None, systems: Sequence[str], announce: Announce
) -> RunRecord:
    benchmark = load_benchmark(name)
    record = RunRecord(kind="bench", suite=name, cases=size or benchmark.size, systems={})
    with tracing_context(enabled=False), Lab(settings, size=record.cases) as lab:
        for label, measure in _chosen(benchmark.systems, systems).items():
            announce(f"Measuring {label} on {record.cases:,} {benchmark.unit}")
            record.systems[label] = {metric: float(value) for metric, value in measure(lab).items()}
    return record


def _spread(cases: list[Case], limit: int | None) -> list[Case]:
    """At most `limit` cases, evenly spaced, since files of cases tend to be sorted by kind."""
    if limit is None or limit >= len(cases):
        return cases
    return [cases[step * len(cases) // limit] for step in range(limit)]


def _chosen(systems: Mapping[str, T], names: Sequence[str]) -> dict[str, T]:
    if unknown := [name for name in names if name not in systems]:
        raise EnglishError(f"There is no system {unknown[0]} here. Choose from {', '.join(systems)}.")
    return {name: system for name, system in systems.items() if not names or name in names}


def _averages(outcomes: Sequence[CaseOutcome]) -> dict[str, float]:
    shares: dict[str, list[Share]] = defaultdict(list)
    for outcome in outcomes:
        for metric, score in (outcome.scores or {}).items():
            shares[metric].append(Share.of(score))
    # With nothing to pool (no value filled, so none of them wrong) the share is 0.
    return {
        metric: sum(share.part for share in found) / (sum(share.whole for share in found) or 1)
        for metric, found in shares.items()
    }


def _failed(outcome: CaseOutcome, suite: Suite) -> bool:
    shares = {
        name: Share.of(score) for name, score in (outcome.scores or {}).items() if name not in suite.notes
    }
    return outcome.error is not None or any(
        part > 0 if name in suite.faults else part < whole for name, (part, whole) in shares.items()
    )
