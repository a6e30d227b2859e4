"""Retrieval over a corpus, stage by stage: read the wording, understand it, match, rank and prune."""

import datetime as dt
from dataclasses import dataclass, replace

import numpy as np

from tools.context.arrays.corpus import Corpus
from tools.context.arrays.vectors import Scores
from tools.context.arrays.view import EVERY_VERSION, View
from tools.context.asking.framing import Framing
from tools.context.asking.glossary import Glossary
from tools.context.asking.question import understand
from tools.context.asking.wording import Wording, read_wording
from tools.context.evidence import Pick, as_evidence
from tools.context.pruning.choice import Choice
from tools.context.pruning.facts import choose_facts
from tools.context.pruning.lists import choose_list
from tools.context.query import Findings, Query
from tools.context.scoring.matching import Match
from tools.context.scoring.ranking import rank
from tools.context.scoring.signals import Signals
from tools.context.tuning import GraphSettings
from tools.errors import LegajoError
from tools.models.embedder import Embedder
from tools.scope import Scope
from tools.storage.preferences import Region

MOST_CHARACTERS = 20_000
MOST_UNREAD = 10
MOST_NAMED = 50
# A further passage of a page that is already listed adds less than a new page does.
SAME_PAGE = 0.3


@dataclass(frozen=True)
class Engine:
    corpus: Corpus
    embedder: Embedder
    framing: Framing
    settings: GraphSettings
    glossary: Glossary
    region: Region

    def search(self, query: Query, scope: Scope, words: int) -> Findings:
        """A ranking that fills `words`, with nothing cut for low relevance."""
        wording = self.wording(query)
        signals = self.signals(query, wording, scope)
        return self._findings(wording, signals, Choice(self._fill(signals, words)) if signals else Choice())

    def find(self, query: Query, scope: Scope) -> Findings:
        """Everything relevant and nothing else."""
        wording = self.wording(query)
        signals = self.signals(query, wording, scope)
        if signals is None:
            return self._findings(wording, None, Choice())
        choice = self._choose(signals)
        if (
            wording.shape == "list"
            and not choice.strength
            and signals.question.proper_names
            and not query.shape
        ):
            # No source of theirs is on that topic as a whole, but one passage may be.
            wording = replace(wording, shape="fact")
            signals = self.signals(query, wording, scope) or signals
            choice = self._choose(signals)
        for text in query.expansions:
            other = replace(
                self.wording(replace(query, text=text)), windows=wording.windows, shape=wording.shape
            )
            if other.topic and (expanded := self.signals(query, other, scope)):
                choice = _fused(choice, self._choose(expanded, anchor=signals))
        return self._findings(wording, signals, choice)

    def wording(self, query: Query) -> Wording:
        if len(query.text) > MOST_CHARACTERS:
            raise LegajoError(
                f"The question is over {MOST_CHARACTERS:,} characters. Add long texts as files."
            )
        return read_wording(query, self.region, self.framing, self.settings)

    def signals(self, query: Query, wording: Wording, scope: Scope) -> Signals | None:
        if not len(self.corpus):
            return None
        view = View(self.corpus, scope, query.filters, _earlier_versions_from(wording, query.now.date()))
        if not view.size:
            return None
        question = understand(wording, view, self.glossary, self.settings)
        return Signals(Match(question, view, self.embedder, self.settings))

    def _choose(self, signals: Signals, anchor: Signals | None = None) -> Choice:
        if signals.question.wording.shape == "fact" or not self.settings.prune:
            return choose_facts(signals, anchor or signals)
        return choose_list(signals)

    def _fill(self, signals: Signals, words: int) -> list[Pick]:
        corpus, ranking = self.corpus, rank(signals)
        rows, sizes = ranking.rows, corpus.passages.words[ranking.rows]
        repeats = np.ones(len(rows), bool)
        repeats[np.unique(corpus.sections.of[rows], return_index=True)[1]] = False
        # A message is worth its chance of being the answer for each word that it takes.
        is_message = corpus.is_message[rows]
        cost: Scores = np.where(is_message, ((sizes + 1) / 25) ** 0.8, np.where(repeats, 1 / SAME_PAGE, 1))
        worth = ranking.activation / cost
        # Whatever its length, the best match leads.
        worth[0] = worth.max()
        order = np.argsort(-worth, kind="stable")
        order = order[: max(1, int(np.cumsum(sizes[order]).searchsorted(words, side="right")))]
        return [
            Pick(row, row, score, ranking.arrivals[row].path if row in ranking.arrivals else ())
            for row, score in zip(rows[order].tolist(), (worth[order] / worth[0]).tolist(), strict=True)
        ]

    def _findings(self, wording: Wording, signals: Signals | None, choice: Choice) -> Findings:
        wording = signals.question.wording if signals else wording
        findings = Findings(wording.intent, wording.shape, wording.window, strength=choice.strength)
        findings.searched = [wording.text[one.start : one.end] for one in wording.identifiers]
        findings.searched += [word.text for word in wording.topic]
        if signals is None:
            return findings
        corpus = self.corpus
        findings.evidence = as_evidence(corpus, choice.evidence)
        findings.outside = as_evidence(corpus, choice.outside)
        named = signals.named_sources()[:MOST_NAMED]
        findings.named = list(dict.fromkeys(corpus.versions[at].source.id for at in named))
        if not findings.evidence:
            searched = (corpus.versions[at].source for at in corpus.partly_read if signals.view.versions[at])
            findings.unread = [f"{one.file}: {part}" for one in searched for part in one.unread][:MOST_UNREAD]
        propagated = sum(piece.hops > 0 for piece in findings.evidence)
        findings.audit = {
            "settings": self.settings.model_dump(mode="json"),
            "seeds": [corpus.fragment_id(corpus.fragments.of[row]) for row in choice.seeds],
            "direct": len(findings.evidence) - propagated,
            "propagated": propagated,
        }
        return findings


def _earlier_versions_from(wording: Wording, today: dt.date) -> int | None:
    """Versions that were superseded on this day or later are searched too: "as of", and "what changed"."""
    if wording.asks_what_changed:
        return EVERY_VERSION
    window = wording.window
    if wording.shape == "fact" and window and window.end and window.end <= today:
        return window.end.toordinal()
    return None


def _fused(one: Choice, other: Choice) -> Choice:
    """What both wordings find comes first."""
    scores: dict[int, Pick] = {}
    for pick in (*one.evidence, *other.evidence):
        held = scores.get(pick.first)
        scores[pick.first] = held._replace(score=held.score + pick.score) if held else pick
    evidence = sorted(scores.values(), key=lambda pick: -pick.score)
    return Choice(evidence, [] if evidence else one.outside, max(one.strength, other.strength), one.seeds)
