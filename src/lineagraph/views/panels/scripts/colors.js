// Color scales, each with its legend.

const NO_VALUE = "#d3d8df";
const CONTROL = "#9aa3af";
const VIRIDIS = ["#440154", "#46327e", "#365c8d", "#277f8e", "#1fa187", "#4ac16d", "#a0da39", "#fde725"];
const WARM = ["#f9cf58", "#f58c3b", "#dc3e3e", "#8f1260"];
const BLUE_TO_RED = ["#0b4f9e", "#3f93d6", "#a3aab4", "#ec6a3f", "#b3122a"];
const PALETTE = shared.palette;

/** The red, green and blue at a share of the way along a list of colors. */
function blend(stops, share) {
  const place = clamp(share, 0, 1) * (stops.length - 1);
  const first = Math.min(Math.floor(place), stops.length - 2);
  return [1, 3, 5].map((start) => {
    const [from, to] = [first, first + 1].map((stop) => parseInt(stops[stop].slice(start, start + 2), 16));
    return Math.round(from + (to - from) * (place - first));
  });
}

const swatch = (color, label) => html("span", {}, html("i", { style: { background: color } }), label);
const legend = (title, ...entries) => html("div", { class: "legend" }, title && html("b", {}, title), ...entries);

/** `labels` name the two ends, and `missing` what a cell without a value is. */
function rampScale(title, stops, low, high, { labels = [format(low), format(high)], missing } = {}) {
  const bar = html("i", { class: "ramp", "data-stops": stops.join(), style: { background: `linear-gradient(to right, ${stops})` } });
  return {
    color: (value) => (value == null ? NO_VALUE : `rgb(${blend(stops, high > low ? (value - low) / (high - low) : 1)})`),
    legend: legend(title, html("span", {}, labels[0], bar, labels[1]), missing && swatch(NO_VALUE, missing)),
  };
}

/** A color for each name, in order, as far as the colors go. `fixed` holds names whose colors are set. */
function categoryScale(title, names, { fixed = new Map(), missing, palette = PALETTE } = {}) {
  const free = names.filter((name) => !fixed.has(name));
  const colors = new Map([...fixed, ...free.slice(0, palette.length).map((name, i) => [name, palette[i]])]);
  const rest = [free.length > palette.length && `${free.length - palette.length} more`, missing].filter(Boolean);
  const entries = [...colors].map(([name, color]) => swatch(color, name));
  return {
    color: (name) => colors.get(name) ?? NO_VALUE,
    legend: legend(title, entries, rest.length > 0 && swatch(NO_VALUE, rest.join(", or "))),
  };
}

/** As many colors as are asked for: the palette's, and then hues that lie a golden angle apart. */
const manyColors = (count) => Array.from({ length: count }, (_, i) => PALETTE[i] ?? `oklch(${[0.5, 0.76, 0.63][i % 3]} 0.15 ${i * 137.5})`);

/** A scale of `names`, in which each has the color of its place among `all`, and so keeps it from figure to figure. */
function steadyScale(title, names, all, first = []) {
  const [order, colors] = [distinct([...all, ...names]), manyColors(all.length + names.length)];
  return categoryScale(title, [], { fixed: new Map([...first, ...names.map((name) => [name, colors[order.indexOf(name)]])]) });
}

/** Colors embryos' labels by condition with the controls in gray, or only tells the two apart if there are many. */
function conditionScale(labels) {
  const treatedOf = (some) => distinct(some.map((label) => (label.control ? null : label.condition))).sort(inOrder);
  const [own, all] = [treatedOf(labels), treatedOf(shared.embryos)];
  const many = own.length > PALETTE.length;
  const controls = labels.some((label) => label.control) ? [["controls", CONTROL]] : [];
  const scale = steadyScale("Condition", many ? ["treated"] : own, all.length > PALETTE.length ? [] : all, controls);
  return { color: (label) => (label.control ? CONTROL : scale.color(many ? "treated" : label.condition)), legend: scale.legend };
}
