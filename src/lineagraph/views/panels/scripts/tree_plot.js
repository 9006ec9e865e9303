// Lineage trees on a canvas, with time running down: one, or several beside each other on one axis.

const STUB_MINUTES = 4; // drawn for a cell whose length is unknown
const PIXELS_A_LEAF_NAME = 10;
const TREE_MARGIN = { left: 46, right: 8, top: 14, between: 24 };
const MARK = "#c2185b";

/** The cells by path, mothers first. Each has a place `x` among the leaves, the leaves `first` to `last`, and times. */
function layOutLineage(paths, tree, isKept = () => true) {
  const [divided, died] = [new Set(tree.divided), new Set(tree.died)];
  const every = tree.cell.map((column, i) => ({
    path: paths[column],
    name: tree.names?.[i] ?? cellName(paths[column]),
    outcome: divided.has(i) ? "divided" : died.has(i) ? "died" : "lost",
    daughters: [],
    ...Object.fromEntries(["birth", "lifetime", "cycle", "signal", "z"].map((key) => [key, tree[key]?.[i]])),
  }));
  const nodes = every.filter((node) => isKept(node.path)).sort((a, b) => (a.path < b.path ? -1 : 1));
  const ancestors = [];
  for (const node of nodes) {
    while (ancestors.length && !node.path.startsWith(ancestors.at(-1).path)) ancestors.pop();
    const mother = ancestors.at(-1);
    mother?.daughters.push(node);
    node.top = node.birth ?? mother?.bottom ?? 0;
    node.bottom = node.top + (node.lifetime ?? node.cycle ?? STUB_MINUTES);
    ancestors.push(node);
  }
  const leaves = nodes.filter((node) => !node.daughters.length);
  leaves.forEach((leaf, i) => Object.assign(leaf, { x: i + 0.5, first: i, last: i + 1 }));
  for (const node of nodes.filter((each) => each.daughters.length).reverse()) {
    const [left, right] = [node.daughters[0], node.daughters.at(-1)];
    Object.assign(node, { x: (left.x + right.x) / 2, first: left.first, last: right.last });
    node.bottom = Math.max(node.top, smallest(node.daughters.map((daughter) => daughter.top)));
  }
  return { nodes, leaves: leaves.length, byPath: new Map(nodes.map((node) => [node.path, node])) };
}

/** How the tree differs from the embryo's file. */
function remarksOn({ cell, total, excluded = [], swapped = [] }) {
  return [
    excluded.length > 0 && `A curator has excluded ${format(excluded)}, with descendants.`,
    ...swapped.map((sisters) => `A curator has swapped ${sisters}.`),
    total > cell.length && `Not drawn, as excluded or without a place in the lineage: ${format(total - cell.length)} of its ${format(total)} cells.`,
  ].filter(Boolean).join(" ");
}

function describeCell(node, unit) {
  if (!unit.startsWith("minutes")) return [cellTitle(node.path)];
  return [
    node.name === cellName(node.path) ? cellTitle(node.path) : node.name,
    node.birth != null && `First seen at ${format(node.birth)} min`,
    node.cycle != null ? `Cycle of ${format(node.cycle)} min` : node.lifetime != null && `Watched for ${format(node.lifetime)} min`,
    node.z != null && `${Math.abs(node.z)} SD ${node.z < 0 ? "shorter" : "longer"} than in the controls`,
    { died: "Died", lost: "The movie or the tracing ends here" }[node.outcome],
  ];
}

const cellsUnder = (tree, path) => (path == null ? [] : tree.nodes.filter((node) => node.path.startsWith(path)));

/**
 * `scene()` gives what to draw, or nothing yet: the `whole` layout whose leaves the `trees` share, the `unit` of time,
 * and the path that is `marked`. Each tree has a `coloring`, and may have a `title` and `marks`, texts by path.
 * `picked(node)` is told of a click.
 */
function createTreePlot(label, scene, picked) {
  let span, plotWidth, toY;
  const leftOf = (side) => TREE_MARGIN.left + side * (plotWidth + TREE_MARGIN.between);
  const toX = (side, place) => leftOf(side) + span.share(place) * plotWidth;
  const sideAt = (x) => clamp(Math.floor((x - TREE_MARGIN.left) / (plotWidth + TREE_MARGIN.between)), 0, scene().trees.length - 1);

  function draw(context, width, height) {
    if (!scene()) return;
    const { trees, unit, marked } = scene();
    plotWidth = (width - TREE_MARGIN.left - TREE_MARGIN.right - TREE_MARGIN.between * (trees.length - 1)) / trees.length;
    const spacing = plotWidth / span.size;
    const named = spacing >= PIXELS_A_LEAF_NAME;
    const visible = trees.map((tree) => tree.nodes.filter((node) => node.last > span.from && node.first < span.from + span.size));
    const start = smallest(trees.flatMap((tree) => tree.nodes.map((node) => node.top)));
    const end = largest(visible.flat().map((node) => node.bottom));
    const [ceiling, floor] = [TREE_MARGIN.top + (trees[0].title ? 16 : 0), height - (named ? 84 : 10)];
    toY = (time) => ceiling + ((time - start) / (end - start || 1)) * (floor - ceiling);

    for (const time of ticks(start, end, 8)) {
      stroke(context, RULE, 1, [TREE_MARGIN.left, toY(time)], [width, toY(time)]);
      write(context, format(time), TREE_MARGIN.left - 6, toY(time), { color: SOFT, align: "right" });
    }
    write(context, unit, 7, (ceiling + floor) / 2, { color: SOFT, size: 12, turn: -90 });
    trees.forEach((tree, side) => {
      const x = (place) => toX(side, place);
      if (tree.title) write(context, tree.title, leftOf(side) + plotWidth / 2, 10, { size: 13, bold: true, room: plotWidth });
      within(context, [leftOf(side), 0, plotWidth + TREE_MARGIN.right, height], () => {
        drawMark(context, tree, x, marked, height - 6);
        for (const node of visible[side]) drawCell(context, node, x, tree.coloring.color(node.path, node), clamp(spacing * 0.5, 1.1, 4));
        for (const node of visible[side]) if (tree.marks?.has(node.path)) drawDot(context, x(node.x), (toY(node.top) + toY(node.bottom)) / 2);
        // The names of marked daughters would run into their mother's.
        const isBold = ({ path }) => path === marked || (tree.marks?.has(path) && tree.marks.size <= 12 && !tree.marks.has(path.slice(0, -1)));
        for (const node of visible[side]) drawName(context, node, x, spacing, named, isBold(node));
      });
    });
  }

  function drawMark(context, tree, x, marked, height) {
    const nodes = cellsUnder(tree, marked);
    if (!nodes.length) return;
    const [left, right] = [x(nodes[0].first), x(largest(nodes.map((node) => node.last)))];
    const top = toY(smallest(nodes.map((node) => node.top))) - 4;
    context.fillStyle = "#fff8db";
    context.fillRect(left, top, right - left, height - top);
    const root = tree.byPath.get(marked);
    if (root) stroke(context, HIGHLIGHT, 11, [x(root.x), toY(root.top)], [x(root.x), toY(root.bottom)]);
  }

  function drawCell(context, node, x, color, thickness) {
    const [at, bottom] = [x(node.x), toY(node.bottom)];
    for (const daughter of node.daughters) {
      stroke(context, "#aab1bc", 1, [at, bottom], [x(daughter.x), bottom], [x(daughter.x), toY(daughter.top)]);
    }
    const width = Math.min(thickness + 0.45 * Math.log2(node.last - node.first), 4) * (color === NO_VALUE ? 0.7 : 1);
    stroke(context, color, width, [at, toY(node.top)], [at, Math.max(bottom, toY(node.top) + 1)]);
    if (node.outcome === "died") write(context, "×", at, bottom, { size: 13, bold: true });
  }

  function drawDot(context, x, y) {
    Object.assign(context, { fillStyle: "#fff", strokeStyle: MARK, lineWidth: 2 });
    context.beginPath();
    context.arc(x, y, 3.5, 0, 2 * Math.PI);
    context.fill();
    context.stroke();
  }

  function drawName(context, node, x, spacing, named, bold) {
    if (!node.daughters.length && named) {
      write(context, node.name, x(node.x), toY(node.bottom) + 6, { align: "right", turn: -90, size: 10, bold });
    } else if (bold || (node.daughters.length && (node.last - node.first) * spacing > 13 * node.name.length + 14)) {
      write(context, node.name, x(node.x) + 6, (toY(node.top) + toY(node.bottom)) / 2, { align: "left", halo: "#fff", bold });
    }
  }

  function cellAt(x, y) {
    if (!scene() || !toY) return [];
    const side = sideAt(x);
    const away = (node) => Math.hypot(toX(side, node.x) - x, y - clamp(y, toY(node.top), toY(node.bottom)));
    const tree = scene().trees[side];
    const nearest = tree.nodes.reduce((best, node) => (away(node) < away(best) ? node : best));
    return away(nearest) < 10 ? [nearest, tree] : [];
  }

  /** To a sublineage, or for null to all. */
  function zoomTo(path) {
    const { whole } = scene(true);
    const nodes = cellsUnder(whole, path);
    span = new Span(whole.leaves, 12);
    const leaves = nodes.length && nodes.at(-1).last - nodes[0].first;
    if (leaves) span.show(nodes[0].first - 0.15 * leaves, 1.3 * leaves);
  }

  const moved = () => host.remember(stage.element, "span", span.size < span.total ? [span.from, span.size].map((value) => value.toFixed(1)).join() : "all");

  const stage = createStage(label, draw, {
    hover(x, y) {
      const [node, tree] = cellAt(x, y);
      return node && [...describeCell(node, scene().unit), tree.coloring.describe(node.path, node), tree.marks?.get(node.path)];
    },
    click(x, y) {
      const [node] = cellAt(x, y);
      if (node) zoomTo(node.path), moved(), picked(node);
    },
    drag: (dx) => (span.pan(dx / plotWidth), moved()),
    zoom: (factor, x) => (span.zoom(factor, (x - leftOf(sideAt(x))) / plotWidth), moved()),
  });

  /** Goes back to the part that the reader had in view. */
  function restore() {
    const kept = host.recall(stage.element, "span");
    const [from, size] = kept === "all" ? [0, span.total] : (kept ?? "").split(",").map(Number);
    if (size > 0 && from >= 0) span.show(from, size);
  }

  const buttons = zoomButtons(stage, (factor) => (span.zoom(factor), moved()), () => (zoomTo(null), moved()));
  return { ...stage, zoomTo, restore, buttons };
}

const marksLegend = (text) => legend(null, html("span", {}, html("i", { class: "dot" }), text));

/** A sentence that offers the page of the cell that was clicked, where there is one. */
function offerOf(node) {
  const parts = cells.has(node.path) ? host.linked("cell", node.name) : [];
  return parts.some((part) => part instanceof Element) ? ["Go to ", ...parts, "."] : [];
}
