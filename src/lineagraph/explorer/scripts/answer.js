// A query's answer: a table, and where it has nodes, a network in which a node can be expanded.

const MOST_DRAWN_NODES = 400;
const EDGES_OF_A_QUICK_EXPANSION = 25;

function createExpandable(figure, { nodes, edges, cut }) {
  const kept = parsed(host.recall(figure, "expanded"));
  const expansions = Array.isArray(kept) ? kept : [];
  const status = html("p", { class: "status", role: "status" }, cut ? `These are the first ${plural(nodes.length, "node")}.` : "");
  const counts = new Map();
  const edgesOf = (node) => counts.get(node.id) ?? counts.set(node.id, askFor("/api/edges", { node: node.id })).get(node.id);
  const failed = (error) => (status.replaceChildren(...withCode(error.message)), []);

  async function fetchMore([node, type, way]) {
    if (network.size() >= MOST_DRAWN_NODES) throw new Error(`No more than ${MOST_DRAWN_NODES} nodes are drawn.`);
    const more = await askFor("/api/neighbors", { node, type, way });
    if (more) network.add(more);
  }

  async function expandBy(node, { type, outward }) {
    const expansion = [node.id, type, outward ? "out" : "in"];
    await fetchMore(expansion);
    if (!expansions.some((each) => String(each) === String(expansion))) expansions.push(expansion);
    host.remember(figure, "expanded", JSON.stringify(expansions));
  }

  /** The rarest types first, as far as a drawing stays readable. */
  async function expand(node) {
    let room = EDGES_OF_A_QUICK_EXPANSION;
    for (const each of (await edgesOf(node)).toSorted((a, b) => a.count - b.count)) {
      if (each.count > room && room < EDGES_OF_A_QUICK_EXPANSION) break;
      room -= each.count;
      await expandBy(node, each);
    }
  }

  async function describe(node) {
    if (!node) return [html("p", { class: "status" }, "Choose a node for its properties and its edges. Choose it again to expand it.")];
    const button = (each) => {
      const text = `${each.outward ? "→" : "←"} ${each.type} (${format(each.count)})`;
      return linkButton(text, `Show up to ${EDGES_OF_A_QUICK_EXPANSION} of them`, () => expandBy(node, each).catch(failed));
    };
    return [
      html("h3", {}, node.address ? html("a", { href: node.address }, node.caption) : node.caption, " ", html("span", { class: "kind" }, node.label)),
      html("ul", {}, (await edgesOf(node).catch(failed)).map((each) => html("li", {}, button(each)))),
      html("dl", {}, node.properties.map(([name, value]) => [html("dt", {}, name), html("dd", {}, value)])),
    ];
  }

  const network = createNetwork("The answer's nodes and edges", describe, (node) => expand(node).catch(failed));
  return {
    element: html("div", {}, network.element, status),
    async start() {
      network.add({ nodes, edges });
      for (const each of expansions) await fetchMore(each).catch(failed);
      await network.choose(host.recall(figure, "node"));
    },
  };
}

widgets.answer = async (figure, data) => {
  const table = plainTable(data, { pageSize: 15, nothing: "" });
  const network = data.network && createExpandable(figure, data.network);
  const views = { Graph: network, Table: table };
  const buttons = Object.keys(views).map((name) => html("button", { onclick: () => (host.remember(figure, "as", name), show(name)) }, name));

  function show(wanted) {
    Object.entries(views).forEach(([name, view], i) => {
      if (view) view.element.hidden = name !== wanted;
      buttons[i].ariaPressed = name === wanted;
    });
  }

  fill(figure, {}, [html("div", { class: "controls" }, html("span", { class: "count" }, data.summary), network && html("div", { class: "end" }, buttons)), network?.element, table.element]);
  show(network && host.recall(figure, "as") !== "Table" ? "Graph" : "Table");
  await network?.start();
};

/** Fills `section` with what `request(signal)` answers. Until then it can be cancelled, which ends the query too. */
async function runAsked(section, request) {
  const [stopper, began, clock] = [new AbortController(), performance.now(), html("span", {}, "Running…")];
  const cancel = html("button", { class: "cancel", onclick: () => stopper.abort() }, "Cancel");
  const running = html("section", { id: section.id, class: "asked", "aria-busy": "true" }, html("div", { class: "controls" }, cancel, clock));
  const timer = setInterval(() => (running.isConnected ? (clock.textContent = `Running for ${Math.round((performance.now() - began) / 1000)} s…`) : stopper.abort()), 500);
  section.replaceWith(running);
  try {
    await place(running, await request(stopper.signal));
  } catch (error) {
    const message = error.name === "AbortError" ? ["The query was cancelled."] : withCode(error.message);
    running.replaceWith(html("section", { id: section.id }, html("p", { class: "warning problem", role: "alert" }, message)));
  } finally {
    clearInterval(timer);
  }
}
