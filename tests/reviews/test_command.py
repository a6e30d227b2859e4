"""`legajo review`, in a process of its own."""

import json

import pytest
from openpyxl import load_workbook

from tests.support.workspaces import dying_after, run

COMMAND = ("review", "--column", "Rent", "Notice", "--collection", "leases")


def test_the_cost_comes_first_and_the_table_is_json_and_excel(settings, leases, model, tmp_path):
    done = run(settings.workspace, *COMMAND, "--json", "--output", tmp_path / "table.xlsx")

    assert done.returncode == 0 and "Expected calls: 4" in done.stderr, done.stderr
    table = json.loads(done.stdout)
    assert (table["columns"], table["filled"], table["usage"]["model_calls"]) == (["Rent", "Notice"], 8, 4)
    assert load_workbook(tmp_path / "table.xlsx").sheetnames == ["Review table", "Citations"]


@pytest.mark.full
def test_the_same_command_resumes_after_a_crash(legajo, settings, leases, model):
    run(settings.workspace, *COMMAND, before=dying_after("tools.reviews.reviews._Filling._save"))
    (begun,) = legajo.reviews.list()
    model.requests.clear()

    done = run(settings.workspace, *COMMAND)

    assert begun.filled > 0 and model.calls == 4 - begun.filled // 2
    assert "The rent is 902 euros" in done.stdout
    assert [(one.id, one.filled) for one in legajo.reviews.list()] == [(begun.id, 8)]
