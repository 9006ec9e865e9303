// Draws the parts that came with the page, and asks for the others.

const MILLISECONDS_FOR_THOSE_IN_SIGHT = 500; // before the other parts compete with them
const STARTERS = { curate: startForms, editor: startEditor, refresh: startRefresh };

/** Puts the server's part in place of a section. An optional part that has nothing to show comes as none. */
async function place(section, response) {
  const template = html("template");
  template.innerHTML = await response.text(); // the server's own markup, in which users' text is escaped
  const coming = template.content.querySelector("section");
  if (!section.isConnected) return;
  coming ? section.replaceWith(coming) : section.remove();
  if (coming) await start(coming);
}

async function start(section) {
  const partAddress = () => withParameters({ panel: section.id });
  if (section.matches(".asked")) return runAsked(section, (signal) => ask(partAddress(), { signal }));
  if (section.matches(".coming")) {
    const failed = (error) => (section.querySelector("p").replaceChildren(...withCode(error.message)), (section.ariaBusy = null));
    return ask(partAddress()).then((response) => place(section, response), failed);
  }
  section.querySelectorAll("input[data-kind]").forEach(suggestNames);
  for (const block of section.querySelectorAll("footer pre")) {
    block.after(html("a", { href: `/query?${new URLSearchParams({ text: block.textContent })}` }, "Open in the editor"));
  }
  await STARTERS[section.id]?.(section);
  const views = viewsOf(section).filter((view) => view.querySelector(".figure"));
  if (!views.length) return;
  const show = (at) => (showResult(section, at), widgetOf(views[at]));
  section.querySelector("select.result")?.addEventListener("change", ({ target }) => {
    host.remember(section, "result", target.selectedIndex || null);
    show(target.selectedIndex);
  });
  await show(views[Number(host.recall(section, "result"))] ? Number(host.recall(section, "result")) : 0);
}

address.searchParams.delete("token");
showAddress();
startSearch(document.getElementById("search"));
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  if (link?.matches("[data-stay]") && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    stayAndGo(link.getAttribute("href"), link.id);
  } else if (link) showAddress();
  for (const menu of document.querySelectorAll("details.menu[open]")) menu.open = menu.contains(event.target);
});
document.addEventListener("keydown", ({ key }) => key === "Escape" && document.querySelectorAll("details.menu").forEach((menu) => (menu.open = false)));

const stay = parsed(sessionStorage.getItem("stay")) ?? (keptInHistory.scroll > 0 ? { scroll: keptInHistory.scroll } : null);
sessionStorage.removeItem("stay");
tell(stay?.told ?? []);
let hasMoved = false;
for (const kind of ["wheel", "keydown", "pointerdown"]) addEventListener(kind, () => (hasMoved = true), { once: true, passive: true });

// The browser would scroll back before the panels have their heights.
history.scrollRestoration = "manual";
addEventListener("scroll", () => (hasMoved || document.body.matches(".ready")) && keepInHistory({ scroll: scrollY }), { passive: true });

function goBackToPlace() {
  if (hasMoved) return;
  if (stay) scrollTo(0, stay.scroll);
  else document.getElementById(location.hash.slice(1))?.scrollIntoView();
  document.getElementById(stay?.focusId)?.focus({ preventScroll: true });
}

goBackToPlace();
const isInSight = (box) => box.top < innerHeight && box.bottom > 0;
const sections = Map.groupBy(document.querySelectorAll("main > section"), (section) => isInSight(section.getBoundingClientRect()));
const startAll = (some = []) => Promise.all(some.map((section) => start(section).then(goBackToPlace)));
const inSight = startAll(sections.get(true));
await Promise.race([inSight, new Promise((done) => setTimeout(done, MILLISECONDS_FOR_THOSE_IN_SIGHT))]);
await Promise.all([inSight, startAll(sections.get(false))]);
requestAnimationFrame(() => requestAnimationFrame(() => (goBackToPlace(), document.body.classList.add("ready"))));
