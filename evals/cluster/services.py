"""PostgreSQL, Redis, a Chroma server and the workers on them."""

import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock

from evals.cluster.processes import Server, legajo_server, postgres_server
from legajo import Legajo
from tools.errors import EnglishError

CHECKOUT = Path(__file__).parents[2]
SERVICES = CHECKOUT / ".services"
# Workers run the embedder that the main environment has exported, so they need no torch.
LEFT_OUT = "sentence-transformers\nstreamlit\ntorch\n"


def worker_python() -> Path:
    """The Python of the workers' environment, built on first use and again when the dependencies change."""
    pins = CHECKOUT / "constraints.txt"
    if not pins.exists():
        raise EnglishError("The local cluster runs from a clone of Legajo. Clone it, and run this there.")
    wanted = hashlib.sha256(pins.read_bytes() + (CHECKOUT / "pyproject.toml").read_bytes()).hexdigest()
    folder, stamp = SERVICES / "workers", SERVICES / "workers" / "built-from"
    python, uv = folder / "bin" / "python", [sys.executable, "-m", "uv", "--quiet"]
    SERVICES.mkdir(exist_ok=True)
    with FileLock(SERVICES / "workers.lock"):
        if not stamp.exists() or stamp.read_text() != wanted:
            if not python.exists():
                _run(*uv, "venv", "--python", _python_312(), folder)
            (folder / "excludes.txt").write_text(LEFT_OUT)
            (folder / "pins.txt").write_text(pins.read_text().replace("sse-starlette==", "# "))
            limits = ["--constraints", f"{folder}/pins.txt", "--excludes", f"{folder}/excludes.txt"]
            _run(*uv, "pip", "install", "--python", python, *limits, "-e", f"{CHECKOUT}[cluster,postgres]")
            stamp.write_text(wanted)
    return python


def _python_312() -> str | Path:
    """Python 3.12 from conda-forge if micromamba is there. Otherwise just the version, for uv to find."""
    if not shutil.which("micromamba"):
        return "3.12"
    _run("micromamba", "create", "-qy", "-p", SERVICES / "python", "-c", "conda-forge", "python=3.12")
    return SERVICES / "python" / "bin" / "python"


def _run(*command: str | Path) -> None:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        cause = " ".join(done.stderr.split())[-300:]
        raise EnglishError(f"The workers' environment could not be built in {SERVICES}: {cause}")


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
    """Variables for a process on a scratch workspace: ready models, none of the user's servers or keys."""
    services = firm.services
    _ = services.rerankers.load()
    kept = {"embedder": services.embedder.name, "reranker": services.settings.reranker}
    kept["cache"] = str(services.settings.cache.absolute())
    unset = {name: "" for name in os.environ if name.startswith(("LEGAJO_", "OPENAI_", "TAVILY_"))}
    return unset | as_environment(kept | {"keyless_search_url": "none"})


@contextmanager
def workers(folder: Path, environment: Mapping[str, str], count: int = 2) -> Iterator[list[Server]]:
    """Start the workers, each with a workspace folder of its own, as if on a machine of its own."""
    python = worker_python()
    with ExitStack() as running:
        yield [
            running.enter_context(legajo_server(folder / f"worker-{number}", environment, python)).ready()
            for number in range(1, count + 1)
        ]
