// One embryo's lineage. Its data holds every tree that can be chosen, or else one tree and a `picker` of the others.
// It may name a `focus` to highlight, `marks` to dot, and `levels` to color by.

const SDS_IN_COLOR = 8;
const FEWEST_GENERATIONS = 4;
const TIMING = "Timing against controls";

const NO_CYCLE = "no whole cycle";

const timingScale = () =>
  rampScale("Cycle against the controls, clock removed", BLUE_TO_RED, -SDS_IN_COLOR, SDS_IN_COLOR, {
    labels: [`${SDS_IN_COLOR} SD shorter`, `${SDS_IN_COLOR} SD longer`],
    missing: `${NO_CYCLE}, or none in the controls`,
  });

/** A coloring of `nodes`, of one tree or of several, by one of their values. */
function byValue(nodes, key, makeScale, describe = () => null) {
  const values = nodes.map((node) => node[key]).filter((value) => value != null);
  if (!values.length) return { legend: legend("This embryo has no such values."), color: () => CONTROL, describe: () => null };
  const scale = makeScale(smallest(values), largest(values));
  return { legend: scale.legend, color: (_, node) => scale.color(node[key]), describe: (_, node) => describe(node[key]) };
}

/** The choices for what was measured in `nodes()`. */
const measuredChoices = (nodes, reporter) => ({
  "Cycle length": () => byValue(nodes(), "cycle", (low, high) => rampScale("Cycle (minutes)", VIRIDIS, low, high, { missing: NO_CYCLE })),
  "Reporter signal": () =>
    byValue(
      nodes(),
      "signal",
      (low, high) => rampScale(`Mean signal of ${reporter() ?? "the reporter"}`, [CONTROL, ...WARM], low, high),
      (signal) => signal != null && `Mean signal ${format(signal)}`,
    ),
});

widgets.lineage = async (figure, data) => {
  const trees = new Map(data.trees);
  const marks = new Map(data.marks);
  let tree, coloring, shown;
  let marked = data.focus ?? null; // the path of the highlighted sublineage

  const key = html("div");
  const menu = createColorMenu(
    figure,
    {
      ...levelChoices(data),
      ...(data.holders && { [TIMING]: () => byValue(tree.nodes, "z", timingScale) }),
      ...(!data.unit && measuredChoices(() => tree.nodes, () => embryos.get(shown)?.reporter)),
    },
    (chosen) => {
      coloring = chosen;
      if (data.unit && data.levels) cutAt(Math.max(coloring.depth ?? Infinity, ...[...marks.keys()].map((path) => path.length)));
      key.replaceChildren(coloring.legend, marks.size ? marksLegend(data.marks_mean) : "");
      plot.redraw();
    },
  );

  /** The canonical lineage is drawn only as deep as there is something to see. */
  function cutAt(depth) {
    const { unpacked } = tree;
    const whole = layOutLineage(data.paths, unpacked, (path) => path.length <= Math.max(depth, FEWEST_GENERATIONS));
    if (whole.nodes.length === tree.nodes.length) return;
    tree = { ...whole, unpacked };
    mark(marked);
  }

  const offer = html("strong");
  const plot = createTreePlot(
    "The lineage tree of one embryo",
    (evenUncolored) => (coloring || evenUncolored) && { whole: tree, trees: [{ ...tree, coloring, marks }], unit: data.unit ?? "minutes", marked },
    (node) => offer.replaceChildren(...offerOf(node)),
  );

  const severalSets = distinct(shared.embryos.map((label) => label.dataset)).length > 1;
  const groupOf = (id) => [severalSets && embryos.get(id).dataset, embryos.get(id).condition].filter(Boolean).join(": ");
  const picker = html(
    "select",
    { class: "embryo", onchange: () => show(picker.value) },
    data.holders && [...Map.groupBy(trees.keys(), groupOf)].map(([label, ids]) => html("optgroup", { label }, ids.map((id) => html("option", { value: id }, id)))),
  );
  const [caption, remarks, status] = [html("strong"), html("p", { class: "summary" }), html("p", { class: "status" })];

  /** `afresh` also undoes a coloring, which could hide what the reader has asked to see. */
  async function show(id, afresh = false) {
    shown = picker.value = id;
    const unpacked = await unpack(trees.get(id));
    if (shown !== id) return;
    [tree, coloring] = [{ ...layOutLineage(data.paths, unpacked), unpacked }, null];
    const hasTiming = unpacked.z?.some((z) => z != null);
    if (afresh) menu.choose(data.levels?.[0]?.choice ?? (hasTiming ? TIMING : unpacked.names ? "Cycle length" : "Founder"));
    const label = embryos.get(id) ?? {};
    caption.replaceChildren(...host.linked("condition", label.condition ?? "", label), label.excluded ? ", excluded by a curator" : "");
    remarks.textContent = remarksOn(unpacked);
    mark(marked);
    await menu.apply();
  }

  function mark(path) {
    marked = path;
    plot.zoomTo(data.around ?? path);
    const found = cellsUnder(tree, path).length;
    const [others, first] = (!found && data.holders?.[data.paths.indexOf(path)]) || [0];
    const [other] = data.trees[first] ?? [];
    status.replaceChildren(
      `${plural(tree.nodes.length, "cell")}. `,
      path == null ? "" : found ? `${cellName(path)} is highlighted: ${plural(found, "cell")}. ` : `This embryo does not show ${cellName(path)}. `,
      ...(others ? [`It is in ${plural(others, "other")}, such as `, linkButton(other, "Show its lineage", () => host.openEmbryo(other, path)), ". "] : []),
      "Click a cell to zoom to it, drag to pan, or hold Ctrl and scroll.",
      data.total > trees.size ? ` The report holds ${format(trees.size)} of ${format(data.total)} embryos, the most unusual.` : "",
    );
    return found || others;
  }

  figure.append(html("div", { class: "controls" }, data.holders ? html("label", {}, "Embryo", picker) : data.picker && host.picker(data.picker), caption, menu.element, offer, plot.buttons), remarks, plot.element, key, status);
  await show(data.first, true);
  plot.restore();

  return {
    async open(embryo, path) {
      if (!trees.has(embryo)) {
        status.textContent = `The report holds no tree of ${embryo}. \`lineagraph plot lineage\` draws any embryo.`;
        return;
      }
      marked = path ?? null;
      await show(embryo, true);
      picker.focus({ preventScroll: true });
    },
    async highlight(focus) {
      const sought = [...trees.keys()].filter((id) => embryoMatches(id, focus));
      if (sought.length && !sought.includes(shown)) await show(sought[0]);
      const found = mark(focus?.path ?? null);
      return (await menu.follow(focus, [...tree.byPath.keys()])) || found || sought.length;
    },
  };
};
