// The virtual embryo in three dimensions: a sphere a nucleus, painted from the back to the front.
// Its data may name a `focus`, a cell to show during its life with its `neighbors`, or `marks` to ring and name.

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
  if (data.packed) Object.assign(data, await unpack(data.packed));
  const marks = new Map(data.marks);
  const shading = sphereShading();
  const along = [0, 1, 2].map((axis) => data.xyz.filter((_, i) => i % 3 === axis));
  const center = along.map((values) => (smallest(values) + largest(values)) / 2);
  const reach = along.map((values) => Math.max((largest(values) - smallest(values)) / 2, 1));
  const [yaw, pitch, scale] = (host.recall(figure, "view") ?? "").split(",").map(Number);
  const view = scale > 0 && Number.isFinite(yaw + pitch) ? { yaw, pitch, zoom: scale } : { ...FIRST_VIEW };
  const keepView = () => host.remember(figure, "view", [view.yaw, view.pitch, view.zoom].map((value) => value.toFixed(2)).join());
  let [coloring, marked, drawn, playing, touching] = [null, data.focus ?? null, [], null, new Set()];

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
    const sought = marked != null ? related : coloring.has && ((path) => coloring.has(path) || marks.has(path));
    const solid = new Set(sought && drawn.some(({ path }) => sought(path)) ? drawn.filter(({ path }) => sought(path)) : drawn);
    const opacity = (nucleus) => (solid.has(nucleus) ? 1 : touching.has(nucleus.path) ? 0.5 : 0.09);
    for (const nucleus of drawn) drawNucleus(context, nucleus, opacity(nucleus));
    const inSight = solid.size <= MOST_NAMED_NUCLEI && radius > 11 ? [...solid].filter((each) => nucleusAt(each.x, each.y, [...solid]) === each) : [];
    const wanted = drawn.filter(({ path }) => path === data.focus || marks.has(path) || touching.has(path));
    drawNames(context, distinct([...wanted.filter(({ path }) => !touching.has(path)), ...wanted, ...inSight]));
    drawn.sort((a, b) => opacity(a) - opacity(b));
    drawCompass(context, 52, height - 52);
    const microns = ticks(0, 130 / pixels, 2).at(-1);
    stroke(context, "#dbe3ec", 2, [width - 20 - microns * pixels, height - 18], [width - 20, height - 18]);
    write(context, `${microns} µm`, width - 20, height - 31, { color: "#dbe3ec", align: "right" });
  }

  /** A name that would cover an earlier one moves up or down, with a line to its nucleus. */
  function drawNames(context, nuclei) {
    const placed = [];
    for (const { path, x, y } of nuclei) {
      const half = textWidth(cellName(path), 11) / 2 + 2;
      const isFree = (at) => placed.every((other) => Math.abs(other.x - x) > other.half + half || Math.abs(other.y - at) >= 12);
      const at = [0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5].map((lines) => y + 12 * lines).find(isFree) ?? y;
      placed.push({ path, x, y: at, half });
      if (Math.abs(at - y) > 12) stroke(context, "#dbe3ec90", 1, [x, y], [x, at]);
    }
    for (const { path, x, y } of placed) write(context, cellName(path), x, y, { color: "#fff", halo: "#111a24b0", bold: path === data.focus });
  }

  function drawNucleus(context, { path, x, y, radius }, opacity) {
    context.globalAlpha = opacity;
    context.fillStyle = coloring.color(path);
    context.beginPath();
    context.arc(x, y, radius, 0, 2 * Math.PI);
    context.fill();
    context.drawImage(shading, x - radius, y - radius, 2 * radius, 2 * radius);
    context.globalAlpha = 1;
    if (!related(path) && !marks.has(path)) return;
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
  const zoom = (factor) => ((view.zoom = clamp(view.zoom * factor, 0.4, 8)), keepView());

  const stage = createStage("The virtual embryo", draw, {
    hover(x, y) {
      const nucleus = nucleusAt(x, y);
      const spread = nucleus && data.spread[nucleus.row];
      return nucleus && [cellTitle(nucleus.path), marks.get(nucleus.path), coloring.describe(nucleus.path), spread > 0 && `Controls lie ${format(spread)} µm from here (RMS)`];
    },
    click(x, y) {
      const nucleus = nucleusAt(x, y);
      if (nucleus) host.openCell(nucleus.path);
    },
    drag(dx, dy) {
      view.yaw += dx / 150;
      view.pitch = clamp(view.pitch + dy / 150, -Math.PI / 2, Math.PI / 2);
      keepView();
    },
    zoom,
  });

  const pathsAt = (step) => data.cell.slice(data.bounds[step], data.bounds[step + 1]).map((cell) => data.paths[cell]);
  const steps = [...data.times.keys()];
  const life = data.focus == null ? [] : steps.filter((step) => pathsAt(step).includes(data.focus));
  const [first, last] = life.length ? [life[0], life.at(-1)] : [0, steps.length - 1];
  const slider = html("input", { type: "range", min: first, max: last, value: last, "aria-label": "Time", oninput: () => (pause(), update()) });
  const play = html("button", { style: { width: "64px" }, onclick: () => (playing ? pause() : start()) }, "Play");
  const [clock, key, status] = [html("output"), html("div"), html("p", { class: "status" })];

  function pause() {
    clearInterval(playing);
    [playing, play.textContent] = [null, "Play"];
    host.remember(figure, "step", slider.value);
  }

  function start() {
    if (slider.valueAsNumber === last) slider.value = first;
    play.textContent = "Pause";
    playing = setInterval(() => {
      slider.stepUp();
      if (slider.valueAsNumber === last) pause();
      update();
    }, MILLISECONDS_A_STEP * (life.length ? 2 : 1));
  }

  function update() {
    const present = nuclei();
    const found = present.filter(({ path }) => related(path));
    clock.textContent = `${Math.round(data.times[slider.valueAsNumber])} min · ${plural(present.length, "cell")}`;
    const relation = found[0]?.path === marked ? "" : found[0]?.path.length < marked?.length ? `, as its ancestor ${cellName(found[0].path)}` : `, as ${plural(found.length, "descendant")}`;
    const alive = new Set(present.map(({ path }) => path));
    const now = ({ path, first_stage: from, last_stage: to }) => alive.has(path) && (from == null || (from <= alive.size && alive.size <= to));
    touching = new Set(life.length ? data.neighbors.filter(now).map(({ path }) => path) : []);
    status.replaceChildren(
      marked == null ? "" : found.length ? `${cellName(marked)} is highlighted${relation}. ` : `${cellName(marked)} is not traced at this time. `,
      ...[...touching].flatMap((path, i) => [i ? ", " : "At this stage it touches ", ...host.linked("cell", cellName(path))]),
      touching.size ? ". " : "",
      marks.size ? "A ring marks a cell in which it acts. " : "",
      `${plural(data.embryos, "control")}, on the clock of ${data.template}. Drag to turn, and click a nucleus to follow it.`,
    );
    stage.redraw();
    return found.length;
  }

  const menu = createColorMenu(figure, levelChoices(data), (chosen) => {
    coloring = chosen;
    key.replaceChildren(coloring.legend);
    if (data.levels && coloring.has) goToExpression();
    update();
  });
  figure.append(
    html("div", { class: "controls" }, menu.element, data.picker && host.picker(data.picker), zoomButtons(stage, zoom, () => (Object.assign(view, FIRST_VIEW), host.remember(figure, "view", null)))),
    stage.element,
    html("div", { class: "controls" }, play, slider, clock),
    key,
    status,
  );
  menu.choose(data.levels?.[0]?.choice ?? "Founder");
  await menu.apply();
  slider.value = host.recall(figure, "step") ?? firstStep();
  update();

  /** The middle of the cell's life, or of that of the first marked cell with a color. A cell of before the movie is its descendants. */
  function firstStep() {
    const shown = [...marks.keys()].filter((path) => coloring.has?.(path) ?? true);
    const [lived] = [data.focus, ...shown].map((path) => steps.filter((step) => pathsAt(step).includes(path))).filter((own) => own.length);
    if (lived) return lived[lived.length >> 1];
    if (marked != null && pathsAt(0).some((path) => path.startsWith(marked))) return 0;
    return slider.value;
  }

  /** A gene may be on at early stages alone, so the slider goes to where most cells have it. */
  function goToExpression() {
    const counts = steps.map((step) => pathsAt(step).filter(coloring.has).length);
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
