// The virtual embryo in three dimensions: a sphere a nucleus, painted from the back to the front.

const FIRST_VIEW = { yaw: -0.3, pitch: 0.25, zoom: 1 };
const MILLISECONDS_A_STEP = 70;
const MOST_NAMED_NUCLEI = 30;
const BODY_AXES = [["A", "P"], ["L", "R"], ["V", "D"]];
const PRINCIPAL_AXES = [["", "x"], ["", "y"], ["", "z"]];

/** Light and shadow, which make a flat disc of any color look round. */
function sphereShading() {
  const canvas = html("canvas", { width: 128, height: 128 });
  const context = canvas.getContext("2d");
  const light = context.createRadialGradient(44, 40, 2, 58, 56, 76);
  for (const [at, color] of [[0, "#fff9"], [0.35, "#fff1"], [0.55, "#0000"], [1, "#000a"]]) light.addColorStop(at, color);
  context.fillStyle = light;
  context.arc(64, 64, 64, 0, 2 * Math.PI);
  context.fill();
  return canvas;
}

widgets.embryo = async (figure, data) => {
  const shading = sphereShading();
  const along = [0, 1, 2].map((axis) => data.xyz.filter((_, i) => i % 3 === axis));
  const center = along.map((values) => (smallest(values) + largest(values)) / 2);
  const reach = along.map((values) => Math.max((largest(values) - smallest(values)) / 2, 1));
  const view = { ...FIRST_VIEW };
  let [coloring, marked, drawn, playing] = [null, null, [], null];

  /** Right, up and away from the viewer, who starts on the embryo's left. */
  function turn([x, y, z]) {
    const away = x * Math.sin(view.yaw) + y * Math.cos(view.yaw);
    const [sin, cos] = [Math.sin(view.pitch), Math.cos(view.pitch)];
    return [x * Math.cos(view.yaw) - y * Math.sin(view.yaw), z * cos + away * sin, away * cos - z * sin];
  }

  function nuclei() {
    const first = data.bounds[slider.valueAsNumber];
    return data.cell.slice(first, data.bounds[slider.valueAsNumber + 1]).map((cell, i) => ({ row: first + i, path: data.paths[cell] }));
  }

  const related = (path) => marked != null && (path.startsWith(marked) || marked.startsWith(path));

  function draw(context, width, height) {
    if (!coloring) return;
    const pixels = view.zoom * Math.min(width / (2.4 * reach[0]), height / (2.45 * Math.max(reach[1], reach[2])));
    const present = nuclei();
    const radius = pixels * Math.min(0.62 * Math.cbrt((reach[0] * reach[1] * reach[2]) / present.length), 0.26 * reach[2]);
    drawn = present
      .filter(({ row }) => along[0][row] != null)
      .map((nucleus) => {
        const [right, up, away] = turn(along.map((values, axis) => values[nucleus.row] - center[axis]));
        return { ...nucleus, x: width / 2 + right * pixels, y: height / 2 - up * pixels, away, radius };
      })
      .sort((a, b) => b.away - a.away);
    // The rest turn to glass, so that what is sought shows even deep inside.
    const sought = marked != null ? related : coloring.has;
    const solid = new Set(sought && drawn.some(({ path }) => sought(path)) ? drawn.filter(({ path }) => sought(path)) : drawn);
    for (const nucleus of drawn) drawNucleus(context, nucleus, solid.has(nucleus));
    if (solid.size <= MOST_NAMED_NUCLEI && radius > 11) {
      for (const nucleus of solid) {
        if (nucleusAt(nucleus.x, nucleus.y, [...solid]) !== nucleus) continue;
        write(context, cellName(nucleus.path), nucleus.x, nucleus.y, { color: "#fff", halo: "#111a24b0" });
      }
    }
    drawn.sort((a, b) => solid.has(a) - solid.has(b));
    drawCompass(context, 52, height - 52);
    const microns = ticks(0, 130 / pixels, 2).at(-1);
    stroke(context, "#dbe3ec", 2, [width - 20 - microns * pixels, height - 18], [width - 20, height - 18]);
    write(context, `${microns} µm`, width - 20, height - 31, { color: "#dbe3ec", align: "right" });
  }

  function drawNucleus(context, { path, x, y, radius }, solid) {
    context.globalAlpha = solid ? 1 : 0.09;
    context.fillStyle = coloring.color(path);
    context.beginPath();
    context.arc(x, y, radius, 0, 2 * Math.PI);
    context.fill();
    context.drawImage(shading, x - radius, y - radius, 2 * radius, 2 * radius);
    context.globalAlpha = 1;
    if (!related(path)) return;
    Object.assign(context, { strokeStyle: HIGHLIGHT, lineWidth: 2 });
    context.stroke();
  }

  function drawCompass(context, x, y) {
    (data.body_axes ? BODY_AXES : PRINCIPAL_AXES).forEach((ends, axis) => {
      const [right, up] = turn([0, 1, 2].map((each) => Number(each === axis)));
      const at = (length) => [x + right * length, y - up * length];
      stroke(context, "#8fa0b3", 1, at(-26), at(26));
      const beyond = 26 + 9 / Math.max(Math.hypot(right, up), 0.05);
      ends.forEach((name, end) => write(context, name, ...at(end ? beyond : -beyond), { color: "#dbe3ec" }));
    });
  }

  const nucleusAt = (x, y, among = drawn) => among.findLast((nucleus) => Math.hypot(nucleus.x - x, nucleus.y - y) <= nucleus.radius);
  const zoom = (factor) => (view.zoom = clamp(view.zoom * factor, 0.4, 8));

  const stage = createStage("The virtual embryo", draw, {
    hover(x, y) {
      const nucleus = nucleusAt(x, y);
      const spread = nucleus && data.spread[nucleus.row];
      return nucleus && [cellTitle(nucleus.path), coloring.describe(nucleus.path), spread > 0 && `Controls lie ${format(spread)} µm from here (RMS)`];
    },
    click(x, y) {
      const nucleus = nucleusAt(x, y);
      if (nucleus) document.dispatchEvent(new CustomEvent("find-cell", { detail: nucleus.path }));
    },
    drag(dx, dy) {
      view.yaw += dx / 150;
      view.pitch = clamp(view.pitch + dy / 150, -Math.PI / 2, Math.PI / 2);
    },
    zoom,
  });

  const last = data.times.length - 1;
  const slider = html("input", { type: "range", min: 0, max: last, value: last, "aria-label": "Time", oninput: () => (pause(), update()) });
  const play = html("button", { style: { width: "64px" }, onclick: () => (playing ? pause() : start()) }, "Play");
  const [clock, key, status] = [html("output"), html("div"), html("p", { class: "status" })];

  function pause() {
    clearInterval(playing);
    [playing, play.textContent] = [null, "Play"];
  }

  function start() {
    if (slider.valueAsNumber === last) slider.value = 0;
    play.textContent = "Pause";
    playing = setInterval(() => {
      slider.stepUp();
      if (slider.valueAsNumber === last) pause();
      update();
    }, MILLISECONDS_A_STEP);
  }

  function update() {
    const present = nuclei();
    const found = present.filter(({ path }) => related(path));
    clock.textContent = `${Math.round(data.times[slider.valueAsNumber])} min · ${plural(present.length, "cell")}`;
    const relation = found[0]?.path === marked ? "" : found[0]?.path.length < marked?.length ? `, as its ancestor ${cellName(found[0].path)}` : `, as ${plural(found.length, "descendant")}`;
    status.textContent =
      (marked == null ? "" : found.length ? `${cellName(marked)} is highlighted${relation}. ` : `${cellName(marked)} is not traced at this time. `) +
      `${plural(data.embryos, "control")}, on the clock of ${data.template}. Drag to turn, and click a nucleus to follow it.`;
    stage.redraw();
    return found.length;
  }

  const menu = createColorMenu({}, (chosen) => {
    coloring = chosen;
    key.replaceChildren(coloring.legend);
    update();
  });
  figure.append(
    html("div", { class: "controls" }, menu.element, zoomButtons(stage, zoom, () => Object.assign(view, FIRST_VIEW))),
    stage.element,
    html("div", { class: "controls" }, play, slider, clock),
    key,
    status,
  );
  await menu.apply();

  /** A gene may be on at early stages alone, so the slider goes to where most cells have it. */
  function goToExpression() {
    const counts = data.times.map((_, step) =>
      data.cell.slice(data.bounds[step], data.bounds[step + 1]).filter((cell) => coloring.has(data.paths[cell])).length,
    );
    if (!counts[slider.valueAsNumber]) slider.value = counts.lastIndexOf(largest(counts));
  }

  return {
    async highlight(focus) {
      marked = focus?.path ?? null;
      const expressing = await menu.follow(focus, data.paths);
      if (expressing && coloring.has) goToExpression();
      return update() || expressing;
    },
  };
};
