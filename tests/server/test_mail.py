"""Mailboxes and filing over HTTP."""


def test_a_member_keeps_rules_of_their_own_and_reads_no_variable_of_the_server(ana, ben):
    asked = {"kind": "correspondent", "text": "olmedo.example", "collection": "olmedo"}
    rule = ana.http.post("/filing/rules", json=asked).json()
    assert (ana.http.get("/filing/rules").json(), ben.http.get("/filing/rules").json()) == ([rule], [])
    assert ben.http.post("/filing/rules", json=asked).status_code == 403
    assert [one.http.delete(f"/filing/rules/{rule['id']}").status_code for one in (ben, ana)] == [404, 204]
    assert ana.http.get("/filing").json() == {"threads": [], "total": 0}
    assert ana.http.post("/filing/none", json={"collection": "olmedo"}).status_code == 404

    refused = ana.http.post("/connectors/imap", json={"url": "imap://ana:${UNSET_IN_TESTS}@127.0.0.1"})
    assert (refused.status_code, ana.http.get("/connectors").json()) == (403, [])
