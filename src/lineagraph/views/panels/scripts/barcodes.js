// A row for each domain, tissue or cell, and a tile for each pathway of the panel.

const BARCODE_KINDS = ["domain", "tissue", "cell"];
const BARCODE_STATES = {
  1: { name: "present", color: "#3fae86", means: "Present: it stands out" },
  "~": { name: "background", color: "#dfe9e4", means: "Background: it does not stand out" },
  0: { name: "absent", color: "#fff", means: "Absent: all that was measured is off" },
};
const UNSURE = { color: "#a5dcc5", name: "present, but q > 0.05" };
const ROLE_MARKS = { sends: "▸", receives: "▫", responds: "●" };
const GENES_IN_A_TOOLTIP = 15;

/** What the barcode says at a place of the panel. */
const pathwayUse = (row, place) => row.positions.find((use) => use.position === place + 1) ?? { genes: [] };

function barcodeTile(row, place, pathway, focus, asPublished) {
  const [use, state] = [pathwayUse(row, place), BARCODE_STATES[row.barcode[place]]];
  const title = `${pathway} in ${row.kind} ${row.subject}`;
  if (!state) return html("td", { class: "tile unknown", ...withTip([title, "Not assayed: none of its genes was measured"]) });
  const roles = Object.keys(ROLE_MARKS).filter((role) => use[role]);
  const counts = `${use.genes.length} of ${plural(row.assayed[place], "assayed gene")} on${use.q == null ? "" : `, q ${format(use.q)}`}`;
  const genes = use.genes.slice(0, GENES_IN_A_TOOLTIP).join(", ") + (use.genes.length > GENES_IN_A_TOOLTIP ? ", …" : "");
  return html(
    "td",
    {
      class: `tile${focus?.kind === "gene" && use.genes.includes(focus.name) ? " hit" : ""}`,
      style: { background: (row.barcode[place] === "1" && use.q > 0.05 ? UNSURE : state).color },
      ...withTip([title, asPublished && row.barcode[place] === "1" ? "Present: one of its genes is on" : state.means, roles.length && `It ${roles.join(", ")}`, counts, genes].filter(Boolean)),
    },
    roles.map((role) => ROLE_MARKS[role]).join(" "),
  );
}

function barcodeTable(pathways, rows, asPublished) {
  const labels = ["subject", ...["tissue", "cluster"].filter((key) => rows.some((row) => row[key] != null))].map((key) => plainColumn(key, rows));
  labels[0].title = rows[0].kind;
  const tiles = pathways.map((pathway, place) => ({
    title: pathway,
    class: "tile",
    value: (row) => (row.barcode[place] === "?" ? null : "1~0".indexOf(row.barcode[place]) + (pathwayUse(row, place).q ?? 1) / 2),
    cell: (row, focus) => barcodeTile(row, place, pathway, focus, asPublished),
    matches: (focus) => focus.kind === "pathway" && isSought(pathway, focus),
  }));
  function matches(row, focus) {
    if (focus.kind === "gene") return row.positions.some((use) => use.genes.includes(focus.name));
    if (focus.kind === "pathway") return pathways.some((name, place) => isSought(name, focus) && row.barcode[place] === "1");
    if (focus.kind === "tissue" && row.tissue === focus.name) return true;
    if (focus.kind === "text") return [String(row.subject), row.tissue].some((text) => holdsText(text, focus));
    return row.kind === focus.kind && row.subject === focus.name;
  }
  const table = createTable([...labels, ...tiles], rows, { pageSize: 20, matches });
  table.element.className = "grid barcodes";
  const shades = [BARCODE_STATES[1], UNSURE, !asPublished && BARCODE_STATES["~"], BARCODE_STATES[0]];
  const states = shades.filter(Boolean).map(({ color, name }) => swatch(color, name));
  const marks = Object.entries(ROLE_MARKS).map(([role, mark]) => html("span", {}, `${mark} ${role}`));
  const key = legend(null, states, html("span", {}, html("i", { class: "unknown" }), "not assayed"), marks);
  return { ...table, element: html("div", {}, table.element, key) };
}

widgets.barcodes = (figure, { pathways, barcodes, as_published: asPublished }) => {
  const groups = [...Map.groupBy(barcodes, (row) => JSON.stringify([row.dataset, row.kind])).values()];
  const assayed = (rows) => rows[0].assayed.filter(Boolean).length;
  groups.sort((a, b) => assayed(b) - assayed(a) || BARCODE_KINDS.indexOf(a[0].kind) - BARCODE_KINDS.indexOf(b[0].kind));
  const tables = groups.map((rows) => barcodeTable(pathways, rows, asPublished));
  const holder = html("div");
  const show = () => holder.replaceChildren(tables[picker.selectedIndex].element);
  const options = groups.map(([{ kind, dataset }]) => `${kind}s, from ${dataset}`);
  const onchange = () => (host.remember(figure, "of", picker.value), show());
  const picker = html("select", { onchange }, options.map((text) => html("option", { selected: text === host.recall(figure, "of") }, text)));
  const present = asPublished ? "if one of its genes is on" : "if it stands out against random genes of like expression";
  const note =
    `A pathway is present ${present}. To send or receive, a ligand or receptor must be on. ` +
    "To respond, the targets must stand out. Similar barcodes are listed together.";
  figure.append(html("div", { class: "controls" }, html("label", {}, "Barcodes of", picker)), holder, html("p", { class: "status" }, note));
  show();

  const genes = distinct(barcodes.flatMap((row) => row.positions.flatMap((use) => use.genes)));
  const tissues = barcodes.filter((row) => row.kind === "tissue").map((row) => term("tissue", row.subject));
  return {
    terms: [...pathways.map((name) => term("pathway", name)), ...genes.map((name) => term("gene", name)), ...tissues],
    highlight(focus) {
      const hits = tables.map((table) => table.highlight(focus));
      if (!hits[picker.selectedIndex] && hits.some(Boolean)) picker.selectedIndex = hits.findIndex(Boolean);
      show();
      // A pathway that is present nowhere is still in the panel, as a column.
      return hits[picker.selectedIndex] || pathways.filter((name) => focus?.kind === "pathway" && isSought(name, focus)).length;
    },
  };
};
