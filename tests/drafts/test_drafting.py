"""Drafting by asking and by hand, and the warnings beside a draft."""

import pytest

from graph.turns import Caller
from tests.support.drafts import LETTER
from tests.support.scripted_model import citing
from tests.support.workspaces import conversation, conversations
from tools.citations.marks import untagged
from tools.errors import LegajoError, NotFound

ASK = "Draft a letter about the Olmedo rent"


def warnings(draft):
    return [str(one.text) for one in draft.warnings]


def test_a_models_draft_is_stored_and_its_next_keeps_what_the_user_typed(legajo, sources, scripted):
    scripted.say(
        citing(LETTER), lambda request: f"<draft>{shown(request).replace('Yours', 'Regards')}</draft>"
    )

    def shown(request):
        return request.prompt.partition("<current_draft>")[2].partition("</current_draft>")[0]

    first = legajo.chat.ask(ASK, thread="t")
    draft = legajo.drafts.get(first.draft.id)
    assert (draft.collection, draft.title, draft.current.author, draft.warnings) == (
        "olmedo",
        "Olmedo rent",
        "model",
        [],
    )
    legajo.drafts.edit(draft.id, draft.current.text.replace("900", "975"), base=1)
    second = legajo.chat.ask("Change the closing of the letter", thread="t")

    current = legajo.drafts.get(draft.id).current
    assert (second.draft.id, second.draft.version, second.notices) == (draft.id, 3, [])
    assert "The rent is 975 euros a month [1].\n\n" in current.text and current.text.endswith("Regards,")
    assert (current.subject, current.evidence[0].source) == ("Olmedo rent", sources["lease"])
    assert "current_draft" not in scripted.prompts[0] and len(scripted.prompts) == 2
    assert legajo.threads.turns("t")[-1].result.draft == second.draft


def test_a_hand_edit_made_while_the_model_writes_wins_and_the_other_can_be_restored(
    legajo, sources, scripted
):
    draft = legajo.drafts.new("Dear Sir,\n\nPay by May.\n\nYours,", thread="t")

    def meanwhile(request):
        legajo.drafts.edit(draft.id, "Dear Sir,\n\nPay by April.\n\nYours,", base=1)
        return "<draft>Dear Madam,\n\nPay by June.\n\nYours,</draft>"

    scripted.say(meanwhile)
    result = legajo.chat.ask("Address the letter to a woman", thread="t")

    assert legajo.drafts.get(draft.id).current.text == "Dear Madam,\n\nPay by April.\n\nYours,"
    assert "version 3, which you can restore" in result.notices[-1]
    assert "June" in legajo.drafts.restore(draft.id, 3).current.text


def test_a_separate_draft_leaves_the_first_and_a_repeated_turn_stores_it_once(legajo, sources, scripted):
    first = legajo.drafts.new("A memo.", thread="t")
    scripted.say('<draft new subject="a > b">Dear Sir, thank you.</draft>')
    request = {"messages": [{"role": "user", "content": "Now write a note of thanks to him", "id": "m"}]}
    for _ in range(2):
        legajo.services.graph.invoke(request, {"configurable": {"thread_id": "t"}}, context=Caller("local"))
    legajo.threads.delete("t")

    assert [(one.title, one.current.number) for one in legajo.drafts.list()] == [("a > b", 1), ("A memo.", 1)]
    assert legajo.drafts.current(legajo.drafts.resume(first.id)).id == first.id


def test_a_tags_attributes_are_never_streamed():
    written = 'Here. <draft new subject="a > b">Dear Sir</draft>'
    assert all("Here. Dear Sir".startswith(untagged(written[:end])) for end in range(len(written) + 1))


def test_the_clients_lowest_figure_is_flagged_unless_the_draft_is_for_the_client(legajo, sources):
    text = "You offered 30,000 euros. We would take €41.500. The rent is 900 euros."
    draft = legajo.drafts.new(text, collection="olmedo")
    mails = {mail.sender: mail.id for mail in legajo.drafts.mails(draft.id)}

    assert all("No recipient is set" in line for line in warnings(draft)) and len(draft.warnings) == 2
    assert warnings(legajo.drafts.change(draft.id, reply_to=mails["Luis Ortega"])) == [
        "The amount €41.500 comes only from the conversation “Our position”. Luis Ortega took no part in it"
        " (Marta Gil, Eva Reed)."
    ]
    assert "41" not in "".join(warnings(legajo.drafts.change(draft.id, recipient="Marta Gil")))


def test_an_amount_and_a_chosen_mail_are_found_beyond_the_latest_sources(legajo, sources, monkeypatch):
    draft = legajo.drafts.new("We would take €41.500.", collection="olmedo")
    mails = {mail.sender: mail.id for mail in legajo.drafts.mails(draft.id)}
    monkeypatch.setattr("tools.drafts.conversations.MOST_LATEST", 0)

    [warning] = warnings(legajo.drafts.change(draft.id, reply_to=mails["Luis Ortega"]))

    assert "“Our position”. Luis Ortega took no part in it" in warning
    assert [mail.sender for mail in legajo.drafts.mails(draft.id)] == ["Luis Ortega"]


def test_a_figure_said_in_words_in_a_meeting_is_flagged_until_a_document_states_it(legajo):
    meeting = conversation("Reunión", "2025-03-03", "Marta Gil: No bajamos de cuarenta mil euros.")
    legajo.sources.upload("reunion.json", conversations(meeting), "olmedo")
    draft = legajo.drafts.new("Le pedimos 40.000 € por todo.", collection="olmedo")
    assert "40.000 €" in warnings(draft)[0]

    legajo.sources.upload("demanda.md", b"# Demanda\n\nSe reclaman 40.000 euros.", "olmedo")
    assert warnings(legajo.drafts.get(draft.id)) == []


def test_citing_the_clients_mail_does_not_make_the_client_the_recipient(legajo, sources, scripted):
    scripted.say(citing("<draft>Dear Mr Ortega,\nWe would take 41,500 euros [the lowest].</draft>"))

    draft = legajo.chat.ask("Draft a reply on the Olmedo settlement").draft

    exported = legajo.drafts.export(draft.id, "eml")
    assert [one.source for one in exported.warnings] == [sources["floor"]] * 2
    assert b"In-Reply-To: <floor@client.example>" in exported.data and "marta@" in exported.notices[0]


def test_a_name_typed_from_another_matter_is_flagged(legajo, sources):
    draft = legajo.drafts.new("As we told Zabaleta and Ortega, no.", collection="olmedo")

    assert warnings(draft) == [
        "It names “Zabaleta”, which is found in another matter, quiroga, and not in this one."
    ]
    assert "Ortega" in warnings(legajo.drafts.change(draft.id, collection="quiroga"))[0]


def test_bad_input_is_refused_and_changes_nothing(legajo):
    draft = legajo.drafts.new("See [1].\x00")
    for refused in (
        lambda: legajo.drafts.edit(draft.id, "x" * 100_001, base=1),
        lambda: legajo.drafts.edit(draft.id, "x", base=7),
        lambda: legajo.drafts.change(draft.id, recipient="Ana", reply_to="nothing"),
        lambda: legajo.drafts.change(draft.id, collection="nowhere"),
        lambda: legajo.drafts.set_template("t.docx", b"not a document"),
    ):
        with pytest.raises(LegajoError):
            refused()
    assert legajo.drafts.get(draft.id) == draft
    legajo.accounts.add_user("ana")
    with pytest.raises(NotFound):
        legajo.as_user("ana").drafts.get(draft.id)
