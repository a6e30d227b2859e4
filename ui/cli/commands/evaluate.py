"""`legajo eval` and `legajo bench`."""

import json
import os
import sys
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from evals.catalogue import BENCHMARKS, SUITES, require_extra
from ui.cli.options import json_option, read_settings, workspace_option
from ui.cli.printing import note, print_json, print_table, tell

if TYPE_CHECKING:
    from evals.experiments import CaseOutcome
    from evals.records import RunRecord

systems_option = click.option(
    "--systems",
    default="",
    metavar="NAME,...",
    callback=lambda context, option, value: value.replace(",", " ").split(),
    help="Run only these. `--systems legajo` skips the baselines, which are slow.",
)


@click.command("eval", epilog=f"Suites: {', '.join(SUITES)}.")
@click.argument("suite", type=click.Choice(SUITES), metavar="SUITE")
@click.option(
    "--data",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="A folder of cases. By default, the small set that comes with Legajo.",
)
@systems_option
@click.option("--limit", type=click.IntRange(1), metavar="N", help="Run N cases, spread evenly over the set.")
@click.option("--ablate", is_flag=True, help="Also run Legajo with each signal switched off in turn.")
@click.option(
    "--failed", "shown", type=click.IntRange(0), default=20, metavar="N", help="List N failed cases."
)
@click.option("--upload", is_flag=True, help="Send the cases, answers and traces to LangSmith.")
@json_option
@workspace_option
def evaluate(suite: str, shown: int, as_json: bool, workspace: Path | None, **plan: Any) -> None:
    """Score Legajo beside its baselines. Nothing leaves this machine without --upload."""
    require_extra()
    _quiet_when_logged()
    from evals.records import keep_record
    from evals.runner import RunOptions, load_suite, run_suite

    settings = read_settings(workspace)
    report = run_suite(suite, load_suite(suite), settings, RunOptions(**plan), note)
    _print_figures(report.record, as_json)
    system, failed = next(iter(report.failed.items()))
    if failed:
        tell(f"\n{system} fell short on {len(failed)} of {report.record.cases} cases.", err=as_json)
    for outcome in failed[:shown]:
        tell(_describe(outcome), err=as_json)
    if len(failed) > shown:
        tell(f"\nList them all with --failed {len(failed)}.", err=as_json)
    for system, failed in report.failed.items():
        if crashes := [outcome.error for outcome in failed if outcome.error]:
            note(f"{system} crashed on {len(crashes)} cases, counted as failures. First: {crashes[0]}")
    for system, link in report.links.items():
        note(f"Uploaded {system}: {link}")
    keep_record(report.record, settings.workspace)


@click.command(epilog=f"Benchmarks: {', '.join(BENCHMARKS)}.")
@click.argument("name", type=click.Choice(BENCHMARKS), metavar="NAME")
@click.option("--size", type=click.IntRange(1), metavar="N", help="How much work to time.")
@systems_option
@json_option
@workspace_option
def bench(name: str, size: int | None, systems: list[str], as_json: bool, workspace: Path | None) -> None:
    """Time Legajo beside its peer. Both get the same generated input and the same cores."""
    require_extra()
    _quiet_when_logged()
    from evals.records import keep_record
    from evals.runner import run_benchmark

    settings = read_settings(workspace)
    record = run_benchmark(name, settings, size, systems, note)
    _print_figures(record, as_json)
    if not as_json and {"legajo", "peer"} <= record.systems.keys():
        ratio = record.systems["peer"]["seconds"] / record.systems["legajo"]["seconds"]
        tell(f"\nThe peer takes {ratio:.2f} times as long as Legajo.")
    keep_record(record, settings.workspace)


def _quiet_when_logged() -> None:
    """Off a terminal, turn off the progress bars of LangSmith and the peers, which clutter a log."""
    if not sys.stderr.isatty():
        os.environ.setdefault("TQDM_DISABLE", "1")


def _print_figures(record: "RunRecord", as_json: bool) -> None:
    if as_json:
        print_json(record.model_dump(include={"suite", "cases", "systems"}))
        return
    systems = record.systems
    metrics = sorted({metric for figures in systems.values() for metric in figures})
    rows = [[record.suite, *systems]]
    rows += [[metric, *(_figure(figures.get(metric)) for figures in systems.values())] for metric in metrics]
    if len(systems) > len(metrics):
        rows = [list(column) for column in zip(*rows, strict=True)]
    print_table(rows[0], rows[1:])


def _figure(value: float | None) -> str:
    if value is None:
        return "-"
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.4f}" if 0 < value < 0.01 else f"{value:.3f}"


def _describe(outcome: "CaseOutcome") -> str:
    case = outcome.case
    parts = {"given": case.inputs, "expected": case.expected, "got": outcome.error or outcome.output}
    lines = (
        f"  {label:<9}{textwrap.shorten(json.dumps(part, ensure_ascii=False, default=str), 300)}"
        for label, part in parts.items()
    )
    return "\n".join(["", case.id, *lines])
