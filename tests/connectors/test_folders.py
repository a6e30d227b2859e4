"""Keeping in step with a folder."""

import io
import os
import shutil
import zipfile

import pytest

from tests.support.files import email
from tests.support.folders import FEES, MEALS, RENT, drive, postgres, settings
from tests.support.workspaces import current_text, holders, write
from tools.connectors.folders import intake, kind, listing
from tools.errors import LegajoError

__all__ = ["drive", "postgres", "settings"]
BOTH = {"lease.md": RENT, "policy.md": MEALS}


def archive(**members):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as zipped:
        for name, text in members.items():
            zipped.writestr(f"{name}.md", text)
    return packed.getvalue()


def test_new_and_edited_files_are_read_and_the_rest_is_not_opened(drive, legajo, monkeypatch):
    passing = {"~$lease.docx": "x", "fees.md.crdownload": FEES, ".tmp.drivedownload/fees.md": FEES}
    assert drive.connect(BOTH | passing).added == 2
    opened, contents = [], intake.contents
    monkeypatch.setattr(intake, "contents", lambda path: opened.append(path.name) or contents(path))

    write(drive / "lease.md", RENT.replace("900", "1950"))

    assert (drive.sync().updated, drive.sync().updated, opened) == (1, 0, ["lease.md"])
    assert "1950" in current_text(legajo)
    assert (legajo.connectors.get("drive").state, legajo.connectors.get("drive").items) == ("current", 2)


def test_a_file_is_read_only_once_it_has_stopped_changing(drive, legajo, monkeypatch):
    parts = iter(RENT.partition("900")[1:])

    def go_on_writing(*_):
        with (drive / "lease.md").open("a") as file:
            file.write(next(parts, ""))

    monkeypatch.setattr(kind, "_wait", go_on_writing)
    drive.connect({"lease.md": RENT.partition("900")[0]})

    assert "zanzibar" in current_text(legajo)
    assert len(legajo.sources.versions(legajo.sources.get("Lease").id)) == 1


def test_a_vanished_file_is_marked_missing_until_it_returns_or_is_pruned(drive, legajo):
    drive.connect(BOTH)
    (drive / "lease.md").unlink()
    assert (drive.sync().missing, drive.titles()) == (1, ["Lease*", "Travel policy"])
    write(drive / "lease.md", RENT)
    assert (drive.sync().added, drive.titles()) == (0, ["Lease", "Travel policy"])
    (drive / "lease.md").unlink()
    drive.sync()

    legajo.connectors.change("drive", prune=True)

    assert (drive.sync().erased, drive.titles()) == (1, ["Travel policy"])
    assert holders(legajo, "zanzibar") | holders(legajo, "lease.md") == set()
    write(drive / "lease.md", RENT)
    assert drive.sync().added == 1


def test_a_missing_or_emptied_drive_erases_nothing(drive, legajo):
    drive.connect(BOTH, prune=True)
    away = drive.path.rename(drive.path.with_name("away"))
    assert "cannot be opened" in drive.sync().failure
    drive.path.mkdir()
    assert "none of its files" in drive.sync().failure
    write(drive / "stray.md", FEES)
    drive.sync(), drive.sync()
    assert drive.titles() == ["Fees", "Lease*", "Travel policy*"]

    shutil.copytree(away, drive.path, dirs_exist_ok=True)

    assert (drive.sync().failure, drive.titles()) == (None, ["Fees", "Lease", "Travel policy"])


def test_a_lost_subfolder_or_a_file_that_went_online_erases_nothing(drive):
    drive.connect({"a/lease.md": RENT, "b/policy.md": MEALS, "fees.md": FEES, "x.md": "Stays."}, prune=True)
    shutil.rmtree(drive / "a")
    (drive / "b/policy.md").unlink()
    (drive / "fees.md").rename(drive / ".fees.md.icloud")
    write(drive / "x.md", "")

    assert (drive.sync().erased, drive.titles()) == (0, ["Fees", "Lease*", "Travel policy*", "x.md"])


def test_an_online_only_file_is_listed_and_not_downloaded(drive, legajo, monkeypatch):
    drive.connect({"lease.md": RENT}, prune=True)
    write(drive / "policy.md", MEALS)
    with monkeypatch.context() as patched:
        look_at = listing.look_at
        online = lambda path: (seen := look_at(path))._replace(stamp=seen.stamp + listing.ONLINE)  # noqa: E731
        for module in (listing, intake):
            patched.setattr(module, "look_at", online)
        (failed,) = drive.sync().failed
    assert ("policy.md is only online" in failed.reason, drive.titles()) == (True, ["Lease"])
    assert drive.sync().added == 1


def test_a_rename_or_a_move_keeps_the_source_and_a_users_choice_of_collection(drive, legajo):
    drive.connect(
        {"acme/lease.md": RENT, "acme/policy.md": MEALS, "acme/x.md": FEES}, per_folder=True, prune=True
    )
    lease, policy = legajo.sources.get("Lease").id, legajo.sources.get("Travel policy").id
    legajo.sources.correct_as_typed(policy, collection="staff")
    (drive / "beta").mkdir()
    (drive / "acme/lease.md").rename(drive / "beta/signed.md")
    (drive / "acme/policy.md").rename(drive / "beta/policy.md")
    drive.sync()
    write(drive / "beta/policy.md", MEALS.replace("40", "145"))
    drive.sync()

    found = {one.id: (one.collection, one.file, one.missing) for one in legajo.sources.list()}
    assert (found[lease], found[policy]) == (("beta", "signed.md", False), ("staff", "policy.md", False))
    assert (len(found), "145" in current_text(legajo)) == (3, True)


def test_losing_one_of_two_copies_erases_nothing(drive, legajo):
    legajo.sources.upload("mine.md", MEALS.encode())
    drive.connect(BOTH | {"lease (1).md": RENT, "fees.md": FEES}, prune=True)
    (drive / "lease.md").unlink()
    (drive / "policy.md").unlink()

    assert (drive.sync().erased, drive.titles()) == (0, ["Fees", "Lease", "Travel policy"])
    (drive / "lease (1).md").unlink()
    assert (drive.sync().erased, drive.titles()) == (1, ["Fees", "Travel policy"])


def test_what_a_user_removed_stays_out_until_it_is_added_by_hand(drive, legajo):
    drive.connect(BOTH)
    legajo.sources.remove(["Lease"])
    os.utime(drive / "lease.md", (1, 1))
    drive.sync()
    write(drive / "lease.md", f"{RENT}\nAmended.")
    drive.sync()
    (drive / "lease.md").rename(away := drive.path.with_name("away.md"))
    drive.sync()
    assert holders(legajo, "zanzibar") == set()
    away.rename(drive / "old.md")
    drive.sync()
    assert drive.titles() == ["Travel policy"]

    legajo.sources.add([drive / "old.md"])
    write(drive / "old.md", RENT.replace("900", "1950"))

    assert (drive.sync().updated, "1950" in current_text(legajo)) == (1, True)


def test_an_archives_members_are_removed_missed_and_pruned_one_by_one(drive, legajo):
    drive.connect({"all.zip": archive(lease=RENT, policy=MEALS, fees=FEES)})
    legajo.sources.remove(["Lease"])
    write(drive / "all.zip", archive(lease=RENT, policy=MEALS))
    drive.sync()
    assert drive.titles() == ["Fees*", "Travel policy"]

    legajo.connectors.change("drive", prune=True)

    assert (drive.sync().erased, drive.titles()) == (1, ["Travel policy"])


def test_a_thread_loses_only_the_mail_whose_file_is_gone(drive, legajo):
    first = email("We offer zanzibar.", message_id="<a@x>", date="Mon, 3 Mar 2025 10:00:00 +0000")
    reply = email(
        "We refuse.", message_id="<b@x>", date="Tue, 4 Mar 2025 10:00:00 +0000", in_reply_to="<a@x>"
    )
    drive.connect({"1.eml": first, "2.eml": reply, "fees.md": FEES}, prune=True)
    (drive / "1.eml").unlink()

    assert (drive.sync().erased, drive.sync().erased, drive.titles()) == (1, 0, ["Fees", "Renta"])
    assert ("zanzibar" in current_text(legajo), "We refuse" in current_text(legajo)) == (False, True)


def test_an_unreadable_file_is_listed_and_tried_again_only_when_it_changes(drive, legajo):
    assert len(drive.connect({"notes.json": "{", "lease.md": RENT}).failed) == 1
    assert (drive.sync().failed, drive.sync().failure) == ([], None)
    assert [one.path for one in legajo.connectors.get("drive").failed] == [str(drive / "notes.json")]

    write(drive / "notes.json", '[{"speaker": "Ana", "text": "We sign on Monday."}]')

    assert (drive.sync().added, legajo.connectors.get("drive").failed) == (1, [])


def test_neither_a_link_nor_the_workspace_is_read(drive, legajo, tmp_path, tmp_path_factory):
    outside = write(tmp_path_factory.mktemp("outside") / "fees.md", FEES)
    (drive / "fees.md").symlink_to(outside)
    (drive / "more").symlink_to(outside.parent)
    write(legajo.folder / "policy.md", MEALS)
    write(drive / "lease.md", RENT)

    legajo.connectors.add_folder(tmp_path, name="all")

    assert (drive.sync().failed, drive.titles()) == ([], ["Lease"])
    for path, why in {legajo.folder: "workspace's own", drive.path: "overlaps", tmp_path: "already"}.items():
        with pytest.raises(LegajoError, match=why):
            legajo.connectors.add_folder(path)
    for path in ("", outside, "a\0b", "~nobody-at-all"):
        with pytest.raises(LegajoError, match="not a folder"):
            legajo.connectors.add_folder(path)


def test_a_restore_neither_erases_nor_doubles_nor_revives(drive, legajo, tmp_path):
    drive.connect(BOTH | {"old.md": "Pruned, and put back."}, prune=True)
    legajo.backups.create(saved := tmp_path / "saved.zip")
    (drive / "old.md").unlink()
    drive.sync()
    for name, text in {"old.md": "Pruned, and put back.", "fees.md": FEES, "pay.md": "Salaries."}.items():
        write(drive / name, text)
    drive.sync()
    legajo.sources.remove(["Fees", "Lease"])
    legajo.sources.correct_as_typed("pay.md", collection="partners")

    restored = legajo.backups.restore(saved, replace=True)
    (drive / "policy.md").unlink()
    drive.sync()

    assert drive.titles() == ["Travel policy*", "old.md", "pay.md"]
    assert legajo.sources.get("pay.md").collection == "partners"
    assert any("no longer prunes" in one.text for one in restored.held_back)
