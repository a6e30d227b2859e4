"""Struck and raised text, forms and merged cells in HTML, ODT, RTF and Markdown."""

import base64

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.files import read_one, scan, text_of, zipped
from tests.support.office_xml import lines, paragraph, run, word
from tools.readers.markup.html import html_blocks
from tools.text.asides import is_aside

NOTICE = ["The notice is 45 days.", "[Struck out, beside «The notice is 45 days»: «15»]"]


def page(markup):
    return [block.text for block in html_blocks(markup)]


def odt(body):
    prefixes = " ".join(f'xmlns:{name}="urn:{name}"' for name in ("office", "style", "text", "table", "dc"))
    looks = {"struck": 'style:text-line-through-style="solid"', "raised": 'style:text-position="super 58%"'}
    styles = "".join(
        f'<style:style style:name="{name}" style:family="text"><style:text-properties {look}/></style:style>'
        for name, look in looks.items()
    )
    content = f"<office:automatic-styles>{styles}</office:automatic-styles><office:body>{body}</office:body>"
    return zipped({"META-INF/manifest.xml": "", "content.xml": f"<office:x {prefixes}>{content}</office:x>"})


@pytest.mark.parametrize(
    "struck",
    [
        "<s>15</s>",
        "<strike><b>1</b>5</strike>",
        "<del>15</del>",
        '<span style="color: red; TEXT-DECORATION: underline line-through">15</span>',
        '<span style="text-decoration-line:line-through">15</span>',
        '<span class="red old">15</span>',
        '<i id="was">15</i>',
    ],
)
def test_html_is_struck_by_a_tag_a_style_or_a_rule(struck):
    rules = "<!-- /* } */ b.x, span.old, #was {text-decoration: line-through} -->"
    rules += "@media print { ins {text-decoration: line-through} }"

    assert page(f"<style>{rules}</style><p>The notice is {struck}<ins>45</ins> days.") == NOTICE


def test_a_change_that_word_saved_as_html_keeps_its_author():
    change = '<del cite="mailto:Ana%20Ruiz" datetime="2025-03-04T10:00">old </del>'

    assert page(f"<p>The {change}fee")[1] == (
        "[Deleted in a tracked change, Ana Ruiz, 2025-03-04, beside «The fee»: «old»]"
    )


@pytest.mark.parametrize(
    "mark",
    [
        '<sup><a href="#n">2</a></sup>',
        '<span style="vertical-align: super">2</span>',
        '<span style="position:relative;top:-3.5pt">2</span>',
    ],
)
def test_a_raised_mark_in_html_does_not_join_its_figure(mark):
    assert page(f"<p>80,000{mark} by the 1<sup>st</sup>") == ["80,000² by the 1st"]


def test_a_filled_in_html_form_has_each_value_beside_its_label():
    form = """<form><input type=hidden value=secret><input type=password value=secret>
    <div><label for=n>Name</label></div><div><input id=n value="Ana Ruiz"></div>
    <p>Phone: <input placeholder="555 0100">
    <p><label for=c>I agree to calls.</label> <input type=checkbox id=c> Thank you.
    <p>Plan: <label>Basic <input type=radio></label> <label>Full <input type=radio checked></label>
    <p>Pay by <select><option>Cash<option selected>Card</select>
    <p>Zone: <select><option value="" selected>Choose one<option>North</select>
    <div><div><input type=checkbox></div><div>Share my data.</div></div>
    <p>Notes:<textarea>None yet</textarea><input type=submit value=Send></form>"""

    assert page(form) == [
        "Name: Ana Ruiz",
        "Phone: ___",
        "☐ I agree to calls. Thank you.",
        "Plan: ☐ Basic ☒ Full",
        "Pay by Card",
        "Zone: ___",
        "☐ Share my data.",
        "Notes: None yet",
    ]


def test_a_row_span_ends_with_its_part_of_the_table():
    head = "<thead><tr><th rowspan=9>Zone<th>Month<th>Fee</thead>"
    body = "<tbody><tr><td rowspan=0>North<td>May<td rowspan=2>10<tr><td>June<tr><td>July<td>30</tbody>"

    assert page(f"<table>{head}{body}</table>") == ["North | May | 10\nNorth | June | 10\nNorth | July | 30"]


def test_a_page_has_its_inlined_scan_read_and_its_other_objects_named():
    picture = base64.b64encode(scan("La renta mensual es de 950 euros.")).decode()
    markup = (
        f'<img src="data:image/png;base64,{picture}"><iframe src="sheet1.htm"></iframe><embed src="a.pdf">'
    )
    material = read_one("a.html", markup + '<iframe src="https://example.com/advert"></iframe>')

    assert text_of(material) == "La renta mensual es de 950 euros."
    assert "not read: sheet1.htm, a.pdf." in material.unread[0]


def test_markdown_has_struck_text_and_tasks():
    text = "The notice is ~~15~~45 days.\n\n- [x] Sign\n- [ ] Pay 90<sup>1</sup>\n\n`~~code~~`"

    assert lines(read_one("a.md", text)) == [*NOTICE, "- ☒ Sign", "- ☐ Pay 90¹", "~~code~~"]


BY_ANA = "Ana Ruiz, 2025-03-04, beside «The fee is 90 a day»"
CHANGES = [
    "The fee is 90 a day.",
    f"[Deleted in a tracked change, {BY_ANA}: «80»]",
    f"[Inserted in a tracked change, {BY_ANA}: «90»]",
    f"[Comment in the margin, {BY_ANA}: «Agreed»]",
]


def test_opendocument_has_its_changes_and_comments():
    by = "<dc:creator>Ana Ruiz</dc:creator><dc:date>2025-03-04T10:00:00</dc:date>"
    info = f"<office:change-info>{by}</office:change-info>"
    body = f"""<text:tracked-changes>
    <text:changed-region text:id="d"><text:deletion>{info}<text:p>80</text:p></text:deletion>
    </text:changed-region>
    <text:changed-region text:id="i"><text:insertion>{info}</text:insertion></text:changed-region>
    </text:tracked-changes><text:p>The fee is <text:change text:change-id="d"/><text:change-start
    text:change-id="i"/>90<text:change-end text:change-id="i"/> a day.<office:annotation>{by}
    <text:p>Agreed</text:p></office:annotation></text:p>"""

    assert lines(read_one("a.odt", odt(body))) == CHANGES


def test_rtf_has_its_changes_and_comments():
    day = (2025 - 1900) << 20 | 3 << 16 | 4 << 11
    text = r"""{\rtf1{\*\revtbl{Unknown;}{Ana Ruiz;}}The fee is {\deleted\revauthdel1\revdttmdelDAY 80}
{\revised\revauth1\revdttmDAY 90} a day.{\*\atnauthor Ana Ruiz}{\*\annotation{\*\atndate DAY}Agreed}\par}"""

    assert lines(read_one("a.rtf", text.replace("DAY", str(day)))) == CHANGES


def test_rtf_has_its_notes_fields_text_boxes_and_merged_cells():
    text = r"""{\rtf1{\fonttbl{\f1\fcharset204 Arial;}}{\footer Ref. 77\par}
{\listtext 1.\tab}Pay 500{\super\chftn{\footnote\chftn Net.}} to {\f1\'df}\u-10179?\u-8704?\par
{\field{\*\fldinst FORMCHECKBOX{\*\formfield{\fftype1\ffres25\ffdefres0}}}{\fldrslt}}I agree\par
{\field{\*\fldinst SYMBOL 254 \\f "Wingdings" \\s 10}{\fldrslt}}By
{\field{\*\fldinst FORMDROPDOWN{\*\formfield{\fftype2\ffres1{\*\ffl cash}{\*\ffl  card}}}}{\fldrslt}}\par
{\shp{\*\shpinst{\sp{\sn fLine}{\sv 0}}{\shptxt In a box\par}}{\shprslt In a box}}
{\object{\*\objclass Excel.Sheet.12}{\*\objdata 0105}{\result}}
\trowd\cellx1\cellx2\cellx3 Zone\cell Month\cell Fee\cell\row
\trowd\clvmgf\cellx1\cellx2\cellx3 North\cell May\cell 10\cell\row
\trowd\clvmrg\cellx1\cellx2\cellx3 \cell June\cell 20\cell\row
\trowd\cellx2\cellx3 Total\cell 30\cell\row}""".replace("By\n", "By \n")
    material = read_one("a.rtf", text)

    assert lines(material) == [
        "1. Pay 500¹ to Я😀",
        "¹ Net.",
        "☐ I agree",
        "☒ By card",
        "In a box",
        "North | May | 10\nNorth | June | 20\nTotal |  | 30",
        "Ref. 77",
    ]
    assert "Excel.Sheet.12" in material.unread[0]


WRITERS = {
    "a.html": ("{}", "<s>{}</s>", "<sup>{}</sup>", lambda text: f"<p>{text}"),
    "a.md": ("{}", "<del>{}</del>", "<sup>{}</sup>", lambda text: text),
    "a.rtf": ("{}", r"\strike {}\strike0 ", r"{{\super {}}}", lambda text: rf"{{\rtf1 {text}}}"),
    "a.odt": (
        "{}",
        '<text:span text:style-name="struck">{}</text:span>',
        '<text:span text:style-name="raised">{}</text:span>',
        lambda text: odt(f"<text:p>{text}</text:p>"),
    ),
    "a.docx": (
        run("{}"),
        run("{}", "<w:strike/>"),
        run("{}", '<w:vertAlign w:val="superscript"/>'),
        lambda text: word(paragraph(text)),
    ),
}
FIGURES = st.tuples(
    st.none() | st.integers(1, 4999), st.integers(5000, 9999), st.booleans(), st.integers(0, 4)
)


@given(st.sampled_from(sorted(WRITERS)), st.lists(FIGURES, min_size=1, max_size=6))
def test_in_any_format_the_live_figures_are_those_that_a_reader_sees(name, figures):
    plain, struck, raised, whole = WRITERS[name]
    written = seen = ""
    for old, new, has_mark, cut in figures:
        # Editors cut a word into runs anywhere.
        parts = [(plain, " fee "), (struck, str(old or "")[:cut]), (struck, str(old or "")[cut:])]
        parts += [(plain, str(new)[:cut]), (plain, str(new)[cut:]), (raised, "7" * has_mark)]
        written += "".join(form.format(text) for form, text in parts if text)
        seen += f" fee {new}{'⁷' * has_mark}"
    live, *asides = lines(read_one(name, whole(written)))

    assert live == seen.strip()
    assert all(map(is_aside, asides))
    assert [aside.rpartition("«")[2] for aside in asides] == [f"{old}»]" for old, *_ in figures if old]


@given(st.lists(st.lists(st.integers(1, 3), min_size=6, max_size=6), min_size=1, max_size=4))
def test_however_cells_are_merged_downwards_each_row_has_the_values_that_it_shows(heights):
    rows = [[f"<td>row{row}"] for row in range(6)]
    seen = [[f"row{row}"] for row in range(6)]
    for column, spans in enumerate(heights):
        top = 0
        for span in spans:
            if top < 6:
                rows[top].append(f"<td rowspan={span}>{column}.{top}")
            for row in seen[top : top + span]:
                row.append(f"{column}.{top}")
            top += span
    (table,) = html_blocks("<table>" + "".join(f"<tr>{''.join(row)}" for row in rows))

    assert f"{table.header}\n{table.text}".split("\n") == [" | ".join(row) for row in seen]


RTF_WORDS = r"""{ } \* \par \cell \row \trowd \cellx5 \intbl \footnote \annotation \pict \shptxt \field
    \fldinst \u-10179 \u99999 \uc-1 \'e9 \ansicpg9 \fcharset128 \f1 \fonttbl \bin3 \ffres-4 \fftype2
    \revised \deleted \revdttm99 \strike \super \listtext x 12 \\"""


@given(st.lists(st.sampled_from(RTF_WORDS.split()), max_size=40))
def test_any_jumble_of_rtf_is_read(words):
    assert text_of(read_one("a.rtf", r"{\rtf1 Start\par " + " ".join(words))).startswith("Start")
