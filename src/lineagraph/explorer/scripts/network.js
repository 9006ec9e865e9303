// Nodes and edges as a drawing. Nodes repel each other and edges pull, and the same data always comes out the same.

const NETWORK = { width: 900, lowest: 260, highest: 520, margin: 44, rounds: 300 };
const MOST_NAMED_EDGES = 40;

/** Gives each node an `x` and a `y`, in units of an edge's length. Those that have them move little. */
function layOutNetwork(nodes, edges) {
  const isFresh = nodes.every((node) => node.x == null);
  nodes.forEach((node, i) => {
    if (node.x != null) return;
    const near = edges.flatMap(({ from, to }) => (from === node ? [to] : to === node ? [from] : [])).find((other) => other.x != null && !isFresh);
    const [reach, angle] = [near ? 0.7 : Math.sqrt(i), i * 2.4];
    Object.assign(node, { x: (near?.x ?? 0) + reach * Math.cos(angle), y: (near?.y ?? 0) + reach * Math.sin(angle) });
  });
  const pairs = [...new Map(edges.filter(({ from, to }) => from !== to).map((edge) => [[edge.start, edge.end].sort().join("\n"), edge])).values()];
  const degree = (node) => pairs.filter(({ from, to }) => from === node || to === node).length;
  const degrees = new Map(nodes.map((node) => [node, degree(node)]));
  for (let round = 0; round < NETWORK.rounds; round++) {
    for (const node of nodes) Object.assign(node, { dx: -0.25 * node.x, dy: -0.6 * node.y });
    const push = (a, b, force) => {
      const [x, y] = [(a.x - b.x) * force, (a.y - b.y) * force];
      [a.dx, a.dy, b.dx, b.dy] = [a.dx + x, a.dy + y, b.dx - x, b.dy - y];
    };
    const apart = (a, b) => Math.max(Math.hypot(a.x - b.x, a.y - b.y), 0.01);
    nodes.forEach((a, i) => nodes.slice(i + 1).forEach((b) => push(a, b, 1 / apart(a, b) ** 2 + 1 / apart(a, b) ** 4)));
    for (const { from, to } of pairs) push(from, to, -apart(from, to) / Math.min(degrees.get(from), degrees.get(to)) / 2);
    const step = (isFresh ? 0.6 : 0.2) * (1 - round / NETWORK.rounds) ** 2;
    for (const node of nodes) {
      const scale = Math.min(0.2, step / Math.hypot(node.dx, node.dy)) || 0;
      [node.x, node.y] = [node.x + node.dx * scale, node.y + node.dy * scale];
    }
  }
}

/** `describe(node, edges)` gives what stands beside the drawing for the chosen node, and `expand(node)` may add more. */
function createNetwork(title, describe, expand) {
  const [nodes, edges] = [new Map(), new Map()];
  const [holder, key, aside] = [html("div"), html("div"), html("div", { class: "aside", "aria-live": "polite" })];
  let chosen = null;

  function add(more) {
    for (const node of more.nodes) if (!nodes.has(node.id)) nodes.set(node.id, { ...node });
    for (const edge of more.edges) edges.set(edge.id, { ...edge, from: nodes.get(edge.start), to: nodes.get(edge.end) });
    layOutNetwork([...nodes.values()], [...edges.values()]);
    draw();
  }

  const height = () => clamp(110 * Math.sqrt(nodes.size), NETWORK.lowest, NETWORK.highest);

  function placing() {
    const fit = (axis, size) => {
      const values = [...nodes.values()].map((node) => node[axis]);
      const [low, high] = [smallest(values), largest(values)];
      const scale = Math.min((size - 2 * NETWORK.margin) / (high - low || 1), 130);
      return (node) => size / 2 + (node[axis] - (low + high) / 2) * scale;
    };
    return [fit("x", NETWORK.width - 40), fit("y", height())].map((place, axis) => (node) => place(node) + (axis ? 0 : 20));
  }

  /** Edges between the same two nodes are one line, with an arrowhead for each way. */
  function drawEdges(own, [x, y], radius, isNamed) {
    const [{ from, to }] = own;
    const isNear = [from, to].includes(chosen);
    const color = isNear ? "#0b62a4" : chosen ? "#dfe3e9" : "#b4bcc7";
    const length = Math.hypot(x(to) - x(from), y(to) - y(from)) || 1;
    const head = (edge) => {
      const angle = (Math.atan2(y(edge.to) - y(edge.from), x(edge.to) - x(edge.from)) * 180) / Math.PI;
      return svg("path", { d: `M${-radius - 1} 0l-7 -3v6z`, fill: color, transform: `translate(${x(edge.to)} ${y(edge.to)}) rotate(${angle})` });
    };
    const d = from === to ? `M${x(from)} ${y(from)}c-26 -34 26 -34 0 0` : `M${x(from)} ${y(from)}L${x(to)} ${y(to)}`;
    const types = distinct(own.map((edge) => edge.type));
    const lines = [format(types), ...(own.length === 1 && Array.isArray(own[0].properties) ? own[0].properties.slice(0, 12).map((each) => each.join(": ")) : [])];
    const slope = from === to ? 0 : (Math.atan((y(to) - y(from)) / (x(to) - x(from))) * 180) / Math.PI;
    const transform = `translate(${(x(from) + x(to)) / 2} ${(y(from) + y(to)) / 2 - (from === to ? 26 : 0)}) rotate(${slope})`;
    const text = types[0] + (types.length > 1 ? ` +${types.length - 1}` : "");
    const fits = from === to || textWidth(text, 9) < length - 2 * radius;
    return [
      svg("path", { d, fill: "none", stroke: color, "stroke-width": 1.3 }),
      from !== to && [...new Map(own.map((edge) => [edge.to, edge])).values()].map(head),
      svg("path", { d, fill: "none", stroke: "#0000", "stroke-width": 9, ...withTip(lines) }),
      (isNear || (isNamed && !chosen)) && fits && svg("text", { class: "edge", transform, y: -3 }, text),
    ];
  }

  function draw() {
    const hadFocus = holder.contains(document.activeElement);
    const [[x, y], radius] = [placing(), nodes.size > 60 ? 6 : 10];
    const labels = distinct([...nodes.values()].map((node) => node.label));
    const scale = categoryScale(null, labels, { palette: manyColors(labels.length) });
    const bundles = [...Map.groupBy(edges.values(), (edge) => [edge.start, edge.end].sort().join("\n")).values()];
    const isNear = (own) => [own[0].from, own[0].to].includes(chosen);
    const drawn = [...nodes.values()].map((node) => {
      const onkeydown = (event) => ["Enter", " "].includes(event.key) && (event.preventDefault(), node === chosen && expand ? expand(node) : choose(node.id));
      const acts = { onclick: () => (node === chosen && expand ? expand(node) : choose(node.id)), onkeydown };
      return svg(
        "g",
        { class: node === chosen ? "node chosen" : "node", tabindex: 0, role: "button", "aria-label": `${node.label} ${node.caption}`, ...acts },
        svg("circle", { cx: x(node), cy: y(node), r: radius, fill: scale.color(node.label) }),
        svg("text", { x: x(node), y: y(node) + radius + 12 }, node.caption.length > 24 ? `${node.caption.slice(0, 23)}…` : node.caption),
      );
    });
    const lines = bundles.sort((a, b) => isNear(a) - isNear(b)).flatMap((own) => drawEdges(own, [x, y], radius, bundles.length <= MOST_NAMED_EDGES));
    holder.replaceChildren(svg("svg", { class: "network", viewBox: `0 0 ${NETWORK.width} ${height()}`, role: "group", "aria-label": title }, lines, drawn));
    key.replaceChildren(scale.legend);
    if (hadFocus) holder.querySelector(".chosen")?.focus();
  }

  async function choose(id) {
    const node = (chosen = nodes.get(id));
    host.remember(holder, "node", node && id);
    draw();
    const parts = await describe(node, [...edges.values()].filter((edge) => [edge.from, edge.to].includes(node)));
    if (node === chosen) aside.replaceChildren(html("div", {}, ...parts));
  }

  return { element: html("div", { class: "beside network" }, html("div", {}, holder, key), aside), add, choose, size: () => nodes.size };
}
