"""Keeping in step with a mailbox on a real Dovecot."""

import socket
import threading

import pytest
from imapclient import IMAPClient

from legajo.connectors import runner
from tests.support.mailboxes import mail
from tests.support.workspaces import holders
from tools.connectors import runner as running
from tools.mailbox import fetching, kind

pytestmark = pytest.mark.usefixtures("quickly")


@pytest.fixture
def downloads(monkeypatch):
    """The UIDs of each request for bodies. Set `breaks` to cut the connection at some."""
    fetch = IMAPClient.fetch

    class Downloads(list):
        breaks = staticmethod(lambda uids: False)

    def watched(client, uids, parts):
        if "BODY.PEEK[]" in parts:
            asked.append(uids)
            if asked.breaks(uids):
                client.socket().shutdown(socket.SHUT_RDWR)
        return fetch(client, uids, parts)

    asked = Downloads()
    monkeypatch.setattr(IMAPClient, "fetch", watched)
    return asked


def test_each_mail_comes_once_but_for_the_bin_spam_and_drafts_and_stays_unread(ana, legajo, downloads):
    ana.gets(mail(1), mail(3, answers=[1, 2])).gets(mail(2, answers=[1]), folder="Sent")
    ana.gets(mail(1), mail(4), folder="Todos").gets(mail(9), folder="Personal")
    for number, folder in enumerate(["Papelera", "Papelera/Viejo", "Spam", "Borradores"], 5):
        ana.gets(mail(number), folder=folder)

    assert ana.connect(skip=["personal"]).sync().added == 4

    assert (ana.threads(), ana.state.items, ana.state.state) == ([[1, 2, 3], [4]], 4, "current")
    assert (ana.sync().added, sum(map(len, downloads))) == (0, 4)
    assert legajo.sources.list() == []
    with ana.server.client(ana.user) as client:
        assert client.folder_status("INBOX", ["UNSEEN", "RECENT"]) == {b"UNSEEN": 2, b"RECENT": 2}


def test_the_newest_mail_comes_first_and_new_mail_passes_the_backlog(ana, services, monkeypatch):
    monkeypatch.setattr(running, "SLICE_SECONDS", 0)
    ana.gets(mail(5), mail(2)).gets(mail(6), mail(3), folder="Sent").connect()

    def after_a_slice():
        services.connectors.make_due(ana.legajo.scope, ana.id)
        runner(services).work(threading.Event())
        return ana.threads()

    assert (after_a_slice(), after_a_slice(), ana.state.waiting) == ([[6]], [[5], [6]], 2)
    ana.gets(mail(1))
    assert after_a_slice() == [[1], [5], [6]]


def test_renumbered_or_moved_mail_is_not_downloaded_doubled_or_erased(ana, downloads):
    ana.gets(mail(1), mail(2), b"Subject: Sin id\n\nHola").connect(prune=True).sync()
    before = ana.legajo.sources.list()

    ana.renumber()
    ana.takes_out(2, to="Archivo")
    synced = ana.sync()

    assert (synced.added, synced.missing, synced.erased, len(downloads)) == (0, 0, 0, 1)
    assert ana.legajo.sources.list() == before


def test_a_dropped_connection_is_made_again_and_no_bad_mail_blocks_the_rest(ana, downloads, monkeypatch):
    monkeypatch.setattr(fetching, "LARGEST_MEGABYTES", 0.01)
    monkeypatch.setattr(kind, "PAUSE_SECONDS", 0)
    downloads.breaks = lambda uids: 1 in uids
    ana.gets(mail(5), mail(2), mail(3, "x " * 9000), b"X-Nothing: 1\n\nno mail").connect()

    assert ana.sync().added == 1

    reasons = " ".join(failure.reason for failure in ana.state.failed)
    assert all(why in reasons for why in ("did not hand over mail 1", "Asunto 3.eml is over", "not an email"))
    assert (ana.threads(), ana.state.state, ana.sync().failed) == ([[2]], "current", [])


def test_mail_that_goes_is_marked_and_only_pruning_erases_it(ana, legajo):
    files = {"plano.txt": b"La xilografia mide dos metros."}
    ana.gets(mail(1), mail(2, "Sobre el zaguanete.", answers=[1]), mail(3, files=files), mail(4))
    ana.gets(mail(5), folder="Vaciada").gets(mail(6), folder="Borrada").connect().sync()
    ana.takes_out(2)
    ana.takes_out(3, to="Papelera")
    ana.takes_out(5, "Vaciada")
    with ana.server.client(ana.user) as client:
        client.delete_folder("Borrada")

    assert ana.sync().missing == ana.state.missing == 4
    missing = sorted(one.title for one in ana.legajo.sources.list() if one.missing)
    assert missing == ["Asunto 3", "Asunto 5", "Asunto 6"]

    ana.legajo.connectors.change(ana.id, prune=True)
    assert (ana.sync().erased, ana.threads()) == (2, [[1], [4], [5], [6]])
    assert holders(legajo, "zaguanete") == holders(legajo, "xilografia") == set()

    ana.takes_out(3, "Papelera", to="INBOX")
    assert ana.sync().added == 1


def test_what_a_user_removed_leaves_no_trace_and_never_comes_back(ana, legajo):
    ana.gets(mail(1, subject="Zaguanete", sender="xilo@secreto.example"), mail(2)).connect().sync()
    ana.legajo.sources.remove(["Zaguanete"])
    assert holders(legajo, "zaguanete") == holders(legajo, "secreto.example") == set()

    ana.renumber()
    ana.takes_out(1, to="Archivo")
    ana.sync()
    ana.legajo.connectors.remove(ana.id)

    assert (ana.connect().sync().added, ana.threads()) == (0, [[2]])


def test_a_restore_neither_revives_removed_mail_nor_loses_filed_mail(ana, legajo, tmp_path):
    ana.gets(mail(1), folder="Olmedo").gets(mail(2, answers=[1], cc="otro@x.example"))
    ana.connect(folders={"Olmedo": "olmedo"}).sync()
    rule = ana.legajo.filing.add_rule("subject", "Asunto 4", "soto")
    legajo.backups.create(tmp_path / "copy.legajo")
    ana.legajo.filing.remove_rule(rule.id)
    ana.legajo.filing.file(ana.legajo.filing.waiting()[0][0].id, "olmedo")
    ana.gets(mail(3), mail(4)).sync()
    ana.legajo.sources.remove(["Asunto 3"])

    legajo.backups.restore(tmp_path / "copy.legajo", replace=True)
    ana.sync()

    assert (ana.threads(), ana.threads("olmedo")) == ([[2], [4]], [[1]])
