// Reads an answer aloud. Only local voices are used: a browser's default voice may send the text to its maker.
export default function ({ data }) {
  (window.legajoSpeech ??= listen()).words = data;
}

// Citations, the line that names a quotation's source, code and web addresses.
const UNSPOKEN = ".cite, .sources, blockquote + p:has(> .cite:first-child), .icon, pre, a";
const BLOCKS = "p, li, tr, h1, h2, h3, h4, h5, h6, div";
// Some engines fall silent in the middle of a long utterance.
const UTTERANCE = /\S.{0,199}(?=\s|$)|\S{200}/g;
const VOICES_WAIT_MS = 1500;

function listen() {
  const speech = { words: null }, synthesis = window.speechSynthesis;
  let reading = null;
  // A redraw replaces the button, and another thread or screen takes the answer away.
  const redraws = new MutationObserver(() => (answerOf(reading.turn) ? mark(reading.turn, true) : stop()));
  // Browsers begin to load their voices when they are first asked for them.
  synthesis?.getVoices();
  window.addEventListener("pagehide", stop);
  document.addEventListener("click", ({ target }) => {
    const pressed = target.closest?.(".legajo [data-speak]")?.dataset, before = reading?.turn;
    if (!pressed) return;
    stop();
    if (pressed.speak !== before) start(pressed.speak, pressed.language);
  });
  return speech;

  async function start(turn, language) {
    const mine = (reading = { turn });
    document.querySelector(".unspoken")?.remove();
    mark(turn, true);
    redraws.observe(document.body, { childList: true, subtree: true });
    if (synthesis && !synthesis.getVoices().length) await voicesLoaded(synthesis);
    if (reading !== mine) return;
    const voice = localVoice(synthesis?.getVoices() ?? [], language);
    if (!voice) return giveUp(speech.words.missing[language]);
    const left = sentences(answerOf(turn), language);
    const next = () => {
      if (reading !== mine) return;
      if (!left.length) return stop();
      // It is kept in `reading`, since Chrome sends no events for an utterance that was garbage-collected.
      mine.utterance = Object.assign(new SpeechSynthesisUtterance(left.shift()), { voice, lang: voice.lang });
      mine.utterance.onend = next;
      mine.utterance.onerror = ({ error }) => {
        if (reading === mine) ["interrupted", "canceled"].includes(error) ? stop() : giveUp(speech.words.failed);
      };
      // Were the voice gone by now, the browser would fall back on its default one.
      const isThere = synthesis.getVoices().some((one) => one.localService && one.voiceURI === voice.voiceURI);
      isThere ? synthesis.speak(mine.utterance) : giveUp(speech.words.failed);
    };
    next();
  }

  function stop() {
    if (!reading) return;
    redraws.disconnect();
    mark(reading.turn, false);
    reading = null;
    synthesis?.cancel();
  }

  function giveUp(why) {
    const line = Object.assign(document.createElement("div"), { className: "notice warn unspoken", role: "alert" });
    line.textContent = why;
    buttonOf(reading.turn)?.closest("footer").before(line);
    stop();
    line.scrollIntoView({ block: "center" });
  }

  function mark(turn, isReading) {
    const button = buttonOf(turn), symbol = isReading ? "stop_circle" : "volume_up";
    if (!button || button.firstChild.textContent === symbol) return;
    button.firstChild.textContent = symbol;
    button.title = button.ariaLabel = isReading ? speech.words.stop : speech.words.start;
    button.classList.toggle("speaking", isReading);
  }
}

const answerOf = (turn) => document.querySelector(`.answer[data-turn="${CSS.escape(turn)}"]:not(.withheld)`);
const buttonOf = (turn) => document.querySelector(`[data-speak="${CSS.escape(turn)}"]`);

function voicesLoaded(synthesis) {
  return new Promise((done) => {
    synthesis.addEventListener("voiceschanged", done, { once: true });
    setTimeout(done, VOICES_WAIT_MS);
  });
}

// The system's default if it speaks the language, or else one with the reader's accent, or else any.
function localVoice(voices, language) {
  const tag = (voice) => voice.lang.toLowerCase().replace("_", "-");
  const local = voices.filter((voice) => voice.localService === true && tag(voice).split("-")[0] === language);
  const accented = navigator.languages.flatMap((own) => local.filter((voice) => tag(voice) === own.toLowerCase()));
  return local.find((voice) => voice.default) ?? accented[0] ?? local[0];
}

// The answer as it is drawn, so with no Markdown, in sentences. A table is read a row at a time.
function sentences(answer, language) {
  const copy = answer.cloneNode(true), end = "\u2029";
  copy.querySelectorAll(UNSPOKEN).forEach((node) => node.remove());
  copy.querySelectorAll(":is(td, th):not(:last-child)").forEach((cell) => cell.append(", "));
  for (const block of copy.querySelectorAll(BLOCKS)) {
    block.before(end);
    block.after(end);
  }
  const segmenter = new Intl.Segmenter(language, { granularity: "sentence" });
  return copy.textContent
    .split(end)
    .map((block) => block.replace(/\s+/g, " ").replaceAll(" · ", ", ").replace(/ (?=[.,;:](\s|$))/g, ""))
    .flatMap((block) => [...segmenter.segment(block)])
    .flatMap(({ segment }) => segment.trim().match(UTTERANCE) ?? [])
    .filter((sentence) => /[\p{L}\p{N}]/u.test(sentence));
}
