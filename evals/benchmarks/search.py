"""The 95th percentile of a search, over mixed questions of which half have a date window.

The peer is hybrid search with a reranker; `chroma` is the vector store alone. Both are handed each window
ready-made, while Legajo reads it from the question.
"""

from evals.lab import Lab
from evals.retrieval.corpus import add_corpus
from evals.suite import Benchmark
from evals.workload.timing import conversations, time_searches
from evals.workload.writer import NOW

RESULTS = 10
RERANKED = 20


def legajo(lab: Lab) -> dict[str, float]:
    sources = add_corpus(lab, lab.shared(conversations)).sources
    return time_searches(lambda question: sources.search(question.text, now=NOW))


def peer(lab: Lab) -> dict[str, float]:
    from evals.retrieval.peers import HybridPeer, PlainPeer

    hybrid = HybridPeer(lab, lab.shared(PlainPeer, lab.shared(conversations)), RERANKED)
    return time_searches(lambda question: hybrid.rank(question.text, RESULTS, question.window))


def chroma(lab: Lab) -> dict[str, float]:
    from evals.retrieval.peers import PlainPeer

    plain = lab.shared(PlainPeer, lab.shared(conversations))
    return time_searches(lambda question: plain.rank(question.text, RESULTS, question.window))


BENCHMARK = Benchmark(600, "conversations", {"legajo": legajo, "peer": peer, "chroma": chroma})
