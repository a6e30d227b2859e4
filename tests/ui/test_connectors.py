"""The Connectors screen."""

from playwright.sync_api import expect

from tests.support.workspaces import write


def test_a_folder_is_connected_read_paused_and_removed(visitor, firm, tmp_path):
    write(tmp_path / "note.md", "# Parking\n\nThe garage closes at nine.")
    write(tmp_path / "<b>torn.json", "{")
    visitor.go("Connectors")
    if not visitor.main.get_by_label("Folder", exact=True).first.is_visible():
        visitor.unfold("Connect a folder")
    visitor.main.get_by_label("Folder", exact=True).first.fill(str(tmp_path))
    visitor.press("Connect the folder")

    expect(visitor.main).to_contain_text("Up to date")
    visitor.unfold("Could not be read: 1")
    expect(visitor.main).to_contain_text("<b>torn.json")
    visitor.press("Pause")
    expect(visitor.main).to_contain_text("Paused")
    visitor.settled().press("Remove")
    visitor.press("Yes, go ahead")
    expect(visitor.main).to_contain_text("No connectors yet")
    assert [one.title for one in firm.sources.remove(["Parking"])] == ["Parking"]
