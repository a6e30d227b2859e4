import pytest
from hypothesis import given
from hypothesis import strategies as st

from tools.language.consent import read_consent

YES = [
    "yes", "Sí", "si", "OK!", "Vale, envíalo", "De acuerdo, gracias.", "Todo correcto", "Sí, por favor",
    "That's right, go ahead", "Looks good to me.", "No changes, submit it", "Me parece bien", "👍", "Así es",
    "That seems to be correct", "Sí, todo en regla", "Yes, thanks for your help",
]  # fmt: skip
NO = [
    "no", "No, gracias", "Nope.", "Don't send it", "That's not right", "No lo envíes", "Cancel that",
    "Mejor no", "Never mind", "No está bien", "That doesn't work for me", "not ok", "Do not do it",
]  # fmt: skip
NEITHER = [
    "", "thanks", "sí, pero el martes", "Yes, but for two", "ok?", "is that correct", "Yes if Ana agrees",
    "I need to confirm", "Send it to me", "No, that's fine", "Good morning", "almost right", "I'm good",
    "si es correcto, envíalo", "Sí, 3", '"yes"', "The contract says yes", "ya te confirmo", "ok...",
    "Please correct that", "I want the right one", "Ok let me check", "Ok please correct the details",
    "I have yet to approve it", "That has to be right", "to be confirmed", "ok, and is that correct",
    "queda por confirmar", "me lo puedes enviar", "si te parece", "para qué sirve", "I'll be right with you",
]  # fmt: skip


@pytest.mark.parametrize(("messages", "meaning"), [(YES, "yes"), (NO, "no"), (NEITHER, None)])
def test_a_message_is_read_as_its_writer_meant_it(messages, meaning):
    assert {message: read_consent(message) for message in messages} == dict.fromkeys(messages, meaning)


@given(st.sampled_from(YES), st.sampled_from(["but", "pero", "if", "unless", "salvo", "tomorrow", "7", "no"]))
def test_a_yes_with_a_reservation_is_no_yes(yes, reservation):
    assert read_consent(f"{yes} {reservation}") != "yes"
