"""The days that each sentence of a passage names."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from tools.language.dates.windows import Mention, find_mentions
from tools.language.sentences import Sentence
from tools.result import Evidence

_APART = "\n\n"


def dates_in(sentences: Sequence[Sentence], piece: Evidence, day_first: bool) -> list[list[Mention]]:
    """Each sentence's dates, with offsets in it. All are read together, as a year is often given once."""
    said_on = piece.date if piece.precision == "day" else None
    starts = [0, *accumulate(len(sentence.text) + len(_APART) for sentence in sentences)]
    found: list[list[Mention]] = [[] for _ in sentences]
    for mention in find_mentions(_APART.join(each.stated for each in sentences), said_on, day_first):
        place = bisect_right(starts, mention.start) - 1
        found[place].append(
            mention._replace(start=mention.start - starts[place], end=mention.end - starts[place])
        )
    return found
