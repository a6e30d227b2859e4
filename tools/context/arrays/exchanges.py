"""Who took part in which day of which conversation, in order of time."""

import numpy as np

from tools.context.arrays.terms import Numbers, Rows

_DAY_BITS, _SPEAKER_BITS = 22, 22


class Exchanges:
    def __init__(self, collection: Numbers, speaker: Numbers, day: Numbers, item: Rows) -> None:
        """Each has a value for every passage."""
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
