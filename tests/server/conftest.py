"""One office behind one server for each file of tests: `legajo serve`, and in full runs two Aegra workers."""

import shutil
import subprocess
import sys
import uuid
from dataclasses import dataclass
from pathlib import Path

import httpx
import pytest
from langgraph_sdk import get_sync_client

from evals.cluster.processes import legajo_server
from evals.cluster.services import as_environment, shared_services, workers
from evals.lab import Lab
from legajo import Legajo
from tests.support.office import add_database, add_documents, add_forms
from tests.support.servers import install
from tools.settings import Settings


@dataclass
class Person:
    name: str
    token: str
    direct: Legajo
    """The same user in the UI, which runs the graph in its own process."""
    url: str

    def __post_init__(self):
        self.sdk = get_sync_client(url=self.url, api_key=self.token, timeout=240)
        headers = {"Authorization": f"Bearer {self.token}"}
        self.http = httpx.Client(base_url=self.url, headers=headers, timeout=240)

    def thread(self, **options):
        return self.sdk.threads.create(**options)["thread_id"]

    def say(self, thread, text, **more):
        return self.sdk.runs.wait(
            thread, "legajo", input={"messages": [{"role": "user", "content": text}], **more}
        )

    def resume(self, thread, reply):
        return self.sdk.runs.wait(thread, "legajo", command={"resume": reply})["result"]

    def upload(self, name, text, **fields):
        return self.http.post("/sources", files={"file": (name, text)}, data=fields)

    def sent(self):
        return [sent for sent in self.http.get("/submissions").json() if sent["user"] == self.name]


@dataclass
class Office:
    admin: Legajo
    servers: list
    environment: dict

    @property
    def folder(self):
        return self.admin.services.workspace.folder

    def hire(self, worker=0, **roles):
        """A new user, who reads `default` and has these roles besides."""
        accounts, name = self.admin.accounts, f"user-{uuid.uuid4().hex[:6]}"
        accounts.add_user(name)
        for collection, role in ({"default": "reader"} | roles).items():
            accounts.add_collection(collection)
            accounts.grant(collection, name, role)
        url = self.servers[worker % len(self.servers)].url
        return Person(name, accounts.create_token(name)[1], self.admin.as_user(name), url)

    def command(self, *arguments, **environment):
        program = Path(sys.executable).with_name("legajo")
        chosen = [f"{name}={value}" for name, value in (self.environment | environment).items()]
        command = ["env", *chosen, program, *arguments, "--workspace", self.folder]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout


@pytest.fixture(scope="module", params=["one machine", pytest.param("cluster", marks=pytest.mark.full)])
def office(request):
    with Lab(Settings()) as lab:
        clustered = request.param == "cluster"
        if clustered and not shutil.which("redis-server"):
            install("redis-server")
        settings = lab.enter_context(shared_services(lab.folder())) if clustered else {}
        admin, environment = lab.workspace(**settings), as_environment(settings)
        add_documents(admin)
        add_forms(admin)
        add_database(admin, lab.folder())
        admin.accounts.add_user("first")
        if clustered:
            servers = lab.enter_context(workers(lab.folder(), environment))
        else:
            servers = [lab.enter_context(legajo_server(admin.services.workspace.folder, {})).ready()]
        yield Office(admin, servers, environment)
        for server in servers:
            sys.stderr.write(server.log.read_text()[-6000:])


@pytest.fixture
def ana(office):
    return office.hire(olmedo="editor")


@pytest.fixture
def ben(office):
    return office.hire(worker=1)
