"""What the tests' throwaway database servers share."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

AS_ROOT = os.geteuid() == 0


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def install(package):
    apt = [*([] if AS_ROOT else ["sudo", "-n"]), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    subprocess.run([*apt, "update"], check=True)
    subprocess.run([*apt, "install", "-y", package], check=True)


@contextmanager
def server_folder(account):
    """Yields a folder and the user to run as: database servers refuse to run as root."""
    with tempfile.TemporaryDirectory(prefix=f"legajo-{account}-") as folder:
        if AS_ROOT:
            shutil.chown(folder, account)
        yield Path(folder), account if AS_ROOT else None
