// The labels in use, and the edge types that join them.

widgets.schema = async (figure, data) => {
  function describe(node, edges) {
    if (!node) return [html("p", { class: "status" }, "Choose a label for its meaning, its edges and its properties.")];
    const line = (edge) =>
      html("li", { title: edge.about }, edge.from === node ? "→ " : "← ", html("a", { href: edge.address }, edge.type), ` ${(edge.from === node ? edge.to : edge.from).caption}`);
    return [
      html("h3", {}, html("a", { href: node.address }, node.caption), " ", html("span", { class: "kind" }, plural(node.count, "node"))),
      html("p", {}, withCode(node.about)),
      html("ul", {}, edges.map(line)),
      html("p", { class: "status" }, node.properties),
    ];
  }

  const network = createNetwork("The schema", describe);
  figure.append(network.element, plainTable(data).element);
  network.add(data);
  await network.choose(host.recall(figure, "node"));
};
