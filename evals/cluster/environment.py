"""The workers' own Python environment: Aegra needs 3.12, and conflicts with LangGraph's server."""

import hashlib
import shutil
import subprocess
import sys
from pathlib import Path

from filelock import FileLock

from tools.errors import EnglishError

CHECKOUT = Path(__file__).parents[2]
SERVICES = CHECKOUT / ".services"
# Workers run the embedder that the main environment has exported, so they need no torch.
LEFT_OUT = "sentence-transformers\nstreamlit\ntorch\n"


def worker_python() -> Path:
    """Built on first use, and again when the dependencies change."""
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
    """From conda-forge where there is micromamba. Elsewhere uv finds or fetches one."""
    if not shutil.which("micromamba"):
        return "3.12"
    _run("micromamba", "create", "-qy", "-p", SERVICES / "python", "-c", "conda-forge", "python=3.12")
    return SERVICES / "python" / "bin" / "python"


def _run(*command: str | Path) -> None:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        cause = " ".join(done.stderr.split())[-300:]
        raise EnglishError(f"The workers' environment could not be built in {SERVICES}: {cause}")
