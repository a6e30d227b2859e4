"""Adding conversations and long PDFs, with the models loaded, until everything is indexed."""

from evals.lab import Lab
from evals.retrieval.corpus import Corpus, add_files
from evals.suite import Benchmark
from evals.workload.reports import write_report
from evals.workload.timing import timed, warm_legajo, warm_up
from evals.workload.writer import LANGUAGES, Writer


def material(lab: Lab) -> Corpus:
    writer, folder, pages = Writer(), lab.folder(), max(1, lab.size // 4)
    reports = [write_report(writer, pages, language, folder / f"{language}.pdf") for language in LANGUAGES]
    return Corpus((writer.conversations(lab.size, folder / "conversations.json"), *reports))


def legajo(lab: Lab) -> dict[str, float]:
    assistant, corpus = warm_legajo(lab), lab.shared(material)
    return {"seconds": timed(lambda: add_files(assistant, corpus.files))}


def peer(lab: Lab) -> dict[str, float]:
    from evals.retrieval.peers import PlainPeer

    PlainPeer(lab, lab.shared(warm_up))
    corpus = lab.shared(material)
    return {"seconds": timed(lambda: PlainPeer(lab, corpus))}


BENCHMARK = Benchmark(320, "conversations, and half as many PDF pages", {"legajo": legajo, "peer": peer})
