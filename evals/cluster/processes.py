"""Servers as local processes: started on free loopback ports, and ended."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

from tools.errors import EnglishError

AS_ROOT = os.name == "posix" and os.geteuid() == 0
START_SECONDS = 240
PASSWORD = "pg-test-secret"


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


class Server:
    """A server's process, given a free port with `--port`. It can be killed, and started again."""

    def __init__(self, command: Sequence[str | Path], folder: Path, environment: Mapping[str, str]) -> None:
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = folder / f"server-{self.port}.log"
        self._command, self._folder = [*command, "--port", str(self.port)], folder
        self._environment = {**os.environ, **environment}

    def __enter__(self) -> Self:
        with self.log.open("ab") as log:
            self._process = subprocess.Popen(
                self._command, cwd=self._folder, env=self._environment, stdout=log, stderr=log
            )
        self.pid = self._process.pid
        return self

    def ready(self) -> Self:
        give_up = time.monotonic() + START_SECONDS
        while self._process.poll() is None and time.monotonic() < give_up:
            with suppress(ConnectionError), socket.create_connection(("127.0.0.1", self.port)):
                return self
            time.sleep(0.1)
        raise EnglishError(
            f"{self._command[0]} did not start: {self.log.read_text(errors='replace')[-1500:]}"
        )

    def kill(self) -> None:
        """As `kill -9` does."""
        self._process.kill()
        self._process.wait()

    def restart(self) -> Self:
        self.kill()
        return self.__enter__().ready()

    def __exit__(self, *_: object) -> None:
        self._process.terminate()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(20)
        self.kill()


def legajo_server(workspace: Path, environment: Mapping[str, str], python: Path | None = None) -> Server:
    """`legajo serve`, run from the folder above its workspace."""
    program = (python or Path(sys.executable)).with_name("legajo")
    return Server([program, "serve", "--workspace", workspace], workspace.parent, environment)


@contextmanager
def server_folder(account: str) -> Iterator[tuple[Path, str | None]]:
    """Yields a folder and the user to run as: database servers refuse to run as root."""
    with tempfile.TemporaryDirectory(prefix=f"legajo-{account}-") as folder:
        if AS_ROOT:
            shutil.chown(folder, account)
        yield Path(folder), account if AS_ROOT else None


def postgres_programs() -> Path | None:
    """The folder of PostgreSQL's server programs, which Debian keeps off the PATH."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return Path(found).parent if found else None


@contextmanager
def postgres_server(*options: str) -> Iterator[str]:
    """Yields the SQLAlchemy URL of an empty database, as its superuser."""
    if not (programs := postgres_programs()):
        raise EnglishError("PostgreSQL is not installed. On Debian: apt-get install postgresql")
    port = free_port()
    with server_folder("postgres") as (folder, user):

        def run(program: str, *arguments: str | Path) -> None:
            command = [programs / program, "-D", folder / "data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        (folder / "password").write_text(PASSWORD)
        run("initdb", "-U", "legajo", "-A", "md5", "--pwfile=password", "-E", "UTF8", "--no-locale", "-N")
        chosen = " -c ".join([f"-p {port} -h 127.0.0.1 -k {folder}", *options])
        run("pg_ctl", "start", "--wait", "-l", folder / "log", "-o", chosen)
        try:
            yield f"postgresql+psycopg://legajo:{PASSWORD}@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "stop", "--mode=immediate")
