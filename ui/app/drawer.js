// On a phone the sidebar lies over the screen, and Streamlit keeps it open, even across a refresh.
const COVERS = matchMedia("(max-width: 767.98px)");
const LEADS_AWAY = '[data-testid="stSidebar"] :is(a, [data-click^=\'["thread"\'])';

export default function () {
  if (window.legajoDrawer) return;
  window.legajoDrawer = true;
  document.addEventListener("click", ({ target }) => target.closest?.(LEADS_AWAY) && close());
  COVERS.addEventListener("change", () => (COVERS.matches ? close() : reopen()));
  // The sidebar is drawn last.
  const arrival = new MutationObserver(() => sidebar() && (arrival.disconnect(), close()));
  sidebar() ? close() : arrival.observe(document.body, { childList: true, subtree: true });
}

const sidebar = () => document.querySelector('[data-testid="stSidebar"]');
let closedForRoom = false;

function close() {
  if (!COVERS.matches || sidebar()?.dataset.collapsed !== "false") return;
  sidebar().querySelector('[data-testid="stSidebarCollapseButton"] button').click();
  closedForRoom = true;
  // Streamlit remembers that it was closed, and a wide window would then open without it.
  localStorage.removeItem("stSidebarCollapsed-");
}

function reopen() {
  if (closedForRoom) document.querySelector('[data-testid="stExpandSidebarButton"]')?.click();
  closedForRoom = false;
}
