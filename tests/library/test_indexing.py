"""Pending work, and several writers at once."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from legajo import Legajo
from legajo.process import Process
from tests.support.workspaces import ended, rows_in, start, variables_of, write

DISMISSAL = b"# Caso\n\nThe employee was dismissed without notice."
ROOF = b"# Obra\n\nRain comes through the roof of the warehouse."


def test_a_question_finishes_what_was_left_pending(legajo, sources):
    for name, data in (("a.md", DISMISSAL), ("b.md", ROOF)):
        legajo.services.library.upload(name, data, legajo.scope, "default", replace=False)
    assert sources.pending() == 2

    found = sources.search("despidieron al trabajador")

    assert (found.evidence[0].title, found.notices, sources.pending()) == ("Caso", [], 0)


def test_uploads_of_one_name_at_one_moment_are_all_kept(sources):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda rent: sources.upload("lease.md", b"The rent is %d euros." % rent), range(4)))

    assert len({one.file for one in sources.list()}) == 4
    assert sources.pending() == 0


def test_three_processes_make_and_fill_one_workspace_at_once(settings, folder):
    for owner in ("a", "b", "c", "shared"):
        for number in range(5):
            write(
                folder / owner / f"{number}.md",
                f"# {owner} {number}\n\nLa factura {number} de {owner} vence.",
            )
    url = variables_of(settings)

    started = [
        start(settings.workspace, "add", "--json", folder / one, folder / "shared", **url) for one in "abc"
    ]
    done = [ended(process) for process in started]

    assert [(one.returncode, one.stderr) for one in done] == [(0, "")] * 3
    assert sum(json.loads(one.stdout)["added"] for one in done) == 20
    with closing(Process(settings)) as services:
        legajo = Legajo(services, "local")
        assert (rows_in(legajo, "versions"), legajo.sources.pending()) == (20, 0)
        assert len(legajo.sources.search("factura", words=5000).evidence) == 20
