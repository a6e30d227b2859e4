"""The model is scripted, so these show what code does around it, and nothing of a model's quality."""

import datetime as dt
import io
import json

import pytest
from PIL import Image

from tests.support.office import RENT
from tests.support.scripted_model import Reply, calling, citing, last_told, name_model
from tools.citations.numbering import cited

IS_900 = citing("It is 900 euros [900 euros].")


def mail(day, text):
    date = dt.datetime.fromisoformat(f"{day}T09:00+00:00").strftime("%a, %d %b %Y %H:%M:%S %z")
    return f"From: Ana <ana@example.com>\nDate: {date}\nSubject: Quiroga\n\n{text}\n".encode()


@pytest.fixture
def quiroga(legajo):
    """A hearing that is moved by a reply which does not name it."""
    first = "The hearing in the Quiroga case is set for 4 April 2025. Any appeal is due 10 days after it."
    reply = f"They have pushed it to 9 May.\n\nOn 3 February Ana wrote:\n> {first}"
    for name, data in (("b.eml", mail("2025-03-05", reply)), ("a.eml", mail("2025-02-03", first))):
        legajo.sources.upload(name, data, collection="quiroga")


@pytest.fixture
def archive(legajo, services, scripted):
    """More than a first look can hold. The last source alone says where the key is."""
    notes = [
        f"Inspection of lot {n}: the {n} crates were counted, weighed and sealed." for n in range(10, 40)
    ]
    listed = [
        {"titulo": f"Note {n}", "fecha": f"2024-05-{n + 1:02}", "contenido": f"Ana: {text}"}
        for n, text in enumerate(notes)
    ]
    errand = "Luis: Berta keeps key QX-771 at home, and will bring it in if somebody rings the day before."
    listed.append({"titulo": "Errand", "fecha": "2023-01-09", "contenido": errand})
    legajo.sources.upload("notes.json", json.dumps({"conversaciones": listed}).encode())
    name_model(services, scripted, look_tokens=600)


def test_an_ordinary_answer_is_one_streamed_call(lease, say, scripted, events):
    scripted.say(citing("<think>Let me see.</think>It is 900 euros [900 euros]."))

    result = say(RENT)

    assert (result.answer, result.notices, result.route) == ("It is 900 euros [1].", [], ["rag"])
    assert [piece.source for piece in result.evidence] == [lease]
    assert (result.usage.calls_in_sequence, scripted.calls) == (1, 1)
    assert "".join(event.text for event in events if event.kind == "token").startswith("It is 900 euros")


def test_a_matter_that_fits_is_shown_whole_in_date_order_and_quoted_mail_once(lease, quiroga, say, scripted):
    scripted.say(citing("It is on 9 May [pushed it]."))

    assert say("When is the Quiroga hearing?").answer == "It is on 9 May [1]."
    matter = scripted.prompts[0].partition("This is the whole of quiroga")[2]
    assert matter.index("4 April 2025") < matter.index("pushed it to 9 May")
    assert matter.count("4 April 2025") == 1


def test_a_long_mail_names_its_sender_once_a_passage_and_a_second_copy_is_not_sent(legajo, say, scripted):
    offer = "\n\n".join(
        f"Point {n} of my offer stands, whatever the court may come to think." for n in range(40)
    )
    terms = "# Terms\n\n" + "The supplier delivers each order within ten days of receiving it. " * 5
    legajo.sources.upload("long.eml", mail("2025-03-05", offer))
    legajo.sources.upload("terms.md", terms.encode())
    legajo.sources.upload("filed.md", f"{terms}\n\n\n".replace("Terms", "Terms ").encode())
    scripted.say("Noted.")

    say("What did Ana offer?")

    assert "Point 39" in scripted.prompts[0]
    assert (scripted.prompts[0].count("Ana: "), scripted.prompts[0].count("The supplier delivers")) == (2, 5)


def test_the_model_is_told_what_it_has_not_seen(archive, say, scripted):
    scripted.say("Noted.")

    say("How many crates were in lot 12?")

    assert "the 12 crates" in scripted.prompts[0]
    assert "This is the whole of" not in scripted.prompts[0]
    assert "that are not shown" in scripted.prompts[0]


def test_a_greeting_is_sent_no_passages(lease, say, scripted):
    scripted.say("Good morning!")

    assert (say("Good morning").route, "900" in scripted.prompts[0]) == (["chat"], False)


def test_the_same_state_gives_the_same_request_and_a_follow_up_keeps_its_start(quiroga, legajo, scripted):
    scripted.otherwise = citing("It is on 9 May [pushed it].")

    for thread in "ab":
        legajo.chat.ask("When is the Quiroga hearing?", thread=thread)
    legajo.chat.ask("Are you sure? I think they changed it", thread="b")

    first, again, follow_up = scripted.requests
    assert first.body == again.body
    stable = first.prompt[: first.prompt.index("</material>")]
    assert follow_up.prompt.startswith(stable)
    assert follow_up.body["tools"] == first.body["tools"]
    assert "It is on 9 May [2]." in follow_up.prompt


@pytest.mark.parametrize(
    "call",
    [
        calling("search", queries=["who keeps the key"]),
        calling("search", queries=["who keeps the key"], periods=[{"first": "2024-05-01"}], person="Nobody"),
        calling("find", text="qx-771"),
        calling("read", sources=["Errand"]),
        calling("list_sources", periods=[{"first": "2023-01-01", "last": "2023-01-31"}], printed=False),
    ],
)
def test_each_reading_tool_finds_what_the_first_look_left_out(archive, say, scripted, events, call):
    scripted.say(call, citing("Berta keeps it [QX-771]."))

    result = say("How many crates were in lot 12?")

    assert "QX-771" not in scripted.prompts[0]
    assert (result.answer, result.evidence[0].title) == ("Berta keeps it [1].", "Errand")
    assert [event.details["tool"] for event in events if event.step == "call"] == [call.calls[0][0]]
    assert any("Errand" in event.text for event in events if event.agent == "rag")


def test_a_list_is_printed_whole_whatever_the_model_mentions(archive, say, scripted):
    scripted.say(calling("list_sources", periods=[{"first": "2024-05-01"}]), "They are all inspections.")

    result = say("What happened since May 2024?")

    assert result.answer.startswith("They are all inspections.")
    assert len(cited(result.answer)) == len(result.evidence) == 30


def test_a_model_that_gives_up_without_looking_is_shown_more_once(archive, say, scripted):
    scripted.otherwise = "<missing>Nothing says who keeps the key.</missing>"

    result = say("How many crates were in lot 12?")

    assert (result.abstained, scripted.calls) == (True, 2)
    assert "QX-771" in last_told(scripted)


def test_with_the_whole_matter_before_it_a_refusal_is_final(quiroga, say, scripted):
    scripted.say("<missing>No fee is on file.</missing>")

    result = say("What is our fee in the Quiroga case?")

    assert (result.answer, result.abstained, scripted.calls) == ("No fee is on file.", True, 1)


def test_a_failed_check_goes_back_to_the_model(lease, say, scripted):
    scripted.say(citing("It is 950 euros [900 euros]."), IS_900)

    result = say(RENT)

    assert '"950" is not in the passages cited' in last_told(scripted)
    assert (result.answer, result.notices) == ("It is 900 euros [1].", [])


@pytest.mark.parametrize("second", [None, Reply(status=500)])
def test_what_is_not_mended_is_removed_and_no_passage_takes_its_place(lease, say, scripted, second):
    wrong = citing("It was signed on 10 January 2024 [Signed on]. It is 950 euros [900 euros].")
    scripted.say(wrong, second or wrong)

    result = say(RENT)

    assert (result.answer, scripted.calls) == ("It was signed on 10 January 2024 [1].", 2)
    assert any("«950»" in notice for notice in result.notices)


def test_a_deadline_is_counted_by_code_and_comes_with_its_working(quiroga, say, scripted):
    scripted.say(citing("By {{ 2025-05-09 + days(10) }} [pushed it][Any appeal]."))

    result = say("By when must we appeal in the Quiroga case?")

    assert result.answer == "By 19 May 2025 [1][2]."
    assert [(one.steps, one.result) for one in result.workings] == [
        ("9 May 2025 + 10 calendar days", "Monday 19 May 2025")
    ]
    scripted.say(citing("After 19 May 2025 no appeal is possible [Any appeal]."))
    assert (say("And if we miss it?").notices, scripted.calls) == ([], 2)


def test_a_calculated_result_may_be_repeated(lease, say, scripted):
    scripted.say(calling("calculate", formulas=["900 * 12"]), citing("A year is 10,800 euros [900 euros]."))

    result = say("What is a year's rent of the Olmedo warehouse?")

    assert (result.answer, result.workings[0].steps) == ("A year is 10,800 euros [1].", "900 × 12")


def test_rows_and_documents_are_cited_in_one_answer(lease, database, say, scripted):
    sql = "SELECT count(*) + 40 AS total FROM findings"
    scripted.say(
        calling("query_database", sql=sql), citing("The rent is 900 euros [900 euros], for 42 [total].")
    )

    result = say("What is the Olmedo rent, and how many findings do we have?")

    assert "findings" in scripted.prompts[0].partition("<request>")[0]
    assert (result.answer, result.route) == ("The rent is 900 euros [1], for 42 [2].", ["rag", "sql"])
    assert (result.evidence[1].query, result.sql.rows) == (sql, [[42]])


def test_a_query_that_fails_is_the_models_to_mend(database, say, scripted):
    scripted.say(
        calling("query_database", sql="SELECT colour FROM findings"),
        calling("query_database", sql="SELECT count(*) AS total FROM findings"),
        citing("There are 2 [total]."),
    )

    result = say("How many findings are there?")

    assert "colour" in scripted.requests[1].body["messages"][-1]["content"]
    assert (result.answer, result.notices, result.usage.calls_in_sequence) == ("There are 2 [1].", [], 3)


def test_a_total_from_an_old_spreadsheet_says_how_old_it_is(legajo, say, scripted):
    legajo.sources.upload("costs.csv", b"day,client,amount\n2024-01-08,Ruiz,110\n2024-02-19,Soto,220\n")
    scripted.say(
        calling("query_database", sql="SELECT sum(amount) AS total FROM costs"), citing("It is 330 [total].")
    )

    result = say("What do the costs add up to?")

    assert result.answer == "It is 330 [1]."
    assert "19 February 2024" in result.notices[0]


def test_a_draft_is_marked_and_can_be_changed(lease, forms, say, scripted):
    scripted.say(
        citing("<draft>Dear Sir,\nPlease pay the rent of 900 euros [900 euros].</draft>"),
        citing("<draft>Dear Sir,\nPay the 900 euros within 7 days [900 euros].</draft>"),
    )
    say("Draft a letter asking for the Olmedo rent")

    result = say("firmer, and give them 7 days")

    assert "<draft>\nDear Sir," in scripted.prompts[1]
    assert (
        result.answer == "*Draft, in the model's words:*\n\nDear Sir,  \nPay the 900 euros within 7 days [1]."
    )
    assert (result.notices, result.pending) == ([], None)


def test_a_long_answer_that_cites_nothing_is_said_to_be_the_models_own(lease, say, scripted):
    scripted.say(
        "A lease is a contract by which one party lets another use a thing for a while. " * 2 + "So " * 20
    )

    assert "the model's own" in say("What is a lease?").notices[0]


def test_a_form_is_filled_from_the_files_and_says_where_each_value_is_from(lease, forms, say, scripted, sent):
    def fill(request):
        number = int(citing("[Signed on]")(request).strip("[]"))
        values = [
            {"field": "start", "value": "2024-01-10", "passages": [number]},
            {"field": "end", "value": "2024-01-12", "passages": [number]},
        ]
        return calling("fill_form", form="leave", values=values)

    scripted.say(fill)

    result = say("Request leave from the day the Olmedo lease was signed")

    assert (result.form.values, sent()) == ({"start": "2024-01-10", "end": "2024-01-12"}, [])
    assert ([piece.source for piece in result.evidence], scripted.calls) == ([lease], 1)
    assert say("yes").form.status == "submitted"
    assert scripted.calls == 1


@pytest.mark.parametrize(
    ("call", "told"),
    [
        (calling("shred", everything=True), "no tool called shred"),
        (calling("search", queries=[]), "arguments are wrong"),
        (Reply(calls=[("search", "{not json")]), "not a JSON object"),
        (calling("read", sources=["S99"]), "no source called S99"),
        (calling("search", queries=["rent"], collection="nowhere"), "no collection called nowhere"),
    ],
)
def test_a_bad_call_is_explained_to_the_model(lease, say, scripted, call, told):
    scripted.say(call, IS_900)

    assert say(RENT).answer == "It is 900 euros [1]."
    assert told in last_told(scripted)


def test_when_the_calls_run_out_it_must_answer(lease, say, services, scripted):
    name_model(services, scripted, calls=4)
    scripted.otherwise = lambda request: (
        IS_900 if request.body.get("tool_choice") == "none" else calling("find", text="rent")
    )

    assert (say(RENT).answer, scripted.calls) == ("It is 900 euros [1].", 3)
    assert "no calls left" in last_told(scripted)


def test_only_the_tools_that_this_user_and_agent_can_use_are_offered(lease, say, legajo, scripted):
    scripted.otherwise = IS_900

    say(RENT)
    say(RENT, agent="rag")

    assert {"search", "search_web", "remember", "help"} <= set(scripted.requests[0].tools)
    assert not {"query_database", "fill_form"} & set(scripted.requests[0].tools)
    documents = {"search", "find", "read", "list_sources", "list_agenda", "read_brief", "review_documents"}
    assert set(scripted.requests[1].tools) == {*documents, "calculate"}


@pytest.mark.parametrize(
    "reply", [Reply(status=500), Reply(status=429), Reply("It is 9", cut=True), Reply("")]
)
def test_if_the_model_fails_code_answers_and_says_why(lease, say, scripted, reply):
    scripted.say(reply)

    result = say(RENT)

    assert "> The monthly **rent** of the **warehouse** is 900 euros." in result.answer
    assert ("without the model" in result.notices[0], scripted.calls) == (True, 1)


def test_a_server_that_takes_no_tools_is_asked_only_to_write(lease, say, scripted):
    scripted.refuses = {"tools"}
    scripted.otherwise = IS_900

    assert [say(RENT).answer for _ in range(2)] == ["It is 900 euros [1]."] * 2
    assert [bool(request.tools) for request in scripted.requests] == [True, False, False]


def test_a_context_that_turns_out_too_small_for_the_tools_is_still_used(archive, say, services, scripted):
    name_model(services, scripted, look_tokens=3000)
    scripted.say(Reply("This model's maximum context length is 4096 tokens", status=400))
    scripted.otherwise = citing("There were 12 [lot 12].")

    assert say("How many crates were in lot 12?").answer == "There were 12 [1]."
    assert [bool(request.tools) for request in scripted.requests] == [True, False]


def test_a_context_with_no_room_for_the_tools_is_only_asked_to_write(lease, say, services, scripted):
    name_model(services, scripted, context_tokens=4096)
    scripted.say(IS_900)

    assert (say(RENT).answer, scripted.requests[0].tools) == ("It is 900 euros [1].", [])


def test_a_model_that_only_writes_gets_the_first_look_when_the_database_has_nothing(
    lease, database, say, writer
):
    writer.say("CANNOT", citing("The gate code is zanzibar [gate code]."))

    result = say("How many findings are about the gate code of the Olmedo warehouse?")

    assert (result.answer, result.route) == ("The gate code is zanzibar [1].", ["rag"])


def test_a_reply_cut_for_length_says_so(lease, say, scripted):
    scripted.say(lambda request: Reply(f"{IS_900(request)} And", finish="length"))

    assert "incomplete" in say(RENT).notices[0]


@pytest.mark.parametrize("takes_them", [True, False])
def test_a_picture_goes_only_to_a_model_that_takes_them(legajo, say, services, scripted, takes_them):
    picture = io.BytesIO()
    Image.new("RGB", (64, 64), "red").save(picture, "PNG")
    attached = legajo.sources.upload("wall.png", picture.getvalue(), private=True).sources
    name_model(services, scripted, pictures=takes_them)
    scripted.otherwise = "It is red."

    say("What colour is this?", attached=attached)

    assert len(scripted.requests[0].pictures) == takes_them
