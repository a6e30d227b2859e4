import json

import pytest
from click.testing import CliRunner

from evals.records import list_records
from tests.support.scripted_model import scripted
from ui.cli.main import legajo as cli

__all__ = ["scripted"]


@pytest.fixture
def command(settings):
    def run(*arguments):
        done = CliRunner().invoke(
            cli, [*arguments, f"--workspace={settings.workspace}"], catch_exceptions=False
        )
        assert done.exit_code == 0, done.output
        return done.stdout

    return run


def write_lines(file, *rows):
    file.parent.mkdir(exist_ok=True)
    file.write_text("\n".join(map(json.dumps, rows)))
    return f"--data={file.parent}"


@pytest.mark.parametrize(
    ("suite", "metric"),
    [("legal", "f1"), ("locomo", "recall_500"), ("multihop", "complete_all"), ("filings", "hit_5")],
)
@pytest.mark.full
def test_a_suite_runs_with_no_data_and_keeps_only_its_figures(command, settings, suite, metric):
    printed = json.loads(command("eval", suite, "--systems=legajo,unpruned", "--json"))

    assert printed.keys() == {"suite", "cases", "systems"}
    assert list(printed["systems"]) == ["legajo", "unpruned"]
    assert printed["systems"]["legajo"][metric] >= 0.7
    assert [record.systems for record in list_records(settings.workspace)] == [printed["systems"]]
    assert [path.name for path in settings.workspace.iterdir()] == ["evaluations"]


def test_ablation_adds_a_system_for_each_signal(command, tmp_path):
    data = write_lines(tmp_path / "data/questions.jsonl", {"question": "Where is Tarn?", "gold": ["Tarn"]})
    write_lines(tmp_path / "data/passages.jsonl", {"title": "Tarn", "text": "Tarn is a village by a lake."})

    systems = json.loads(command("eval", "multihop", data, "--systems=legajo", "--ablate", "--json"))[
        "systems"
    ]

    assert systems["without_glossary"] == systems["legajo"] == {"complete_780": 1, "complete_all": 1}


def test_own_questions_go_to_the_users_workspace_leave_no_thread_and_list_what_failed(
    command, legajo, tmp_path
):
    legajo.sources.upload("lease.txt", b"The rent of the Dover warehouse is 900 pounds a month.")
    question = "What is the rent of the Dover warehouse?"
    data = write_lines(
        tmp_path / "data/questions.jsonl",
        {"id": "sound-case", "question": question, "sources": ["lease.txt"], "contains": [900]},
        {"id": "mistaken-case", "question": question, "contains": ["950"]},
    )

    printed = command("eval", "questions", data)

    assert "answer_contains 0.500" in " ".join(printed.split())
    assert "mistaken-case" in printed
    assert "sound-case" not in printed
    assert legajo.threads.list() == []


@pytest.mark.parametrize(
    "name", ["ingest", "first-answer", "search", pytest.param("scale", marks=pytest.mark.full)]
)
def test_a_benchmark_runs_at_a_small_size(command, name):
    printed = json.loads(command("bench", name, "--size=4", "--systems=legajo", "--json"))

    assert (printed["suite"], printed["cases"]) == (name, 4)
    assert printed["systems"]["legajo"]["seconds"] > 0
    assert printed["systems"]["legajo"].get("right_page", 1) == 1


@pytest.mark.full
@pytest.mark.parametrize(("suite", "metric"), [("locomo", "recall_1500"), ("filings", "hit_10")])
def test_the_baselines_are_measured_in_the_same_run_and_find_things(command, suite, metric):
    systems = json.loads(command("eval", suite, "--json"))["systems"]

    assert list(systems) == ["legajo", "unpruned", "langchain", "hybrid"]
    assert min(systems["langchain"][metric], systems["hybrid"][metric]) >= 0.5


@pytest.mark.full
@pytest.mark.parametrize("name", ["ingest", "first-answer", "search", "start"])
def test_a_benchmark_times_its_peer_in_the_same_run(command, name):
    assert "The peer takes" in command("bench", name, "--size=4")


@pytest.mark.full
@pytest.mark.timeout(900)
def test_every_feature_is_timed_through_the_commands_and_the_server(command):
    times = json.loads(command("bench", "features", "--size=4", "--json"))["systems"]["legajo"]

    assert {"add_cli_seconds", "web_api_seconds", "backup_cli_seconds"} < times.keys()
    assert 0 < min(times.values()) < times["seconds"] == max(times.values())


@pytest.mark.full
def test_the_firms_suite_scores_the_first_look_with_no_model(command):
    scores = json.loads(command("eval", "firms", "--systems=legajo", "--json"))["systems"]["legajo"]

    assert scores["first_look"] >= 0.7
    assert "right" not in scores
    assert "agenda_found" in scores


@pytest.mark.full
def test_the_firms_suite_scores_answers_and_their_cost_with_a_model(command, scripted):
    scripted.otherwise = "<missing>Nothing tells.</missing>"

    scores = json.loads(command("eval", "firms", "--systems=legajo", "--limit=2", "--json"))["systems"][
        "legajo"
    ]

    assert (scores["right"], scores["false_refusal"]) == (0, 1)
    assert scores["input_tokens"] > 1000
    assert 1 <= scores["calls_in_sequence"] <= 2
