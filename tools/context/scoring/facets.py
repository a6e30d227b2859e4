"""The several things that one question asks about, each of which must have its passage."""

import numpy as np

from tools.context.arrays.growing import Mask, Rows
from tools.context.arrays.vectors import Scores
from tools.context.scoring.signals import Signals
from tools.language import clauses
from tools.language.words import words

# In log odds: how far the best passage for each thing that a question compares may trail the best of all.
FURTHEST_BEHIND = 0.7
MOST_NAMESAKES = 4
MOST_AGREEMENTS = 3
AHEAD = 3.0


def facets(signals: Signals) -> list[Mask]:
    """For a question across sources, companies, years or namesake clients: the versions for each."""
    question, view = signals.question, signals.view
    if len(question.spelt_titles) > 1:
        return [np.isin(np.arange(len(view.versions)), versions) for versions in question.spelt_titles]
    companies = [name.about >= 1 for name in question.names if name.titles_a_source and not name.speakers]
    if len(companies) < 2 or np.all(companies, axis=0).any():
        companies = _namesakes(signals) or [np.any(companies, axis=0) if companies else view.versions]
    years = [view.reports_on(window) for window in question.wording.windows]
    found = [company & year for company in companies for year in years if (company & year).any()]
    found = found if len(found) > len(companies) else companies
    return found if len(found) > 1 else []


def balance_facets(scores: Scores, rows: Rows, signals: Signals) -> Scores:
    """The scores with each facet lifted, so that its best passage is near the best of all."""
    lift = np.zeros_like(scores)
    for versions in facets(signals):
        if (inside := versions[signals.corpus.wholes.of[rows]]).any():
            lift[inside] = np.maximum(lift[inside], scores.max() - scores[inside].max() - FURTHEST_BEHIND)
    return np.asarray(scores + lift)


def clauses_asked_for(scores: Scores, rows: Rows, signals: Signals) -> list[int]:
    """The rows that set out the clauses asked for by number, in the best document that has one.

    Matching would miss them, since a clause does not call itself "the third clause".
    """
    corpus = signals.corpus
    if not (numbers := clauses.referred_to(signals.query.text)):
        return []
    best_first = rows[np.argsort(-scores, kind="stable")]
    documents = corpus.wholes.of[best_first[~(corpus.is_message | corpus.in_report)[best_first]]]
    for version in list(dict.fromkeys(documents.tolist()))[:MOST_AGREEMENTS]:
        own = np.intersect1d(corpus.wholes.rows(version), rows)
        read = corpus.read(corpus.fragments.of[own].tolist())
        found = [
            corpus.fragments.starts.item(at)
            for at, one in sorted(read.items())
            if numbers & clauses.set_out(one.text, one.heading)
        ]
        if found:
            return found[: len(numbers)]
    return []


def _namesakes(signals: Signals) -> list[Mask]:
    """The collections that a name fits, when "García" is two clients and nothing says which."""
    corpus, names = signals.corpus, signals.question.proper_names
    said = {term.word.folded for name in names for term in name.terms}
    called = [code for name, code in corpus.collections.items() if said and said <= set(words(name))]
    found = [
        versions for code in called if (versions := (corpus.collection == code) & signals.view.versions).any()
    ]
    return found if 1 < len(found) <= MOST_NAMESAKES else []
