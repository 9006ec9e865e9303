// The search box. It finds a term by any part of any of its names, in any letter case, and hands it to every panel.

const SUGGESTIONS = 9;

/** Every way to spell what the graph or any result has: a `label` to type, and the `term` that it stands for. */
async function gatherSpellings(termsOfPanels) {
  const { names, leads } = await unpack(shared.search);
  const [terms, spellings] = [new Map(), []];

  function add(kind, name, ...others) {
    const key = `${kind} ${name}`;
    if (!terms.has(key)) terms.set(key, term(kind, name)), others.push(name);
    for (const label of others) spellings.push({ term: terms.get(key), label, folded: label.toLowerCase() });
    return terms.get(key);
  }

  for (const { cell, path } of shared.cells) add("cell", cell).path = path;
  for (const { embryo, condition, dataset, genes } of shared.embryos) {
    for (const [kind, name] of [["embryo", embryo], ["condition", condition], ["data set", dataset]]) if (name) add(kind, name);
    for (const gene of genes) add("gene", gene);
  }
  for (const { kind, name } of await termsOfPanels()) add(kind, name);
  for (const each of names) add(...each);
  for (const [pathway, name] of leads) (add("pathway", pathway).leads ??= []).push(name);
  return spellings;
}

/** `found(focus)` highlights a term, or nothing for null, and returns the panels that show it. */
function createSearch(box, termsOfPanels, found) {
  const [input, list, status] = ["input", "ul", "p"].map((tag) => box.querySelector(tag));
  let [offered, selected] = [[], 0];
  let spellings = null; // gathered when the box is first used, so that the page opens quickly
  let pending = Promise.resolve();
  const inTurn = (work) => (pending = pending.then(work).catch(reportError));

  async function suggest() {
    const all = await (spellings ??= gatherSpellings(termsOfPanels));
    const typed = input.value.trim();
    const folded = typed.toLowerCase();
    const rank = (each) =>
      2 * (each.label === typed ? 0 : each.folded === folded ? 1 : each.folded.startsWith(folded) ? 2 : 3) + (each.label !== each.term.name);
    const matching = typed ? all.filter((each) => each.folded.includes(folded)) : [];
    offered = matching.sort((a, b) => rank(a) - rank(b) || a.label.length - b.label.length).slice(0, SUGGESTIONS);
    if (typed) offered.push({ term: term("text", typed), label: typed });
    select(0);
    if (!typed) await choose(null);
  }

  function select(place) {
    selected = place;
    list.hidden = !offered.length || document.activeElement !== input;
    list.replaceChildren(
      ...offered.map((each, i) =>
        html(
          "li",
          { role: "option", "aria-selected": String(i === selected), onpointerdown: () => inTurn(() => choose(each)) },
          each.label,
          html("small", {}, each.term.kind === "text" ? "any text" : each.label === each.term.name ? each.term.kind : each.term.name),
        ),
      ),
    );
  }

  async function choose(spelling) {
    list.hidden = true;
    status.textContent = "";
    [offered, selected] = [spelling ? [spelling] : [], 0];
    if (spelling) input.value = spelling.label;
    const panels = await found(spelling?.term ?? null);
    if (spelling) status.textContent = outcome(spelling.term, panels);
  }

  function outcome({ kind, name }, panels) {
    if (!panels.length) return kind === "text" ? `Nothing here is called ${name}.` : `The ${kind} ${name} is in the graph, but no panel shows it.`;
    const switched = panels.filter((panel) => panel.switched).map((panel) => panel.title);
    return `The ${kind} ${name} is in ${plural(panels.length, "panel")}.${switched.length ? ` Another result is shown for it in: ${format(switched)}.` : ""}`;
  }

  input.addEventListener("input", () => ((status.textContent = ""), inTurn(suggest)));
  input.addEventListener("blur", () => (list.hidden = true));
  input.addEventListener("keydown", (event) => {
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (move && offered.length) {
      event.preventDefault();
      select((selected + move + offered.length) % offered.length);
    } else if (event.key === "Enter") inTurn(() => offered.length && choose(offered[selected]));
  });
  host.openCell = (path) => inTurn(() => choose({ term: { ...term("cell", cellName(path)), path }, label: cellName(path) }));
}
