import datetime as dt
from pathlib import Path

import pytest

import evals
from evals.lab import Lab
from evals.suites.web import SUITE
from tools.web.extraction import read_article
from tools.web.failures import WebFailure

BODY = "".join(
    f"<p>On day {day} the cranes unloaded the ships at the southern quay, and the lorries left by noon.</p>"
    for day in range(5)
)


def read(markup):
    return read_article(markup, "https://news.test/port", dt.date(2025, 3, 12))


def test_the_headline_and_the_summary_under_it_are_kept():
    page = read(f"""<html><head><title>The port doubles its cold store | Coast Daily</title>
        <meta property="og:title" content="cms">
        <meta name="description" content="Work begins in May..."></head>
        <body><header><h1>The port doubles its cold store</h1>
        <p>Work begins in May, and lasts a year.</p></header>
        <article>{BODY}</article></body></html>""")

    assert page.title == "The port doubles its cold store"
    assert [block.text for block in page.blocks].count("Work begins in May, and lasts a year.") == 1


def test_a_copyright_line_is_not_a_date():
    assert (
        read(f"<html><body><article>{BODY}</article><footer>© 2021 Coast Daily</footer></body></html>").date
        is None
    )


def test_a_page_that_would_take_too_long_is_refused():
    with pytest.raises(WebFailure, match="too many elements"):
        read("<html><body>" + "<p>word</p>" * 60_000)


def test_the_suite_scores_legajo_above_the_whole_page(settings):
    data = Path(evals.__file__).parent / "data" / "web"

    with Lab(settings, data) as lab:
        targets = [SUITE.systems[name](lab) for name in ("legajo", "whole_page")]
        ours, whole = (
            [SUITE.score(case, target(case.inputs))["extraction_f1"] for case in SUITE.cases(data)]
            for target in targets
        )

    assert f1(ours) >= 0.9 > f1(whole)


def f1(shares):
    return sum(share.part for share in shares) / sum(share.whole for share in shares)
