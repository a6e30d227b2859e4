import multiprocessing
import signal
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from itertools import cycle

import pytest

from tests.support import form_crashes
from tests.support.postgres import postgres_server
from tools.forms import outbox
from tools.forms.registry import find_form
from tools.settings import Settings

PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload([form_crashes.__name__])


def crash_and_resume(legajo, count):
    """Each confirmation is killed at the next step, and then two processes confirm it again at once."""
    folder, threads = legajo.services.workspace.folder, [f"t{number}" for number in range(count)]
    for thread, step in zip(threads, cycle(form_crashes.STEPS)):
        legajo.chat.ask(f"I want leave from 7 to 11 April; comment: {thread}", thread=thread, agent="form")
        doomed = PROCESSES.Process(target=form_crashes.say_yes_and_die, args=(folder, thread, step))
        doomed.start()
        doomed.join()
        assert doomed.exitcode == -signal.SIGKILL, step
    together = PROCESSES.Barrier(2)
    pair = [PROCESSES.Process(target=form_crashes.resume, args=(folder, threads, together)) for _ in range(2)]
    for process in pair:
        process.start()
    for process in pair:
        process.join()
    assert [process.exitcode for process in pair] == [0, 0]
    return threads


@pytest.mark.parametrize("count", [8, pytest.param(200, marks=[pytest.mark.full, pytest.mark.timeout(1200)])])
def test_every_confirmation_makes_one_record_whenever_its_process_dies(legajo, leave_desk, count):
    threads = crash_and_resume(legajo, count)

    assert Counter(record["comment"] for record in leave_desk.received) == Counter(threads)
    assert sorted(s.receipt for s in legajo.forms.submissions(limit=None)) == sorted(
        leave_desk.receipts.values()
    )


@pytest.mark.full
def test_a_crash_never_doubles_a_record_at_a_target_that_ignores_keys(legajo, add_leave, target):
    add_leave()
    target.honours_keys = False

    crash_and_resume(legajo, 8)

    received = Counter(record["comment"] for record in target.received)
    statuses = {s.payload["comment"]: s.status for s in legajo.forms.submissions()}
    assert set(received.values()) == {1}
    assert {thread for thread, status in statuses.items() if status != "submitted"} == {"t3", "t4", "t5"}
    assert (set(statuses.values()), statuses.keys() - received.keys()) == ({"submitted", "unknown"}, {"t3"})


class TestOnEitherDatabase:
    @pytest.fixture(params=["SQLite", "PostgreSQL"])
    def settings(self, request, tmp_path):
        with postgres_server() if request.param == "PostgreSQL" else nullcontext() as url:
            yield Settings(workspace=tmp_path / "workspace", database_url=url)

    def test_of_many_simultaneous_confirmations_one_is_queued_and_sent(
        self, assistant, add_leave, target, legajo, services
    ):
        add_leave()
        target.honours_keys = False
        assistant.say("I want leave from 7 to 11 April")
        (form, _), [draft] = find_form(services.workspace, legajo.scope, "leave"), legajo.forms.drafts()

        with ThreadPoolExecutor(8) as pool:
            [key] = filter(
                None, pool.map(lambda _: outbox.confirm(services.workspace, form, draft), range(8))
            )
            attempts = sum(pool.map(lambda _: outbox.send(services.workspace, key), range(8)))

        assert attempts == len(target.received) == 1
