"""Review tables over HTTP."""

from evals.benchmarks.review import lease


def test_a_table_is_made_filled_exported_and_deleted_by_its_owner_alone(ana, ben):
    source = ana.upload("lease.md", lease(0), collection="olmedo").json()["sources"][0]
    made = ana.http.post("/reviews", json={"columns": ["rent"], "sources": [source]}).json()
    path = f"/reviews/{made['id']}"
    assert ana.http.patch(path, json={"columns": ["deposit"]}).json()["cells"] == 2
    assert ana.http.get(f"{path}/cost").json()["documents"] == 1

    (row,) = ana.http.post(f"{path}/fill").json()["rows"]

    assert "5000 euros" in row["cells"][1]["evidence"][0]["text"]
    assert ana.http.get(f"{path}/export").content.startswith(b"PK")
    assert ana.http.post(f"{path}/stop").json() == {"stopped": False}
    assert (ben.http.get(path).status_code, ben.http.get("/reviews").json()) == (404, [])
    assert ana.http.post("/reviews", json={"collection": "olmedo"}).status_code == 422
    assert (ana.http.delete(path).status_code, ana.http.get("/reviews").json()) == (204, [])
