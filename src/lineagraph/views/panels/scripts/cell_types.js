// A tree of samples, with each inner branch's support. Its nodes come laid out, from the top down.

const WEAK = "#a3aab4";
const MOST_LEAVES_AT_ONCE = 60;

/** Gives each node its `parent`, and its most `steps` to a leaf. */
function linkClades(nodes) {
  for (const node of nodes) Object.assign(node, { parent: nodes[node.above], steps: 0 });
  for (const node of nodes.slice(1).reverse()) node.parent.steps = Math.max(node.parent.steps, node.steps + 1);
  return { root: nodes[0], nodes: nodes.slice(1), leaves: nodes.filter((node) => node.sample != null) };
}

const isWithin = (node, clade) => node === clade || (node.parent !== node && isWithin(node.parent, clade));

/** A branch that is not firm is gray and dashed, and so is the fork at its end, since the branch may be a dot. */
function branchLines(node, { x, y, colorOf }, width, attributes = {}) {
  const look = (weak) => (weak ? { class: "weak", stroke: WEAK, "stroke-dasharray": "4 3", "stroke-width": 0.75 * width } : { stroke: colorOf(node), "stroke-width": width });
  return [
    svg("path", { d: `M${x(node.parent)} ${y(node.parent)}V${y(node)}`, ...look(node.parent.weak) }),
    svg("path", { d: `M${x(node.parent)} ${y(node)}H${x(node)}`, ...look(node.weak), ...attributes }),
  ];
}

function drawClades({ nodes, leaves }, { depthOf, colorOf, toScale, addressOf, width: least }) {
  const [left, rowHeight] = [12, leaves.length > MOST_LEAVES_AT_ONCE ? 20 : 24];
  const deepest = largest(leaves.map(depthOf)) || 1;
  const labelWidth = (leaf) => 24 + 1.1 * textWidth(leaf.label, 12) + textWidth(leaf.remark, 11);
  const width = Math.max(least, 300 + largest(leaves.map(labelWidth)));
  const room = (leaf) => width - left - labelWidth(leaf);
  const pixels = smallest(leaves.map((leaf) => room(leaf) / Math.max(depthOf(leaf), deepest / 100)));
  const [x, y] = [(node) => left + depthOf(node) * pixels, (node) => (node.row + 1) * rowHeight];

  const branches = nodes.flatMap((node) => {
    const support = node.percent != null && `Support ${node.percent}%${node.weak ? ", which is not firm" : ""}`;
    const share = node.quartet_share != null && `${format(100 * node.quartet_share)}% of the quartets around it agree`;
    return branchLines(node, { x, y, colorOf }, 2, withTip([node.sample ?? node.clade, `Length ${format(node.length)}`, support, share]));
  });
  const supports = nodes
    .filter((node) => node.percent != null)
    .map((node) => svg("text", { class: node.weak ? "support weak" : "support", x: x(node) + (addressOf ? 7 : 4), y: y(node) + 3.5 }, node.percent));
  const cuts = nodes
    .filter((node) => node.cut && toScale)
    .map((node) => svg("text", { class: "cut", x: (x(node.parent) + x(node)) / 2, y: y(node) + 4 }, `// ${format(node.length)} //`));
  for (const leaf of leaves) {
    const satisfied = leaf.satisfied != null && `${format(100 * leaf.satisfied)}% of its quartets are satisfied`;
    const attributes = { x: x(leaf) + 10, y: y(leaf) + 4, ...withTip([leaf.sample, leaf.description, leaf.group, satisfied]) };
    leaf.text = svg("text", attributes, leaf.label, svg("tspan", { class: "soft", dx: 6 }, leaf.remark));
  }
  const [bar, height] = [ticks(0, deepest / 4, 2).at(-1), (leaves.length + 2) * rowHeight];
  const chosen = nodes.find((node) => node.chosen);
  const [top, bottom] = [smallest, largest].map((pick) => pick(leaves.filter((leaf) => isWithin(leaf, chosen)).map(y)));
  const forks = nodes.filter((node) => node.sample == null && addressOf).map((node) => {
    const button = svg("circle", { class: "fork", cx: x(node), cy: y(node), r: 4.5 });
    const lines = [`The clade ${node.clade}, of ${plural(node.leaves, "sample")}`, "Show its genes and pathways"];
    return svg("a", { id: `fork-${node.clade}`, href: addressOf(node), "data-stay": "", ...withTip(lines) }, button);
  });
  return svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, role: addressOf ? "group" : "img", "aria-label": "The cell-type tree" },
    chosen && svg("rect", { x: x(chosen) - 8, y: top - rowHeight / 2, width: width - x(chosen) + 8, height: bottom - top + rowHeight, rx: 6, fill: "#fff8db" }),
    branches,
    supports,
    cuts,
    leaves.map((leaf) => svg("circle", { cx: x(leaf), cy: y(leaf), r: 4, fill: colorOf(leaf) })),
    leaves.map((leaf) => (addressOf ? svg("a", { href: addressOf(leaf) }, leaf.text) : leaf.text)),
    forks,
    toScale && svg("path", { d: `M${left} ${height - 10}h${bar * pixels}`, stroke: INK, "stroke-width": 1.5 }),
    toScale && svg("text", { class: "soft", x: left + bar * pixels + 6, y: height - 6 }, format(bar)),
  );
}

/** All of a tree that `holder` shows a part of, with that part framed. A click goes there. */
function drawOverview({ nodes, leaves }, { depthOf, colorOf }, holder) {
  const [width, height, deepest] = [240, 360, largest(leaves.map(depthOf)) || 1];
  const rowHeight = height / leaves.length;
  const [x, y] = [(node) => 2 + (depthOf(node) / deepest) * (width - 30), (node) => (node.row + 0.5) * rowHeight];
  const frame = svg("rect", { class: "shown", width, height: 0 });
  holder.onscroll = () => {
    const scale = height / (holder.scrollHeight || 1);
    fill(frame, { y: holder.scrollTop * scale, height: holder.clientHeight * scale }, []);
  };
  for (const leaf of leaves) leaf.tick = svg("rect", { x: width - 10, y: y(leaf) - 1, width: 10, height: 2, fill: "none" });
  function onclick({ currentTarget, clientY }) {
    const box = currentTarget.getBoundingClientRect();
    holder.scrollTop = ((clientY - box.top) / box.height) * holder.scrollHeight - holder.clientHeight / 2;
  }
  return svg(
    "svg",
    { class: "overview", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "The whole tree. Click to go to a part of it.", onclick },
    nodes.flatMap((node) => branchLines(node, { x, y, colorOf }, clamp(rowHeight / 2, 0.5, 1.2))),
    leaves.map((leaf) => svg("rect", { x: width - 24, y: y(leaf) - rowHeight / 2, width: 12, height: rowHeight, fill: colorOf(leaf) })),
    leaves.map((leaf) => leaf.tick),
    frame,
  );
}

widgets.cellTypes = (figure, data) => {
  const tree = linkClades(data.nodes);
  const groups = distinct(tree.leaves.map((leaf) => leaf.group)).sort(inOrder);
  const scale = steadyScale("Group", groups, data.groups);
  scale.legend.append(swatch(SOFT, "none, or several"));
  const isLarge = tree.leaves.length > MOST_LEAVES_AT_ONCE;
  const [holder, overview] = [html("div", isLarge ? { class: "tall", tabindex: 0 } : {}), html("div")];
  new ResizeObserver(() => holder.onscroll?.()).observe(holder);
  let hits = new Set();

  function markHits() {
    for (const leaf of tree.leaves) {
      leaf.text.classList.toggle("hit", hits.has(leaf));
      leaf.tick?.setAttribute("fill", hits.has(leaf) ? HIGHLIGHT : "none");
    }
  }
  function draw() {
    const view = {
      toScale: toScale.checked,
      width: data.width ?? 760,
      addressOf: data.addresses && ((node) => data.addresses[data.nodes.indexOf(node)]),
      depthOf: (node) => (toScale.checked ? node.x : tree.root.steps - node.steps),
      colorOf: (node) => (node.group == null ? SOFT : scale.color(node.group)),
    };
    holder.replaceChildren(drawClades(tree, view));
    if (isLarge) overview.replaceChildren(drawOverview(tree, view, holder));
    holder.onscroll?.();
    markHits();
  }

  const toScale = html("input", { type: "checkbox", checked: !host.recall(figure, "steps"), onchange: () => (host.remember(figure, "steps", toScale.checked ? null : 1), draw()) });
  const facts = [
    `${plural(data.samples, "sample")} by ${plural(data.characters, "character")}.`,
    data.quartets_satisfied != null && `The tree satisfies ${(100 * data.quartets_satisfied).toFixed(1)}% of the quartets.`,
    ...data.explanations,
    data.rooted ? "It is rooted on its outgroup." : "It is unrooted: where it starts on the left means nothing.",
  ];
  const about = html("p", { class: "status" }, facts.filter(Boolean).join(" "));
  const side = html("div", {}, data.picker && host.picker(data.picker), html("label", {}, toScale, "Branch lengths to scale"), isLarge && overview, about, groups.length > 0 && scale.legend);
  figure.append(html("div", { class: "beside" }, holder, side));
  draw();
  const chosen = tree.nodes.find((node) => node.chosen);
  if (chosen) requestAnimationFrame(() => (holder.scrollTop = (chosen.row / tree.leaves.length) * holder.scrollHeight - holder.clientHeight / 2));

  return {
    terms: [...tree.leaves.map((leaf) => term("sample", leaf.sample)), ...groups.map((group) => term("group", group))],
    highlight(focus) {
      const sought = (leaf) =>
        [leaf.sample, leaf.group].some((name) => isSought(name, focus)) ||
        (focus?.kind === "sample" && leaf.sample.startsWith(`${focus.name}(`)) || // one of its replicates
        [leaf.sample, leaf.group, leaf.description].some((text) => holdsText(text, focus));
      hits = new Set(tree.leaves.filter(sought));
      markHits();
      // After the search has brought this tree's view to the front.
      const [first] = hits;
      if (first) requestAnimationFrame(() => (holder.scrollTop = (first.row / tree.leaves.length) * holder.scrollHeight - holder.clientHeight / 3));
      return hits.size;
    },
  };
};
