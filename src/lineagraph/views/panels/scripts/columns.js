// A table's columns. Each has a `title`, a `value(row)` to sort by, and a `cell(row, focus)`. One with a `text(row)`
// can be filtered. It may be `numeric` or `long`, and have a `class` and `matches(focus)`.

const LONG_TEXT = 44;
const LONG_NAME = 16;
const ITEMS_SHOWN = 12;
const CHARACTERS_SHOWN = 240;
const GENE_COLUMNS = ["gene", "genes", "perturbed_gene", "reporter", "ligand", "receptor", "targets", "receptors"];
const BASES = ["measured", "inferred", "annotated", "curated", "stale"];
const TIME_COLUMNS = ["time", "finished"];
const COMPARISONS = { "<": (a, b) => a < b, "<=": (a, b) => a <= b, ">": (a, b) => a > b, ">=": (a, b) => a >= b };

const textClass = (text) => (text.length > LONG_TEXT ? "long" : text.length > LONG_NAME ? "name" : null);
const withCode = (text) => text.split("`").map((part, i) => (i % 2 ? html("code", {}, part) : part));
const linkButton = (text, title, onclick) => html("button", { class: "link", title, onclick }, text);

/** A column of plain values, with as many decimals in each row, unless that would round a value to nothing. */
function plainColumn(key, rows) {
  const values = rows.map((row) => row[key]).filter((value) => value != null);
  const numeric = values.length > 0 && values.every((value) => typeof value === "number");
  const top = numeric ? largest(values.map(Math.abs)) : 0;
  const decimals = top >= 100 ? 1 : top >= 2 ? 2 : 3;
  const fixed = numeric && !["p", "q"].includes(key) && !values.every(Number.isInteger);

  function text({ [key]: value }) {
    if (value == null) return shared.verdicts.includes(key) ? "undecided" : "";
    if (TIME_COLUMNS.includes(key)) return String(value).replace(/T(\d\d:\d\d).*\+00:00$/, " $1 UTC");
    return fixed && (value === 0 || Math.abs(value) >= 10 ** -decimals) ? value.toFixed(decimals) : format(value);
  }

  const items = (list) => list.flatMap((item, i) => [...(i ? [", "] : []), ...host.linked(key, format(item))]);

  return {
    title: key.replaceAll("_", " "),
    class: numeric ? "number" : null,
    numeric,
    long: !numeric && values.some((value) => format(value).length > LONG_TEXT),
    value: (row) => row[key],
    text,
    cell(row) {
      const [value, whole] = [row[key], text(row)];
      const cell = html("td", { class: numeric ? "number" : textClass(whole) });
      if (Array.isArray(value) && value.length > ITEMS_SHOWN) {
        const more = linkButton(`and ${format(value.length - ITEMS_SHOWN)} more`, "Show all", () => more.parentNode.replaceChildren(...items(value)));
        return fill(cell, {}, [html("span", {}, items(value.slice(0, ITEMS_SHOWN)), ", ", more)]);
      }
      if (typeof value === "string" && value.length > CHARACTERS_SHOWN) {
        const more = linkButton("more", "Show all", () => more.parentNode.replaceChildren(...host.linked(key, whole, row)));
        return fill(cell, {}, [html("span", {}, `${whole.slice(0, CHARACTERS_SHOWN - 40)}… `, more)]);
      }
      if (key === "basis" && BASES.includes(value)) return fill(cell, {}, [html("span", { class: `badge ${value}` }, value)]);
      if (numeric && value != null && Number(whole.replaceAll(",", "")) !== value) cell.title = value;
      return fill(cell, {}, Array.isArray(value) ? items(value) : typeof value === "string" ? host.linked(key, whole, row) : [whole]);
    },
  };
}

/** A row's condition, with its gene and its data set below where those tell rows apart. */
function conditionColumn(rows) {
  const severalSets = distinct(rows.map((row) => row.dataset)).length > 1;
  const details = (row) => [row.gene && !row.condition?.includes(row.gene) && row.gene, severalSets && row.dataset].filter(Boolean);
  const text = (row) => format([row.condition, ...details(row)]);
  return {
    title: "condition",
    value: text,
    text,
    cell: (row) => html("td", { class: `condition ${textClass(row.condition ?? "") ?? ""}` }, host.linked("condition", row.condition ?? "", row), html("small", {}, format(details(row)))),
  };
}

/** The test of a row that a reader typed: a part of its text, `=` and the whole, or a comparison such as `< 0.05`. */
function columnFilter(column, typed) {
  const [, sign, rest] = typed.trim().toLowerCase().match(/^([<>]=?|=)?\s*(.*)$/s);
  const text = (row) => column.text(row).toLowerCase();
  if (!rest) return () => true;
  if (column.numeric) {
    const number = (digits) => Number(digits.replaceAll(",", ""));
    const passes = (row) => (sign in COMPARISONS ? COMPARISONS[sign](column.value(row), number(rest)) : number(text(row)) === number(rest));
    return (row) => column.value(row) != null && passes(row);
  }
  if (sign === "=") return (row) => text(row) === rest || text(row).split(", ").includes(rest);
  return (row) => text(row).includes(typed.trim().toLowerCase());
}
