"""Who speaks in the corpus, and who took part in which day of which conversation."""

from collections import defaultdict

import numpy as np

from tools.context.arrays.terms import Numbers, Rows
from tools.language.words import words

_DAY_BITS, _SPEAKER_BITS = 22, 22


class Exchanges:
    """An index from a collection, a speaker and a day to the items (conversation days) they spoke in."""

    def __init__(self, collection: Numbers, speaker: Numbers, day: Numbers, item: Rows) -> None:
        """Each argument has a value for every passage."""
        spoken = np.flatnonzero((speaker > 0) & (day > 0))
        person = collection[spoken].astype(np.int64) << _SPEAKER_BITS | speaker[spoken]
        keys, items = person << _DAY_BITS | day[spoken], item[spoken]
        order = keys.argsort(kind="stable")
        keys, items = keys[order], items[order]
        is_new = (np.diff(keys, prepend=-1) != 0) | (np.diff(items, prepend=-1) != 0)
        self._keys, self._items = keys[is_new], items[is_new]

    def around(self, collection: int, speaker: int, day: int, reach: int) -> Rows:
        """That person's items in the collection: `reach` before the day, and `reach` more from it on."""
        first = (collection << _SPEAKER_BITS | speaker) << _DAY_BITS
        start, at, end = self._keys.searchsorted([first, first | day, first + (1 << _DAY_BITS)])
        return np.asarray(self._items[max(start, at - reach) : min(end, at + reach + 1)])


class Speakers:
    def __init__(self) -> None:
        self.names: list[str | None] = [None]
        self.by_word: defaultdict[str, set[int]] = defaultdict(set)
        self._codes: dict[str | None, int] = {None: 0}

    def code(self, name: str | None) -> int:
        if name not in self._codes:
            self._codes[name] = len(self.names)
            self.names.append(name)
            for word in words(name or ""):
                self.by_word[word].add(self._codes[name])
        return self._codes[name]
