// The search box, and the names that a form's field suggests.

/** Calls `show` with the hits for what `input` holds, but never with those for what it held earlier. */
function suggestFor(input, show) {
  input.addEventListener("input", async () => {
    const q = input.value;
    const hits = q.trim() ? await askFor("/api/search", { q, ...(input.dataset.kind && { kind: input.dataset.kind }) }).catch(() => []) : [];
    if (q === input.value) show(hits);
  });
}

function startSearch(box) {
  const [input, list] = ["input", "ul"].map((tag) => box.querySelector(tag));
  let [offered, selected] = [[], -1];

  function select(place) {
    selected = place;
    list.hidden = !offered.length || document.activeElement !== input;
    input.ariaExpanded = !list.hidden;
    input.setAttribute("aria-activedescendant", place < 0 ? "" : `suggestion-${place}`);
    const go = (hit) => (event) => (event.preventDefault(), location.assign(hit.address));
    list.replaceChildren(
      ...offered.map((hit, i) =>
        html("li", { id: `suggestion-${i}`, role: "option", "aria-selected": String(i === selected), onpointerdown: go(hit) }, hit.name, html("small", {}, [hit.kind, hit.note].filter(Boolean).join(" · "))),
      ),
    );
  }

  suggestFor(input, (hits) => ((offered = hits), select(hits[0]?.is_exact ? 0 : -1)));
  input.addEventListener("input", () => (selected = -1));
  input.addEventListener("blur", () => ((offered = []), select(-1)));
  input.addEventListener("keydown", (event) => {
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (move && offered.length) select((Math.max(selected, move > 0 ? -1 : 0) + move + offered.length) % offered.length);
    else if (event.key === "Enter" && selected >= 0) location.assign(offered[selected].address);
    else if (event.key === "Escape") input.blur();
    else return;
    event.preventDefault();
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.closest("input, textarea, select, [contenteditable]")) return;
    event.preventDefault();
    input.select();
  });
}

function suggestNames(input) {
  const list = html("datalist", { id: `${input.id}-names` });
  input.after(list);
  input.setAttribute("list", list.id);
  suggestFor(input, (hits) => list.replaceChildren(...hits.map((hit) => html("option", { value: hit.name, label: hit.note }))));
}
