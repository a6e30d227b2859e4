"""Retrieval over a corpus, stage by stage: understand the query, match, rank and prune."""

import datetime as dt
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from tools.context.arrays.corpus import Corpus
from tools.context.arrays.view import EVERY_VERSION, kept_view
from tools.context.evidence import as_evidence, whole_fragment
from tools.context.lookups import holdings, latest_sources
from tools.context.pruning.confidence import strength
from tools.context.pruning.facts import choose_facts
from tools.context.pruning.gaps import find_gaps
from tools.context.pruning.lists import MOST_OUTSIDE, choose_list
from tools.context.pruning.numbered import serial_number, series_asked_for, without_number
from tools.context.pruning.selection import Selection
from tools.context.pruning.topics import ScoringModels, is_titled
from tools.context.query import Findings, Gathered, Query
from tools.context.question.glossary import Glossary
from tools.context.question.terms import understand
from tools.context.question.wording import QueryWording, without_markup, wording_of
from tools.context.reading_order import ThreadFocus, order_for_reading
from tools.context.scoring.matching import Match
from tools.context.scoring.ranking import Ranking, rank
from tools.context.scoring.signals import Signals
from tools.context.settings import GraphSettings
from tools.context.word_budget import fill_budget
from tools.messages import joined
from tools.models.embedder import Embedder
from tools.models.reranker import Reranker
from tools.scope import Scope

MOST_UNREAD = 10
MOST_NAMED = 50
LONGEST_LIST = 1000
TYPES_READ = 200
NEW_SUBJECT = 0.3
PLAINLY_A_LIST = 0.9


@dataclass(frozen=True)
class Engine:
    corpus: Corpus
    embedder: Embedder
    settings: GraphSettings
    glossary: Glossary
    reranker: Callable[[], Reranker | None]
    """Loads the reranker, when a question first needs it."""

    def search(self, query: Query, scope: Scope, words: int) -> Findings:
        """A ranking that fills `words`, with nothing cut for low relevance."""
        wording = wording_of(query, self.settings)
        signals = self.signals(query, wording, scope)
        picks = fill_budget(signals, words, self._reranker()) if signals else []
        return self._findings(wording, signals, Selection(picks))

    def find(self, query: Query, scope: Scope) -> Findings:
        """Everything relevant and nothing else."""
        wording = wording_of(query, self.settings)
        signals = self.signals(query, wording, scope)
        if signals is None:
            return self._findings(wording, None, Selection())
        if found := self._by_number(signals, scope):
            return found
        choice = self._choose(signals)
        if wording.shape == "list" and wording.topic:
            signals, choice = self._as_a_fact(wording, signals, choice, scope) or (signals, choice)
        findings = self._findings(wording, signals, choice)
        if findings.shape == "fact" and choice.evidence:
            findings.unnamed, findings.untimely = find_gaps(signals, choice.evidence)
        return findings

    def gather(self, queries: Sequence[Query], scope: Scope, focus: ThreadFocus, characters: int) -> Gathered:
        """What a model should read for several wordings of one need, which share their filters."""
        corpus = self.corpus
        every = [self.signals(query, wording_of(query, self.settings), scope) for query in queries]
        if not (found := [signals for signals in every if signals]):
            return Gathered()
        # `order_for_reading` votes for a collection. Voting here too would leave no runner-up.
        view, rankings = found[0].view, [rank(signals, voting=False) for signals in found]
        strengths = [
            strength(one, ranking.rows[:5]).max() for one, ranking in zip(found, rankings, strict=True)
        ]
        if wanted := queries[0].type:
            rankings += [_of_type(ranking, wanted, corpus) for ranking in rankings]
        weighed = [(ranking, 1.0) for ranking in rankings]
        # A message that names someone in the sources may well have changed the subject.
        lean = NEW_SUBJECT if any(name.about.max() for name in found[0].question.names) else 1.0
        if focus.query and (
            thread := self.signals(focus.query, wording_of(focus.query, self.settings), scope)
        ):
            weighed.append((rank(thread, voting=False), lean))
        order = order_for_reading(view, weighed, focus, lean, characters, dated=bool(queries[0].windows))
        paths = {int(corpus.fragments.of[row]): one for row, one in rankings[0].arrivals.items()}
        picks = [
            whole_fragment(corpus, fragment, worth / order.worth[0], paths.get(fragment))
            for fragment, worth in zip(order.fragments.tolist(), order.worth.tolist(), strict=True)
        ]
        latest = latest_sources(view, order.matters[0]) if order.matters else []
        return Gathered(
            as_evidence(corpus, picks), float(max(strengths)), order.matters, holdings(view), latest
        )

    def signals(self, query: Query, wording: QueryWording, scope: Scope) -> Signals | None:
        if not len(self.corpus):
            return None
        view = kept_view(self.corpus, scope, query.filters, _earlier_versions_from(wording, query.now.date()))
        if not view.size:
            return None
        question = understand(wording, view, self.glossary, self.settings)
        question.text = without_markup(query.text)
        return Signals(Match(question, view, self.embedder, self.settings), query)

    def _as_a_fact(
        self, wording: QueryWording, signals: Signals, listed: Selection, scope: Scope
    ) -> tuple[Signals, Selection] | None:
        """Retry a list question as a fact: if no whole source is on its topic, one passage may be wanted."""
        question, listing = signals.question, signals.query.hints.listing
        if listing is None:
            return None
        is_theirs = not listed.strength and bool(question.proper_names)
        has_topic = any(not term.word.filler for term in question.terms)
        if not (is_theirs or (has_topic and listing < PLAINLY_A_LIST and not is_titled(signals))):
            return None
        fact = self.signals(signals.query, replace(wording, shape="fact"), scope) or signals
        choice = self._choose(fact)
        return (fact, choice) if is_theirs or (choice.evidence and choice.strength > listing) else None

    def _by_number(self, signals: Signals, scope: Scope) -> Findings | None:
        """Search only the source that the question picks from a series by its number. None if it does not."""
        query, wording = signals.query, signals.question.wording
        if not (number := serial_number(wording, signals.view)):
            return None
        rest = self.signals(query, without_number(wording, number), scope)
        if not (series := series_asked_for(rest) if rest else []):
            return None
        corpus = self.corpus
        sources = [corpus.versions[at].source.id for at in series if number.folded in corpus.titles.of(at)]
        if not sources:
            openings = corpus.fragments.of[corpus.wholes.starts[series[:MOST_OUTSIDE]]].tolist()
            others = [whole_fragment(corpus, at) for at in openings]
            return self._findings(wording, signals, Selection(outside=others))
        query = replace(query, filters=query.filters.within(sources))
        fact, whole = replace(wording, identifiers=[]), replace(wording, identifiers=[], topic=[])
        # If no passage of that source answers, the source itself was wanted.
        for asked in (fact, replace(whole, shape="list")) if wording.shape == "fact" else (whole,):
            within = self.signals(query, asked, scope)
            if within and (choice := self._choose(within)).evidence:
                return self._findings(asked, within, choice)
        return None

    def _reranker(self) -> Reranker | None:
        return self.reranker() if self.settings.uses("rerank") else None

    def _choose(self, signals: Signals) -> Selection:
        if signals.question.wording.shape == "fact" or not self.settings.prune:
            return choose_facts(signals, self._reranker())
        return choose_list(signals, ScoringModels(self.embedder, self._reranker))

    def _findings(self, wording: QueryWording, signals: Signals | None, choice: Selection) -> Findings:
        wording = signals.question.wording if signals else wording
        findings = Findings(wording.intent, wording.shape, wording.window, strength=choice.strength)
        findings.searched = [wording.text[one.start : one.end] for one in wording.identifiers]
        findings.searched += [word.text for word in wording.topic]
        if signals is None:
            return findings
        corpus = self.corpus
        findings.doubtful, findings.point = choice.doubtful, signals.question.point
        kept = choice.evidence if wording.shape == "fact" else choice.evidence[-LONGEST_LIST:]
        findings.evidence, findings.unlisted = as_evidence(corpus, kept), len(choice.evidence) - len(kept)
        findings.outside = as_evidence(corpus, choice.outside)
        named = signals.named_sources()[:MOST_NAMED]
        findings.named = list(dict.fromkeys(corpus.versions[at].source.id for at in named))
        if not findings.evidence:
            partly_read = corpus.versions.column["partly_read"] & signals.view.versions
            searched = (corpus.versions[at].source for at in partly_read.nonzero()[0])
            unread = ((one.file, part) for one in searched for part in one.unread)
            findings.unread = [joined(": ", both) for both in islice(unread, MOST_UNREAD)]
        if wording.shape != "fact":
            words = (term.word for term in signals.question.terms)
            findings.ignored = [word.text for word in words if not word.filler and word not in wording.topic]
        propagated = sum(piece.hops > 0 for piece in findings.evidence)
        findings.audit = {
            "settings": self.settings.model_dump(mode="json"),
            "seeds": [corpus.fragment_id(corpus.fragments.of[row]) for row in choice.seeds],
            "direct": len(findings.evidence) - propagated,
            "propagated": propagated,
        }
        return findings


def _earlier_versions_from(wording: QueryWording, today: dt.date) -> int | None:
    """The day from which superseded versions are searched too, for "as of" and "what changed" questions."""
    if wording.earlier_versions:
        return EVERY_VERSION
    window = wording.window
    if wording.shape == "fact" and window and window.end and window.end <= today:
        return window.end.toordinal()
    return None


def _of_type(ranking: Ranking, wanted: str, corpus: Corpus) -> Ranking:
    fragments = corpus.fragments.of[ranking.rows[:TYPES_READ]].tolist()
    read = corpus.read(set(fragments))
    kept = [place for place, at in enumerate(fragments) if at in read and read[at].type == wanted]
    return Ranking(ranking.rows[kept], ranking.activation[kept])
