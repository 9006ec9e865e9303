// Draws each panel's first result, and the others when they are chosen or searched.

const sections = [...document.querySelectorAll("section[data-widget]")];
const chosen = new Map(sections.map((section) => [section, 0])); // by the reader; a search may show another for a time
let currentFocus = null;

const hitsIn = async (view) => (await widgetOf(view)).highlight(currentFocus);

/** Shows the reader's result, unless only another has what is sought. */
async function searchIn(section) {
  const hits = await Promise.all(viewsOf(section).map((view) => (currentFocus || mounted.has(view) ? hitsIn(view) : 0)));
  const own = chosen.get(section);
  const place = hits[own] || !hits.some(Boolean) ? own : hits.findIndex(Boolean);
  showResult(section, place);
  showHits(section, hits[place]);
  return { section, hits: hits[place], switched: place !== own };
}

createSearch(
  document.getElementById("search"),
  async () => (await Promise.all(sections.flatMap(viewsOf).map(widgetOf))).flatMap((widget) => widget.terms ?? []),
  async (focus) => {
    currentFocus = focus;
    const found = (await Promise.all(sections.map(searchIn))).filter(({ hits }) => hits > 0);
    const inSight = ({ section }) => {
      const { top, bottom } = section.getBoundingClientRect();
      return top < 0.6 * innerHeight && bottom > 0.4 * innerHeight;
    };
    if (!found.some(inSight)) found[0]?.section.scrollIntoView();
    return found.map(({ section, switched }) => ({ title: section.querySelector("h2").textContent, switched }));
  },
);

for (const section of sections) {
  section.querySelector("select.result")?.addEventListener("change", async ({ target: { selectedIndex: place } }) => {
    chosen.set(section, place);
    showResult(section, place);
    showHits(section, await hitsIn(viewsOf(section)[place]));
  });
}
await Promise.all(sections.map((section) => widgetOf(viewsOf(section)[0])));
requestAnimationFrame(() =>
  // By the second frame, the tables have been fitted to their width.
  requestAnimationFrame(() => {
    document.getElementById(location.hash.slice(1))?.scrollIntoView();
    document.body.classList.add("ready");
  }),
);
