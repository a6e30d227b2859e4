"""Which matter each mail goes to, and that no guess shows it to others."""

from unittest.mock import Mock

import pytest

from legajo.agenda import ItemEdit
from tests.support.mailboxes import mail
from tests.support.scripted_model import citing, scripted  # noqa: F401
from tests.support.workspaces import current_text, holders
from tools.errors import LegajoError, NotAllowed, NotFound
from tools.filing.moving import Mover
from tools.task import Filters

pytestmark = pytest.mark.usefixtures("quickly")

ASIDE = {"sender": "eva@firm.example"}
PLAN = {"plano.txt": b"El local mide 90 metros."}


def suggested(mailbox):
    return {one.subject: (one.suggested, one.reason) for one in mailbox.legajo.filing.waiting()[0]}


def waiting(mailbox, subject):
    return next(one.id for one in mailbox.legajo.filing.waiting()[0] if one.subject == subject)


def attachments(mailbox, matter):
    found = {one.id: one for one in mailbox.legajo.sources.list(matter)}
    return sorted(
        (found[one.attached_to].title, one.file) for one in found.values() if one.kind == "document"
    )


def test_a_reply_follows_its_thread_only_with_the_same_participants(ana, legajo):
    ana.gets(mail(1), folder="Clientes/Olmedo/2024")
    ana.gets(mail(2, answers=[1], sender="ana@firm.example", to="LUIS@olmedo.example"), folder="Sent")
    ana.connect(folders={"clientes/olmedo": "olmedo"}).sync()
    before = legajo.sources.list()

    aside = mail(3, "Entre nosotras: zaguanete.\n\n> Texto 2.", answers=[1, 2], files=PLAN, **ASIDE)
    hidden = mail(5, answers=[1, 2], bcc="eva@firm.example")
    ana.gets(aside, mail(4, answers=[1, 2, 3]), hidden, mail(6, answers=[1], subject="Otro tema")).sync()

    assert (ana.threads("olmedo"), ana.threads()) == ([[1, 2]], [[3, 4, 5], [6]])
    assert legajo.sources.list() == before
    assert "zaguanete" not in current_text(legajo)
    assert suggested(ana)["Asunto 1"] == ("olmedo", "thread")

    filed = ana.legajo.filing.file(waiting(ana, "Asunto 1"), "Olmedo")

    assert (filed.id, ana.threads("olmedo"), ana.threads()) == (before[0].id, [[1, 2, 3, 4, 5]], [[6]])
    assert attachments(ana, "olmedo") == [("Asunto 1", "plano.txt")]
    ana.gets(mail(7, answers=[1, 2, 3], **ASIDE)).sync()
    assert ana.threads("olmedo") == [[1, 2, 3, 4, 5, 7]]


def test_a_thread_that_came_as_a_file_is_followed_only_by_those_who_may_edit_it(ana, legajo):
    for number, matter in ((1, "olmedo"), (3, "soto")):
        legajo.sources.upload(f"{number}.eml", mail(number), matter, wait=False)
    legajo.accounts.grant("soto", "ana", "reader")

    ana.gets(mail(2, answers=[1]), mail(4, answers=[3])).connect().sync()

    assert (ana.threads("olmedo"), ana.threads("soto"), ana.threads()) == ([[1, 2]], [[3]], [[4]])
    assert suggested(ana) == {"Asunto 3": (None, None)}
    with pytest.raises(NotAllowed):
        ana.legajo.filing.file(waiting(ana, "Asunto 3"), "soto")


def test_mail_dragged_to_a_mapped_folder_is_filed_without_the_asides_of_its_thread(ana):
    ana.gets(mail(1, files=PLAN), mail(2, answers=[1]), mail(3, answers=[1, 2], **ASIDE), mail(4, files=PLAN))
    ana.connect().sync()
    alone = ana.legajo.sources.get("Asunto 4").id
    ana.takes_out(2, to="Olmedo")
    ana.takes_out(4, to="Soto")
    ana.sync()
    for folder in ("Olmedo", "Soto"):
        ana.legajo.mailboxes.map_folder(ana.id, folder, folder)

    assert ana.sync().updated == 3

    assert (ana.threads("olmedo"), ana.threads("soto"), ana.threads()) == ([[1, 2]], [[4]], [[3]])
    assert attachments(ana, "olmedo") == [("Asunto 1", "plano.txt")]
    assert attachments(ana, "soto") == [("Asunto 4", "plano.txt")]
    assert ana.legajo.sources.correct_as_typed(alone, collection="~ana").id == alone
    assert (ana.sync().updated, ana.threads()) == (0, [[3], [4]])


def test_rules_file_mail_unless_they_disagree_and_the_rest_is_only_suggested(ana, legajo):
    filing = ana.legajo.filing
    legajo.sources.upload("obra.txt", b"La licencia de la nave de Getafe caduca en mayo.", "soto", wait=False)
    filing.add_rule("correspondent", "@Olmedo.example", "olmedo")
    filing.add_rule("subject", "exp. 12", "soto")
    for text in ("firm.example", "luis"):
        with pytest.raises(LegajoError, match=r"your own address|Write an address"):
            filing.add_rule("correspondent", text, "soto")
    stranger = {"sender": "x@notolmedo.example"}
    ana.gets(
        mail(1, cc="perito@y.example"),
        mail(2, subject="EXP 12: plazo", sender="z@soto.example"),
        mail(3, subject="Exp. 12 y Olmedo"),
        mail(4, subject="Exp. 123", **stranger),
        mail(5, subject="EXP 12: plazo", answers=[2], **ASIDE),
        mail(6, subject="Honorarios", sender="perito@y.example"),
        mail(7, subject="Licencia de Getafe", **stranger),
    )

    ana.connect().sync()

    assert (ana.threads("olmedo"), ana.threads("soto")) == ([[1]], [[2]])
    found = suggested(ana)
    assert found["EXP 12: plazo"] == ("soto", "thread")
    assert found["Honorarios"] == ("olmedo", "correspondents")
    assert found["Licencia de Getafe"] == ("soto", "subject")
    assert (found["Exp. 123"], found["Exp. 12 y Olmedo"]) == ((None, None), ("soto", "rule"))

    filing.keep_private(waiting(ana, "Exp. 123"))
    filing.file(waiting(ana, "Honorarios"), "soto", ("correspondent", "perito@y.example"))
    ana.gets(mail(8, sender="perito@y.example")).sync()
    assert (ana.threads("soto"), filing.waiting(count=0)[1]) == ([[2], [6], [8]], 3)


def test_one_mail_in_two_mailboxes_is_private_to_each_and_once_in_a_matter(
    ana, new_mailbox, legajo, monkeypatch
):
    ben, first = new_mailbox("ben"), mail(1, "Sobre el zaguanete.", files=PLAN)
    for one in (ana, ben):
        one.gets(first, mail(9)).connect(prune=True).sync()
    with pytest.raises(NotFound):
        ben.legajo.filing.file(waiting(ana, "Asunto 1"), "olmedo")
    ana.legajo.filing.file(waiting(ana, "Asunto 1"), "olmedo")
    assert (ana.threads(), ben.threads()) == ([[9]], [[1], [9]])

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(Mover, "_erase_copies", Mock(side_effect=SystemExit))
        ben.legajo.filing.file(waiting(ben, "Asunto 1"), "olmedo")
    for one in (ana, ben):
        one.gets(mail(2, answers=[1])).sync()

    assert (ben.threads("olmedo"), len(ben.legajo.sources.list("~ben"))) == ([[1, 2]], 1)
    assert attachments(ben, "olmedo") == [("Asunto 1", "plano.txt")]
    ana.takes_out(1)
    assert (ana.sync().erased, ben.threads("olmedo")) == (0, [[1, 2]])
    ben.takes_out(1)
    assert (ben.sync().erased, ben.threads("olmedo")) == (1, [[2]])
    assert holders(legajo, "zaguanete") == set()


def test_a_colleagues_mailbox_does_not_bring_back_what_was_removed_from_a_matter(ana, new_mailbox):
    ana.gets(mail(1)).connect(collection="olmedo").sync()
    ana.legajo.sources.remove(["Asunto 1"])

    ben = new_mailbox("ben").gets(mail(1), mail(2)).connect(collection="olmedo")

    assert (ben.sync().added, ben.threads("olmedo"), ben.threads()) == (2, [[2]], [[1]])


@pytest.mark.parametrize("asides", [[], [3]], ids=["whole", "in part"])
def test_work_on_private_mail_is_kept_until_its_filed_copy_goes(ana, legajo, scripted, asides):  # noqa: F811
    user, said = ana.legajo, "El plazo del zaguanete vence el 20 de mayo de 2025."
    legajo.sources.upload("1.eml", mail(1, to="eva@firm.example"), "olmedo", wait=False)
    ana.gets(mail(2, said, answers=[1]), *(mail(one, answers=[1, 2], **ASIDE) for one in asides))
    ana.connect().sync()
    draft = user.drafts.new("Estimado Luis:", thread="t").id
    scripted.say(citing("<draft>Estimado Luis:\n\nEl plazo vence el 20 de mayo [zaguanete].</draft>"))
    user.chat.ask("Añade el plazo del zaguanete a la carta", thread="t")
    scripted.say(citing("Vence el 20 de mayo [zaguanete]."))
    turn = user.chat.ask("¿Cuándo vence el plazo del zaguanete?", filters=Filters(collections=["~ana"])).turn
    user.agenda.edit(user.agenda.list("~ana")[0].id, ItemEdit(what="Plazo del zaguanete"))

    ana.takes_out(2, to="Olmedo")
    ana.sync()
    user.mailboxes.map_folder(ana.id, "Olmedo", "olmedo")
    ana.sync()

    assert (ana.threads("olmedo"), ana.threads()) == ([[1, 2]], [asides] if asides else [])
    [cited], text = user.threads.turn(turn).result.evidence, user.drafts.get(draft).current.text
    assert "20 de mayo" in text and user.sources.get(cited.source)
    edited = [(one.what, one.collection) for one in user.agenda.list() if one.edited_by]
    assert edited == [("Plazo del zaguanete", "~ana" if asides else "olmedo")]
    if not asides:
        assert cited.collection == "olmedo"
        assert any(said in one.text for one in user.sources.around(cited.fragment))
        assert len(user.agenda.list()) == 1

    legajo.sources.remove([one.id for one in legajo.sources.list("olmedo")])

    assert user.drafts.get(draft).current.text == "Estimado Luis:"
    assert holders(legajo, "zaguanete") == set()


def test_an_earlier_answer_names_the_matter_that_its_mail_was_moved_to(ana):
    ana.gets(mail(1, "El zaguanete mide 9 metros.")).connect().sync()
    turn = ana.legajo.chat.ask("¿Cuánto mide el zaguanete?", agent="rag").turn

    ana.legajo.filing.file(waiting(ana, "Asunto 1"), "olmedo")

    assert [piece.collection for piece in ana.legajo.threads.turn(turn).result.evidence] == ["olmedo"]
