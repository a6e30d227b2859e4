"""What is typed in the glossary and the settings is neither lost nor taken for saved."""

from playwright.sync_api import expect

from tools.context.question.glossary import Glossary, packs
from tools.storage.preferences import Region

OWN = "burofax, certified letter"


def test_the_glossary_keeps_typed_text_and_restoring_keeps_the_firms_entries(visitor, firm):
    firm.configuration.set(Glossary(legal=False, own=[OWN]))
    entries = visitor.go("Settings", "Glossary").page.get_by_label("Your own entries", exact=True)
    entries.fill(f"{OWN}\nnave, shed")
    visitor.tab("Memory")
    firm.configuration.set(Glossary(legal=False, own=[OWN, "fianza, deposit"]))
    visitor.settled().tab("Glossary")
    expect(entries).to_have_value(f"{OWN}\nnave, shed")

    visitor.settled().press("Restore the standard entries")

    expect(visitor.page.get_by_text("of your own that were kept: 3")).to_be_visible()
    assert firm.configuration.get(Glossary).entries == [
        OWN,
        "nave, shed",
        "fianza, deposit",
        *Glossary().entries,
    ]
    firm.configuration.set(Glossary())


def test_a_pack_is_switched_off_and_an_entry_of_another_is_changed(visitor, firm):
    first, *rest = packs()["quality"]
    visitor.go("Settings", "Glossary").main.get_by_text("Finance", exact=True).click()
    visitor.unfold("4 of 4 entries")
    visitor.fill("Entries: Quality", "\n".join([f"{first}, NC", *rest]))

    visitor.press("Save")

    expect(visitor.main).to_contain_text("3 of 4 entries")
    expect(visitor.page.get_by_label("Your own entries", exact=True)).to_have_value(f"{first}, NC")
    assert firm.configuration.get(Glossary).entries == [f"{first}, NC", *packs()["legal"], *rest]
    firm.configuration.set(Glossary())


def test_a_setting_outlasts_a_refusal_and_a_tab_and_undoes_nobody_elses(visitor, firm):
    zone = visitor.go("Settings", "Workspace").page.get_by_label("Time zone", exact=True)
    zone.fill("Europe/Madird")
    visitor.press("Save", visitor.main, first=True)
    expect(visitor.main.get_by_role("alert")).to_contain_text("not a time zone")
    visitor.tab("Memory")
    visitor.settled().tab("Workspace")
    expect(zone).to_have_value("Europe/Madird")
    expect(visitor.main).to_contain_text("Not saved yet")

    visitor.settled().press("Discard")
    expect(visitor.main).not_to_contain_text("Not saved yet")
    visitor.settled()
    expect(zone).to_have_value("UTC")
    zone.fill("Europe/Madrid")
    firm.configuration.update(Region, holidays="ES-MD")
    visitor.press("Save", visitor.main, first=True)

    expect(visitor.main.locator("input[value='ES-MD']")).to_be_visible()
    assert firm.configuration.get(Region) == Region(time_zone="Europe/Madrid", holidays="ES-MD")
    visitor.settled().press("Restore the defaults", visitor.main, first=True)
    expect(visitor.page.get_by_text("This loses what was chosen for:").first).to_contain_text(
        "Public holidays"
    )
    visitor.page.keyboard.press("Escape")
    assert firm.configuration.get(Region).holidays == "ES-MD"
    firm.configuration.set(Region())
