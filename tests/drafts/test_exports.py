"""Word and mail files, from the facade, the command line and the server."""

import io
import json
from email import message_from_bytes, policy

import httpx
import pytest
from docx import Document

from evals.cluster.processes import legajo_server
from tests.support.drafts import LETTER
from tests.support.scripted_model import citing
from tests.support.workspaces import run, write
from tools.errors import NotAllowed


def template(*paragraphs):
    document, file = Document(), io.BytesIO()
    document.sections[0].header.paragraphs[0].text = "Reed & Co"
    for text in paragraphs:
        document.add_paragraph(text, "Quote")
    document.save(file)
    return file.getvalue()


def test_word_has_the_text_on_the_firms_template_and_no_citations(legajo, sources, scripted):
    scripted.say(citing(LETTER))
    draft = legajo.drafts.get(legajo.chat.ask("Draft a letter about the Olmedo rent").draft.id)
    legajo.drafts.edit(draft.id, f"{draft.current.text}\n**Eva** ___\n\n7. See [2024] EWHC 12", base=1)

    def exported():
        return Document(io.BytesIO(legajo.drafts.export(draft.id).data))

    letter = [one.text for one in exported().paragraphs]
    assert letter[1] == "The rent is 900 euros a month."
    assert letter[-2:] == ["Yours,\nEva ___", "7. See [2024] EWHC 12"]
    assert legajo.drafts.set_template("firm.docx", template("Madrid", "{{ text }}", "Partner"))
    assert [(one.text, one.style.name) for one in exported().paragraphs] == [
        (text, "Quote") for text in ("Madrid", *letter, "Partner")
    ]
    assert not legajo.drafts.set_template("firm.docx", template("Madrid"))
    assert [one.text for one in exported().paragraphs] == ["Madrid", *letter]
    assert exported().sections[0].header.paragraphs[0].text == "Reed & Co"
    legajo.accounts.add_user("ana")
    with pytest.raises(NotAllowed):
        legajo.as_user("ana").drafts.remove_template()


def test_a_mail_opens_as_an_unsent_reply_and_typed_text_adds_no_header(legajo, sources):
    draft = legajo.drafts.new("No, señor.", subject="Hi\nBcc: x@y.example", collection="olmedo")

    def exported():
        return message_from_bytes(legajo.drafts.export(draft.id, "eml").data, policy=policy.default)

    assert (exported()["Subject"], exported()["Bcc"], exported()["To"]) == ("Hi Bcc: x@y.example", None, None)
    legajo.drafts.change(draft.id, reply_to=legajo.drafts.mails(draft.id)[-1].id)
    assert [exported()[name] for name in ("X-Unsent", "To", "Subject", "In-Reply-To", "References")] == [
        "1",
        "Luis Ortega <luis@other.example>",
        "Re: Settlement",
        "<offer@other.example>",
        "<first@firm.example> <offer@other.example>",
    ]
    assert exported().get_content().strip() == "No, señor."


def test_the_command_line_merges_an_edit_and_warns_at_export(legajo, sources, tmp_path):
    draft, folder = legajo.drafts.new("Dear Sir,\n\nNo.", collection="olmedo"), legajo.folder
    legajo.drafts.edit(draft.id, "Dear Madam,\n\nNo.", base=1)
    mine = write(tmp_path / "mine.md", "Dear Sir,\n\nPay 41,500 euros.")

    saved = json.loads(run(folder, "drafts", "edit", draft.id, mine, "--base", 1, "--json").stdout)
    exported = run(folder, "drafts", "export", draft.id, tmp_path / "out.docx")

    assert saved["current"]["text"] == "Dear Madam,\n\nPay 41,500 euros."
    assert "Warning: The amount 41,500 euros" in exported.stderr and (tmp_path / "out.docx").exists()


@pytest.mark.full
def test_the_server_keeps_each_users_drafts_to_them(legajo):
    def client(name, **options):
        legajo.accounts.add_user(name, **options)
        headers = {"Authorization": f"Bearer {legajo.accounts.create_token(name)[1]}"}
        return httpx.Client(headers=headers, trust_env=False, timeout=120)

    ana, ben = client("ana", admin=True), client("ben")
    with legajo_server(legajo.folder, {}) as server:
        ana.base_url = ben.base_url = server.ready().url
        path = f"/drafts/{ana.post('/drafts', json={'text': 'One'}).json()['id']}"

        assert ana.post(f"{path}/versions", json={"text": "Two", "base": 1}).json()["current"]["number"] == 2
        assert ana.post(f"{path}/versions/1/restore").json()["current"]["text"] == "One"
        assert [one["number"] for one in ana.get(f"{path}/versions").json()] == [1, 2, 3]
        assert ana.patch(path, json={"recipient": "a@b.example"}).json()["warnings"] == []
        assert b"To: a@b.example" in ana.get(f"{path}/export?kind=eml").content
        file = {"file": ("firm.docx", template("{{text}}"))}
        assert [one.post("/drafts/template", files=file).status_code for one in (ana, ben)] == [200, 403]
        assert (ben.get("/drafts").json(), ben.get(path).status_code, ben.delete(path).status_code) == (
            [],
            404,
            404,
        )
        assert (ana.delete(path).status_code, ana.get("/drafts").json()) == (204, [])
