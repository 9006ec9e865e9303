// The clustered heat map, with its dendrogram and a strip for each thing known about the embryos.

const SHADES = 254;
const LARGEST_SIDE = 560;
const METRICS = { log_rms: "RMS difference of log cycles", tree_edit: "Tree edit distance (cells)" };

/** A pixel for each pair. A few far pairs must not flatten the rest, so the colors end at the 99th percentile. */
function paintDistances(shades, size) {
  const counts = new Uint32Array(256);
  for (let i = 0; i < shades.length; i++) counts[shades[i]]++;
  let [top, above] = [SHADES, counts[SHADES]];
  while (top > 1 && above < 0.01 * shades.length) above += counts[--top];
  const colors = Array.from(counts, (_, shade) => [...(shade > SHADES ? [255, 255, 255] : blend(VIRIDIS, shade / top)), 255]);
  const table = new Uint32Array(new Uint8Array(colors.flat()).buffer);
  const image = new ImageData(size, size);
  const pixels = new Uint32Array(image.data.buffer);
  for (let i = 0; i < shades.length; i++) pixels[i] = table[shades[i]];
  const canvas = html("canvas", { width: size, height: size });
  canvas.getContext("2d").putImageData(image, 0, 0);
  return { canvas, top, gaps: counts[SHADES + 1] > 0 };
}

function embryoStrips({ members, by_controls: byControls }) {
  const conditions = conditionScale(members.map((member) => embryos.get(member.embryo)));
  const reach = Math.max(largest(members.map((member) => Math.abs(Math.log(member.clock)))), 0.1);
  const labels = [-reach, reach].map((end) => `×${Math.exp(end).toFixed(2)}`);
  const clocks = rampScale(`Clock: time taken, against all ${byControls ? "controls" : "embryos"}`, BLUE_TO_RED, -reach, reach, { labels });
  const strips = [
    { name: "condition", legend: conditions.legend, color: (member) => conditions.color(embryos.get(member.embryo)) },
    { name: "clock", legend: clocks.legend, color: (member) => clocks.color(Math.log(member.clock)) },
  ];
  for (const [name, title] of [["batch", "Batch"], ["dataset", "Data set"]]) {
    const valueOf = (member) => embryos.get(member.embryo)[name];
    const values = distinct(members.map(valueOf)).sort(inOrder);
    const scale = categoryScale(title, values, { palette: [...PALETTE].reverse() });
    if (values.length > 1) strips.push({ name: title.toLowerCase(), legend: scale.legend, color: (member) => scale.color(valueOf(member)) });
  }
  return strips;
}

widgets.clusters = async (figure, data) => {
  const { members } = data;
  const shades = await unpackBytes(data.shades);
  const picture = paintDistances(shades, members.length);
  const strips = embryoStrips(data);
  const clusters = Map.groupBy(members.keys(), (i) => members[i].cluster);
  const [columns, rows] = [new Span(members.length, 10), new Span(members.length, 10)];
  const [left, dendrogram, stripHeight] = [62, 84, 13];
  const longestName = largest(members.map((member) => textWidth(member.embryo, 10)));
  const stripsTop = dendrogram + 22;
  const top = stripsTop + strips.length * stripHeight + 2;
  let side;
  let marked = [];

  const toX = (place) => left + columns.share(place) * side;
  const toY = (place) => top + rows.share(place) * side;
  const memberAt = (span, pixels) => (pixels >= 0 && pixels < side ? Math.floor(span.from + (pixels / side) * span.size) : null);

  function draw(context, width) {
    side = Math.floor(Math.min(width - left - Math.min(longestName + 8, 0.45 * width), LARGEST_SIDE));
    stage.element.style.height = `${top + side + 12}px`;
    const step = side / columns.size;
    within(context, [left, 0, side, top + side + 12], () => {
      drawDendrogram(context);
      drawClusters(context);
      strips.forEach((strip, row) =>
        members.forEach((member, i) => {
          context.fillStyle = strip.color(member);
          context.fillRect(toX(i), stripsTop + row * stripHeight, step + 0.4, stripHeight - 2);
        }),
      );
      context.imageSmoothingEnabled = step < 1;
      context.drawImage(picture.canvas, columns.from, rows.from, columns.size, rows.size, left, top, side, side);
      context.fillStyle = HIGHLIGHT;
      for (const i of marked) context.fillRect(toX(i), top + side + 2, Math.max(step, 3), 8);
    });
    ["cluster", ...strips.map((strip) => strip.name)].forEach((name, row) =>
      write(context, name, left - 5, stripsTop - 2 + (row - 0.5) * stripHeight, { color: SOFT, align: "right" }),
    );
    within(context, [0, top, width, side], () => {
      context.fillStyle = HIGHLIGHT;
      for (const i of marked) context.fillRect(left - 10, toY(i), 8, Math.max(step, 3));
      let lastNamed = -Infinity;
      for (const i of step >= 9 ? members.keys() : marked) {
        if (toY(i) - lastNamed < 8.99) continue;
        lastNamed = toY(i);
        const style = { align: "left", size: 10, halo: marked.includes(i) && HIGHLIGHT, room: width - left - side - 6 };
        write(context, members[i].embryo, left + side + 5, toY(i + 0.5), style);
      }
    });
  }

  function drawClusters(context) {
    for (const [cluster, places] of clusters) {
      const [from, to] = [places[0], places.at(-1) + 1].map((place) => clamp(toX(place), left, left + side));
      context.fillStyle = INK;
      context.fillRect(from + 0.5, stripsTop - 17, Math.max(to - from - 1, 0.3), 15);
      if (to - from > 8 * String(cluster).length) write(context, cluster, (from + to) / 2, stripsTop - 9, { color: "#fff", bold: true });
    }
  }

  function drawDendrogram(context) {
    const highest = largest(data.merges.map((merge) => merge[2])) || 1;
    const level = (height) => 2 + dendrogram * (1 - height / highest);
    const joints = data.places.map((place) => [toX(place + 0.5), level(0)]);
    for (const [first, second, height] of data.merges) {
      const [a, b, y] = [joints[first], joints[second], level(height)];
      stroke(context, SOFT, 1, a, [a[0], y], [b[0], y], b);
      joints.push([(a[0] + b[0]) / 2, y]);
    }
    context.setLineDash([4, 3]);
    stroke(context, "#d55e00", 1, [left, level(data.cut)], [left + side, level(data.cut)]);
    context.setLineDash([]);
  }

  function describe(i) {
    const { embryo, cluster, clock } = members[i];
    return `${embryo}: ${embryos.get(embryo).condition}, cluster ${cluster}, clock ×${clock.toFixed(2)}`;
  }

  function showRange(from, size) {
    for (const span of [columns, rows]) span.show(from, size);
  }

  const stage = createStage("The distances between embryos, clustered", draw, {
    hover(x, y) {
      const [column, row] = [memberAt(columns, x - left), memberAt(rows, y - top)];
      if (column == null || y < dendrogram) return null;
      if (row == null) return [describe(column)];
      const shade = shades[row * members.length + column];
      const [low, high] = [Math.max(shade - 0.5, 0), shade + 0.5].map((end) => format((end / SHADES) * data.largest));
      const distance = shade > SHADES ? "No cells in common" : row === column ? "Distance 0" : `Distance between ${low} and ${high}`;
      return [distance, describe(row), describe(column)];
    },
    click(x, y) {
      const [column, row] = [memberAt(columns, x - left), memberAt(rows, y - top)];
      if (row != null) return host.openEmbryo(members[row].embryo);
      const places = clusters.get(members[column]?.cluster);
      if (places) showRange(places[0], places.length);
    },
    drag(dx, dy) {
      columns.pan(dx / side);
      rows.pan(dy / side);
    },
    zoom(factor, x, y) {
      columns.zoom(factor, clamp((x - left) / side, 0, 1));
      rows.zoom(factor, clamp((y - top) / side, 0, 1));
    },
  });

  const title = (METRICS[data.metric] ?? `${data.metric.replace("_", " ")} (minutes)`) + (data.clocks_removed ? ", clocks removed" : "");
  const end = format((picture.top / SHADES) * data.largest) + (picture.top < SHADES ? " or more" : "");
  const distances = rampScale(title, VIRIDIS, 0, 1, { labels: ["0", end] }).legend;
  if (picture.gaps) distances.append(html("span", {}, "White: no cells in common"));
  const sampled = data.total > members.length ? `${format(members.length)} evenly spaced embryos of ${format(data.total)}` : plural(members.length, "embryo");
  const status = html("p", { class: "status" });
  const table = plainTable(data.clusters, { pageSize: 6 });
  const buttons = zoomButtons(stage, (factor) => [columns, rows].forEach((span) => span.zoom(factor)), () => showRange(0, members.length));
  stage.element.style.flexBasis = `${left + LARGEST_SIDE + longestName}px`;
  const keys = html("div", { class: "keys" }, html("div", { class: "controls" }, buttons), distances, strips.map((strip) => strip.legend), status);
  figure.append(html("div", { class: "beside" }, stage.element, keys), table.element);

  function highlight(focus) {
    marked = [...members.keys()].filter((i) => embryoMatches(members[i].embryo, focus));
    status.textContent =
      `${sampled}${marked.length ? `, ${format(marked.length)} highlighted` : ""}. The dashed line cuts the clusters. ` +
      "Click a strip to zoom to its cluster, or a row to see that embryo's lineage. Zoom in for names. Drag to pan, or hold Ctrl and scroll.";
    stage.redraw();
    return marked.length;
  }
  highlight(null);
  return { highlight: (focus) => Math.max(highlight(focus), table.highlight(focus)) };
};
