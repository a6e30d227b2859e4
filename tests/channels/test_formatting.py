"""How an answer's Markdown reads in a channel, and how it is split."""

import random
import re

import pytest

from tools.channels.formatting import plain, split, styled, units, with_links


@pytest.mark.parametrize(
    ("markdown", "shown"),
    [
        ("# Rent\nIt is **950 €** [1].\nSince *June*.", "Rent\n\nIt is 950 € [1].\nSince June."),
        ("3. one\n   - inner\n7. two", "3. one\n   • inner\n7. two"),
        ("> said\n\n```sql\nSELECT *\n  FROM a\n```", "│ said\n\nSELECT *\n  FROM a"),
        (
            "[https://bank.example](https://e.example/a_(b))",
            "https://bank.example (https://e.example/a_%28b%29)",
        ),
        ("<https://a.example> <ana@a.example>", "https://a.example ana@a.example"),
        ("![a chart](https://e.example/?q=secret)", "a chart"),
        ("[1]: lease.pdf\n\n<b>R&D</b> a\\_b \u202e&#x202e;", "[1]: lease.pdf\n\n<b>R&D</b> a_b "),
        ("|Who|Fee|\n|-|-|\n|Ana|9|\n|Luis||", "Who · Fee\n• Ana · 9\n• Luis · –"),
        ("|a|b|c|d|\n|-|-|-|-|\n|1|2|3|4|\n|5|6|7|8|", "a: 1\nb: 2\nc: 3\nd: 4\n\na: 5\nb: 6\nc: 7\nd: 8"),
        (">" * 200 + " deep", ">" * 200 + " deep"),
        ("", ""),
    ],
    ids=range(11),
)
def test_markdown_reads_as_plain_lines(markdown, shown):
    assert plain(styled(markdown)) == shown


def test_only_a_web_address_is_a_link_and_it_is_its_own_text():
    runs = with_links(styled("[a](javascript:b) [c](https://c.example/d?e=f). `https://code.example`"))
    assert [run.text for run in runs if "link" in run.styles] == ["https://c.example/d?e=f"]


def test_a_long_answer_is_cut_between_paragraphs_or_else_lines():
    parts = split(styled("one two three\n\nfour five\nsix seven\neight nine ten"), 26)
    assert [*map(plain, parts)] == ["one two three", "four five\nsix seven", "eight nine ten"]


def test_no_text_or_style_is_lost_and_no_part_is_too_long():
    chance = random.Random(21)
    shapes = ["{} ", "{} ", "**{}** ", "*{}* ", "`{}` ", "{}\n", "{}\n\n", "\n- {}", "\n> {}", "\n# {}\n"]
    shapes += ["\n```\n{}\n```\n", "[{}](https://a.es) ", "\n\n|{}|b|\n|-|-|\n|c|d|\n\n", "<{}> & **", "{}"]

    def visible(runs):
        return [(letter, run.styles) for run in runs for letter in run.text if not letter.isspace()]

    for _ in range(100):
        words = [f"ñ{n}{'😀' * chance.choice([0, 0, 1, 40])}ñ" for n in range(chance.randrange(120))]
        runs = styled("".join(chance.choice(shapes).format(word) for word in words))
        limit = chance.choice([2, 7, 50, 300, 4096])
        parts = split(runs, limit)

        assert re.findall(r"ñ\d+😀*ñ", plain(runs)) == words
        assert [letter for part in parts for letter in visible(part)] == visible(runs)
        assert all(plain(part).strip() and units(plain(part)) <= limit and len(part) <= 100 for part in parts)
