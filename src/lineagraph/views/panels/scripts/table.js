// A table that sorts, filters and turns pages. Rows that the search finds come first. Columns that do not fit are
// folded into a second line of each row.

const TILE_MOVES = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
const LISTS_IN_TEXT = { about: "/", cells: " ", gene: ";", perturbed_gene: ";", reporter: ";" };

function rowMatches(row, focus) {
  if (focus.kind === "text") return Object.values(row).some((value) => holdsText(format(value), focus));
  if (["gene", "pathway"].includes(focus.kind) && embryoMatches(row.embryo, focus)) return true;
  return Object.entries(row).some(([key, value]) => {
    const parts = key in LISTS_IN_TEXT && typeof value === "string" ? [value, ...value.split(LISTS_IN_TEXT[key])] : [value].flat();
    return parts.some((part) => isSought(part, focus));
  });
}

/** Tab reaches one tile of a grid, the arrows move among them, and Enter clicks. */
function moveAmongTiles(event) {
  const tile = event.target;
  if (!tile.matches("td.tile")) return;
  const move = TILE_MOVES[event.key];
  if (!move && !["Enter", " "].includes(event.key)) return;
  event.preventDefault();
  if (!move) return tile.click();
  const next = event.currentTarget.rows[tile.parentNode.sectionRowIndex + move[0]]?.cells[tile.cellIndex + move[1]];
  if (!next?.matches(".tile")) return;
  [tile.tabIndex, next.tabIndex] = [-1, 0];
  next.focus();
}

function createTable(columns, rows, { total = rows.length, pageSize = 10, matches = rowMatches, name = "table", nothing } = {}) {
  const state = { page: 0, sort: null, descending: false, focus: null, hits: new Set() };
  const [head, body, count] = [html("thead"), html("tbody", { onkeydown: moveAmongTiles }), html("span")];
  const table = html("table", {}, head, body);
  const frame = html("div", { class: "scroll" }, table);
  const update = (changes = {}) => (Object.assign(state, { page: 0 }, changes), render(), keep());
  const turn = (pages, text, label) =>
    html("button", { "aria-label": label, onclick: () => update({ page: state.page + pages }) }, text);
  const [back, forth] = [turn(-1, "‹", "Previous page"), turn(1, "›", "Next page")];
  const filterBox = (attributes) => html("input", { ...attributes, oninput: () => update() });
  const anyColumn = filterBox({ type: "search", placeholder: "Filter rows", "aria-label": "Filter rows" });
  const filters = new Map(
    columns.filter((column) => column.text && rows.length > 1).map((column) => {
      const title = column.numeric ? "A number, or such as < 0.05" : "A part of the text, or = and all of it";
      return [column, filterBox({ size: 1, title, placeholder: "filter", "aria-label": `Filter by ${column.title}` })];
    }),
  );
  const sorters = new Map(
    columns.map((column) => {
      const onclick = () => update({ sort: column, descending: state.sort === column && !state.descending });
      return [column, html("button", { title: "Sort", onclick }, html("span", {}, column.title))];
    }),
  );
  // Tiles cannot be folded. Of other columns, long texts go first, and then the last.
  const others = columns.some((column) => column.class === "tile") ? [] : columns.slice(1).filter((column) => column.text).reverse();
  const foldingOrder = [...others.filter((column) => column.long), ...others.filter((column) => !column.long)];
  let [shown, main, folded, width] = [[], columns, [], 0];

  function compare(a, b) {
    const [x, y] = [a, b].map(state.sort.value);
    if (x == null || y == null) return (x == null) - (y == null);
    return (typeof x === "number" ? x - y : inOrder(format(x), format(y))) * (state.descending ? -1 : 1);
  }

  const secondLine = (tag, parts, hit) =>
    parts.length > 0 && html("tr", { class: hit ? "folded hit" : "folded" }, html(tag, { colspan: main.length }, parts));

  function drawHead() {
    const active = document.activeElement;
    const controls = (column) => [sorters.get(column), filters.get(column)];
    const first = html("tr", {}, main.map((column) => html("th", { class: column.class }, controls(column))));
    head.replaceChildren(...[first, secondLine("th", folded.map((column) => html("div", {}, controls(column))))].filter(Boolean));
    if (head.contains(active)) active.focus({ preventScroll: true });
  }

  function drawRows() {
    for (const [column, { parentNode: heading }] of sorters) {
      heading.classList.toggle("hit", Boolean(state.focus && column.matches?.(state.focus)));
      heading.ariaSort = state.sort === column ? (state.descending ? "descending" : "ascending") : null;
    }
    const lines = shown.flatMap((row) => {
      const labeled = (column) => html("div", {}, html("b", {}, column.title), [...column.cell(row).childNodes]);
      const hit = state.hits.has(row);
      return [
        html("tr", { class: hit && "hit" }, main.map((column) => column.cell(row, state.focus))),
        secondLine("td", folded.filter((column) => column.text(row)).map(labeled), hit),
      ];
    });
    body.replaceChildren(...lines.filter(Boolean));
    body.querySelectorAll("td.tile").forEach((tile, i) => (tile.tabIndex = i ? -1 : 0));
  }

  function fold(number) {
    const gone = foldingOrder.slice(0, number);
    [main, folded] = [false, true].map((side) => columns.filter((column) => gone.includes(column) === side));
    drawHead();
    drawRows();
  }

  function fit() {
    const tooWide = () => frame.scrollWidth > frame.clientWidth;
    if (tooWide()) table.classList.add("tight");
    while (tooWide() && folded.length < foldingOrder.length) fold(folded.length + 1);
  }

  function render() {
    const typed = anyColumn.value.trim().toLowerCase();
    const tests = [...filters].filter(([, box]) => box.value).map(([column, box]) => columnFilter(column, box.value));
    if (typed) tests.push((row) => columns.some((column) => column.text?.(row).toLowerCase().includes(typed)));
    const kept = rows.filter((row) => tests.every((test) => test(row)));
    if (state.sort) kept.sort(compare);
    if (state.hits.size) kept.sort((a, b) => state.hits.has(b) - state.hits.has(a));
    const first = state.page * pageSize;
    shown = kept.slice(first, first + pageSize);
    drawRows();
    if (width) fit();
    count.textContent =
      (kept.length ? `${format(first + 1)} to ${format(first + shown.length)} of ${format(kept.length)}` : "No rows") +
      (total > rows.length ? `. ${host.elsewhere(format(rows.length), format(total))}` : "");
    back.disabled = first === 0;
    forth.disabled = first + pageSize >= kept.length;
    pager.hidden = rows.length <= pageSize && kept.length === rows.length && total === rows.length;
  }

  const boxes = [["*", anyColumn], ...[...filters].map(([column, box]) => [`:${column.title}`, box])];

  function keep() {
    const typed = boxes.filter(([, box]) => box.value).map(([key, box]) => [key, box.value]);
    const settings = [...typed, ["page", state.page], ["sort", state.sort?.title], ["descending", state.descending]].filter(([, value]) => value);
    host.remember(frame, name, settings.length ? JSON.stringify(Object.fromEntries(settings)) : null);
  }

  function restore() {
    const kept = parsed(host.recall(frame, name)) ?? {};
    for (const [key, box] of boxes) box.value = kept[key] ?? "";
    const sort = columns.find((column) => column.title === kept.sort);
    Object.assign(state, { sort, descending: Boolean(kept.descending), page: clamp(Math.floor(kept.page) || 0, 0, Math.floor(rows.length / pageSize)) });
    render();
  }

  const pager = html("div", { class: "controls pager" }, anyColumn, html("div", { class: "end" }, count, back, forth));
  const ruler = html("div"); // has the width, and no height that folding would change
  new ResizeObserver(() => {
    if (!ruler.clientWidth) return;
    if (!width && host.recall(frame, name)) restore(); // only now is it in its panel
    width = ruler.clientWidth;
    table.classList.remove("tight");
    if (folded.length) fold(0);
    fit();
  }).observe(ruler);
  drawHead();
  render();
  return {
    element: html("div", {}, ruler, frame, pager, rows.length === 0 && html("p", { class: "status" }, withCode(nothing ?? "The result has no rows."))),
    highlight(focus) {
      update({ focus, hits: new Set(focus ? rows.filter((row) => matches(row, focus)) : []) });
      return state.hits.size;
    },
  };
}

/** `more` are columns of the caller's own, at the end. */
function plainTable({ columns, rows, total }, { more = [], ...options } = {}) {
  const namesIn = (keys, kind) =>
    distinct(columns.filter((key) => keys.includes(key)).flatMap((key) => rows.flatMap((row) => row[key]))).map((name) => term(kind, String(name)));
  return {
    ...createTable([...columns.map((key) => plainColumn(key, rows)), ...more], rows, { total, ...options }),
    terms: [...namesIn(GENE_COLUMNS, "gene"), ...namesIn(["pathway"], "pathway")],
  };
}

/** A table of verdicts may have another below it, of the `changes` behind them. */
widgets.table = (figure, data, more = []) => {
  const options = { pageSize: data.page_size, nothing: data.nothing };
  const [table, changes] = [plainTable(data, { ...options, more }), data.changes && plainTable(data.changes, { ...options, name: "changes" })];
  fill(figure, {}, [html("p", { class: "summary" }, data.summary), table.element, changes && [html("h3", {}, "The changes, the surest first"), changes.element]]);
  return {
    terms: [...table.terms, ...(changes?.terms ?? [])],
    highlight: (focus) => table.highlight(focus) + (changes?.highlight(focus) ?? 0),
  };
};
