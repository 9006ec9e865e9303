// What every panel uses. Text reaches the page only as text nodes, never as markup.

// A widget fills an element from a panel's data. It returns the `terms` that it offers to the search, and
// `highlight(focus)`, which marks a term (or nothing, for null) and returns how many things it marked.
const widgets = {};

// What the page that holds the panels does for them. Its own scripts add:
//   openEmbryo(id, path), openCell(path)  show an embryo, at a cell if one is given, or a cell
//   linked(column, text, row)             the text, with a link on each name that has a place to go
//   recall(element, key), remember(element, key, value)  a setting of the panel that holds the element
//   elsewhere(held, total)                a sentence on where the rows are that a table does not hold
// and may add:
//   receive(view, data)                   is told of a view's data before it is drawn
//   picker(choices)                       a menu of what else a panel can show
const host = {};

const INK = "#1b2430";
const SOFT = "#5b6675";
const RULE = "#e6e9ee";
const HIGHLIGHT = "#ffc400";

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(node.style, value);
    else if (value != null && value !== false) node.setAttribute(name, value);
  }
  for (const child of children.flat(2)) if (child != null && child !== false) node.append(child);
  return node;
}

// After Back, a browser would restore a control's value, but not what was drawn for it.
const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), { autocomplete: ["input", "select"].includes(tag) && "off", ...attributes }, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function inflate(packed) {
  const text = atob(packed);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")));
}

const unpack = (packed) => inflate(packed).json();
const unpackBytes = async (packed) => new Uint8Array(await inflate(packed).arrayBuffer());

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const distinct = (values) => [...new Set(values)].filter((value) => value != null);
const largest = (values) => values.reduce((most, value) => (value != null && value > most ? value : most), -Infinity);
const smallest = (values) => values.reduce((least, value) => (value != null && value < least ? value : least), Infinity);
const plural = (count, noun) => `${format(count)} ${noun}${count === 1 ? "" : "s"}`;
const inOrder = new Intl.Collator("en", { numeric: true }).compare;

/** What a text is as JSON, or null. An address may have been cut or edited. */
function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

const wholeNumbers = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });

function format(value) {
  if (value == null) return "";
  if (Array.isArray(value)) return value.map(format).join(", ");
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value !== "number") return String(value);
  if (Number.isInteger(value) || Math.abs(value) >= 100) return wholeNumbers.format(value);
  return Math.abs(value) < 0.001 ? value.toExponential(1) : String(Number(value.toPrecision(3)));
}

/** Round values from `low` to `high`, about `count` of them. */
function ticks(low, high, count) {
  const rough = (high - low || 1) / count;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => Number(((first + i) * step).toFixed(10)));
}

const tooltip = document.getElementById("tooltip");

/** Shows lines of text by the pointer, or hides them if there are none. */
function tip(event, lines) {
  tooltip.hidden = !lines;
  if (!lines) return;
  tooltip.replaceChildren(...lines.filter(Boolean).map((line) => html("div", {}, line)));
  tooltip.style.left = `${clamp(event.clientX + 14, 0, innerWidth - tooltip.offsetWidth - 20)}px`;
  tooltip.style.top = `${clamp(event.clientY + 14, 0, innerHeight - tooltip.offsetHeight - 8)}px`;
}

/** The attributes that show lines of text for an element, under the pointer or the keyboard's focus. */
const withTip = (lines) => ({
  "aria-label": lines.filter(Boolean).join(". "),
  onpointermove: (event) => tip(event, lines),
  onfocus({ target }) {
    const { left, bottom } = target.getBoundingClientRect();
    tip({ clientX: left, clientY: bottom - 8 }, lines);
  },
  onpointerleave: tip,
  onblur: tip,
});

const shared = await unpack(document.getElementById("shared").textContent);
const embryos = new Map(shared.embryos.map((label) => [label.embryo, label]));
const cells = new Map(shared.cells.map((cell) => [cell.path, cell]));
const cellName = (path) => cells.get(path)?.cell ?? path;
const cellTitle = (path) => [cellName(path), cells.get(path)?.terminal_name].filter(Boolean).join(" · ");
const term = (kind, name) => ({ kind, name });

/** A pathway `leads` to other names: those of its genes, and of the barcodes' positions that take it in. */
const isSought = (name, focus) => focus != null && (name === focus.name || Boolean(focus.leads?.includes(name)));
const holdsText = (text, focus) => focus?.kind === "text" && Boolean(text?.toLowerCase().includes(focus.name.toLowerCase()));

/** Whether an embryo is the one sought, or has the condition, the data set or the gene. */
function embryoMatches(id, focus) {
  const label = embryos.get(id);
  if (!label || !focus) return false;
  const own = { embryo: id, condition: label.condition, "data set": label.dataset };
  if (focus.kind in own) return own[focus.kind] === focus.name;
  if (focus.kind === "text") return Object.values(own).some((text) => holdsText(text, focus));
  return ["gene", "pathway"].includes(focus.kind) && label.genes.some((gene) => isSought(gene, focus));
}
