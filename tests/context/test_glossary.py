"""Packs can be switched off, and editing the glossary loses none of the firm's entries."""

import pytest

from tools.context.question.glossary import Glossary, expansions, packs
from tools.language.words import phrase_of
from tools.storage.tables.workspace import preferences

OWN = "burofax, certified letter"
FINANCE, LEGAL, QUALITY = packs().values()


def leads(legajo, text):
    return [phrase for _, found in expansions(text, legajo.configuration.get(Glossary)) for phrase in found]


@pytest.mark.parametrize(("pack", "term"), [("finance", "EBIT"), ("legal", "tenant"), ("quality", "CAPA")])
def test_a_pack_is_on_until_it_is_switched_off(legajo, pack, term):
    legajo.configuration.change("glossary.own", f"{OWN}; nave, shed")
    assert leads(legajo, term)

    legajo.configuration.change(f"glossary.{pack}", "false")
    assert (leads(legajo, term), leads(legajo, "nave")) == ([], [phrase_of("shed")])

    legajo.configuration.change(f"glossary.{pack}", None)
    assert leads(legajo, term)


@pytest.mark.parametrize(
    "entries",
    [[], [OWN], [*FINANCE, *LEGAL, *QUALITY, OWN], [*FINANCE[1:], OWN, *QUALITY, f"{FINANCE[0]}, balance"]],
    ids=["none", "only its own", "all and its own", "some"],
)
def test_a_glossary_stored_as_one_list_keeps_its_meaning(legajo, entries):
    with legajo.services.workspace.write() as db:
        db.execute(preferences.insert(), {"section": "glossary", "values": {"entries": entries}})
    assert sorted(legajo.configuration.get(Glossary).entries) == sorted(entries)

    legajo.configuration.change("glossary.finance", "false")

    assert {*legajo.configuration.get(Glossary).entries} == {*entries} - {*FINANCE}


def test_restoring_the_standard_entries_keeps_the_firms_own(legajo):
    legajo.configuration.edit_glossary({"own": ("", f" {OWN} \n"), "legal": (LEGAL[0], "")}, finance=False)

    assert legajo.configuration.restore_glossary().entries == [OWN, *FINANCE, *LEGAL, *QUALITY]


def test_an_entry_of_the_firms_own_outlasts_a_pack_that_has_it_too(legajo):
    legajo.configuration.edit_glossary({"own": ("", FINANCE[0])}, finance=False)

    assert leads(legajo, "balance sheet")


def test_two_people_who_edit_at_once_both_keep_their_changes(legajo):
    edit, shown = legajo.configuration.edit_glossary, "\n".join(QUALITY)
    edit({"own": ("", "old, viejo")})
    edit({"own": ("old, viejo", OWN), "quality": (shown, "\n".join(QUALITY[1:]))}, legal=False)

    both = edit(
        {"own": ("old, viejo", "old, viejo\nnave, shed"), "quality": (shown, "\n".join(QUALITY[:-1]))}
    )

    assert both.entries == ["nave, shed", OWN, *FINANCE, *QUALITY[1:-1]]


def test_an_entry_for_a_standard_term_counts_beside_the_standard_one():
    ((_, found),) = expansions("revenue", Glossary(own=["revenue, honorarios"]))

    assert {phrase_of("honorarios"), phrase_of("net sales")} <= {*found}
