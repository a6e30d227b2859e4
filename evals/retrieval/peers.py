"""The baselines: what a competent user would write with LangChain, Chroma and the same embedder."""

import datetime as dt
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import bm25s
import numpy as np
import Stemmer
from langchain_core.documents import Document
from langchain_huggingface import HuggingFaceEmbeddings
from sentence_transformers import CrossEncoder

from evals.lab import Lab
from evals.retrieval.chunks import read_chunks
from evals.retrieval.corpus import Corpus
from evals.retrieval.plain_store import load_embeddings, open_store
from tools.errors import EnglishError, LegajoError
from tools.language.detection import detect_language
from tools.result import Evidence, Result

RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
ANSWER_CHUNKS = 4  # LangChain's default
RANKED_CHUNKS = 150
CHROMA_BATCH = 5000
FUSION_OFFSET = 60

Days = tuple[dt.date, dt.date]
"""A window, without its last day. The peers cannot read one from a question."""


def warm_embeddings(lab: Lab) -> HuggingFaceEmbeddings:
    try:
        embeddings = load_embeddings(lab.settings.embedder)
    except OSError as error:
        raise _unavailable(lab.settings.embedder) from error
    embeddings.embed_query("warm")
    return embeddings


def load_reranker(lab: Lab) -> Any:
    try:
        return CrossEncoder(RERANKER)
    except OSError as error:
        raise _unavailable(RERANKER) from error


class Peer(ABC):
    @abstractmethod
    def rank(self, question: str, count: int, days: Days | None = None) -> list[Document]:
        """The best `count` chunks."""

    def ask(self, question: str, now: dt.datetime | None) -> Result:
        return _as_result(self.rank(question, ANSWER_CHUNKS))

    def search(self, question: str, now: dt.datetime | None, words: int) -> Result:
        ranking = self.rank(question, RANKED_CHUNKS)
        spent = np.cumsum([len(chunk.page_content.split()) for chunk in ranking])
        return _as_result(ranking[: int(np.searchsorted(spent, words)) + 1])


class PlainPeer(Peer):
    def __init__(self, lab: Lab, corpus: Corpus) -> None:
        self.folder = lab.folder()
        self.chunks = read_chunks(corpus)
        self.store = open_store(str(self.folder), lab.shared(warm_embeddings))
        for start in range(0, len(self.chunks), CHROMA_BATCH):
            batch = self.chunks[start : start + CHROMA_BATCH]
            self.store.add_documents(batch, ids=[str(start + offset) for offset in range(len(batch))])

    def rank(self, question: str, count: int, days: Days | None = None) -> list[Document]:
        within: Any = days and {
            "$and": [{"day": {"$gte": days[0].toordinal()}}, {"day": {"$lt": days[1].toordinal()}}]
        }
        return self.store.similarity_search(question, k=count, filter=within)


class HybridPeer(Peer):
    """Stemmed BM25 and the plain peer's vectors, fused by rank, with the best `reranked` cross-encoded."""

    def __init__(self, lab: Lab, dense: PlainPeer, reranked: int = 50) -> None:
        self.dense = dense
        self.reranked = reranked
        self.reranker = lab.shared(load_reranker)
        texts = [chunk.page_content for chunk in dense.chunks]
        self.days = np.array([chunk.metadata.get("day", 0) for chunk in dense.chunks])
        self.language = detect_language(" ".join(texts[:: len(texts) // 50 + 1]), "en")
        self.stemmer = Stemmer.Stemmer(self.language)
        self.lexical = bm25s.BM25()
        self.lexical.index(self._tokens(texts), show_progress=False)

    def rank(self, question: str, count: int, days: Days | None = None) -> list[Document]:
        depth = min(max(count, self.reranked), len(self.days))
        mask = days and ((days[0].toordinal() <= self.days) & (self.days < days[1].toordinal())).astype(
            np.float32
        )
        found, scores = self.lexical.retrieve(
            self._tokens([question]), k=depth, weight_mask=mask, show_progress=False
        )
        dense = [int(chunk.id or 0) for chunk in self.dense.rank(question, depth, days)]
        fused: dict[int, float] = defaultdict(float)
        for ranking in (found[0][scores[0] > 0], dense):
            for place, number in enumerate(ranking):
                fused[int(number)] += 1 / (FUSION_OFFSET + place)
        chunks = [self.dense.chunks[number] for number in sorted(fused, key=lambda number: -fused[number])]
        best = chunks[: self.reranked]
        order = self.reranker.rank(question, [chunk.page_content for chunk in best]) if best else []
        return [*(best[entry["corpus_id"]] for entry in order), *chunks[self.reranked :]][:count]

    def _tokens(self, texts: list[str]) -> Any:
        return bm25s.tokenize(
            texts, stopwords=self.language, stemmer=self.stemmer, return_ids=False, show_progress=False
        )


def _as_result(chunks: Iterable[Document]) -> Result:
    return Result(
        evidence=[
            Evidence(
                fragment=chunk.id or "",
                source=chunk.metadata["title"],
                collection="",
                title=chunk.metadata["title"],
                file=chunk.metadata["file"],
                page=chunk.metadata.get("page"),
                messages=[chunk.metadata["message"]] if "message" in chunk.metadata else [],
                text=chunk.page_content,
            )
            for chunk in chunks
        ]
    )


def _unavailable(model: str) -> LegajoError:
    return EnglishError(
        f"The baselines need {model}, which could not be loaded. Go online, or use --systems legajo."
    )
