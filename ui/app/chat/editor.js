// The draft's text box. It is ours, not Streamlit's, because a redraw must never replace unsaved text.
export default function ({ data, parentElement, setStateValue }) {
  const editors = (window.legajoEditors ??= watchForLeaving(new Map()));
  const editor = editors.get(data.draft) ?? editors.set(data.draft, create(data)).get(data.draft);
  editor.report = (edit) => setStateValue("edit", edit);
  // The model may begin another draft while this one is being typed in.
  for (const other of editors.values()) if (other !== editor && other.root.isConnected) leave(other, editor);
  if (editor.root.parentNode !== parentElement) {
    parentElement.append(editor.root);
    if (editor.sent && data.saved?.id !== editor.sent.id) editor.report(editor.sent);
  }
  for (const one of editors.values()) acknowledge(one, data.saved);
  [editor.latest, editor.words] = [data, data.words];
  if (!editor.sent && !isEdited(editor)) showLatest(editor);
  for (const name of FIELDS) editor[name].ariaLabel = editor[name].placeholder = data.words[name];
  showState(editor);
}

const FIELDS = ["subject", "text"];
const typedIn = (editor) => ({ text: editor.text.value, subject: editor.subject.value });
const differs = (editor, from) => FIELDS.some((name) => editor[name].value !== from[name]);
const isEdited = (editor) => differs(editor, editor.stored);

function create({ draft }) {
  const [root, subject, text, row, button, discard, state] = "div input textarea div button button span"
    .split(" ")
    .map((tag) => document.createElement(tag));
  const editor = { draft, root, subject, text, button, discard, state, stored: { text: "", subject: "" }, sent: null };
  root.className = "draft-editor";
  state.role = "status";
  subject.maxLength = 300;
  row.append(button, discard, state);
  root.append(subject, text, row);
  root.addEventListener("input", () => showState(editor));
  root.addEventListener("focusout", ({ relatedTarget }) => relatedTarget === discard || save(editor));
  discard.addEventListener("click", () => showLatest(editor));
  button.addEventListener("click", () => save(editor));
  root.addEventListener("keydown", (event) => {
    if (!(event.ctrlKey || event.metaKey) || !["s", "Enter"].includes(event.key)) return;
    event.preventDefault();
    save(editor);
  });
  return editor;
}

function showLatest(editor) {
  const { latest } = editor;
  [editor.base, editor.stored, editor.sent] = [latest.version, latest, null];
  for (const name of FIELDS) if (editor[name].value !== latest[name]) editor[name].value = latest[name];
  showState(editor);
}

function save(editor) {
  if (!differs(editor, editor.sent ?? editor.stored)) return;
  editor.sent = { id: `${Date.now()}-${Math.random()}`, draft: editor.draft, base: editor.base, ...typedIn(editor) };
  editor.report(editor.sent);
  showState(editor);
}

function leave(editor, next) {
  editor.report = next.report;
  save(editor);
  editor.root.remove();
}

// What was typed after a save began from the version that holds the saved text. A refused text stays in the box.
function acknowledge(editor, saved) {
  if (!editor.sent || saved?.id !== editor.sent.id) return;
  if (saved.version) [editor.base, editor.stored] = [saved.version, editor.sent];
  editor.sent = null;
}

function showState(editor) {
  const unsaved = Boolean(editor.sent) || isEdited(editor);
  editor.button.textContent = editor.words.save;
  editor.button.disabled = editor.discard.hidden = !unsaved;
  editor.discard.textContent = editor.words.discard;
  editor.state.textContent = unsaved ? editor.words.unsaved : editor.words.saved;
  editor.root.classList.toggle("unsaved", unsaved);
}

function watchForLeaving(editors) {
  window.addEventListener("beforeunload", (event) => [...editors.values()].some(isEdited) && event.preventDefault());
  // A change of screen carries no values, so it waits for the save that the same click began.
  const isSaving = () => [...editors.values()].some((editor) => editor.sent && editor.root.isConnected);
  const hold = async (event) => {
    const link = event.isTrusted && event.target.closest("[data-testid=stPageLink-NavLink]");
    if (!link || !isSaving()) return;
    event.stopPropagation();
    event.preventDefault();
    for (let tries = 0; tries < 60 && isSaving(); tries++) await new Promise((go) => setTimeout(go, 50));
    link.click();
  };
  window.addEventListener("click", hold, { capture: true });
  return editors;
}
