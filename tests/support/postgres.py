"""A throwaway PostgreSQL server on loopback."""

from evals.cluster import processes
from evals.cluster.processes import PASSWORD
from tests.support.servers import install

__all__ = ["PASSWORD", "postgres_server"]


def postgres_server():
    """Yields the SQLAlchemy URL of an empty database, as its superuser. Works as root too."""
    if not processes.postgres_programs():
        install("postgresql")
    return processes.postgres_server("fsync=off")
