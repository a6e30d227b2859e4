"""Fits the weights that ranking gives its signals, and checks them by cross-validation.

python -m evals.fitting --chats LOCOMO --reports FILINGS --passages MULTIHOP --firms FIRMS [--write]
"""

import datetime as dt
import json
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from importlib.resources import files
from pathlib import Path

import click
import numpy as np

from evals.firms.office import open_office
from evals.lab import Lab
from evals.retrieval.corpus import add_corpus, moment
from evals.retrieval.regression import Example, cross_validate, fit, recall_within, weights_by_kind
from evals.suite import Case, plain
from evals.suites import filings, firms, locomo, multihop
from graph.planner.questions import read_question
from legajo import Legajo
from tools.context.arrays.corpus import Corpus
from tools.context.arrays.growing import Mask, Rows
from tools.context.evidence import Pick, as_evidence
from tools.context.question.wording import wording_of
from tools.context.scoring.ranking import matter_votes, own_scores
from tools.settings import Settings

CANDIDATES = 300

Answers = Callable[[Corpus, Rows, Case], list[Mask]]


def examples(
    legajo: Legajo, cases: Sequence[Case], answers: Answers, suite: str, now: dt.datetime | None = None
) -> Iterator[Example]:
    """An example for each case, from the right answers and the best candidates under today's weights."""
    with legajo.services.retriever.corpus() as corpus:
        engine = legajo.services.retriever.engine_over(corpus)
        for case in cases:
            asked = legajo.services.local_time(now or moment(case.inputs))
            query = read_question(case.inputs["question"], asked, legajo.services)
            signals = engine.signals(query, wording_of(query, engine.settings), legajo.scope)
            assert signals is not None
            pool, scores = signals.pool, own_scores(signals)
            votes, right = matter_votes(signals, scores), answers(corpus, pool, case)
            measures = {("all", "matter"): votes}
            for kind, (rows, measured) in signals.measured.items():
                for name, values in measured.items():
                    measures[kind, name] = np.zeros(len(pool), np.float32)
                    measures[kind, name][pool.searchsorted(rows)] = values
            kept = np.any(right, axis=0)
            kept[np.argsort(-scores - votes)[:CANDIDATES]] = True
            group = (
                case.inputs.get("chat") or case.inputs.get("firm") or case.expected.get("document", case.id)
            )
            yield Example(
                suite,
                str(group).split("_")[0].lower(),
                {key: values[kept] for key, values in measures.items()},
                [np.flatnonzero(found[kept]) for found in right],
                corpus.passages.words[pool[kept]],
            )


def gold_messages(corpus: Corpus, rows: Rows, case: Case) -> list[Mask]:
    ids = np.array([corpus.message_ids[row] for row in rows])
    return [ids == message for message in case.expected["gold"]]


def gold_pages(corpus: Corpus, rows: Rows, case: Case) -> list[Mask]:
    in_file = np.array([corpus.version_of(row).source.file for row in rows]) == case.expected["document"]
    return [in_file & np.isin(corpus.column["page"][rows], case.expected["pages"])]


def gold_sources(corpus: Corpus, rows: Rows, case: Case) -> list[Mask]:
    """One mask, since finding any gold source counts: the rest are for propagation to reach."""
    return [np.isin([corpus.version_of(row).source.title for row in rows], case.expected["gold"])]


def gold_quotations(texts: list[str], corpus: Corpus, rows: Rows, case: Case) -> list[Mask]:
    return [np.array([plain(quote) in texts[row] for row in rows]) for quote in case.inputs["quotes"]]


def of_firms(lab: Lab, folder: Path) -> Iterator[Example]:
    """Examples from each firm, which is set up twice: by matter, and all in one collection."""
    openers = [case for case in firms.read_cases(folder) if case.inputs["quotes"]]
    for name in dict.fromkeys(case.inputs["firm"] for case in openers):
        for is_flat in (False, True):
            office = open_office(lab, folder / name, is_flat)
            with office.legajo.services.retriever.corpus() as corpus:
                every = as_evidence(corpus, [Pick(row, row) for row in range(len(corpus))])
            answers = partial(gold_quotations, [plain(piece.text) for piece in every])
            own = [case for case in openers if case.inputs["firm"] == name]
            yield from examples(office.legajo, own, answers, "flat" if is_flat else "firms", office.now)


def gathered(lab: Lab, chats: Path, reports: Path, passages: Path, offices: Path) -> Iterator[Example]:
    asked = [case for case in locomo.read_cases(chats) if case.expected["gold"]]
    for name, corpus in locomo.corpora(chats).items():
        own = [case for case in asked if case.inputs["chat"] == name]
        yield from examples(add_corpus(lab, corpus), own, gold_messages, "locomo")
    long, short = add_corpus(lab, filings.corpus(reports)), multihop.corpora(lab)["complete_780"]
    yield from examples(long, filings.read_cases(reports), gold_pages, "filings")
    yield from examples(add_corpus(lab, short), multihop.read_cases(passages), gold_sources, "multihop")
    yield from of_firms(lab, offices)


@click.command(help=__doc__)
@click.option("--chats", type=Path, required=True, help="A folder laid out for the locomo suite.")
@click.option("--reports", type=Path, required=True, help="One laid out for the filings suite.")
@click.option("--passages", type=Path, required=True, help="One laid out for the multihop suite.")
@click.option("--firms", "offices", type=Path, required=True, help="One laid out for the firms suite.")
@click.option("--write", is_flag=True, help="Replace the weights that Legajo ships with.")
def main(chats: Path, reports: Path, passages: Path, offices: Path, write: bool) -> None:
    with Lab(Settings(), passages) as lab:
        report([*gathered(lab, chats, reports, passages, offices)], write)


def report(found: list[Example], write: bool) -> None:
    measures = {f"recall_{words}": partial(recall_within, words=words) for words in (500, 1500)}
    for (suite, name), score in cross_validate(found, measures).items():
        click.echo(f"{suite} {name}, cross-validated: {score:.3f}")
    click.echo(text := json.dumps(weights_by_kind(fit(found)), indent=2))
    if write:
        Path(str(files("tools.context.scoring"))).joinpath("ranking.json").write_text(text + "\n")


if __name__ == "__main__":
    main()
