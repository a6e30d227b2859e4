"""A throwaway PostgreSQL server on loopback."""

import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.support.servers import free_port, install, server_folder

PASSWORD = "pg-test-secret"


def _programs():
    """Debian keeps the server's programs off the PATH."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return Path(found).parent if found else None


@contextmanager
def postgres_server():
    """Yields the SQLAlchemy URL of an empty database, as its superuser. Works as root too."""
    if not _programs():
        install("postgresql")
    port = free_port()
    with server_folder("postgres") as (folder, user):

        def run(program, *arguments):
            command = [_programs() / program, "-D", folder / "data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        (folder / "password").write_text(PASSWORD)
        run("initdb", "-U", "legajo", "-A", "md5", "--pwfile=password", "-E", "UTF8", "--no-locale", "-N")
        options = f"-p {port} -h 127.0.0.1 -k {folder} -c fsync=off"
        run("pg_ctl", "start", "--wait", "-l", folder / "log", "-o", options)
        try:
            yield f"postgresql+psycopg://legajo:{PASSWORD}@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "stop", "--mode=immediate")
