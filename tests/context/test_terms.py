from unittest.mock import patch

import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from tools.context.arrays.growing import Strings
from tools.context.arrays.terms import TermIndex, highest

rows = st.lists(st.sampled_from("abcd"), max_size=6)


@given(st.lists(st.lists(rows, min_size=1, max_size=3), max_size=20), st.booleans())
@example([[[*"abc"], [*"acab"]]] * 20, False)
def test_the_index_finds_what_reading_every_row_would_however_it_grew(batches, joins_blocks):
    index = TermIndex()
    with patch("tools.context.arrays.terms.FEW_ROWS", 1000 * joins_blocks):
        for batch in batches:
            index.extend(TermIndex.block([" ".join(row) for row in batch]))
    every = ["".join(row) for batch in batches for row in batch]

    assert index.rows(("a", "b")).tolist() == [
        at for at, row in enumerate(every) for term in row if term in "ab"
    ]
    assert set(index.phrase([("a",), ("c",)])) == {at for at, row in enumerate(every) if "ac" in row}
    holding = {at for at, row in enumerate(every) if "ab" in row and "bc" in row}
    assert set(index.phrase([("a",), ("b",), ("c",)])) == holding
    assert index.starting_with("a") == {"a"} & {*"".join(every)}


@given(st.lists(st.lists(st.text("añ\n.", max_size=4), max_size=3), max_size=4), st.text("añ.", max_size=2))
def test_packed_texts_read_and_match_as_a_list_of_them_would(batches, part):
    strings = Strings()
    for batch in batches:
        strings.extend(Strings.packed(batch))
    every = [text for batch in batches for text in batch]

    assert [strings[at] for at in range(len(strings))] == every
    assert strings.holding(part).tolist() == [part in text for text in every]


@given(st.integers(0, 2**32), st.integers(1, 40), st.floats(0, 1), st.sampled_from([3, 10**6]))
def test_the_highest_are_those_that_sorting_would_give(seed, count, share, distinct):
    chance = np.random.default_rng(seed)
    scores, among = chance.integers(distinct, size=5000).astype(np.float32), chance.random(5000) < share

    rows = highest(scores, among, count)

    assert among[rows].all()
    assert sorted(scores[rows]) == sorted(scores[among])[-count:]
