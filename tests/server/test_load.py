import pytest

from evals.benchmarks import load
from evals.lab import Lab
from tools.settings import Settings


@pytest.mark.full
@pytest.mark.timeout(1200)
def test_killing_a_worker_loses_doubles_and_leaks_nothing():
    with Lab(Settings(), size=6) as lab:
        measured = load.legajo(lab)

    assert measured["runs_cut_short"] > 0
    assert measured["acknowledged"] == 6 * 15
    assert [measured[fault] for fault in ("lost", "doubled", "leaked", "unanswered")] == [0, 0, 0, 0]
