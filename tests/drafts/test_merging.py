"""Two edits of one text both survive, unless they change the same words."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tools.drafts.merging import merge


@pytest.mark.parametrize(
    ("base", "winner", "other", "merged", "clashed"),
    [
        ("a\nb\nc", "A\nb\nc", "a\nb\nC", "A\nb\nC", False),
        ("a\nb", "A\nb", "a\nB", "A\nB", False),
        ("Pay 900 by May.", "Pay 950 by May.", "Pay 900 by June.", "Pay 950 by June.", False),
        ("Pay 900 by May.", "Pay 950 by May.", "Pay 990 by June.", "Pay 950 by June.", True),
        ("a", "a\nmine", "a\ntheirs", "a\nmine\ntheirs", False),
        ("a\nsecret figure\nc", "a\nc", "a\nsecret sum\nc", "a\nc", True),
        ("a b", "a c", "a c", "a c", False),
    ],
)
def test_edits_are_merged_by_line_and_then_by_word(base, winner, other, merged, clashed):
    assert merge(base, winner, other) == (merged, clashed)


@given(*[st.text("ab \n", max_size=20)] * 2)
def test_an_edit_that_meets_no_other_is_kept_exactly(base, edit):
    assert merge(base, edit, base) == merge(base, base, edit) == merge(base, edit, edit) == (edit, False)
