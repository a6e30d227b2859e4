"""Who speaks in the corpus, and who took part in which day of which conversation."""

from collections import defaultdict

import numpy as np

from tools.context.arrays.growing import Growing, Numbers, Rows
from tools.context.arrays.terms import sorted_union
from tools.language.words import words


class Exchanges:
    """Each speaker with each item, a day of a conversation, that they spoke in."""

    def __init__(self) -> None:
        self._speakers, self._items = Growing(np.int32), Growing(np.intp)

    def extend(self, speaker: Numbers, day: Numbers, item: Rows) -> None:
        """Each argument has a value for every new passage."""
        spoken = (speaker > 0) & (day > 0)
        pairs = sorted_union(item[spoken].astype(np.int64) << 32 | speaker[spoken])
        self._speakers.extend(pairs & (2**32 - 1))
        self._items.extend(pairs >> 32)

    def of(self, speaker: int) -> Rows:
        return np.asarray(self._items.array[self._speakers.array == speaker])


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
