// A tree of samples, with branch lengths to scale and each inner branch's quartet support.

widgets.cellTypes = (figure, data) => {
  const [width, rowHeight, left, treeWidth] = [900, data.branches.length > 80 ? 15 : 21, 12, 520];
  const root = { depth: 0, children: [] };
  const clades = new Map([[data.branches[0].parent, root]]);
  const nodes = data.branches.map((branch) => {
    const parent = clades.get(branch.parent);
    const node = { ...branch, parent, depth: parent.depth + Math.max(branch.length ?? 1, 0), children: [] };
    parent.children.push(node);
    if (branch.clade != null) clades.set(branch.clade, node);
    return node;
  });
  const leaves = [];
  (function place(node) {
    node.children.forEach(place);
    node.y = node.children.length ? (node.children[0].y + node.children.at(-1).y) / 2 : leaves.push(node) * rowHeight;
    const groups = new Set(node.children.map((child) => child.group));
    if (node.children.length) node.group = groups.size === 1 ? [...groups][0] : null;
  })(root);

  const deepest = largest(nodes.map((node) => node.depth)) || 1;
  const toX = (depth) => left + (depth / deepest) * treeWidth;
  const groups = distinct(leaves.map((leaf) => leaf.group)).sort(inOrder);
  const scale = categoryScale("Group", groups);
  const colorOf = (node) => (scale.color(node.group) === NO_VALUE ? SOFT : scale.color(node.group));
  const percent = (share) => `${Math.round(100 * share)}`;

  const branches = nodes.map((node) =>
    svg("path", {
      d: `M${toX(node.parent.depth)} ${node.parent.y}V${node.y}H${toX(node.depth)}`,
      stroke: colorOf(node),
      "stroke-width": 2,
      fill: "none",
      ...withTip([node.sample ?? node.clade, `Length ${format(node.length)}`, node.support != null && `Support ${percent(node.support)}%`]),
    }),
  );
  const supports = nodes
    .filter((node) => node.children.length && node.support != null && toX(node.depth) - toX(node.parent.depth) > 19)
    .map((node) => svg("text", { class: "soft", x: toX(node.depth) - 3, y: node.y - 4, "text-anchor": "end" }, percent(node.support)));
  const names = leaves.map((leaf) =>
    svg(
      "text",
      {
        x: toX(leaf.depth) + 10,
        y: leaf.y + 4,
        ...withTip([leaf.sample, leaf.description, leaf.group, leaf.satisfied != null && `${percent(leaf.satisfied)}% of its quartets are satisfied`]),
      },
      shorten(leaf.sample, 40),
      svg("tspan", { class: "soft", dx: 6 }, [leaf.rogue && "(rogue)", leaf.description && shorten(leaf.description, 44)].filter(Boolean).join(" ")),
    ),
  );
  const [bar, height] = [ticks(0, deepest / 4, 2).at(-1), (leaves.length + 2) * rowHeight];
  const picture = svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "The cell-type tree" },
    branches,
    supports,
    leaves.map((leaf) => svg("circle", { cx: toX(leaf.depth), cy: leaf.y, r: 4, fill: colorOf(leaf) })),
    names,
    svg("path", { d: `M${left} ${height - 10}H${toX(bar)}`, stroke: INK, "stroke-width": 1.5 }),
    svg("text", { class: "soft", x: toX(bar) + 6, y: height - 6 }, format(bar)),
  );
  const facts = [
    `${plural(data.samples, "sample")} by ${plural(data.characters, "character")}.`,
    data.quartets_satisfied != null && `The tree satisfies ${percent(data.quartets_satisfied)}% of the quartets.`,
    supports.length > 0 && "Numbers are a branch's quartet support, in percent.",
    data.rooted ? "It is rooted on its outgroup." : "It is unrooted: where it starts on the left means nothing.",
  ];
  const about = html("p", { class: "status" }, facts.filter(Boolean).join(" "));
  figure.append(html("div", { class: "beside" }, html("div", {}, picture), html("div", {}, groups.length > 0 && scale.legend, about)));

  return {
    terms: [...leaves.map((leaf) => term("sample", leaf.sample)), ...groups.map((group) => term("group", group))],
    highlight(focus) {
      const sought = (leaf) => focus != null && [leaf.sample, leaf.group].includes(focus.name);
      return leaves.filter((leaf, i) => names[i].classList.toggle("hit", sought(leaf))).length;
    },
  };
};
