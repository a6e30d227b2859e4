"""The mail adapter against Dovecot and an SMTP server, and what it reads in a mail."""

from email.message import EmailMessage

import pytest

from tests.support.chats import HANG_UP, listening
from tests.support.dovecot import dovecot_server
from tests.support.smtp import MailServer
from tools.channels import mail, network
from tools.channels.adapter import Button, Outgoing
from tools.channels.mail import MailAdapter
from tools.channels.mail_reading import read_incoming
from tools.errors import LegajoError

ANA, OWN = "ana@firm.example", "legajo@firm.example"
FROM = f"From: Ana Ruiz <{ANA}>"
HEADING = f"On Mon, 4 Jan 2027 at 10:00, Legajo <{OWN}> wrote:"
OUTLOOK = f"De: Legajo <{OWN}>\nEnviado: lunes, 4 de enero de 2027 10:00\nPara: Ana Ruiz\nAsunto: Re: Leave"
CARD = "Ana Ruiz\nPartner | Ruiz & Soto\n+34 600 000 000"


@pytest.fixture(scope="module")
def dovecot():
    with dovecot_server() as server:
        yield server


@pytest.fixture
def post(dovecot, monkeypatch):
    monkeypatch.setattr(network, "FIRST_PAUSE", 0.001)
    monkeypatch.setattr(mail, "POLL_SECONDS", 0.02)
    with MailServer(dovecot) as server:
        yield server


def adapter_of(post, password=None):
    return MailAdapter(post.address, post.imap_url, post.smtp_url, password or post.password)


def read(headers, body="Hola"):
    found = read_incoming(f"{headers}\n\n{body}".encode(), OWN)
    return found and found[0]


def test_a_thread_and_its_proof_outlive_a_restart(post):
    long_id = f"<{'x' * 90}@outlook.example>"
    others = {"Reply-To": "eve@else.example", "Cc": "luis@firm.example", "Message-ID": long_id}
    assert adapter_of(post).check() == post.address
    with listening(adapter_of(post)) as heard:
        post.send_file("Ana <Ana@Firm.example>", "a.pdf", b"%PDF", "Read it", subject="Días", headers=others)
        asked = heard()
    assert (asked.account, asked.conversation, asked.text, asked.proof) == (ANA, ANA, "Read it", "")
    assert [(file.name, file.fetch()) for file in asked.files] == [("a.pdf", b"%PDF")]

    adapter = adapter_of(post)
    answer = "**Shall I send it?** <img src=x> ![chart](https://e.example/a.png)"
    buttons, files = [Button("Yes", "y"), Button("No", "n")], [("días.csv", b"a;b")]
    adapter.send(Outgoing(ANA, answer, asked.topic, buttons, files, proof="Se_cr-et"))
    [reply] = post.replies
    page = reply.raw.get_body(("html",)).get_content()
    assert (reply.conversation, reply.topic, reply.files) == (ANA, "Re: Días", dict(files))
    assert reply.text.endswith("chart\n\nReply with one of these:\n• Yes\n• No")
    assert "<b>Shall I send it?</b>" in page and "<img" not in page and "e.example" not in page
    assert {("In-Reply-To", long_id), ("Auto-Submitted", "auto-replied")} <= set(reply.raw.raw_items())

    with listening(adapter) as heard:
        post.deliver(reply.raw)
        pressed = post.press(ANA, reply, "Yes")
        agreed = heard()
        post.redeliver(pressed)
        assert heard().id == agreed.id != asked.id
    assert (agreed.text, agreed.topic, agreed.proof) == ("Yes", asked.topic, "Se_cr-et")
    adapter.send(Outgoing(ANA, "Sent.", agreed.topic))
    assert post.replies[-1].raw["References"] == f"{long_id} {pressed['Message-ID']}"


def test_no_mail_is_lost_to_a_failure_a_dropped_connection_or_another_mail(post, dovecot, monkeypatch):
    failures = [RuntimeError("The disk is full")]

    def keep(incoming):
        if failures:
            raise failures.pop()

    monkeypatch.setattr(mail, "MAX_MAIL_BYTES", 5000)
    post.deliver(b"From: <@[\nContent-Type: multipart/mixed\n\n\xff")
    post.say(ANA, "one")
    with listening(adapter_of(post), keep) as heard:
        first = heard()
        dovecot.admin("kick", post.address)
        post.send_file(ANA, "large.pdf", bytes(6000))
        while (large := heard()).id == first.id:
            pass
    assert first.text == "one"
    with pytest.raises(LegajoError, match="cannot go through"):
        large.files[0].fetch()


def test_sending_waits_out_a_busy_server_and_reports_a_refusal(post):
    post.script += ["451 4.7.1 Slow down", HANG_UP]
    adapter_of(post).send(Outgoing(ANA, "Your agenda"))
    post.script.append("552 5.3.4 Too large")
    with pytest.raises(LegajoError, match=r"552 5\.3\.4 Too large"):
        adapter_of(post).send(Outgoing(ANA, "Your agenda"))
    with pytest.raises(LegajoError, match="one plain email address"):
        adapter_of(post).send(Outgoing(f"{ANA}, eve@else.example", "Your agenda"))
    with pytest.raises(LegajoError, match="refused the sign-in"):
        adapter_of(post, "wrong").send(Outgoing(ANA, "Your agenda"))
    with (
        listening(adapter_of(post, "wrong")) as heard,
        pytest.raises(LegajoError, match="refused the sign-in"),
    ):
        heard()
    assert [(reply.topic, reply.text) for reply in post.replies] == [("Legajo", "Your agenda")]


def test_a_subject_adds_no_header_to_the_reply(post):
    asked = read(f"{FROM}\nSubject: =?utf-8?q?=3D=3Futf-8=3Fq=3Fa=3D0D=3D0ABcc:_e@else.example=3F=3D?=")
    adapter_of(post).send(Outgoing(ANA, "Hola", asked.topic))
    assert [(reply.conversation, reply.raw["Bcc"]) for reply in post.replies] == [(ANA, None)]


@pytest.mark.parametrize("tls", ["smtps", "starttls"])
def test_another_machine_gets_mail_only_over_trusted_tls(post, dovecot, monkeypatch, tls):
    monkeypatch.setattr(mail, "_is_local", lambda smtp: False)
    with pytest.raises(LegajoError, match="offers no encryption"):
        adapter_of(post).check()
    with MailServer(dovecot, tls) as secure:
        with pytest.raises(LegajoError, match="is not trusted"):
            adapter_of(secure).send(Outgoing(ANA, "Hola"))
        monkeypatch.setenv("SSL_CERT_FILE", str(dovecot.certificate))
        adapter_of(secure).send(Outgoing(ANA, "Hola"))
    assert len(secure.replies) == 1


@pytest.mark.parametrize(
    "body",
    [
        f"Yes\n\n{CARD}",
        f"Yes\n{CARD}",
        f"Yes\n\nBest regards,\n\n{CARD}\n\n{HEADING}\n> Send it?",
        "Yes\n-- \nWe are what we repeatedly do, as someone said.",
        f"Yes\n--\n{CARD}",
        "Yes\n\nUn saludo,\nAna",
        f"Yes\n\nSent from my iPhone\n\n> {HEADING}\n>\n> Send it?",
        f"Yes\n\nAna Ruiz\n\n________________________________\n{OUTLOOK}\n\nSend it?",
        f"{HEADING}\n> Send it?\n\nYes\n\n{CARD}",
        f"<div>Yes</div><div>-- <br>Ana Ruiz<br>Partner</div><div>{HEADING.replace('<', '&lt;')}</div>"
        "<blockquote class=gmail_quote>Send it?</blockquote>",
        "<p>Yes</p><p>Saludos,</p><table><tr><td><b>Ana Ruiz</b><br>Socia<br>600 000 000</td></tr></table>",
        "<p>Yes</p><table><tr><td><img src=x></td><td>Ana Ruiz<br>Socia<tr><td></td><td>Madrid</table>",
        "<p>Yes<p>&nbsp;<p>Kind regards<table><tr><td><p>Ana Ruiz<p>Partner<td><a href=x>firm.example</a>"
        f"</table><hr><div>{OUTLOOK.replace('<', '&lt;')}</div><p>Send it?".replace("\n", "<br>"),
    ],
)
def test_yes_above_a_signature_or_a_quotation_is_just_yes(body):
    kind = "html" if body.startswith("<") else "plain"
    assert read(f"{FROM}\nIn-Reply-To: <a@b>\nContent-Type: text/{kind}", body).text == "Yes"


@pytest.mark.parametrize(
    "text", ["Yes\n\nbut on Tuesday,", "Ana Ruiz", "Thanks", "The approver is:\nAna Ruiz"]
)
def test_a_correction_or_a_name_given_as_an_answer_is_kept(text):
    assert read(f"{FROM}\nIn-Reply-To: <a@b>", f"{text}\n\n{HEADING}\n> Send it?").text == text


@pytest.mark.parametrize("body", ["", CARD, f"-- \n{CARD}", "Enviado desde mi iPhone"])
def test_the_subject_is_the_question_when_nothing_else_is_written(body):
    assert read(f"{FROM}\nSubject: When is the hearing?", body).text == "When is the hearing?"


def test_an_empty_reply_to_legajo_says_nothing_and_only_a_direct_reply_has_its_proof():
    ours = "<legajo.0a.secret@firm.example>"
    assert read(f"{FROM}\nSubject: Re: Yes\nIn-Reply-To: {ours}", "").text == ""
    assert read(f"{FROM}\nReferences: {ours} <a@b>\nIn-Reply-To: <a@b>").proof == ""


@pytest.mark.parametrize(
    "headers",
    [
        f"{FROM}\nAuto-Submitted: auto-replied",
        f"{FROM}\nPrecedence: bulk",
        f"{FROM}\nList-Id: <all.firm.example>",
        f"{FROM}\nReturn-Path: <>",
        f"{FROM}\nContent-Type: multipart/report; boundary=a",
        f"{FROM}, eve@else.example",
        f"{FROM}\nFrom: eve@else.example",
        f"From: {ANA} <eve@else.example>",
        "From: MAILER-DAEMON@firm.example",
        f"From: {OWN.upper()}",
        "Subject: No sender",
    ],
)
def test_mail_that_no_one_person_wrote_is_ignored(headers):
    assert read(headers) is None


def test_a_display_name_or_a_message_id_does_not_pass_for_another_sender():
    ana, eve = (read(f"{one}\nMessage-ID: <1@b>") for one in (FROM, f'From: "{ANA}" <eve@else.example>'))
    assert (eve.account, eve.id == ana.id) == ("eve@else.example", False)


def test_a_pasted_picture_and_a_forwarded_mail_are_files_but_a_logo_is_not():
    sent = EmailMessage()
    sent["From"] = ANA
    sent.set_content('<p>This?<img src="cid:scan"></p><div id="Signature"><img src="cid:logo"></div>', "html")
    for name in ("scan", "logo"):
        picture = {"cid": f"<{name}>", "filename": f"{name}.png", "disposition": "inline"}
        sent.add_related(name.encode() * 10_000, "image", "png", **picture)
    forward = read(f"{FROM}\nSubject: RV: Leave", f"Summarise it\n\n{OUTLOOK}\n\nThe rent is 900.")

    assert [(one.name, one.kind) for one in read_incoming(bytes(sent), OWN)[0].files] == [
        ("scan.png", "photo")
    ]
    assert forward.text == "Summarise it" and b"The rent is 900." in forward.files[0].fetch()
