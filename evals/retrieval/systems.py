"""The systems that every retrieval suite compares, behind one small interface."""

import datetime as dt
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from evals.lab import Lab
from evals.retrieval.corpus import Corpus, add_corpus
from evals.suite import System, Target
from legajo import Legajo
from tools.context.settings import SIGNALS, UNPRUNED, GraphSettings
from tools.errors import EnglishError
from tools.result import Result


class Finder(Protocol):
    def ask(self, question: str, now: dt.datetime | None) -> Result:
        """The evidence that an answer would rest on."""

    def search(self, question: str, now: dt.datetime | None, words: int) -> Result:
        """A ranking that fills `words`."""


Prepare = Callable[[Lab, Callable[[Corpus], Finder]], Target]
"""A suite's own part: given a way to open corpora with some system, it returns the target."""


@dataclass(frozen=True)
class LegajoFinder:
    legajo: Legajo
    traceless: bool = False
    """Delete each question's thread, for a workspace that outlives the run."""

    def ask(self, question: str, now: dt.datetime | None) -> Result:
        result = self.legajo.chat.ask(question, agent="rag", now=now)
        if self.traceless and result.thread:
            self.legajo.threads.delete(result.thread)
        if result.failed:  # It has no evidence, and would pass for an abstention.
            raise EnglishError(result.answer)
        return result

    def search(self, question: str, now: dt.datetime | None, words: int) -> Result:
        return self.legajo.sources.search(question, now=now, words=words)


def systems(prepare: Prepare) -> dict[str, System]:
    return {
        "legajo": _system(prepare, partial(_tuned, GraphSettings())),
        "unpruned": _system(prepare, partial(_tuned, UNPRUNED)),
        "langchain": _system(prepare, _plain),
        "hybrid": _system(prepare, _hybrid),
    }


def ablations(prepare: Prepare) -> dict[str, System]:
    return {
        f"without_{signal}": _system(prepare, partial(_tuned, GraphSettings(without=[signal])))
        for signal in SIGNALS
    }


def _system(prepare: Prepare, open_finder: Callable[[Lab, Corpus], Finder]) -> System:
    return lambda lab: prepare(lab, partial(open_finder, lab))


def _tuned(tuning: GraphSettings, lab: Lab, corpus: Corpus) -> Finder:
    legajo = lab.shared(add_corpus, corpus)
    legajo.services.workspace.preferences.set(tuning)
    return LegajoFinder(legajo)


# The peers import torch, which takes longer than Legajo's whole run on a small set.
def _plain(lab: Lab, corpus: Corpus) -> Finder:
    from evals.retrieval.peers import PlainPeer

    return lab.shared(PlainPeer, corpus)


def _hybrid(lab: Lab, corpus: Corpus) -> Finder:
    from evals.retrieval.peers import HybridPeer, PlainPeer

    return HybridPeer(lab, lab.shared(PlainPeer, corpus))
