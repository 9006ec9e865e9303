// Draws each panel's first result, and the others when they are chosen.

const sections = [...document.querySelectorAll("section[data-widget]")];
const mounted = new Map();
let currentFocus = null;

async function mount(section, view) {
  const figure = view.querySelector(".figure");
  try {
    const widget = await widgets[section.dataset.widget](figure, await unpack(view.querySelector("script").textContent));
    widget.terms?.forEach(search.add);
    return widget;
  } catch (error) {
    // One panel's failure must not take the others with it.
    figure.replaceChildren(html("p", { class: "warning" }, `This panel could not be drawn: ${error.message}`));
    reportError(error);
    return { highlight: () => 0 };
  }
}

function shownWidget(section) {
  const view = section.querySelector(".view:not([hidden])");
  if (!mounted.has(view)) mounted.set(view, mount(section, view));
  return mounted.get(view);
}

async function highlightIn(section) {
  const hits = await (await shownWidget(section)).highlight(currentFocus);
  document.querySelector(`nav a[href="#${section.id}"] .hits`).textContent = hits ? format(hits) : "";
  return hits;
}

const search = createSearch(document.getElementById("search"), async (focus) => {
  currentFocus = focus;
  const hits = await Promise.all(sections.map(highlightIn));
  const withHits = sections.filter((_, i) => hits[i] > 0);
  const inSight = (section) => {
    const { top, bottom } = section.getBoundingClientRect();
    return top < 0.6 * innerHeight && bottom > 0.4 * innerHeight;
  };
  if (!withHits.some(inSight)) withHits[0]?.scrollIntoView();
  return withHits.length;
});

for (const section of sections) {
  section.querySelector("select.result")?.addEventListener("change", ({ target }) => {
    section.querySelectorAll(".view").forEach((view, i) => (view.hidden = i !== target.selectedIndex));
    highlightIn(section);
  });
}
await Promise.all(sections.map(shownWidget));
document.getElementById(location.hash.slice(1))?.scrollIntoView();
requestAnimationFrame(() => document.body.classList.add("ready"));
