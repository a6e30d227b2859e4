"""What the tests' throwaway database servers share."""

import subprocess

from evals.cluster.processes import AS_ROOT, free_port, server_folder

__all__ = ["free_port", "install", "server_folder"]


def install(package):
    apt = [*([] if AS_ROOT else ["sudo", "-n"]), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    subprocess.run([*apt, "update"], check=True)
    subprocess.run([*apt, "install", "-y", package], check=True)
