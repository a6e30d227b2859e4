from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import Column, Float, Integer, MetaData, Table, insert

from tools.storage.lease import Lease

jobs = Table("jobs", MetaData(), Column("id", Integer, primary_key=True), Column("until", Float))


@pytest.fixture
def take(services):
    with services.workspace.write() as db:
        jobs.create(db)
        db.execute(insert(jobs), [{"id": one, "until": 0} for one in (1, 2)])

    def take(lease):
        with services.workspace.write() as db:
            return [row.id for row in lease.take(db, 10, jobs.c.id == 1, lease.is_free())]

    return take


def test_of_many_takers_one_gets_the_row(take):
    with ThreadPoolExecutor(8) as pool:
        taken = list(pool.map(take, [Lease(jobs.c.until)] * 8))

    assert sorted(taken) == [[]] * 7 + [[1]]


def test_a_row_is_free_again_when_its_lease_runs_out_or_is_released(take, services):
    at_first, soon, later = (Lease(jobs.c.until, lambda now=now: now) for now in (100, 109, 110))
    assert [take(at_first), take(soon), take(later), take(later)] == [[1], [], [1], []]

    with services.workspace.write() as db:
        later.release(db, jobs.c.id == 1)

    assert take(later) == [1]
