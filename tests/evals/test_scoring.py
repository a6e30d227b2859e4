"""Each metric means what the manual says, and a crash never scores."""

import json

import pypdfium2
import pytest

from evals.suite import Case
from evals.suites import filings, legal, locomo, multihop, questions
from evals.workload.reports import write_report
from evals.workload.writer import NOW, Writer
from tools.errors import LegajoError
from tools.language.dates.windows import find_windows
from tools.result import Evidence, Window


def case(**expected):
    return Case("case", {}, expected)


@pytest.mark.parametrize(
    ("gold", "titles", "f1"),
    [("ab", "ab", 1), ("abc", "ax", 0.4), ("a", "", 0), ("", "", 1), ("", "a", 0), ("", None, 0)],
)
def test_f1_compares_titles_and_an_empty_gold_wants_no_evidence(gold, titles, f1):
    output = None if titles is None else {"titles": list(titles), "hops": []}

    scores = legal.score(case(gold=list(gold), kind="mixed"), output)

    assert scores["f1"] == scores["f1_mixed"] == f1


def test_only_messages_that_fit_whole_in_the_budget_count():
    evidence = [
        Evidence(fragment="", source="", collection="", title="", text="", messages=messages)
        for messages in (["a", "b"], ["b", "c"], ["d"])
    ]

    assert locomo.within(10, evidence, {"a": 4, "b": 6, "c": 2, "d": 0}) == ["a", "b"]


def test_recall_is_the_share_of_gold_messages_and_a_crash_is_a_refusal_but_no_abstention():
    output = {"abstained": False, "first_500": ["a"], "first_1500": ["a", "x", "b"]}
    answerable = case(answerable=True, gold=["a", "b"])

    assert locomo.score(answerable, output) == {"false_refusal": 0, "recall_500": 0.5, "recall_1500": 1}
    assert locomo.score(answerable, None) == {"false_refusal": 1, "recall_500": 0, "recall_1500": 0}
    assert locomo.score(case(answerable=False, gold=["a"]), None) == {"abstention": 0}


def test_a_multihop_question_needs_every_source():
    output = {"complete_780": ["a", "x", "b"], "complete_all": ["a", "x"]}

    assert multihop.score(case(gold=["a", "b"]), output) == {"complete_780": 1, "complete_all": 0}


def test_the_right_page_of_the_wrong_filing_is_no_hit():
    pages = [f"other.pdf#{page}" for page in range(1, 6)] + ["right.pdf#3"]

    assert filings.score(case(document="right.pdf", pages=[3]), {"pages": pages}) == {"hit_5": 0, "hit_10": 1}


def test_an_abstention_that_repeats_the_expected_words_earns_nothing():
    expected = case(contains=["munoz"], sources=["Acta"])
    output = {"abstained": False, "answer": "Lo firmó MUÑOZ.", "sources": ["acta"]}

    assert questions.score(expected, output) == {"false_refusal": 0, "sources_found": 1, "answer_contains": 1}
    assert questions.score(expected, output | {"abstained": True})["answer_contains"] == 0


@pytest.mark.parametrize(
    ("key", "value"), [("source", ["a.pdf"]), ("contains", "one phrase"), ("now", "yesterday")]
)
def test_a_mistake_in_a_users_case_is_named_instead_of_passing_unchecked(tmp_path, key, value):
    (tmp_path / "questions.jsonl").write_text(json.dumps({"question": "Why?", key: value}))

    with pytest.raises(LegajoError, match=f"Case 1 .* bad `{key}`"):
        questions.read_cases(tmp_path)


def test_benchmark_material_is_the_same_each_time_and_repeats_no_message(tmp_path):
    first, second = (Writer().conversations(300, tmp_path / name).read_bytes() for name in "ab")

    texts = [
        m["text"] for conversation in json.loads(first)["conversations"] for m in conversation["messages"]
    ]
    assert first == second
    assert len(set(texts)) == len(texts)


def test_the_peers_are_handed_the_window_that_each_question_spells():
    for text, window in Writer().questions(40):
        found = [found.window for found in find_windows(text, NOW, day_first=True)]
        assert found == ([Window(start=window[0], end=window[1])] if window else [])


def test_a_generated_report_has_the_pages_asked_for_and_its_fact_on_the_right_one(tmp_path):
    file = write_report(Writer(), 12, "es", tmp_path / "report.pdf", {9: "Aberdeen."})

    pages = [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(file)]
    assert ["Aberdeen" in page for page in pages] == [number == 9 for number in range(1, 13)]
