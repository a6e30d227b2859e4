"""The 95th percentile of a search, over mixed questions of which half have a date window.

The peer is hybrid search with a reranker; `chroma` is the vector store alone. Both are handed each window
ready-made, while Legajo reads it from the question. `legajo` is without its own reranker, `reranked` with it.
"""

from evals.lab import Lab
from evals.retrieval.corpus import add_corpus
from evals.suite import Benchmark
from evals.workload.timing import conversations, time_searches
from evals.workload.writer import NOW
from tools.context.settings import GraphSettings

RESULTS = 10
RERANKED = 20


def legajo(lab: Lab) -> dict[str, float]:
    return _timed(lab, GraphSettings(without=["rerank"]))


def reranked(lab: Lab) -> dict[str, float]:
    return _timed(lab, GraphSettings())


def _timed(lab: Lab, tuning: GraphSettings) -> dict[str, float]:
    assistant = lab.shared(add_corpus, lab.shared(conversations))
    assistant.configuration.set(tuning)
    return time_searches(lambda question: assistant.sources.search(question.text, now=NOW))


def peer(lab: Lab) -> dict[str, float]:
    from evals.retrieval.peers import HybridPeer, PlainPeer

    hybrid = HybridPeer(lab, lab.shared(PlainPeer, lab.shared(conversations)), RERANKED)
    return time_searches(lambda question: hybrid.rank(question.text, RESULTS, question.window))


def chroma(lab: Lab) -> dict[str, float]:
    from evals.retrieval.peers import PlainPeer

    plain = lab.shared(PlainPeer, lab.shared(conversations))
    return time_searches(lambda question: plain.rank(question.text, RESULTS, question.window))


BENCHMARK = Benchmark(
    600, "conversations", {"legajo": legajo, "reranked": reranked, "peer": peer, "chroma": chroma}
)
