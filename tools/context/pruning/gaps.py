"""The names and periods that a question asks about and its evidence does not hold."""

import numpy as np

from tools.context.evidence import Pick
from tools.context.pruning.selection import holding_name
from tools.context.question.terms import ARTICLE_BEFORE
from tools.context.scoring.signals import Signals
from tools.language.dates.terms import DAY
from tools.result import Window


def find_gaps(signals: Signals, picks: list[Pick]) -> tuple[list[str], list[Window]]:
    """The question's names that no picked source knows, and its periods that no picked passage tells of."""
    corpus, view, question = signals.corpus, signals.view, signals.question
    rows = np.concatenate([np.arange(pick.first, pick.last + 1) for pick in picks])
    versions = corpus.wholes.of[rows]
    names = [
        name.text
        for name in question.proper_names
        if not holding_name(name, view, corpus.wholes)[versions].any()
    ]

    def is_told_of(window: Window) -> bool:
        years = (str(day.year) for day in (window.start, window.end and window.end - DAY) if day)
        in_tables = (corpus.column["is_table"][rows] > 0) & np.isin(rows, view.find(tuple(years)))
        dated = (
            view.dated_in(window)[rows] | view.mentioning(window)[rows] | view.reports_on(window)[versions]
        )
        return window.holds(signals.query.now.date()) or bool((dated | in_tables).any())

    names += (name for name in unknown_names(signals, picks[0].first) if name not in names)
    return names, [window for window in question.wording.windows if not is_told_of(window)]


def unknown_names(signals: Signals, best: int) -> list[str]:
    """The question's names that no source in view holds, even those typed without capitals."""
    question, match = signals.question, signals.match
    names = [
        one.text
        for one in question.proper_names
        if not holding_name(one, signals.view, signals.corpus.wholes).any()
    ]
    if match.foreign[best]:
        return names  # In a source in the other language, any word may be missing.
    missing = (term.word for at, term in enumerate(question.terms) if not match.likeness.is_found(at))
    bare = (word for word in missing if not ARTICLE_BEFORE.search(question.text, 0, word.start))
    return names + [
        word.text for word in bare if not word.capitalised and match.embedder.is_a_name(word.text)
    ]
