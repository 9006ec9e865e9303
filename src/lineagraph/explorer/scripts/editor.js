// The Cypher editor. A query that may write never enters the address, so that no reload can run it again.

const CHARACTERS_BEFORE_A_COMPLETION = 4000;

async function startEditor(section) {
  const [form, area, writes] = ["form", "textarea", ".writes"].map((selector) => section.querySelector(selector));
  const editing = await import("/editor/index.js");
  const language = await editing.languages.find(({ name }) => name === "Cypher").load();

  async function complete({ state, pos, explicit }) {
    const text = state.sliceDoc(Math.max(0, pos - CHARACTERS_BEFORE_A_COMPLETION), pos);
    if (!explicit && !/[\w:.]$/.test(text)) return null;
    const { word, options } = await askFor("/api/complete", { text }).catch(() => ({ word: "", options: [] }));
    return { from: pos - word.length, options: options.map((label) => ({ label })), validFor: /^\w*$/ };
  }

  const run = () => (form.requestSubmit(), true);
  const view = new editing.EditorView({
    doc: history.state?.draft ?? area.value,
    extensions: [
      editing.Prec.highest(editing.keymap.of([{ key: "Mod-Enter", run }, { key: "Ctrl-Enter", run }])),
      editing.EditorView.updateListener.of(({ docChanged, state }) => docChanged && keepInHistory({ draft: state.doc.toString() })),
      editing.basicSetup,
      language,
      editing.EditorView.lineWrapping,
      editing.EditorView.contentAttributes.of({ "aria-label": "Cypher", id: "cypher" }),
      editing.EditorState.languageData.of(() => [{ autocomplete: complete }]),
      editing.placeholder("MATCH (c:CanonicalCell {name: 'ABp'})<-[r:MAY_INDUCE]-(sender) RETURN c, r, sender"),
    ],
  });
  area.hidden = true;
  area.after(view.dom);
  if (!area.value) view.focus();

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const text = view.state.doc.toString();
    if (!text.trim()) return;
    keepInHistory({ draft: null });
    if (!writes?.checked) return stayAndGo(`/query?${new URLSearchParams({ text })}`, "cypher");
    writes.checked = false;
    const answer = document.getElementById("answer") ?? section.parentNode.appendChild(html("section", { id: "answer" }));
    runAsked(answer, (signal) => change("cypher", { text }, signal));
  });
  return view;
}
