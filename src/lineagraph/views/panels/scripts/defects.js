// Each embryo's distance from its controls, in timing against topology, beside a table of the conditions.

widgets.defects = (figure, data) => {
  const points = data.embryos.filter((row) => row.timing_distance != null && row.topology_conflicts != null);
  const [width, height, left, right, top, bottom] = [400, 310, 46, 14, 10, 44];
  const mostX = Math.max(largest(points.map((row) => row.topology_conflicts)), 1) * 1.05;
  const mostY = Math.max(largest(points.map((row) => row.timing_distance)), 0.01) * 1.05;
  const toX = (value) => left + 34 + (value / mostX) * (width - left - right - 50);
  const toY = (value) => height - bottom - (value / mostY) * (height - top - bottom);
  const scale = conditionScale(points);
  const radius = points.length > 100 ? 3.5 : 5;

  // Conflicts are mostly whole numbers, so the dots are spread sideways, by steps of the golden ratio.
  const spread = Math.min(56, 0.6 * (toX(1) - toX(0)));
  const xOf = new Map(points.map((row, i) => [row, toX(row.topology_conflicts) + (((i * 0.618) % 1) - 0.5) * spread]));
  const dots = [...points].sort((a, b) => a.control - b.control).map((row) =>
    svg("circle", {
      cx: xOf.get(row),
      cy: toY(row.timing_distance),
      r: radius,
      fill: scale.color(row),
      "fill-opacity": row.defective ? 0.85 : 0.15,
      stroke: scale.color(row),
      "data-embryo": row.embryo,
      onclick: () => host.openEmbryo(row.embryo, shared.cells.find(({ cell }) => cell === row.focus)?.path),
      ...withTip([
        row.embryo,
        row.condition,
        row.defective == null ? "Not judged" : `${row.defective ? "Outside" : "Within"} the controls' range`,
        `Timing distance ${format(row.timing_distance)}, topology conflicts ${format(row.topology_conflicts)}`,
        row.focus && `Most changed: ${row.focus}`,
      ]),
    }),
  );
  const rings = svg("g", { fill: "none", stroke: HIGHLIGHT, "stroke-width": 3, "pointer-events": "none" });
  const chart = svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "Embryos by their defects in topology and in timing" },
    ticks(0, mostY, 6).map((value) => [
      svg("line", { x1: left, x2: width - right, y1: toY(value), y2: toY(value), stroke: RULE }),
      svg("text", { class: "soft", x: left - 6, y: toY(value) + 4, "text-anchor": "end" }, format(value)),
    ]),
    ticks(0, mostX, Math.min(7, mostX)).map((value) => svg("text", { class: "soft", x: toX(value), y: height - bottom + 17, "text-anchor": "middle" }, format(value))),
    svg("text", { x: (left + width) / 2, y: height - 6, "text-anchor": "middle" }, "topology conflicts"),
    svg("text", { transform: `translate(12 ${(height - bottom) / 2}) rotate(-90)`, "text-anchor": "middle" }, "timing distance"),
    dots,
    rings,
  );

  const { rows, total } = data.genes;
  const measures = ["affected", "embryos", "penetrance", "focus", "clock", "timing_distance", "topology_conflicts"];
  const table = createTable([conditionColumn(rows), ...measures.map((key) => plainColumn(key, rows))], rows, { total });
  const unmeasured = data.embryos.length - points.length;
  const omitted = unmeasured ? ` Left out, for lack of a measure: ${plural(unmeasured, "embryo")}.` : "";
  const note = html("p", { class: "status" }, `Filled: outside the controls' range. Dots are spread sideways. Click one.${omitted}`);
  figure.append(html("div", { class: "beside chart" }, html("div", {}, chart, scale.legend, note), html("div", {}, table.element)));

  return {
    highlight(focus) {
      const found = points.filter((row) => embryoMatches(row.embryo, focus) || (focus?.kind === "cell" && row.focus === focus.name));
      rings.replaceChildren(
        ...found.map((row) => svg("circle", { cx: xOf.get(row), cy: toY(row.timing_distance), r: radius + 3 })),
      );
      return Math.max(table.highlight(focus), found.length);
    },
  };
};
