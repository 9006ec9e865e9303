// What the explorer does for its panels: names are links, and a panel's settings are kept in the address.

const SETTLING_MILLISECONDS = 150; // browsers limit how often the address may change
const address = new URL(location);
const linksByText = new Map();
const cellsByName = new Set(shared.cells.map(({ cell }) => cell));
const keptInHistory = { ...history.state };
let settling = null;

const linkKey = (column, text, scope) => JSON.stringify([column, text, typeof scope === "string" ? scope : null]);
const settingName = (element, key) => `${element.closest("section")?.id}.${key}`;
const pageOf = (kind, name, query = {}) => `/${kind}/?${new URLSearchParams({ name, ...query })}`.replace(/\?name=([\w-][\w.-]*)(&|$)/, (_, own, more) => own + (more && "?"));

function showAddress() {
  clearTimeout(settling);
  address.hash = location.hash;
  history.replaceState(keptInHistory, "", address);
}

/** What Back and reload bring back beside the address. */
function keepInHistory(values) {
  Object.assign(keptInHistory, values);
  clearTimeout(settling);
  settling = setTimeout(showAddress, SETTLING_MILLISECONDS);
}

/** This page's address with some parameters changed. One that is null is left out. */
function withParameters(changes) {
  const changed = new URL(address);
  for (const [name, value] of Object.entries(changes)) value == null ? changed.searchParams.delete(name) : changed.searchParams.set(name, value);
  return changed;
}

/** Goes to another view of the same page, which then shows the same place and has the keyboard's focus as before. */
function stayAndGo(to, focusId, told = []) {
  showAddress();
  sessionStorage.setItem("stay", JSON.stringify({ scroll: scrollY, focusId, told }));
  const target = Object.assign(new URL(to, location), { hash: "" });
  if (target.href !== withParameters({}).href.split("#")[0]) return location.assign(target);
  history.replaceState(history.state, "", target);
  location.reload();
}

/** The text of a successful answer. The error of any other has the server's message. */
async function ask(place, options) {
  let response;
  try {
    response = await fetch(place, options);
  } catch (error) {
    throw error.name === "AbortError" ? error : new Error("The explorer does not answer. Start it again with `lineagraph explore`.");
  }
  if (!response.ok) throw new Error(await response.text());
  return response;
}

const askFor = async (place, query) => (await ask(`${place}?${new URLSearchParams(query)}`)).json();
const change = (job, values, signal) => ask(`/do/${job}`, { method: "POST", body: JSON.stringify(values), signal });

function downloadLink(view, format) {
  const href = () => withParameters({ panel: view.closest("section").id, format });
  return html("a", { href: href(), download: "", title: "Download every row", onclick: ({ target }) => (target.href = href()) }, format.toUpperCase());
}

Object.assign(host, {
  openEmbryo: (embryo, path) => (showAddress(), location.assign(pageOf("embryo", embryo, path == null ? {} : { path }))),
  openCell: (path) => (showAddress(), location.assign(pageOf("cell", cellName(path)))),

  linked(column, text, row) {
    const pieces = linksByText.get(linkKey(column, text, row?.[shared.scopes[column]]));
    if (pieces) return pieces.map((piece) => (typeof piece === "string" ? piece : html("a", { href: piece[1] }, piece[0])));
    if (column === "cell" && cellsByName.has(text)) return [html("a", { href: pageOf("cell", text) }, text)];
    const isCondition = column === "condition" && embryos.get(row?.embryo)?.condition === text;
    return [isCondition ? html("a", { href: pageOf("condition", text, { dataset: embryos.get(row.embryo).dataset }) }, text) : text];
  },

  recall: (element, key) => address.searchParams.get(settingName(element, key)),

  remember(element, key, value) {
    if (!element.closest("section")) return;
    address.search = withParameters({ [settingName(element, key)]: value }).search;
    keepInHistory({});
  },

  elsewhere: (held, total) => `These are the first ${held} of ${total}; the download has all.`,

  receive(view, data) {
    for (const [column, text, scope, pieces] of data.links) linksByText.set(linkKey(column, text, scope), pieces);
    if ("whole" in data && data.total && !data.once) for (const format of ["csv", "json"]) addTool(view, downloadLink(view, format));
  },

  picker({ label, choices, chosen }) {
    const option = ([, text], at) => html("option", { selected: at === chosen }, text);
    const groups = [...Map.groupBy(choices.map((choice, at) => [choice, at]), ([[group]]) => group)];
    const options = groups.map(([group, own]) => [group, own.map((each) => option(...each))]);
    const order = groups.flatMap(([, own]) => own.map(([choice]) => choice[2]));
    let typing = false;
    const go = () => stayAndGo(withParameters({ ...order[select.selectedIndex], [settingName(select, "span")]: null }), select.id);
    // With the keyboard, each arrow is a change, so only Enter or leaving the menu goes there.
    const select = html(
      "select",
      {
        id: `picker-${Object.keys(choices[0][2])[0]}`,
        onpointerdown: () => (typing = false),
        onkeydown: (event) => (event.key === "Enter" && select.dataset.changed ? go() : (typing = event.key !== "Enter" && event.key !== " " && !event.altKey)),
        onchange: () => (typing ? (select.dataset.changed = "yes") : go()),
        onblur: () => select.dataset.changed && go(),
      },
      options.map(([group, own]) => (group ? html("optgroup", { label: group }, own) : own)),
    );
    return html("label", {}, label, select);
  },
});
