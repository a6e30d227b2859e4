"""A source's versions, and connected folders, through the API."""

import time

SUPPLY = "# Supply\n\nThe price is 5 euros a tonne."


def test_a_version_is_uploaded_read_and_restored(ana):
    [source] = ana.upload("supply.md", SUPPLY, collection="OLMEDO").json()["sources"]
    # Larger than the body of any request but an upload.
    dearer = SUPPLY.replace("5", "6") + "\n" * 1_100_000
    path = f"/sources/{source}/versions"

    [change] = ana.http.post(path, files={"file": ("dearer.txt", dearer)}).json()["changes"]

    assert (change["what"], change["title"], change["collection"]) == ("replaced", "Supply", "olmedo")
    assert [(one["file"], one["current"]) for one in ana.http.get(path).json()] == [
        ("supply.md", False),
        ("dearer.txt", True),
    ]
    assert "5 euros" in ana.http.get(f"{path}/1").json()[0]["text"]
    assert ana.http.get(f"/sources/{source}/original?version=1").text == SUPPLY
    assert ana.http.post(f"{path}/1/restore").json()["number"] == 3
    assert ana.http.get(f"/sources/{source}/original").text == SUPPLY
    assert [ana.http.get(f"{path}/{bad}").status_code for bad in (9, 10**30, "last")] == [404, 404, 422]
    assert ana.http.post(path, files={"file": ("torn.pdf", "%PDF")}).status_code == 422


def test_replacing_one_of_two_namesakes_is_refused(ana):
    for text in ("The rent is 900 euros.", "The price is 5 euros."):
        ana.upload("contract.md", text, collection="olmedo")

    reply = ana.upload("contract.md", "The price is 6 euros.", collection="olmedo", replace=True)

    assert (reply.status_code, "contract (2).md" in reply.json()["detail"]) == (422, True)


def test_only_editors_change_versions_and_only_readers_see_them(office, ben):
    for title, read, changed in (("Travel policy", 200, 403), ("Lease of the Olmedo warehouse", 404, 404)):
        path = f"/sources/{office.admin.sources.get(title).id}/versions"

        assert {ben.http.get(one).status_code for one in (path, f"{path}/1")} == {read}
        assert ben.http.post(path, files={"file": ("new.md", SUPPLY)}).status_code == changed
        assert ben.http.post(f"{path}/1/restore").status_code == changed


def test_only_an_administrator_connects_a_folder_and_the_server_reads_it(office, ana, ben, tmp_path):
    (tmp_path / "supply.md").write_text(SUPPLY.replace("Supply", "Gravel"))
    office.admin.accounts.update_user(ben.name, admin=True)
    asked = {"path": str(tmp_path), "name": "drive", "collection": "gravel"}
    assert ana.http.post("/connectors/folder", json=asked).status_code == 403
    assert ben.http.post("/connectors/folder", json=asked).json()["state"] == "new"
    assert ben.http.post("/connectors/drive/sync").status_code == 202

    give_up = time.monotonic() + 120
    while not ben.http.get("/connectors/drive").json()["last_run"] and time.monotonic() < give_up:
        time.sleep(0.2)

    assert [one.title for one in office.admin.sources.list("gravel")] == ["Gravel"]
    assert (ana.http.get("/connectors").json(), ana.http.delete("/connectors/drive").status_code) == ([], 404)
    assert ben.http.patch("/connectors/drive", json={"paused": True}).json()["state"] == "paused"
    assert (ben.http.delete("/connectors/drive").status_code, ben.http.get("/connectors").json()) == (204, [])
