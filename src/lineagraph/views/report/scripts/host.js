// What the report does for its panels. It is one page, so a name leads to another panel, and no setting is kept.

const EMBRYO_COLUMNS = ["embryo", "nearest"];

function showHits(section, hits) {
  document.querySelector(`nav a[href="#${section.id}"] .hits`).textContent = hits ? format(hits) : "";
}

Object.assign(host, {
  async openEmbryo(embryo, path) {
    const section = document.querySelector('[data-widget="lineage"]');
    if (!section) return;
    section.scrollIntoView();
    showHits(section, 0);
    await (await widgetOf(viewsOf(section)[0])).open(embryo, path);
  },
  linked: (column, text) => [EMBRYO_COLUMNS.includes(column) && embryos.has(text) ? linkButton(text, "Show its lineage", () => host.openEmbryo(text)) : text],
  recall: () => null,
  remember() {},
  elsewhere: (held, total) => `The report holds the first ${held} of ${total}; the Cypher gives all.`,
});
