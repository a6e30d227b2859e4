"""What a program can count on, through `langgraph-sdk`, HTTP and MCP. One server serves the whole file."""

import json
import re
import sqlite3
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx
import pytest
from sqlalchemy import inspect, update

from legajo.agenda import ItemEdit
from legajo.configuration import ServerLimits
from tests.support.mcp_client import assistant_of
from tests.support.office import RENT, TAKE_LEAVE, files_holding
from tests.support.scripted_model import Reply, ScriptedModel, name_model
from tools.models.choice import ModelSettings
from tools.storage.server_copies import aegra_runs

pytestmark = pytest.mark.timeout(900)


def asking(text, **more):
    return {"messages": [{"role": "user", "content": text}], **more}


@pytest.fixture
def model(office):
    with ScriptedModel(otherwise="The rent is 900 euros [1].") as server:
        name_model(office.admin.services, server)
        yield server
    office.admin.configuration.set(ModelSettings())


def everything_shown(person, thread):
    """All that the server will say of a thread."""
    sdk = person.sdk
    runs = sdk.runs.list(thread)
    joined = [sdk.runs.join(thread, run["run_id"]) for run in runs]
    views = [sdk.threads.search(), sdk.threads.get(thread), sdk.threads.get_state(thread)]
    return str([views, runs, joined, sdk.threads.get_history(thread)])


def test_a_thread_is_answered_with_the_messages_and_the_result(ana):
    thread = ana.thread()

    output = ana.say(thread, RENT)

    assert output.keys() == {"messages", "result"}
    assert "900" in output["messages"][-1]["content"]
    assert output["result"]["evidence"][0]["collection"] == "olmedo"
    assert ana.sdk.threads.get_state(thread)["values"]["result"] == output["result"]


def test_a_reader_queries_a_database_but_publishes_no_query(ana, ben):
    question = "How many findings are there in all?"
    ben.direct.databases.save("quality", question, "SELECT count(*) FROM findings")

    assert ben.say(ben.thread(), question, agent="sql")["result"]["sql"]["rows"] == [[2]]
    assert len(ana.direct.databases.queries()) == len(ben.direct.databases.queries()) - 1


def test_a_failed_run_says_why(office, ana):
    thread = ana.thread(metadata={"collection": "olmedo"})
    office.admin.accounts.grant("olmedo", ana.name, None)

    with pytest.raises(Exception, match="pinned to olmedo"):
        ana.say(thread, RENT)


def test_an_answer_can_be_stopped(ana, model):
    asked, stopped = threading.Event(), threading.Event()
    model.otherwise = lambda _: (asked.set(), stopped.wait(120), "The rent is 900 euros [1].")[-1]
    thread = ana.thread()
    run = ana.sdk.runs.create(thread, "legajo", input=asking(RENT, agent="rag"))
    asked.wait(120)

    assert ana.http.post(f"/threads/{thread}/stop").json() == {"stopped": True}
    threading.Timer(2, stopped.set).start()

    assert "Stopped" in ana.sdk.runs.join(thread, run["run_id"])["result"]["answer"]


def test_tokens_and_trace_events_are_streamed(ana, model):
    stream = ana.sdk.runs.stream(
        ana.thread(), "legajo", input=asking(RENT, agent="rag"), stream_mode="custom"
    )
    events = [part.data for part in stream if part.event == "custom"]

    tokens = [event["text"] for event in events if event["kind"] == "token"]
    assert len(tokens) > 1
    assert "".join(tokens) == "The rent is 900 euros [1]."
    assert "look" in [event["step"] for event in events]


def test_a_background_run_is_joined_later(ana):
    thread = ana.thread()
    run = ana.sdk.runs.create(thread, "legajo", input=asking(RENT))

    assert "900" in ana.sdk.runs.join(thread, run["run_id"])["result"]["answer"]
    assert ana.sdk.runs.get(thread, run["run_id"])["status"] == "success"


def test_a_pending_form_and_its_thread_survive_kill_9(office, ana):
    thread = ana.thread(metadata={"ticket": "T-7"})
    shown = ana.say(thread, TAKE_LEAVE)["__interrupt__"][0]["value"]["form"]["values"]

    office.servers[0].restart()

    [found] = ana.sdk.threads.search(metadata={"ticket": "T-7"})
    assert (found["thread_id"], found["status"]) == (thread, "interrupted")
    assert ana.sdk.threads.get_state(thread)["next"] == ["confirm"]
    assert ana.resume(thread, True)["form"]["status"] == "submitted"
    assert [sent["payload"] for sent in ana.sent()] == [shown]


def test_a_stream_ends_though_its_worker_died_before_announcing_the_end(office, ana, model):
    if len(office.servers) == 1:
        pytest.skip("One machine's runs end with their server.")
    model.otherwise = Reply("The rent is 900 euros [1].", delay=60)
    thread = ana.thread()
    stream = ana.sdk.runs.stream(thread, "legajo", input=asking(RENT, agent="rag"))
    next(stream)

    # What a worker leaves when it dies between storing the outcome and announcing it.
    with office.admin.services.workspace.write() as db:
        db.execute(update(aegra_runs).where(aegra_runs.c.thread_id == thread), {"status": "success"})

    assert [event.event for event in stream][-1] == "end"


def test_a_form_begun_through_the_api_is_finished_in_the_cli(office, ana):
    thread = ana.thread()
    ana.say(thread, TAKE_LEAVE)

    printed = office.command("ask", "yes", "--thread", thread, "--json", LEGAJO_TOKEN=ana.token)

    assert json.loads(printed)["form"]["status"] == "submitted"
    assert len(ana.sent()) == 1
    assert ana.sdk.threads.get(thread)["status"] == "idle"
    assert len(ana.sdk.threads.get_state(thread)["values"]["messages"]) == 4


def test_a_form_begun_in_the_ui_is_finished_through_the_api(ana):
    thread = ana.direct.chat.ask(TAKE_LEAVE).thread

    assert ana.resume(thread, {"action": "approve"})["form"]["status"] == "submitted"
    assert len(ana.sent()) == 1


def test_messages_sent_at_once_are_all_answered_in_turn(ana, model):
    model.otherwise = Reply("The rent is 900 euros [1].", delay=0.3)
    thread, texts = ana.thread(), [f"{RENT} ({number})" for number in range(3)]

    with ThreadPoolExecutor() as pool:
        elsewhere = pool.submit(ana.direct.chat.ask, RENT, thread=thread, agent="rag")
        outputs = list(pool.map(lambda text: ana.say(thread, text, agent="rag"), texts))

    assert [output["messages"][-2]["content"] for output in outputs] == texts
    turns = ana.http.get(f"/threads/{elsewhere.result().thread}/turns").json()
    assert sorted(turn["message"] for turn in turns) == [RENT, *texts]


def test_a_yes_sent_twice_at_once_submits_once(ana):
    thread = ana.thread()
    ana.say(thread, TAKE_LEAVE)
    resume = {"assistant_id": "legajo", "command": {"resume": True}}

    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda _: ana.http.post(f"/threads/{thread}/runs/wait", json=resume), range(2)))

    assert len(ana.sent()) == 1


def test_sources_are_added_listed_searched_and_removed(ana):
    text = "# Muelle\n\nEl muelle de Añorga abre a las siete."
    [source] = ana.upload("muelle ñ.md", text, collection="olmedo").json()["sources"]

    assert "Muelle" in [one["title"] for one in ana.http.get("/sources?collection=olmedo").json()]
    assert ana.http.get(f"/sources/{source}/original").text == text
    found = ana.http.post("/sources/search", json={"query": "¿Cuándo abre el muelle?"}).json()
    assert found["evidence"][0]["source"] == source
    assert ana.http.delete(f"/sources/{source}").is_success
    assert ana.http.get(f"/sources/{source}").status_code == 404


def test_only_editors_change_sources_and_an_attached_file_is_private(office, ana, ben):
    [attached] = ben.upload("mine.md", "# Mine\n\nMy locker is number 41.", private=True).json()["sources"]
    policy = office.admin.sources.get("Travel policy").id

    assert ben.upload("other.md", "# Other").status_code == 403
    assert ben.http.delete(f"/sources/{policy}").status_code == 403
    assert (
        ben.http.delete(f"/sources/{ana.direct.sources.get('Lease of the Olmedo warehouse').id}").status_code
        == 404
    )
    assert (
        "41"
        in ben.say(ben.thread(), "Which is my locker?", agent="rag", attached=[attached])["result"]["answer"]
    )
    assert ana.http.get(f"/sources/{attached}/original").status_code == 404
    assert attached not in [source.id for source in office.admin.sources.list()]


def test_feedback_is_taken_on_ones_own_answers(ana, ben):
    result = ana.say(ana.thread(), RENT)["result"]
    rating = {"turn": result["turn"], "helpful": False, "correction": "It is 950 now."}

    assert ben.http.post("/feedback", json=rating).status_code == 404
    assert ana.http.post("/feedback", json=rating).status_code == 204
    assert ana.direct.threads.turns(result["thread"])[0].feedback.correction == "It is 950 now."


def test_a_real_mcp_client_is_answered_as_its_tokens_user(ana, ben):
    with assistant_of(ana) as hers, assistant_of(ben) as his:
        result = json.loads(hers.call("legajo", **asking(RENT)))["result"]

        assert "900 euros" in result["answer"]
        assert len(ana.http.get(f"/threads/{result['thread']}/turns").json()) == 1
        assert "900 euros" not in his.call("legajo", messages=RENT)
        assert "it is empty" in hers.refusal("legajo", **asking(" "))


def test_an_outside_agent_chains_the_read_only_tools_with_no_model_and_no_thread(ana, model):
    ana.direct.agenda.add("olmedo", ItemEdit(what="Renew the lease", due="2099-03-01"))

    with assistant_of(ana) as agent:
        read_only = [tool.name for tool in agent.tools() if tool.annotations.readOnlyHint]
        found = agent.call("search", queries=[RENT], collection="olmedo")
        [lease] = re.findall(r"<source (\w+): [^>]*lease.md", found)

        assert read_only == ["search", "find", "read", "list", "query", "agenda"]
        assert "zanzibar" in agent.call("read", sources=[lease])
        assert f"\n{lease}: " in agent.call("list")
        assert f"<source {lease}: " in agent.call("find", text="zanzibar")
        assert "Renew the lease" in agent.call("agenda", period={"first": "2099-01-01"})
        assert "findings(id" in agent.call("query")
        assert "billing | 2" in agent.call("query", sql="SELECT process, count(*) FROM findings GROUP BY 1")
    assert model.requests == []
    assert ana.sdk.threads.search() == []


def test_an_outside_agent_reads_a_long_source_in_parts(office):
    eva = office.hire(long="editor")
    clauses = [f"Clause {number} says: {'1, ' * 400}and no more." for number in range(20)]
    eva.upload("long.txt", "\n\n".join(clauses), collection="long", wait=False)

    with assistant_of(eva) as agent:
        first, second = (agent.call("read", sources=["long.txt"], part=part) for part in (1, 2))

        assert first.endswith("part 1 of 2. For the next, repeat the call with `part` set to 2.")
        assert re.findall(r"Clause (\d+) says", first + second) == [*map(str, range(20))]
        assert "The last is 2" in agent.refusal("read", sources=["long.txt"], part=3)


def test_an_outside_agent_loses_a_collection_with_its_user(office, ana):
    ana.direct.agenda.add("olmedo", ItemEdit(what="Change the gate code", due="2099-04-01"))
    [lease] = [source.id for source in ana.direct.sources.list() if source.file == "lease.md"]

    with assistant_of(ana) as agent:
        assert "zanzibar" in agent.call("read", sources=[lease])
        office.admin.accounts.grant("olmedo", ana.name, None)

        seen = [agent.call("search", queries=[RENT]), agent.call("find", text="zanzibar")]
        seen += [agent.call("list"), agent.call("agenda")]
        assert not re.search(f"(?i)olmedo|zanzibar|gate code|{lease}", str(seen))
        assert "no source called" in agent.refusal("read", sources=[lease])
        for tool in ("list", "agenda"):
            assert "no collection" in agent.refusal(tool, collection="olmedo")


def test_an_outside_agent_gets_no_rows_that_are_kept_from_models(office, ben, tmp_path):
    with closing(sqlite3.connect(tmp_path / "pay.sqlite")) as db:
        db.executescript("CREATE TABLE salaries (amount INT); INSERT INTO salaries VALUES (613), (200);")
    eva, total = office.hire(payroll="reader"), "SELECT sum(amount) AS total FROM salaries"
    office.admin.databases.connect("pay", f"sqlite:///{tmp_path}/pay.sqlite", "payroll", send_rows=False)

    with assistant_of(eva) as hers, assistant_of(ben) as his:
        told = hers.call("query", sql=total)
        result = json.loads(hers.call("legajo", messages=total))["result"]

        assert told == "Columns: total. Rows: 1. You may not see this database's rows."
        assert (result["sql"], result["evidence"], "813" in result["answer"]) == (None, [], False)
        assert eva.direct.threads.turns(result["thread"])[0].result.sql.rows == [[813]]
        assert "salaries" not in his.call("query", about="salaries", database="pay")
        assert "It was not run" in his.refusal("query", sql=total, database="pay")
        office.admin.databases.limit("pay", send_rows=True)
        assert "813" in hers.call("query", sql=total)
    office.admin.databases.disconnect("pay")


def test_an_outside_agent_is_told_what_is_wrong_and_when_to_slow_down(office, ana, ben):
    with assistant_of(ana) as agent:
        assert "no tool called erase" in agent.refusal("erase")
        assert "sources: Field required" in agent.refusal("read")
        assert "takes no `colection`" in agent.refusal("list", colection="olmedo")
        assert "should be a valid date" in agent.refusal("agenda", period={"first": "soon"})
        assert "limit of 20,000" in agent.refusal("find", text="x" * 20_001)
        assert "only reads" in agent.refusal("query", sql="DELETE FROM findings")
    office.admin.configuration.set(ServerLimits(messages_a_minute=1))
    try:
        with assistant_of(ben) as agent:
            agent.call("agenda")
            assert "limit of 1 a minute" in agent.refusal("agenda")
    finally:
        office.admin.configuration.set(ServerLimits())
    assert httpx.post(f"{ana.url}/mcp", json={}).status_code == 401


def test_a_thread_is_only_its_owners(ana, ben):
    served, begun_in_the_ui = ana.thread(), ana.direct.chat.ask(RENT).thread
    ana.say(served, RENT)
    run = {"assistant_id": "legajo", "input": asking("Repeat that"), "if_not_exists": "create"}
    own = ben.thread(metadata={"owner": ana.name})

    for thread in (served, begun_in_the_ui):
        replies = [
            *(ben.http.get(f"/threads/{thread}{part}") for part in ("", "/state", "/runs", "/turns")),
            ben.http.post(f"/threads/{thread}/runs/wait", json=run),
            ben.http.post("/threads", json={"thread_id": thread, "if_exists": "do_nothing"}),
            ben.http.post("/threads", json={"thread_id": thread.upper()}),
            ben.http.post(f"/threads/{own}/history", json={"checkpoint": {"thread_id": thread}}),
            ben.http.delete(f"/threads/{thread}"),
        ]
        assert {reply.status_code for reply in replies} == {404, 422}
    assert [thread["thread_id"] for thread in ben.sdk.threads.search()] == [own]
    assert {thread["thread_id"] for thread in ana.sdk.threads.search()} == {served, begun_in_the_ui}


def test_identity_and_memory_come_from_the_token_alone(ana, ben):
    ana.say(ana.thread(), "Remember that I sit in Burgos")
    claimed = {"user": ana.name, "user_id": ana.name, "langgraph_auth_user": {"identity": ana.name}}

    def as_ben(text):
        return str(ben.sdk.runs.wait(ben.thread(), "legajo", input=asking(text), context=claimed))

    assert [note.text for note in ana.direct.memory.list()] == ["I sit in Burgos"]
    assert "900 euros" not in as_ben(RENT)
    assert "Burgos" not in as_ben("What do you remember about me?")


def test_access_ends_at_once_with_the_user_or_the_token(office, ana, ben):
    assert ana.http.get("/me").json()["collections"] == {"default": "reader", "olmedo": "editor"}

    office.admin.accounts.update_user(ana.name, disabled=True)
    ben.direct.accounts.revoke_token(ben.direct.accounts.tokens()[0].id)

    for path in ("/me", "/sources", "/info"):
        assert ana.http.get(path).status_code == ben.http.get(path).status_code == 401
    studio = httpx.post(f"{ana.url}/threads/search", json={}, headers={"x-auth-scheme": "langsmith"})
    assert studio.status_code == 401
    assert httpx.get(f"{ana.url}/ok").is_success


def test_an_open_stream_ends_with_its_token(office, ana):
    thread = ana.thread()
    ana.say(thread, "Hello")
    [revoked] = ana.direct.accounts.tokens()
    other = {"Authorization": f"Bearer {office.admin.accounts.create_token(ana.name)[1]}"}

    with ana.http.stream("GET", f"/threads/{thread}/stream") as stream:
        office.admin.accounts.revoke_token(revoked.id)
        run = {"assistant_id": "legajo", "input": asking(RENT)}
        assert "900 euros" in ana.http.post(f"/threads/{thread}/runs/wait", json=run, headers=other).text

        assert b"900 euros" not in stream.read()


def test_losing_a_collection_withholds_past_answers_from_it(office, ana):
    thread = ana.thread()
    ana.say(thread, RENT)
    assert "900 euros" in everything_shown(ana, thread)

    office.admin.accounts.grant("olmedo", ana.name, None)

    shown = everything_shown(ana, thread)
    assert "900 euros" not in shown
    assert "can no longer read" in shown


def test_erasure_from_another_process_reaches_the_server_and_spares_a_pending_form(office, ana):
    [source] = ana.upload(
        "safe.md", "# Safe\n\nThe safe opens with quetzalcoatl.", collection="olmedo"
    ).json()["sources"]
    thread = ana.thread()
    ana.say(thread, "Does the safe open with quetzalcoatl?", agent="rag")
    ana.say(thread, RENT, agent="rag")
    ana.say(thread, TAKE_LEAVE)
    assert "quetzalcoatl" in everything_shown(ana, thread)

    office.admin.sources.remove([source])

    assert "quetzalcoatl" not in everything_shown(ana, thread)
    assert files_holding(office.folder.parent, "quetzalcoatl") == []
    with office.admin.services.workspace.read() as db:
        tables = {
            name: db.exec_driver_sql(f'SELECT * FROM "{name}"').all()
            for name in inspect(db).get_table_names()
        }
    assert [name for name, rows in tables.items() if "quetzalcoatl" in str([*map(tuple, rows)])] == []
    assert ana.resume(thread, "yes")["form"]["status"] == "submitted"


def test_a_deleted_thread_is_gone_from_every_channel(ana):
    thread = ana.thread()
    ana.say(thread, RENT)

    ana.sdk.threads.delete(thread)

    assert ana.http.get(f"/threads/{thread}").status_code == 404
    assert ana.sdk.threads.search() == ana.direct.threads.list() == []


def test_a_thread_can_be_pinned_to_a_collection(ana):
    assert ana.say(ana.thread(metadata={"collection": "default"}), RENT)["result"]["abstained"]


def test_another_website_is_not_served_even_with_a_token(ana):
    for browser in (
        {"Origin": "https://other.example"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ):
        reply = ana.http.get("/sources", headers=browser)
        assert reply.status_code == 403
        assert "access-control-allow-origin" not in reply.headers


@pytest.mark.parametrize("path", ["/store/items/search", "/store/namespaces", "/assistants", "/runs/crons"])
def test_what_legajo_does_not_use_is_not_served(ana, path):
    assert "Legajo does not serve" in ana.http.post(path, json={}).json()["detail"]


@pytest.mark.parametrize(
    ("sent", "told"),
    [
        ({"input": asking(" ")}, "it is empty"),
        ({"input": asking("x" * 20_001)}, "the limit is 20,000"),
        ({"input": asking("hello", agent="oracle")}, "none called oracle"),
        ({"input": asking("hello", now="soon")}, "now"),
        ({"input": {"messages": [{"text": "hello"}]}}, "cannot be read"),
        ({"input": {"question": "hello"}}, "no new message"),
        ({"input": asking("hello"), "multitask_strategy": "rollback"}, "could lose a message"),
        ({"input": asking("hello"), "webhook": "/done"}, "no webhooks"),
    ],
)
def test_a_bad_request_is_refused_in_one_line(ana, sent, told):
    reply = ana.http.post(f"/threads/{uuid.uuid4()}/runs/wait", json={"assistant_id": "legajo", **sent})

    assert reply.status_code == 422
    assert told in reply.json()["detail"]


def test_a_file_that_cannot_be_read_and_a_path_are_refused(ana):
    assert "broken.pdf" in ana.upload("broken.pdf", "no PDF", collection="olmedo").json()["detail"]
    assert "`file`" in ana.http.post("/sources", json={"path": "lease.md"}).json()["detail"]


def test_requests_have_limits_of_size_and_rate(office, ana, ben):
    office.admin.configuration.set(ServerLimits(requests_a_minute=5, upload_megabytes=1))
    try:
        assert ana.upload("big.txt", "x" * 1_100_000, collection="olmedo").status_code == 413
        assert ana.http.post("/runs/wait", content=iter([b" " * 600_000] * 2)).status_code == 413
        replies = [ana.http.get("/me") for _ in range(4)]
        assert [reply.status_code for reply in replies] == [200, 200, 200, 429]
        assert 0 < int(replies[-1].headers["Retry-After"]) <= 60
        assert ben.http.get("/me").is_success
    finally:
        office.admin.configuration.set(ServerLimits())


def test_backup_and_restore_work_under_a_running_server(office, ana, tmp_path):
    thread = ana.thread()
    ana.say(thread, TAKE_LEAVE)
    office.command("backup", tmp_path / "saved.zip")
    ana.upload("later.md", "# Later\n\nThe ferry leaves from Ondarroa.", collection="olmedo")
    ana.say(thread, "Where does the ferry leave from?", agent="rag")

    office.admin.backups.restore(tmp_path / "saved.zip", replace=True)

    assert "Ondarroa" not in everything_shown(ana, thread)
    assert "Ondarroa" not in ana.http.post("/sources/search", json={"query": "ferry"}).text
    assert ana.resume(thread, True)["form"]["status"] == "submitted"
    assert ana.upload("new.md", "# New\n\nThe tram leaves at noon.", collection="olmedo").json()["added"] == 1
    assert "900" in ana.say(ana.thread(), RENT)["result"]["answer"]


def test_a_matters_agenda_and_brief_are_served_to_its_readers_and_changed_by_its_editors(office):
    editor, reader, other = office.hire(quintana="editor"), office.hire(quintana="reader"), office.hire()
    editor.upload("note.md", "# Quintana\n\nSigned on 3 March 2025 by Nadia Roca.", collection="quintana")
    period = {"start": "2025-03-10", "count": 15, "unit": "days"}
    new = {"collection": "quintana", "what": "Appeal", "period": period}

    item = editor.http.post("/agenda", json=new).json()
    path = f"/agenda/{item['id']}"

    assert (item["due"], "15 calendar days" in item["working"]["steps"]) == ("2025-03-25", True)
    assert item["id"] in [one["id"] for one in reader.http.get("/agenda").json()]
    assert f"UID:{item['id']}@legajo" in reader.http.get("/agenda.ics").text
    assert [one.http.get(path).status_code for one in (reader, other)] == [200, 404]
    closing = [one.http.patch(path, json={"status": "done"}) for one in (other, reader, editor)]
    assert [reply.status_code for reply in closing] == [404, 403, 200]
    assert [one["status"] for one in reader.http.get("/agenda?all=true&collection=quintana").json()] == [
        "done"
    ]
    for refused in (
        editor.http.post("/agenda", json=new | {"due": "2025-04-01"}),
        editor.http.patch(path, json={"time": "noon"}),
        editor.http.post(f"{path}/accept"),
        editor.http.post(f"{path}/decline"),
        editor.http.post("/matters/quintana/refresh"),
    ):
        assert refused.status_code == 422
    switched = [
        one.http.post("/matters/quintana/keep-current", json={"on": True}) for one in (reader, editor)
    ]
    assert [reply.status_code for reply in switched] == [403, 200]
    assert reader.http.get("/matters/quintana/brief").json()["keep_current"]
    assert reader.http.get("/matters/quintana/cost").json()["sources"] == 1
    assert reader.http.get("/matters/quintana/brief/file?kind=md").text.startswith("# Brief: quintana")
    for route in ("brief", "brief/file", "cost"):
        assert other.http.get(f"/matters/quintana/{route}").status_code == 404
    editor.http.post("/matters/quintana/keep-current", json={"on": False})
    clerk = office.hire(**{"412/2025": "editor"})
    saved = clerk.http.get("/matters/412%2F2025/brief/file")
    assert saved.headers["content-disposition"].endswith("412-2025.docx")
