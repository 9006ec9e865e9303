// Draws the views of a panel, each when it is first wanted.

const mounted = new Map();

const viewsOf = (section) => [...section.querySelectorAll(".view")];

/** Puts a link or a button at the foot of a view. */
function addTool(view, tool) {
  const footer = view.querySelector("footer");
  (footer.querySelector(".tools") ?? footer.insertBefore(html("div", { class: "tools" }), footer.firstChild)).append(tool);
}

async function mount(view) {
  const figure = view.querySelector(".figure");
  try {
    const data = await unpack(view.querySelector("script").textContent);
    host.receive?.(view, data);
    const widget = await widgets[view.closest("section").dataset.widget](figure, data);
    if (figure.querySelector(DRAWN)) addTool(view, linkButton("Save as SVG", "Save this figure", () => saveFigure(figure)));
    return widget;
  } catch (error) {
    // One panel's failure must not take the others with it.
    figure.replaceChildren(html("p", { class: "warning" }, `This panel could not be drawn: ${error.message}`));
    reportError(error);
    return { highlight: () => 0 };
  }
}

function widgetOf(view) {
  if (!mounted.has(view)) mounted.set(view, mount(view));
  return mounted.get(view);
}

function showResult(section, place) {
  viewsOf(section).forEach((view, i) => (view.hidden = i !== place));
  const menu = section.querySelector("select.result");
  if (menu) menu.selectedIndex = place;
}
