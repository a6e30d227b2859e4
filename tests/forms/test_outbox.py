import csv
import io

import pytest
from sqlalchemy import insert, select

from agents.forms.checks import checks
from tests.support.form_target import HANG_UP
from tests.support.servers import free_port
from tools.errors import NotAllowed, NotFound
from tools.storage.tables.access import grants, users
from tools.storage.tables.workspace import audit

APRIL = "I want leave from 7 to 11 April"
NOTE = {"required": ["note"], "properties": {"note": {"type": "string"}}}


def submit(assistant):
    assistant.say(APRIL)
    return assistant.say("yes")


def test_an_asynchronous_submission_is_retried_and_its_status_can_be_asked(
    assistant, add_leave, target, legajo, wait
):
    add_leave(mode="async", idempotent=True)
    target.script = [(429, {}, {"Retry-After": "120"}), (500, {}), HANG_UP]

    assert (submit(assistant).form.status, target.calls) == ("queued", [])
    assert legajo.forms.send_due() == 1
    wait(seconds=60)
    assert legajo.forms.send_due() == 0
    assert assistant.say("what is the status of my request?").form.status == "queued"
    for _ in range(3):
        wait(minutes=5)
        legajo.forms.send_due()

    assert assistant.say("¿se ha enviado mi solicitud?").form.receipt == "R-1"
    assert len(target.received) == len({call["Idempotency-Key"] for call in target.calls}) == 1


@pytest.mark.parametrize("mishap", [HANG_UP, (500, {}), (503, {}), (303, {})])
def test_an_unknown_outcome_is_told_and_never_sent_again(assistant, add_leave, target, legajo, wait, mishap):
    add_leave()
    target.honours_keys, target.script = False, [mishap]

    result = submit(assistant)
    wait(days=1)
    legajo.forms.send_due()
    assistant.say("yes")
    retried = assistant.say("retry the form")

    assert result.form.status == "failed"
    assert "I do not know whether it arrived" in result.answer
    assert "start" not in retried.form.values
    assert len(target.calls) == 1


def test_a_target_that_is_down_is_tried_until_the_attempts_run_out(assistant, add_leave, legajo, wait):
    add_leave(url=f"http://127.0.0.1:{free_port()}/", attempts=2)

    assert submit(assistant).form.status == "queued"
    wait(hours=1)
    legajo.forms.send_due()

    assert [(s.status, s.attempts, s.problem) for s in legajo.forms.submissions()] == [
        ("failed", 2, "no connection")
    ]


@pytest.mark.parametrize(
    "body",
    [
        {"errors": {"end": ["Audit week"]}},
        {"end": "Audit week"},
        {"detail": [{"loc": ["body", "end"], "msg": "Audit week"}]},
        {"errors": [{"source": {"pointer": "/data/attributes/end"}, "detail": "Audit week"}]},
        {"title": "Invalid", "invalid-params": [{"name": "end", "reason": "Audit week"}]},
    ],
)
def test_the_targets_field_errors_go_back_into_the_dialogue(assistant, leave_desk, body):
    leave_desk.script = [(422, body)]

    refused = submit(assistant)
    assistant.say("the 9th")
    sent = assistant.say("yes")

    assert (refused.form.status, refused.form.errors) == ("collecting", {"end": "Audit week"})
    assert (sent.form.status, leave_desk.received[0]["end"]) == ("submitted", "2025-04-09")
    assert len({call["Idempotency-Key"] for call in leave_desk.calls}) == 2


def test_field_errors_that_come_later_reopen_the_form(assistant, add_leave, target, legajo):
    add_leave(mode="async")
    target.script = [(400, {"errors": {"start": "Too soon"}})]
    submit(assistant)
    legajo.forms.send_due()

    assert assistant.say("status of my request").form.errors == {"start": "Too soon"}


def test_credentials_come_from_the_environment_and_are_never_kept(
    assistant, add_leave, target, services, legajo
):
    add_leave(headers={"Authorization": "Bearer ${DESK_TOKEN}"})
    assert "DESK_TOKEN is not set" in submit(assistant).answer
    assert not checks(services, legajo.scope)[0].ok

    services.settings.environment["DESK_TOKEN"] = "s3cret-value"
    target.script = [(401, {"message": "s3cret-value has expired"})]
    for _ in range(2):
        assistant.say("retry the form")
        result = assistant.say("yes")

    assert (result.form.status, target.calls[-1]["Authorization"]) == ("submitted", "Bearer s3cret-value")
    assert not any(b"s3cret" in file.read_bytes() for file in services.workspace.folder.glob("*.sqlite*"))


def test_the_audit_log_says_who_confirmed_what(assistant, leave_desk, legajo, services):
    submit(assistant)
    [submission] = legajo.forms.submissions()

    with services.workspace.read() as db:
        entry = db.execute(select(audit).where(audit.c.action == "confirm form")).one()
    assert (entry.user, entry.subject) == ("local", f"leave/{submission.key}")
    assert (submission.confirmed, submission.payload) == (services.workspace.clock(), leave_desk.received[0])


def test_records_are_exported_as_text_and_outlive_their_form(assistant, add_form, legajo):
    add_form("note", NOTE)
    assistant.say("note: =HYPERLINK(1)")
    receipt = assistant.say("yes").form.receipt
    legajo.forms.remove("note")

    assert list(csv.reader(io.StringIO(legajo.forms.export("note", "csv").decode("utf-8-sig")))) == [
        ["receipt", "confirmed_by", "confirmed_at", "note"],
        [receipt, "local", "2025-03-12 10:00:00", "'=HYPERLINK(1)"],
    ]


def test_users_see_only_their_own_forms_drafts_and_submissions(
    assistant, add_leave, add_form, legajo, services
):
    add_leave(collection="staff")
    add_form("note", NOTE, collection="partners")
    with services.workspace.write() as db:
        for name in ("ana", "luis"):
            db.execute(insert(users), {"name": name})
            db.execute(insert(grants), {"user": name, "collection": "staff", "editor": False})
    ana, luis = assistant.elsewhere("a", "ana"), assistant.elsewhere("l", "luis")
    assert submit(ana).form.values["employee"] == "ana"
    draft = ana.say(APRIL).pending.id

    assert [form.name for form in luis.legajo.forms.list()] == ["leave"]
    assert (luis.legajo.forms.submissions(), luis.legajo.forms.records("leave").rows) == ([], [])
    assert luis.say("status of my request").form is None
    assert "start" not in luis.say("continue the form").form.values
    assert len(legajo.forms.submissions()) == 1
    with pytest.raises(NotFound):
        luis.legajo.forms.card(draft, "en")
    with pytest.raises(NotAllowed):
        luis.legajo.forms.upload("mine.json", b"{}")
