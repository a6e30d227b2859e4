"""The judge is scripted, so these figures test the suite's arithmetic and nothing else."""

import json

import pytest

from evals.runner import RunOptions, load_suite, run_suite
from tests.support.scripted_model import Reply
from tools.errors import LegajoError


@pytest.fixture
def run(tmp_path, settings):
    (tmp_path / "material").mkdir()
    (tmp_path / "material" / "lease.md").write_text("# Lease\n\nThe monthly rent is 950 euros.")
    case = {"question": "What is the monthly rent?", "answer": "REFERENCE 950"}
    (tmp_path / "questions.jsonl").write_text(json.dumps(case))
    return lambda *systems: (
        run_suite(
            "judged", load_suite("judged"), settings, RunOptions(tmp_path, systems), print
        ).record.systems
    )


def script(correct):
    def reply(request):
        if '"title":"Grade"' in request.prompt:
            return {"reason": "", "correct": next(correct), "relevant": True}
        if '"title":"Grounding"' in request.prompt:
            held, absent = ({"statement": "", "in_passages": found} for found in (True, False))
            return {
                "answer_statements": [held, absent],
                "reference_statements": [held],
                "useful_passages": [1],
            }
        assert "REFERENCE" not in request.prompt
        if "tools" in request.body and "950" not in request.prompt:
            return Reply(calls=[("search", {"query": "rent"})])
        return {"ready": True} if request.format else "The monthly rent is 950 euros [1]."

    return reply


def test_scores_are_averaged_over_runs_with_their_spread_and_cost(run, scripted):
    scripted.otherwise = script(iter([True, False, True]))

    figures = run("legajo")["legajo"]

    assert figures.pop("tokens") > 0
    assert figures.pop("seconds") > 0
    assert figures == pytest.approx(
        {
            "correctness": 2 / 3,
            "correctness_spread": 1,
            "relevance": 1,
            "faithfulness": 0.5,
            "context_precision": 1,
            "context_recall": 1,
            "model_calls": 1,
        }
    )


@pytest.mark.full
def test_the_chain_and_the_agent_are_judged_alike(run, scripted):
    scripted.otherwise = script(iter([True] * 6))

    figures = run("chain", "react")

    assert [(each["model_calls"], each["context_precision"]) for each in figures.values()] == [(1, 1), (2, 1)]


def test_with_no_model_it_says_how_to_name_one(run):
    with pytest.raises(LegajoError, match="LEGAJO_MODEL"):
        run("legajo")
