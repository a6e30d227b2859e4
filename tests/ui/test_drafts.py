"""The editor beside the chat."""

import threading

from playwright.sync_api import expect


def test_text_typed_while_the_model_writes_is_merged_with_its_answer(visitor, firm, model):
    page, typed = visitor.page, threading.Event()
    box = page.get_by_label("The draft's text")
    visitor.press("Drafts")
    visitor.press("New draft")
    box.fill("Dear Sir,\n\nPay by May.")
    model.say(lambda request: typed.wait(60) and "<draft>Dear Madam,\n\nPay by May.</draft>")

    visitor.say("Address the letter to a woman")
    expect(page.get_by_text("Asking the model")).to_be_visible()
    box.fill("Dear Sir,\n\nPay by April.")
    typed.set()
    expect(page.get_by_text("Version 3, by the model")).to_be_visible()

    assert "<current_draft>\nDear Sir,\n\nPay by May." in model.prompts[0]
    expect(box).to_have_value("Dear Sir,\n\nPay by April.")
    box.blur()
    expect(box).to_have_value("Dear Madam,\n\nPay by April.")
    visitor.settled().press("Export")
    assert b"Dear Madam," in visitor.download("Unsent mail (.eml)")
    page.keyboard.press("Escape")
    firm.drafts.delete(firm.drafts.list()[0].id)
