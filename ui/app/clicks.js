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
}
