from itertools import product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tools.context.arrays.terms import TermIndex

rows = st.lists(st.sampled_from("abcd"), max_size=6)


@given(st.lists(st.lists(rows, min_size=1, max_size=3), max_size=20))
def test_the_index_finds_what_reading_every_row_would_however_it_grew(batches):
    index = TermIndex()
    for batch in batches:
        index.extend([" ".join(row) for row in batch])
    every = ["".join(row) for batch in batches for row in batch]

    assert index.rows(("a", "b")).tolist() == [
        at for at, row in enumerate(every) for term in row if term in "ab"
    ]
    assert set(index.phrase([("a",), ("c",)])) == {at for at, row in enumerate(every) if "ac" in row}


@given(st.lists(st.tuples(rows, st.booleans()), min_size=1, max_size=20), rows)
def test_keeping_some_rows_gives_the_index_of_those_alone(marked, added):
    index, alone = TermIndex(), TermIndex()
    index.extend([" ".join(row) for row, _ in marked])
    index.keep(np.array([kept for _, kept in marked]))
    alone.extend([" ".join(row) for row, kept in marked if kept])
    for one in (index, alone):
        one.extend([" ".join(added)])

    for first, second in product("abcd", repeat=2):
        assert index.rows((first,), (second,)).tolist() == alone.rows((first,), (second,)).tolist()
        assert index.starting_with(first) == alone.starting_with(first)
