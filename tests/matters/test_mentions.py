"""With no model, the agenda lists the coming days that sources mention."""

import datetime as dt
from email.message import EmailMessage

import pytest

from legajo.agenda import ItemEdit
from tests.support.matters import MATTER, add, mail
from tools.storage.preferences import Region

pytestmark = pytest.mark.parametrize(
    "settings", ["sqlite", pytest.param("postgresql", marks=pytest.mark.full)], indirect=True
)

NOW = dt.datetime(2025, 3, 12, 9)
HEARING = "The hearing is on 20 March 2025 at 10:00."


def listed(legajo, now=NOW):
    return [(str(item.due), item.what) for item in legajo.agenda.list(now=now)]


def hearing(legajo):
    (item,) = (item for item in legajo.agenda.list(now=NOW) if item.due == dt.date(2025, 3, 20))
    return item


def upload(legajo, name, content, collection=MATTER):
    return legajo.sources.upload(
        name, content if isinstance(content, bytes) else content.encode(), collection
    )


def reply(text):
    message = EmailMessage()
    message["From"], message["Subject"] = "Ana Gil <ana@firm.example>", "Re: Hearing"
    message["Date"], message["In-Reply-To"] = "04 Mar 2025 10:00 +0000", "<Hearing@x.example>"
    message["Message-ID"] = "<reply@x.example>"
    message.set_content(text)
    return bytes(message)


def test_each_coming_day_is_listed_unconfirmed_with_its_sentence_and_speaker(legajo):
    add(legajo, "hearing.eml")

    assert listed(legajo) == [("2025-03-14", "I will send the survey by 14 March."), ("2025-03-20", HEARING)]
    item = hearing(legajo)
    assert (item.status, item.who, item.evidence[0].file) == ("unconfirmed", "Nadia Roca", "hearing.eml")
    assert listed(legajo, dt.datetime(2025, 3, 20, 23)) == [("2025-03-20", HEARING)]
    assert listed(legajo, dt.datetime(2025, 3, 21)) == []


def test_months_spans_struck_text_and_signatures_are_left_out(legajo):
    text = "The works last from 2 to 9 April 2025. The roof is for June 2025."
    text += "\n\n-- \nNadia Roca\nClosed on 1 May 2025"
    upload(legajo, "works.eml", mail("Works", "03 Mar", text))
    upload(legajo, "terms.html", "<p>Pay on 7 May 2025.</p><p><s>Pay on 5 May 2025.</s></p>")

    assert listed(legajo) == [("2025-05-07", "Pay on 7 May 2025.")]


def test_a_thread_and_its_copies_give_one_item_whose_id_stays(legajo):
    add(legajo, "hearing.eml")
    first = hearing(legajo)

    upload(legajo, "reply.eml", reply("I can make it on 20 March."))
    upload(legajo, "copy.eml", mail("For your diary", "05 Mar", HEARING, "Leo Paz <leo@firm.example>"))

    item = hearing(legajo)
    assert (item.id, item.what, len(item.evidence)) == (first.id, HEARING, 3)


def test_other_threads_and_matters_keep_their_own_items_on_that_day(legajo):
    upload(legajo, "a.eml", mail("Roof", "03 Mar", "See you on 20 March."))
    upload(legajo, "b.eml", mail("Audit", "04 Mar", "See you on 20 March.", "Leo Paz <leo@firm.example>"))
    upload(legajo, "c.eml", mail("Boiler", "05 Mar", "See you on 20 March."), "other")

    assert len({item.id for item in legajo.agenda.list(now=NOW)}) == 3
    assert len(legajo.agenda.list(MATTER, now=NOW)) == 2


def test_a_new_version_of_a_document_keeps_the_days_that_it_still_names(legajo, tmp_path):
    def write(text):
        (tmp_path / "plan.md").write_text(text)
        legajo.sources.add([tmp_path / "plan.md"], MATTER)

    write(f"{HEARING} The visit is on 25 March 2025.")
    first = hearing(legajo)

    write(f"The visit is off. {HEARING}")

    assert [item.id for item in legajo.agenda.list(now=NOW)] == [first.id]


def test_figures_are_read_in_the_regions_order(legajo):
    legajo.configuration.set(Region(time_zone="UTC", day_first=False))
    upload(legajo, "plan.md", "Sign on 04/05/2025. Pay on 05/04/2025.")

    assert listed(legajo) == [("2025-04-05", "Sign on 04/05/2025."), ("2025-05-04", "Pay on 05/04/2025.")]


def test_a_long_sentence_is_clipped_around_its_day(legajo):
    upload(
        legajo, "deed.md", f"Now {'whereas ' * 60}the price is paid on 7 May 2025 {'and so ' * 60}it ends."
    )

    ((_, what),) = listed(legajo)

    assert (what[0], what[-1], len(what) <= 202) == ("…", "…", True)
    assert "the price is paid on 7 May 2025" in what


def test_a_confirmed_item_survives_a_models_reading_without_a_double(legajo, model):
    add(legajo, "hearing.eml")
    confirmed = legajo.agenda.edit(hearing(legajo).id, ItemEdit(what="Ferrer hearing"), NOW)
    upload(legajo, "reply.eml", reply("I can make it on 20 March."))

    legajo.matters.refresh(MATTER)

    assert listed(legajo) == [("2025-03-14", "Send the survey"), ("2025-03-20", "Ferrer hearing")]
    assert (hearing(legajo).id, hearing(legajo).status) == (confirmed.id, "open")
    add(legajo, "postponed.eml")
    legajo.matters.refresh(MATTER)
    assert hearing(legajo).proposal.due == dt.date(2025, 4, 2)


def test_unread_mail_does_not_repeat_what_a_model_listed_from_its_thread(legajo, arrive):
    arrive("hearing.eml")

    upload(legajo, "reply.eml", reply("I can make it on 20 March. Let us meet on 18 March."))

    assert [item.status for item in legajo.agenda.list(now=NOW)] == ["open", "unconfirmed", "open"]
