"""Drafts are reached by erasure, lost access and restores, on both engines."""

import pytest

from tests.library.conftest import postgres, settings
from tests.support.scripted_model import citing
from tests.support.workspaces import holders

__all__ = ["postgres", "settings"]

WRITTEN = (
    "<draft>My opening.\n\nThe rent is 900 euros [rent is 900]. She spoke between us of zanzibar.</draft>"
)


@pytest.fixture
def ana(legajo, sources, scripted):
    """Her draft has a version by hand, one by a model that saw the whole matter, and another by hand."""
    legajo.accounts.add_user("ana")
    legajo.accounts.grant("olmedo", "ana", "reader")
    ana = legajo.as_user("ana")
    draft = ana.drafts.new("My opening.", thread="t")
    scripted.say(citing(WRITTEN))
    ana.chat.ask("Add the Olmedo rent to the letter", thread="t")
    text = ana.drafts.get(draft.id).current.text.replace("She spoke", "Marta spoke")
    ana.drafts.edit(draft.id, f"{text}\n\nCall me on Friday.", base=2)
    return ana


def texts(user):
    return [version.text for draft in user.drafts.list() for version in draft.versions]


def test_erasing_cuts_down_what_only_saw_a_source_and_erases_what_cites_it(legajo, sources, ana):
    legajo.sources.remove([sources["floor"]])

    assert texts(ana)[-1] == "My opening.\n\nThe rent is 900 euros [1].\n\nCall me on Friday."
    assert holders(legajo, "zanzibar") == set()

    legajo.sources.remove([sources["lease"]])

    assert (texts(ana), holders(legajo, "900 euros")) == (["My opening."], set())


def test_losing_access_withholds_versions_until_it_is_back(legajo, ana):
    whole = texts(ana)

    legajo.accounts.grant("olmedo", "ana", None)
    assert texts(ana) == ["My opening."]

    legajo.accounts.grant("olmedo", "ana", "reader")
    assert texts(ana) == whole


def test_a_deleted_draft_stays_deleted_after_a_restore(legajo, tmp_path):
    kept, gone = legajo.drafts.new("Kept."), legajo.drafts.new("About zanzibar.")
    legajo.backups.create(tmp_path / "saved.zip")
    legajo.drafts.delete(gone.id)

    legajo.backups.restore(tmp_path / "saved.zip", replace=True)

    assert ([one.id for one in legajo.drafts.list()], holders(legajo, "zanzibar")) == ([kept.id], set())
