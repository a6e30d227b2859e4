// Reports a press on anything with `data-click`, and keeps the chosen language across a refresh.
export default function ({ data, setTriggerValue }) {
  document.documentElement.lang = data.language;
  if (data.chosen) document.cookie = `legajo-language=${data.language}; max-age=31536000; path=/; samesite=lax`;
  const report = (event) => {
    const pressed = event.target.closest?.(".legajo [data-click]");
    if (pressed) setTriggerValue("pressed", JSON.parse(pressed.dataset.click));
  };
  window.legajoClicks?.abort();
  window.legajoClicks = new AbortController();
  document.addEventListener("click", report, { signal: window.legajoClicks.signal });
  document.addEventListener("keyup", saveOnEnter, { signal: window.legajoClicks.signal });
  window.legajoFollower ??= followTheChat();
  leaveToTheNextVisitor(data.visit, window.legajoClicks.signal);
}

// Enter saves a form of one field. With more, it would save before the others are filled in.
function saveOnEnter({ key, target }) {
  if (key !== "Enter" || !target.matches("[class*=st-key-edit-] input[type=text]")) return;
  const form = target.closest(":has([class*=st-key-save-] button)");
  if (form?.querySelectorAll("[class*=st-key-edit-]").length === 1) form.querySelector("[class*=st-key-save-] button").click();
}

// Reloads the tab when another session begins in this browser. A tab that was asleep when its session ended
// would otherwise connect again with the next person's cookie, and not be redrawn.
function leaveToTheNextVisitor(visit, signal) {
  localStorage.setItem("legajo-visit", visit);
  const check = () => localStorage.getItem("legajo-visit") === visit || location.reload();
  for (const event of ["storage", "visibilitychange"]) window.addEventListener(event, check, { signal });
}

// Brings the latest message to the top as its answer arrives, until the reader takes over.
function followTheChat() {
  let latest, following, readingBack;
  for (const move of ["wheel", "touchmove", "pointerdown"]) {
    document.addEventListener(move, () => (following = false), { passive: true });
  }
  for (const act of ["click", "keydown"]) {
    document.addEventListener(act, ({ target }) => (readingBack = target.matches("[data-click*=earlier-turns]")));
  }
  const follow = () => {
    const asked = document.querySelectorAll(".asked");
    if (latest !== (latest = location.search + asked.length)) following = !readingBack;
    if (following) requestAnimationFrame(() => asked[asked.length - 1]?.scrollIntoView());
  };
  // After a refresh, the thread may be drawn before this script arrives.
  follow();
  const follower = new MutationObserver(follow);
  follower.observe(document.body, { childList: true, subtree: true });
  return follower;
}
