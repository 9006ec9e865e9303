// A table that sorts, filters and turns pages. Rows that the search finds come first.

const LONG_TEXT = 44;
const ITEMS_SHOWN = 12;
const GENE_COLUMNS = ["gene", "genes", "perturbed_gene", "reporter", "ligand", "receptor"];
const EMBRYO_COLUMNS = ["embryo", "nearest"];

/** A column of plain values, with as many decimals in each row. */
function plainColumn(key, rows) {
  const values = rows.map((row) => row[key]).filter((value) => value != null);
  const numeric = values.length > 0 && values.every((value) => typeof value === "number");
  const top = numeric ? largest(values.map(Math.abs)) : 0;
  const decimals = top >= 100 ? 1 : top >= 2 ? 2 : 3;
  const fixed = numeric && !["p", "q"].includes(key) && !values.every(Number.isInteger);
  return {
    title: key.replaceAll("_", " "),
    class: numeric ? "number" : null,
    value: (row) => row[key],
    cell({ [key]: value }) {
      if (Array.isArray(value) && value.length > ITEMS_SHOWN) {
        const some = `${format(value.slice(0, ITEMS_SHOWN))}, and ${format(value.length - ITEMS_SHOWN)} more`;
        return html("td", { class: "long", title: format(value) }, some);
      }
      const text = fixed && value != null ? value.toFixed(decimals) : format(value);
      if (EMBRYO_COLUMNS.includes(key) && embryos.has(value)) {
        return html("td", { class: "link", title: "Show its lineage", onclick: () => openEmbryo(value) }, text);
      }
      return html("td", { class: numeric ? "number" : text.length > LONG_TEXT ? "long" : null }, text);
    },
  };
}

/** A row's condition, with its gene and its data set below where those tell rows apart. */
function conditionColumn(rows) {
  const severalSets = distinct(rows.map((row) => row.dataset)).length > 1;
  const details = (row) => [row.gene && !row.condition?.includes(row.gene) && row.gene, severalSets && row.dataset].filter(Boolean);
  return {
    title: "condition",
    value: (row) => [row.condition, ...details(row)],
    cell: (row) => html("td", { class: "condition" }, row.condition, html("small", {}, format(details(row)))),
  };
}

function rowMatches(row, focus) {
  if (focus.kind === "gene" && embryoMatches(row.embryo, focus)) return true;
  return Object.values(row).some((value) => value === focus.name || (Array.isArray(value) && value.includes(focus.name)));
}

/**
 * A column has a `title`, a `value(row)` to sort and filter by, and a `cell(row, focus)`. It may have a `class`,
 * and `matches(focus)`.
 */
function createTable(columns, rows, { total = rows.length, pageSize = 10, matches = rowMatches } = {}) {
  const state = { page: 0, filter: "", sort: null, descending: false, focus: null, hits: new Set() };
  const [head, body, count] = [html("tr"), html("tbody"), html("span")];
  const update = (changes) => (Object.assign(state, { page: 0 }, changes), render());
  const turn = (pages, text, label) =>
    html("button", { "aria-label": label, onclick: () => update({ page: state.page + pages }) }, text);
  const [back, forth] = [turn(-1, "‹", "Previous page"), turn(1, "›", "Next page")];
  const filter = html("input", {
    type: "search",
    placeholder: "Filter rows",
    "aria-label": "Filter rows",
    oninput: () => update({ filter: filter.value.trim().toLowerCase() }),
  });

  function compare(a, b) {
    const [x, y] = [a, b].map(state.sort.value);
    if (x == null || y == null) return (x == null) - (y == null);
    return (typeof x === "number" ? x - y : inOrder(format(x), format(y))) * (state.descending ? -1 : 1);
  }

  function heading(column) {
    const sorted = state.sort === column;
    return html(
      "th",
      {
        class: [column.class, state.focus && column.matches?.(state.focus) && "hit"].filter(Boolean).join(" "),
        "aria-sort": sorted && (state.descending ? "descending" : "ascending"),
        onclick: () => update({ sort: column, descending: sorted && !state.descending }),
      },
      html("span", {}, column.title),
    );
  }

  function render() {
    const passes = (row) => columns.some((column) => format(column.value(row)).toLowerCase().includes(state.filter));
    const kept = state.filter ? rows.filter(passes) : [...rows];
    if (state.sort) kept.sort(compare);
    if (state.hits.size) kept.sort((a, b) => state.hits.has(b) - state.hits.has(a));
    const first = state.page * pageSize;
    const shown = kept.slice(first, first + pageSize);
    head.replaceChildren(...columns.map(heading));
    body.replaceChildren(
      ...shown.map((row) =>
        html("tr", { class: state.hits.has(row) && "hit" }, columns.map((column) => column.cell(row, state.focus))),
      ),
    );
    count.textContent =
      (kept.length ? `${format(first + 1)} to ${format(first + shown.length)} of ${format(kept.length)}` : "No rows") +
      (total > rows.length ? `. The report holds the first ${format(rows.length)} of ${format(total)}; the Cypher gives all.` : "");
    back.disabled = first === 0;
    forth.disabled = first + pageSize >= kept.length;
  }

  render();
  const pager = html("div", { class: "controls pager" }, filter, html("div", { class: "end" }, count, back, forth));
  return {
    element: html(
      "div",
      {},
      html("div", { class: "scroll" }, html("table", {}, html("thead", {}, head), body)),
      rows.length > pageSize && pager,
      rows.length === 0 && html("p", { class: "status" }, "The result has no rows."),
    ),
    highlight(focus) {
      update({ focus, hits: new Set(focus ? rows.filter((row) => matches(row, focus)) : []) });
      return state.hits.size;
    },
  };
}

function plainTable({ columns, rows, total }, options = {}) {
  const genes = columns.filter((key) => GENE_COLUMNS.includes(key)).flatMap((key) => rows.flatMap((row) => row[key]));
  return {
    ...createTable(columns.map((key) => plainColumn(key, rows)), rows, { total, ...options }),
    terms: distinct(genes).filter((gene) => typeof gene === "string").map((gene) => term("gene", gene)),
  };
}

widgets.table = (figure, data) => {
  const table = plainTable(data);
  figure.append(html("p", { class: "summary" }, data.summary), table.element);
  return table;
};
