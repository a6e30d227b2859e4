"""What the adapter assumes of LangGraph's in-memory server. `test_api.py` has what users get from it."""

import subprocess
import sys

ASSUMPTIONS = """
import inspect, os

os.environ.update(REDIS_URI="fake", DATABASE_URI=":memory:", LANGGRAPH_RUNTIME_EDITION="inmem")
from langgraph_runtime_inmem import ops, queue
from langgraph_runtime_inmem.database import GLOBAL_STORE

assert list(inspect.signature(ops.Runs.next).parameters) == ["wait", "limit"]
assert "asyncio.sleep(0.5)" in inspect.getsource(ops.Runs.next), "the wait has changed"
assert "ops.Runs.next(" in inspect.getsource(queue), "the queue would not see the patch"
assert (GLOBAL_STORE["threads"], GLOBAL_STORE["runs"]) == ([], [])

from ui.server import memory_runtime

memory_runtime.InMemoryThreads(hosting=None)
GLOBAL_STORE["runs"].append({"status": "success", "input": "a private question"})
GLOBAL_STORE.sync()
"""


def test_the_servers_private_parts_are_as_assumed_and_it_writes_no_question_to_disk(tmp_path):
    done = subprocess.run([sys.executable, "-c", ASSUMPTIONS], cwd=tmp_path, capture_output=True, text=True)

    assert done.returncode == 0, done.stderr
    assert not any(b"private" in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
