"""PostgreSQL, Redis, a Chroma server and the workers on them."""

import os
import shutil
import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from evals.cluster.environment import worker_python
from evals.cluster.processes import Server, legajo_server, postgres_server
from legajo import Legajo
from tools.errors import EnglishError


@contextmanager
def shared_services(folder: Path) -> Iterator[dict[str, str]]:
    """Yields the settings that name them: `database_url`, `chroma_url` and `redis_url`."""
    if not shutil.which("redis-server"):
        raise EnglishError("Redis is not installed. On Debian: apt-get install redis-server")
    chroma: list[str | Path] = [Path(sys.executable).with_name("chroma"), "run", "--path", "chroma"]
    with (
        Server([*chroma, "--host", "127.0.0.1"], folder, {"ANONYMIZED_TELEMETRY": "False"}) as vectors,
        Server(["redis-server", "--bind", "127.0.0.1", "--save", ""], folder, {}) as queue,
        postgres_server("max_connections=300") as database,
    ):
        redis = f"redis://127.0.0.1:{queue.ready().port}"
        yield {"database_url": database, "chroma_url": vectors.ready().url, "redis_url": redis}


def as_environment(settings: Mapping[str, str]) -> dict[str, str]:
    return {f"LEGAJO_{name.upper()}": value for name, value in settings.items()}


def environment_apart(firm: Legajo) -> dict[str, str]:
    """For a process on a scratch workspace: none of the user's own servers or keys, and ready models."""
    services = firm.services
    _ = services.rerankers.load()
    kept = {"embedder": services.embedder.name, "reranker": services.settings.reranker}
    kept["cache"] = str(services.settings.cache.absolute())
    unset = {name: "" for name in os.environ if name.startswith(("LEGAJO_", "OPENAI_", "TAVILY_"))}
    return unset | as_environment(kept | {"keyless_search_url": "none"})


@contextmanager
def workers(folder: Path, environment: Mapping[str, str], count: int = 2) -> Iterator[list[Server]]:
    """Each has a workspace folder of its own, as on a machine of its own."""
    python = worker_python()
    with ExitStack() as running:
        yield [
            running.enter_context(legajo_server(folder / f"worker-{number}", environment, python)).ready()
            for number in range(1, count + 1)
        ]
