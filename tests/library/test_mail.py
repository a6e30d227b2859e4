"""A thread that comes as a file for each mail."""

import datetime as dt
import io
import random
from dataclasses import replace
from itertools import permutations
from zipfile import ZipFile

import pytest

from tests.support.files import email, zipped
from tests.support.mail import Mail, mbox
from tests.support.workspaces import write
from tools.library.corrections import Correction

ZONE = dt.timezone(dt.timedelta(hours=1))
FIRST = Mail(
    "1", "Irene Salas", dt.datetime(2025, 2, 17, 9, tzinfo=ZONE), "La renta del local es de 900 euros."
)
SECOND = Mail(
    "2", "Pablo Rey", dt.datetime(2025, 6, 2, 9, tzinfo=ZONE), "La renta del local es de 950 euros.", FIRST
)
THIRD = Mail("3", "Nuria Gil", dt.datetime(2025, 6, 2, 17, tzinfo=ZONE), "Gracias.", SECOND, "gmail_es")
THREAD = [f"{mail.name}: {mail.said}" for mail in (FIRST, SECOND, THIRD)]
FORWARD = email(
    Mail("4", "Luis Gil", THIRD.time, "Míralo.", FIRST).body,
    sender="Luis Gil <l@example.com>",
    subject="RV: Renta",
    date="3 Jul 2025 10:00 +0200",
    message_id="<4@x>",
)


def lines(sources, source):
    return [line for piece in sources.read(source.id) for line in piece.text.split("\n") if line[0] != "["]


@pytest.fixture
def files(folder):
    folder.mkdir()
    for name, mail in zip(("renta", "RE renta", "RE RE renta"), (FIRST, SECOND, THIRD), strict=True):
        (folder / f"{name}.eml").write_bytes(
            mail.eml({"aval.txt": b"Aval de 3.000."} if mail is SECOND else None)
        )
    return folder


def test_in_whatever_order_they_come_they_make_one_thread_that_says_each_thing_once(sources):
    for number, order in enumerate(permutations([FIRST, SECOND, THIRD])):
        for mail in order:
            sources.upload(f"{mail.id}.eml", mail.eml(), f"matter{number}")

        (thread,) = sources.list(f"matter{number}")
        assert (lines(sources, thread), thread.messages, str(thread.date)) == (THREAD, 3, "2025-02-17")


def test_thanks_above_the_old_rent_does_not_bring_it_back(legajo, sources):
    for mail in (FIRST, SECOND):
        sources.upload(f"{mail.id}.eml", mail.eml())
    sources.upload(
        "3.eml", email("Gracias.\n\n> " + FIRST.said, in_reply_to="<1@x>", date="1 Jul 2025 9:00 +0200")
    )

    result = legajo.chat.ask(
        "¿Cuál es la renta del local?", agent="rag", now=dt.datetime(2025, 9, 1, tzinfo=ZONE)
    )

    assert [("950" in one.text) for one in result.evidence if one.standing == "current"] == [True]
    assert "".join(piece.text for piece in sources.read(sources.list()[0].id)).count("900") == 1


def test_a_folder_a_zip_and_a_mailbox_of_the_same_mails_are_one_thread(sources, files):
    report = sources.add([files])
    assert (report.added, report.updated, report.changes) == (2, 0, [])
    again = sources.add([files])
    assert (again.added, again.updated, again.unchanged, again.fragments) == (0, 0, 2, 0)

    sources.upload("all.mbox", mbox([FIRST, SECOND, THIRD]))
    sources.upload(
        "all.zip", zipped({f"{9 - int(one.id)}.eml": one.eml() for one in (THIRD, FIRST)}), "other"
    )

    thread, attachment = sources.list("default")
    assert (lines(sources, thread), attachment.attached_to) == (THREAD, thread.id)
    assert [lines(sources, one) for one in sources.list("other")] == [THREAD]
    name, data = sources.original(thread.id)
    assert (name, ZipFile(io.BytesIO(data)).read("2 RE RE renta.eml")) == (
        thread.file[:-4] + ".zip",
        THIRD.eml(),
    )


def test_a_new_reply_does_not_follow_a_thread_that_was_moved_but_its_own_files_do(sources, files):
    (last := files / "RE RE renta.eml").unlink()
    sources.add([files])
    sources.correct(sources.get("Renta").id, Correction(collection="secret"))
    (files / "RE renta.eml").write_bytes(b"Status: read\n" + (files / "RE renta.eml").read_bytes())

    sources.add([files])
    assert sources.list("default") == []

    last.write_bytes(THIRD.eml())
    sources.add([files])
    assert [one.messages for one in sources.list("secret")] == [2, 0]
    assert lines(sources, sources.list("default")[0])[-1] == THREAD[2]


def test_a_mail_is_pruned_when_the_last_file_that_holds_it_goes_and_a_restore_keeps_it_out(
    legajo, sources, files
):
    (files / "all.mbox").write_bytes(mbox([SECOND, THIRD]))
    sources.add([files])
    (files / "RE RE renta.eml").unlink()
    assert sources.add([files], prune=True).changes == []
    assert lines(sources, sources.get("Renta")) == THREAD
    legajo.backups.create(saved := files.parent / "backup.zip")

    (files / "all.mbox").write_bytes(mbox([replace(FIRST, id="9", subject="Otra", said="Otra cosa.")]))
    sources.add([files], prune=True)
    assert lines(sources, sources.get("Renta")) == THREAD[:2]

    legajo.backups.restore(saved, replace=True)
    assert lines(sources, sources.get("Renta")) == THREAD[:2]


def test_a_mailbox_does_not_double_mails_that_stand_in_several_threads(sources):
    renamed = replace(THIRD, subject="Obra")
    for mail in (FIRST, SECOND, renamed):
        sources.upload("reply.eml", mail.eml())

    sources.upload("all.mbox", mbox([FIRST, SECOND, renamed]))

    assert [line for one in sources.list() for line in lines(sources, one)] == THREAD


def test_replies_saved_over_one_another_make_one_thread(sources, folder):
    folder.mkdir()
    for mail in (FIRST, SECOND, THIRD):
        (folder / "renta.eml").write_bytes(mail.eml())
        sources.add([folder])

    assert [lines(sources, one) for one in sources.list()] == [THREAD]


@pytest.mark.parametrize(
    "other",
    [
        replace(FIRST, said=FIRST.said.replace(" es ", " no es "), time=FIRST.time + dt.timedelta(hours=3)),
        replace(FIRST, name="Pedro Salas"),
        replace(FIRST, time=FIRST.time + dt.timedelta(days=1)),
    ],
)
def test_a_mail_that_is_only_like_a_stored_one_is_not_lost(sources, other):
    sources.upload("1.eml", FIRST.eml())

    sources.upload(
        "fw.eml", Mail("4", "Luis Gil", THIRD.time, "Mira.", replace(other, id="8"), subject="RV").eml()
    )

    assert other.said.rstrip(".") in "".join(piece.text for piece in sources.read(sources.get("fw.eml").id))


@pytest.mark.parametrize("gone", ["renta", "RE renta", "RE RE renta"])
def test_pruning_takes_from_a_thread_only_the_mail_whose_file_is_gone(sources, files, gone):
    sources.add([files])
    thread = sources.get("Renta")
    (files / f"{gone}.eml").unlink()

    report = sources.add([files], prune=True)

    assert lines(sources, thread) == [line for at, line in enumerate(THREAD) if at != gone.count("RE")]
    assert [one.what for one in report.changes] == ["shortened"] + ["removed"] * (gone == "RE renta")
    assert sources.add([files], prune=True).changes == []


@pytest.mark.parametrize("forward_first", [True, False])
def test_a_forward_is_kept_only_while_its_collection_lacks_the_mail(sources, forward_first):
    sources.upload("fw.eml", FORWARD, "other")
    for name, data in [("fw.eml", FORWARD), ("1.eml", FIRST.eml())][:: 1 if forward_first else -1]:
        sources.upload(name, data)
    original, forward = sorted(sources.list("default"), key=lambda one: one.file)
    (elsewhere,) = sources.list("other")

    assert (lines(sources, forward), str(forward.date)) == (["Luis Gil: Míralo."], "2025-07-03")
    assert lines(sources, elsewhere) == [THREAD[0], "Luis Gil: Míralo."]
    (removed,) = sources.remove([original.id])
    assert {one.id for one in removed.quoted_in} == {forward.id, elsewhere.id}
    assert "is still quoted in Renta (fw.eml)" in removed.still_quoted


def test_remove_names_no_source_that_its_user_cannot_read(legajo, sources):
    sources.upload("fw.eml", FORWARD, "other")
    sources.upload("1.eml", FIRST.eml(), "olmedo")
    legajo.accounts.add_user("root", admin=True)
    legajo.as_user("root").accounts.add_user("ana")
    legajo.as_user("root").accounts.grant("olmedo", "ana", "editor")

    assert legajo.as_user("ana").sources.remove(["Renta"])[0].quoted_in == []


def test_a_reply_under_another_subject_is_another_thread_without_the_history(sources):
    sources.upload("1.eml", FIRST.eml())
    sources.upload("2.eml", Mail("2", "Pablo Rey", SECOND.time, "Otro asunto.", FIRST, subject="Obra").eml())

    assert lines(sources, sources.get("Obra")) == ["Pablo Rey: Otro asunto."]


def test_a_second_copy_of_a_mail_is_left_out_unless_it_says_something_else(sources):
    for mail in (FIRST, SECOND, replace(FIRST, said=f"{FIRST.said} Saludos.")):
        sources.upload("copy.eml", mail.eml())
    assert lines(sources, sources.get("Renta")) == THREAD[:2]

    sources.upload("copy.eml", replace(FIRST, said=FIRST.said.replace("900", "700")).eml())

    assert "Irene Salas: La renta del local es de 700 euros." in lines(sources, sources.get("Renta"))


@pytest.mark.parametrize(("name", "mail"), [("renta", FIRST), ("RE renta", SECOND)])
def test_a_mail_that_is_edited_in_its_file_makes_a_new_version_of_its_thread(sources, files, name, mail):
    sources.add([files])
    (files / f"{name}.eml").write_bytes(replace(mail, said="Son 700.").eml())

    assert [one.what for one in sources.add([files]).changes] == ["replaced"]
    assert lines(sources, sources.get("Renta")) == [line.replace(mail.said, "Son 700.") for line in THREAD]


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.full) for seed in (1, 2))])
def test_after_any_changes_to_a_folder_pruning_leaves_each_of_its_mails_once(sources, folder, seed):
    draw, mails = random.Random(seed), [FIRST]
    for number in range(2, 7):
        earlier, time = draw.choice([None, *mails, *mails]), FIRST.time + dt.timedelta(hours=31 * number)
        subject = draw.choice(["Renta", "Renta", "Obra"])
        mails.append(Mail(str(number), "Pablo Rey", time, f"Punto {number}.", earlier, "gmail_es", subject))
    write(folder / "note.md", "Una nota.")
    held = {}
    for step in range(10):
        if held and draw.random() < 0.35:
            (name := draw.choice(sorted(held))).unlink()
            del held[name]
        else:
            some = draw.sample(mails, draw.choice([1, 1, 3]))
            held[name := folder / f"{step}.{'mbox' if some[1:] else 'eml'}"] = some
            name.write_bytes(mbox(some) if some[1:] else some[0].eml())
        for collection in ("one", "other"):
            sources.add([folder], collection, prune=True)

            pieces = [piece for one in sources.list(collection) for piece in sources.read(one.id)]
            own = [id for piece in pieces for id in piece.messages if id.endswith("@x")]
            assert sorted(own) == sorted({f"{mail.id}@x" for some in held.values() for mail in some})
