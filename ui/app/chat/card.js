// Delays or drops a click that takes the focus from a card's field, so that what was typed there is not lost.
export default function () {
  const SENDERS = ".st-key-card .stButton button, [data-testid=stChatInputSubmitButton]";
  const FIELDS = ".st-key-card .stElementContainer";
  let field, typed;

  const shownIn = (field) => {
    const parts = [...field.querySelectorAll("[role=spinbutton], input[type=number], input[role=combobox]")];
    return parts.map((part) => (part.type === "number" ? part.valueAsNumber : (part.value ?? part.textContent))).join();
  };
  const note = () => {
    field = document.activeElement.closest(FIELDS);
    typed = field && shownIn(field);
  };
  const hold = (event) => {
    const link = event.target.closest("[data-testid=stPageLink-NavLink]");
    if (field && link) {
      // Streamlit reports an edit in its next task, and after a tap the screen would be gone by then.
      event.stopPropagation();
      event.preventDefault();
      setTimeout(() => link.click());
    } else if (field && event.target.closest(SENDERS) && shownIn(field) !== typed) {
      // Streamlit has put the older value in place of a half-typed date, number or choice. Nobody asked to send that.
      event.stopPropagation();
    }
    field = null;
  };

  const listening = new AbortController(), first = { capture: true, signal: listening.signal };
  window.addEventListener("pointerdown", note, first);
  window.addEventListener("click", hold, first);
  return () => listening.abort();
}
