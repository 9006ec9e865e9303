// Two lineage trees beside each other, with each cell in the same place in both.

const WIDEST_RATIO = 1.5;
const CONFLICT = "#111a24";

widgets.comparison = async (figure, data) => {
  const unpacked = await Promise.all(data.trees.map(unpack));
  const whole = layOutLineage(data.paths, { cell: distinct(unpacked.flatMap((tree) => tree.cell)) });
  const trees = unpacked.map((tree, side) => ({ ...layOutLineage(data.paths, tree), title: data.titles[side], marks: new Map(side ? [] : data.marks) }));
  for (const node of trees.flatMap((tree) => tree.nodes)) {
    const { x, first, last } = whole.byPath.get(node.path);
    Object.assign(node, { x, first, last });
  }
  const ratios = new Map(data.paths.map((path, i) => [path, data.ratios[i]]));
  const conflicts = new Set(data.conflicts.map((column) => data.paths[column]));
  let coloring;

  function byDifference() {
    const labels = [`${WIDEST_RATIO} times shorter`, `${WIDEST_RATIO} times longer`];
    const scale = rampScale("Cycle against the other tree, pace removed", BLUE_TO_RED, -1, 1, { labels, missing: "no whole cycle in both" });
    if (conflicts.size) scale.legend.append(swatch(CONFLICT, "divides in only one"));
    const ratio = (path, node) => ratios.get(path) && ratios.get(path) ** (trees[0].byPath.get(path) === node ? 1 : -1);
    return {
      legend: scale.legend,
      color: (path, node) => (conflicts.has(path) ? CONFLICT : scale.color(ratio(path, node) ? Math.log(ratio(path, node)) / Math.log(WIDEST_RATIO) : null)),
      describe: (path, node) => (conflicts.has(path) ? "It divides in only one of the trees" : ratio(path, node) && `${ratio(path, node).toFixed(2)} times as long as in the other, pace removed`),
    };
  }

  const [key, offer] = [html("div"), html("strong")];
  const nodes = () => trees.flatMap((tree) => tree.nodes);
  const menu = createColorMenu(figure, { Difference: byDifference, ...measuredChoices(nodes, () => embryos.get(data.titles[0])?.reporter) }, (chosen) => {
    coloring = chosen;
    key.replaceChildren(coloring.legend, data.marks.length ? marksLegend("The replicates together show a defect here, at q ≤ 0.05") : "");
    plot.redraw();
  });
  const unit = data.anchor == null ? "minutes" : `minutes from the birth of ${cellName(data.anchor)}`;
  const scene = (evenUncolored) => (coloring || evenUncolored) && { whole, trees: trees.map((tree) => ({ ...tree, coloring })), unit, marked: data.focus };
  const plot = createTreePlot("Two lineage trees on one time axis", scene, (node) => offer.replaceChildren(...offerOf(node)));
  const remarks = unpacked.map((tree, side) => remarksOn(tree) && `${data.titles[side]}: ${remarksOn(tree)}`).filter(Boolean);
  const facts = [
    data.pace != null && `As a rule, the left tree's cycles take ${data.pace.toFixed(2)} times as long.`,
    conflicts.size > 0 && `${plural(conflicts.size, "cell")} ${conflicts.size > 1 ? "divide" : "divides"} in only one.`,
    "Click a cell to zoom to it, drag to pan, or hold Ctrl and scroll.",
  ];
  figure.append(
    html("div", { class: "controls" }, host.picker(data.picker), menu.element, offer, plot.buttons),
    plot.element,
    key,
    html("p", { class: "status" }, [...facts, ...remarks].filter(Boolean).join(" ")),
  );
  plot.zoomTo(data.focus);
  plot.restore();
  menu.choose("Difference");
  await menu.apply();
};
