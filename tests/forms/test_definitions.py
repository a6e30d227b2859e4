import json

import pytest
from click.testing import CliRunner

from tools.errors import LegajoError
from tools.forms.loading import load_form
from ui.cli.main import legajo as command

DAYS = "properties: {start: {type: string, format: date}, days: {type: integer}}\n"


def rule(check):
    return DAYS + f'x-rules: [{{check: "{check}", field: days, message: No}}]'


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("properties:\n  a: [", "at line 2"),
        ("- a list", "JSON Schema for an object"),
        ("title: Empty", "at properties: a form needs"),
        ("properties: {a: {type: text}}", "at properties.a.type"),
        ("properties: {a: {pattern: '('}}", "at properties.a.pattern"),
        ("properties: {a: {type: array, items: {type: object}}}", "at properties.a: a field holds"),
        ("properties: {a: {type: integer, default: many}}", "at properties.a.default"),
        ("properties: {a: {x-logn: user}}", "at properties.a.x-logn: it is not a keyword"),
        ("properties: {a: {enum: [b], x-es: {labels: {c: C}}}}", "c has a label"),
        ("properties: {a: {$ref: 'other.json'}}", "another part of this same file"),
        ("properties: {a: {$ref: '#/properties/a'}}", "at properties.a.$ref"),
        ("properties: {a: {x-choices: {database: absent, sql: SELECT 1}}}", "at properties.a.x-choices"),
        (DAYS + "required: [end]", "at required: end is not one of the fields"),
        (DAYS + "x-target: {url: 'file:///form'}", "at x-target.url"),
        (
            DAYS + "x-target: {url: 'http://hr.invalid', headers: {Authorization: abc}}",
            "environment variable",
        ),
        (DAYS + "x-target: {url: 'http://ana:abc@hr.invalid'}", "environment variable"),
        (rule("dayz > 1"), "at x-rules.0.check: dayz is not among"),
        (rule("days >"), "at x-rules.0.check: invalid syntax"),
        (rule("start > days"), "at x-rules.0.check: '>' not supported"),
        (rule("start.__class__"), "may only compare"),
        (rule("days ** days"), "may only compare"),
        (rule("open(days)"), "open is not one of the functions"),
    ],
)
def test_a_bad_definition_is_refused_with_its_place_and_cause(legajo, text, told):
    with pytest.raises(LegajoError) as refusal:
        legajo.forms.upload("bad.yaml", text.encode())

    assert str(refusal.value).startswith("bad.yaml is not a valid form")
    assert told in str(refusal.value)
    assert legajo.forms.list() == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_yaml_means_what_its_writer_meant_in_any_encoding(encoding):
    text = "title: Reunión\r\nproperties:\r\n  on: {enum: [no, yes, 12:30, 2025-01-02, 007]}\r\n"

    form, _ = load_form("meeting.yml", text.encode(encoding))

    assert (form.name, form.title("es")) == ("meeting", "Reunión")
    assert [choice.value for choice in form.fields["on"].choices] == [
        "no",
        "yes",
        "12:30",
        "2025-01-02",
        "007",
    ]


def test_a_bare_schema_is_added_filled_and_listed_from_the_command_line(tmp_path):
    file = tmp_path / "Desk.Booking.json"
    file.write_text(json.dumps({"required": ["desks"], "properties": {"desks": {"type": "integer"}}}))

    def run(*arguments):
        result = CliRunner().invoke(
            command, [*arguments, "--workspace", str(tmp_path / "w")], catch_exceptions=False
        )
        return json.loads(result.stdout) if "--json" in arguments else result.stdout

    assert "Desk.Booking" in run("forms", "add", str(file))
    for message in ("I need three desks", "yes"):
        result = run("ask", message, "--agent", "form", "--thread", "t", "--json")

    [record] = run("forms", "records", "Desk.Booking", "--json")
    assert (record["desks"], record["receipt"]) == (3, result["form"]["receipt"])
    assert "submitted" in run("forms", "submissions")
    assert "type: integer" in run("forms", "show", "Desk.Booking")
    run("forms", "remove", "Desk.Booking")
    assert run("forms", "list", "--json") == []
