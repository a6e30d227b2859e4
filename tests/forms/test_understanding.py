import datetime as dt
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tools.forms.definition import read_form
from tools.forms.rules import workdays
from tools.forms.understanding.message import FormContext
from tools.forms.understanding.reading import understand
from tools.forms.validation import fault_in

FIELDS = {
    "origin": {"type": "string"},
    "destination": {"type": "string"},
    "collection_date": {"type": "string", "format": "date"},
    "collection_time": {"type": "string", "format": "time"},
    "boxes": {"type": "integer", "x-es": {"title": "Cajas"}},
    "weight": {"type": "number", "title": "Weight (kg)"},
    "value": {"type": "number", "title": "Value (EUR)", "multipleOf": 0.01},
    "service": {"enum": ["Standard", "Express", "Express plus", "Cold chain", "Cold store"]},
    "insured": {"type": "boolean"},
    "order": {"type": "string", "pattern": r"^PO-\d{4}$"},
    "notes": {"type": "string"},
}
COURIER = read_form("courier", json.dumps({"title": "Book a courier", "properties": FIELDS}))
MOMENT = {"type": "string", "format": "date-time"}
MEETING = read_form("meeting", json.dumps({"properties": {"start": MOMENT, "end": MOMENT}}))


VISIT = read_form(
    "visit", json.dumps({"properties": {name: {"type": "string"} for name in ("contact", "city", "title")}})
)


def read(text, asked=(), language="en", form=COURIER, **values):
    choices = {name: field.choices for name, field in form.fields.items()}
    today = dt.date(2025, 3, 12)
    correcting = bool(values) and not asked
    return understand(
        text, FormContext(form, choices, values, [*asked], today, language, True, "Europe/Madrid", correcting)
    )


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("to 12 Mill Lane from Leeds", {"destination": "12 Mill Lane", "origin": "Leeds"}),
        ("this Friday, twenty-two boxes", {"collection_date": "2025-03-14", "boxes": 22}),
        ("half past three in the afternoon", {"collection_time": "15:30"}),
        ("2.5 kg worth €1,204.50, insured", {"weight": 2.5, "value": 1204.5, "insured": True}),
        ("worth 1.204,50 euros and not insured", {"value": 1204.5, "insured": False}),
        ("a value of 300 for a box", {"value": 300}),
        ("expres plus, not standard", {"service": "Express plus"}),
        ("it is for po-2231", {"order": "PO-2231"}),
        (
            "Origin: Mill Lane, Leeds; boxes = 3\nNotes: ring twice, on Monday",
            {"origin": "Mill Lane, Leeds", "boxes": 3, "notes": "ring twice, on Monday"},
        ),
    ],
)
def test_several_values_are_taken_from_one_message_in_any_order(text, values):
    assert read(text).values == values


@pytest.mark.parametrize(
    ("text", "doubts"),
    [
        ("the cold one", {"service": ["Cold chain", "Cold store"]}),
        ("at 7", {"collection_time": ["07:00", "19:00"]}),
        ("Monday or Tuesday", {"collection_date": ["2025-03-17", "2025-03-18"]}),
        ("next week", {"collection_date": []}),
        ("1.250 kg", {"weight": [1.25, 1250]}),
        ("worth $300", {"value": []}),
        ("after 4pm", {"collection_time": []}),
        ("more than 3 boxes", {"boxes": []}),
    ],
)
def test_what_has_several_readings_is_asked_and_not_guessed(text, doubts):
    found = read(text, asked=["service"])

    assert (found.values, found.doubts) == ({}, doubts)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("I don't want express", {}),
        ("No quiero express, mejor standard", {"service": "Standard"}),
        ("Monday doesn't work, Tuesday does", {"collection_date": "2025-03-18"}),
        ("I don't think it's express", {}),
        ("No creo que sea express", {}),
        ("Express no, standard", {"service": "Standard"}),
        ("That's not right I want express", {"service": "Express"}),
        ("Monday, sorry, Tuesday", {"collection_date": "2025-03-18"}),
        ("Not sure about insured", {}),
        ("Anywhere except Leeds", {}),
        ("Close to my office", {}),
        ("Preferably Leeds", {"destination": "Leeds"}),
        ("LEEDS PLEASE", {"destination": "LEEDS"}),
    ],
)
def test_what_is_ruled_out_or_only_surrounds_a_value_is_not_taken(text, values):
    assert read(text, asked=["destination"]).values == values


@pytest.mark.parametrize(
    ("field", "language", "replies"),
    [
        ("contact", "en", ["Whoever is at reception", "Someone from Legal", "Ana's assistant", "an intern"]),
        ("contact", "es", ["El que esté de guardia", "Cualquiera de Compras", "La secretaria de Marta"]),
        ("city", "en", ["Wherever the client is", "The cheapest one", "Still deciding", "It depends", "TBD"]),
        ("city", "es", ["Donde diga Ana", "Algún sitio con playa", "Por determinar", "Déjame mirarlo"]),
        ("title", "en", ["Haven't decided", "You choose", "Whatever you like"]),
    ],
)  # fmt: skip
def test_a_reply_that_describes_a_value_or_puts_it_off_gives_none(field, language, replies):
    assert [reply for reply in replies if field in read(reply, [field], language, VISIT).values] == []


@pytest.mark.parametrize(
    ("field", "language", "text", "value"),
    [
        ("contact", "en", "The person who meets them is Eva Sanz", "Eva Sanz"),
        ("contact", "en", "O'Brien", "O'Brien"),
        ("contact", "en", '"Whoever is at reception"', "Whoever is at reception"),
        ("contact", "es", "creo que eva sanz", "eva sanz"),
        ("city", "en", "somewhere in porto", "porto"),
        ("city", "es", "A La Coruña", "La Coruña"),
        ("title", "en", "Order tracking", "Order tracking"),
        ("title", "es", "Plan de igualdad", "Plan de igualdad"),
    ],
)
def test_a_definite_reply_is_taken_whole(field, language, text, value):
    assert read(text, [field], language, VISIT).values == {field: value}


@pytest.mark.parametrize(
    ("text", "language", "values"),
    [
        ("Change Leeds to Hull", "en", {"origin": "Hull"}),
        ("Change the origin from Leeds to Hull", "en", {"origin": "Hull"}),
        ("Change it from Leeds to Hull", "en", {"origin": "Leeds", "destination": "Hull"}),
        ("Hull instead of York", "en", {"destination": "Hull"}),
        ("Change the boxes from 3 to 5", "en", {"boxes": 5}),
        ("No son 3 cajas, son 5", "es", {"boxes": 5}),
        ("Make it a day later", "en", {"collection_date": "2025-03-21"}),
        ("El viernes no", "es", {}),
        ("Quita dos cajas", "es", {}),
    ],
)
def test_a_correction_goes_to_the_field_that_held_the_old_value(text, language, values):
    held = {"origin": "Leeds", "destination": "York", "boxes": 3, "collection_date": "2025-03-20"}

    assert read(text, language=language, **held).values == values


def test_a_change_by_so_many_is_not_taken_for_the_new_total():
    assert read("two more boxes", boxes=3).doubts == {"boxes": [5, 2]}


def test_a_week_later_counts_from_the_start():
    day = {"type": "string", "format": "date"}
    form = read_form("stay", json.dumps({"properties": {"start": day, "end": day}}))

    assert read("a week later", ["end"], form=form, start="2025-04-01").values == {"end": "2025-04-08"}


def test_a_day_and_two_times_make_two_moments():
    assert read("mañana de 9:30 a 11:00", language="es", form=MEETING).values == {
        "start": "2025-03-13T09:30:00+01:00",
        "end": "2025-03-13T11:00:00+01:00",
    }


@given(st.integers(1, 99_999_999), st.sampled_from(["es", "en"]), st.booleans())
def test_an_amount_is_the_same_in_either_notation(cents, language, continental):
    written = f"{cents / 100:,.2f}"
    written = written.translate(str.maketrans(",.", ".,")) if continental else written

    assert read(f"{written} €", language=language).values == {"value": cents / 100}
    assert fault_in(COURIER, COURIER.fields["value"], cents / 100) is None


PIECES = 'to from de a el 3 9999 1.500 -2 una con Monday marzo Leeds cold no : , . " @ € 7:30 called İ ﬁ'


@given(
    st.lists(st.sampled_from(PIECES.split()) | st.text(max_size=4), max_size=12), st.sampled_from([*FIELDS])
)
def test_any_text_is_read_without_failing_and_only_into_the_forms_fields(pieces, asked):
    for language in ("es", "en"):
        found = read(" ".join(pieces), [asked], language)
        assert {*found.values, *found.doubts, *found.unplaced} <= FIELDS.keys()


@given(st.dates(max_value=dt.date(9000, 1, 1)), st.integers(0, 40))
def test_workdays_are_the_weekdays_between_two_days(first, length):
    span = [first + dt.timedelta(days) for days in range(length + 1)]

    assert workdays(first, span[-1]) == sum(day.weekday() < 5 for day in span)
