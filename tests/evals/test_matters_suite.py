import json

from evals.firms.agenda import score_agenda
from evals.suite import Case
from tests.evals.test_commands import command, write_lines
from tests.support.matters import FILES, MATTER, reader
from tests.support.scripted_model import scripted

__all__ = ["command", "scripted"]


def test_a_listed_item_counts_for_one_real_item_in_its_own_matter():
    real = {"open": ["a 1", "a 1", "a 2", "b 3"], "closed": ["a 2", "a 4", "a 5"]}
    shown = {"open": ["a 1", "a 2", "a 3", "a 4"], "unconfirmed": ["a 5"]}

    assert score_agenda(Case("firm", {}, real), shown) == {
        "agenda_found": (2, 4),
        "closed_shown_open": (1, 3),
        "items_per_real": (5, 4),
    }


def test_briefs_and_the_agenda_are_scored_with_the_same_prompts_on_every_run(command, scripted, tmp_path):
    scripted.otherwise = reader
    (folder := tmp_path / "firm/material" / MATTER).mkdir(parents=True)
    for name, (content, _, _) in FILES.items():
        (folder / name).write_bytes(content)
    about = {"now": "2025-03-11T09:00", "timezone": "UTC", "day_first": True}
    evidence = {"file": f"{MATTER}/rent.eml"}
    briefing = {"id": "q", "kind": "briefing", "must": [["950"], ["mortgage"]], "evidence": [evidence]}
    days = {"2025-04-02": "open", "2025-03-24": "open", "2025-03-20": "moved", "2025-03-14": "done"}
    items = (evidence | {"due": day, "status": status} for day, status in days.items())
    write_lines(tmp_path / "firm/about.json", about)
    write_lines(tmp_path / "firm/questions.jsonl", briefing)
    data = write_lines(tmp_path / "firm/agenda.jsonl", *items)

    scores = json.loads(command("eval", "matters", data, "--json"))["systems"]["legajo"]
    first = sorted(scripted.prompts)
    scripted.requests.clear()
    command("eval", "matters", data)

    assert scores.pop("input_tokens") > 0
    assert scores == {
        "agenda_found": 1,
        "closed_shown_open": 0,
        "items_per_real": 1,
        "briefing_facts": 0.5,
        "briefing_whole": 0,
        "model_calls": len(FILES) + 1,
        "matters_failed": 0,
    }
    assert sorted(scripted.prompts) == first
