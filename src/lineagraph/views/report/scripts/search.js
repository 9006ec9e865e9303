// The search box. It finds a term by any part of its name, in any letter case, and hands it to every panel.

const SUGGESTIONS = 9;

/** `found(focus)` highlights a term, or nothing for null, and returns the number of panels that show it. */
function createSearch(box, found) {
  const [input, list, status] = ["input", "ul", "p"].map((tag) => box.querySelector(tag));
  const terms = new Map();
  let [offered, selected] = [[], 0];

  /** A term is typed as its `label`, if that is not its name. */
  function add(each) {
    const label = each.label ?? each.name;
    terms.set(`${each.kind} ${label} ${each.name}`, { ...each, label, folded: label.toLowerCase() });
  }

  function suggest() {
    const typed = input.value.trim();
    const folded = typed.toLowerCase();
    const rank = (each) => (each.label === typed ? 0 : each.folded === folded ? 1 : each.folded.startsWith(folded) ? 2 : 3);
    const matching = typed ? [...terms.values()].filter((each) => each.folded.includes(folded)) : [];
    offered = matching.sort((a, b) => rank(a) - rank(b) || a.label.length - b.label.length).slice(0, SUGGESTIONS);
    select(0);
    if (!typed) choose(null);
  }

  function select(place) {
    selected = place;
    list.hidden = !offered.length;
    list.replaceChildren(
      ...offered.map((each, i) =>
        html(
          "li",
          { role: "option", "aria-selected": String(i === selected), onpointerdown: () => choose(each) },
          each.label,
          html("small", {}, each.label === each.name ? each.kind : each.name),
        ),
      ),
    );
  }

  async function choose(focus) {
    list.hidden = true;
    status.textContent = "";
    if (focus) input.value = focus.label;
    const panels = await found(focus);
    if (focus) status.textContent = `The ${focus.kind} ${focus.name} is in ${plural(panels, "panel")}.`;
  }

  input.addEventListener("input", suggest);
  input.addEventListener("blur", () => (list.hidden = true));
  input.addEventListener("keydown", async (event) => {
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (move && offered.length) {
      event.preventDefault();
      select((selected + move + offered.length) % offered.length);
    } else if (event.key === "Enter" && input.value.trim()) {
      const missed = !offered.length;
      await choose(offered[selected] ?? null);
      if (missed) status.textContent = `Nothing here is called ${input.value.trim()}.`;
    }
  });
  document.addEventListener("find-cell", ({ detail: path }) => choose({ ...term("cell", cellName(path)), label: cellName(path), path }));

  for (const { cell, path, terminal_name: label } of shared.cells) {
    add({ ...term("cell", cell), path });
    if (label) add({ ...term("cell", cell), path, label });
  }
  for (const { embryo, condition, genes } of shared.embryos) {
    [term("embryo", embryo), ...genes.map((gene) => term("gene", gene))].forEach(add);
    if (condition) add(term("condition", condition));
  }
  for (const set of shared.expression) for (const gene of set.genes) add(term("gene", gene));
  return { add };
}
