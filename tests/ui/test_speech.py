"""Reading an answer aloud. The browser's voices are stand-ins, which note what they are given."""

from playwright.sync_api import expect

from tests.support.scripted_model import citing

VOICES = """() => {
  const voice = (voiceURI, lang, localService) => ({ voiceURI, lang, localService, default: !localService });
  window.voices = [voice("far", "en-US", false), voice("lejos", "es-ES", false), voice("own", "en-GB", true)];
  window.spoken = [];
  window.cancelled = 0;
  window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
  Object.assign(speechSynthesis, {
    getVoices: () => voices, speak: (one) => spoken.push(one), cancel: () => cancelled++,
  });
}"""
HEAR_IT_ALL = """() => {
  for (let at = 0; at < spoken.length; at++) spoken[at].onend();
  return spoken.splice(0).map((one) => [one.voice.voiceURI, one.text]);
}"""
LONG = "It rose" + " on and on" * 30


def test_an_answer_is_read_aloud_by_a_local_voice_or_not_at_all(visitor, model):
    page, stop = visitor.page, visitor.page.get_by_role("button", name="Stop reading")
    page.evaluate(VOICES)
    profit = "[Operating profit]"
    model.say(
        citing(f"## Profit\n\nIt was **6,300** {profit}. {LONG} {profit}.\n\n- *Revenue* rose {profit}.")
    )
    visitor.ask("What was Northwind Marine's operating profit in 2025?")
    asked = len(visitor.requests)

    with visitor.stalled():
        visitor.press("Read aloud")
        expect(stop).to_be_visible()
        voices, said = zip(*page.evaluate(HEAR_IT_ALL), strict=True)
    assert set(voices) == {"own"}
    assert [*said[:2], " ".join(said[2:4]), *said[4:]] == [
        "Profit",
        "It was 6,300.",
        f"{LONG}.",
        "Revenue rose.",
    ]
    assert len(visitor.requests) == asked
    expect(stop).to_have_count(0)

    # It goes on through a redraw, and stops when it is told to.
    visitor.press("Read aloud")
    visitor.press("Helpful")
    expect(page.locator("[aria-pressed=true].thumb")).to_have_count(1)
    cancelled = page.evaluate("cancelled")
    stop.click()
    assert (page.evaluate("cancelled"), len(page.evaluate(HEAR_IT_ALL))) == (cancelled + 1, 1)

    model.say(citing("El beneficio fue de 6,300 [Operating profit]."))
    visitor.ask("¿Cuál fue el beneficio de explotación de Northwind Marine en 2025?")
    visitor.press("Read aloud")
    expect(page.get_by_role("alert").filter(has_text="no Spanish voice")).to_be_visible()
    assert page.evaluate("spoken") == []

    visitor.press("Read aloud", first=True)
    visitor.press("New")
    page.wait_for_function(f"cancelled == {cancelled + 3}")
