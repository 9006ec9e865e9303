// A tile for each condition and sublineage, shaded by the share of embryos in which its timing has changed.

const CALL_COLORS = { transformed: "#c2255c", inherited: "#f3b9ce", perturbed: "#f0a020", unperturbed: "#edf0f4" };
const sumEmbryos = (counts) => counts.reduce((sum, count) => sum + count.embryos, 0);

/** What one condition's embryos show at one origin. */
function summarizeCalls(counts = []) {
  const kindOf = (count) => (count.call === "transformed" && count.within ? "inherited" : count.call);
  const of = (kind) => counts.filter((count) => kindOf(count) === kind);
  const judged = sumEmbryos(counts) - sumEmbryos(of("too few cells"));
  const changes = ["transformed", "inherited", "perturbed"];
  const commonest = changes.reduce((most, each) => (sumEmbryos(of(each)) > sumEmbryos(of(most)) ? each : most));
  const established = of("transformed").find((count) => count.established);
  const kind = established || sumEmbryos(of("transformed")) >= judged / 4 ? "transformed" : commonest;
  return { counts, judged, kind, embryos: sumEmbryos(of(kind)), commonest: established ?? of(kind)[0] };
}

function callTile(row, origin, focus) {
  const { counts, judged, kind, embryos: changed, commonest } = row.calls.get(origin.path);
  const lines = counts.map(({ call, destination, within, established, embryos: count }) =>
    [`${count} ${call}`, destination && `to ${destination}`, within && `as part of ${within}`, established && "(established)"].filter(Boolean).join(" "),
  );
  const hit = changed > 0 && focus?.kind === "cell" && (focus.path === origin.path || focus.name === commonest.destination);
  const tile = html("td", { class: `tile${hit ? " hit" : ""}`, ...withTip([`${origin.name} in ${row.condition}`, ...lines]) });
  if (!judged) tile.classList.add("unknown");
  else if (!changed) tile.style.background = CALL_COLORS.unperturbed;
  else {
    const share = changed / judged;
    const shown = commonest.destination ? `→${commonest.destination}\n${commonest.embryos}/${judged}` : `${changed}/${judged}`;
    fill(tile, { onclick: () => host.openEmbryo(commonest.example, origin.path) }, [kind === "inherited" ? "" : shown]);
    tile.classList.add("link");
    tile.classList.toggle("established", kind === "transformed" && commonest.established);
    tile.style.background = `rgb(${blend([CALL_COLORS.unperturbed, CALL_COLORS[kind]], 0.15 + 0.85 * share)})`;
    if (kind === "transformed" && share > 0.55) Object.assign(tile.style, { color: "#fff", fontWeight: 700 });
  }
  return tile;
}

widgets.transformations = (figure, { origins, counts }) => {
  const rows = [...Map.groupBy(counts, (count) => JSON.stringify([count.dataset, count.condition, count.gene])).values()].map((group) => {
    const byPath = Map.groupBy(group, (count) => count.path);
    const calls = new Map(origins.map(({ path }) => [path, summarizeCalls(byPath.get(path))]));
    const weigh = (kind) => [...calls.values()].reduce((sum, call) => sum + (call.kind === kind ? (call.embryos / (call.judged + 3)) ** 2 : 0), 0);
    const { dataset, condition, gene, example } = group[0];
    const size = largest([...byPath.values()].map(sumEmbryos));
    return { dataset, condition, gene, example, calls, embryos: size, weight: 100 * weigh("transformed") + weigh("perturbed") };
  });
  rows.sort((a, b) => b.weight - a.weight);

  const tiles = origins.map((origin) => ({
    title: origin.name,
    class: "tile",
    value: (row) => -row.calls.get(origin.path).embryos / row.calls.get(origin.path).judged || null,
    cell: (row, focus) => callTile(row, origin, focus),
    matches: (focus) => focus.path === origin.path,
  }));

  function matches(row, focus) {
    if (focus.kind === "cell") {
      return row.calls.get(focus.path)?.embryos > 0 || [...row.calls.values()].some((call) => call.commonest?.destination === focus.name);
    }
    const label = focus.kind === "embryo" ? embryos.get(focus.name) : null;
    if (label) return label.dataset === row.dataset && label.condition === row.condition && label.perturbed_gene === row.gene;
    const reported = isSought(embryos.get(row.example).reporter, focus);
    return isSought(row.gene, focus) || (!reported && embryoMatches(row.example, focus));
  }

  const columns = [conditionColumn(rows), { ...plainColumn("embryos", rows), title: "n" }, ...tiles];
  const table = createTable(columns, rows, { pageSize: 12, matches });
  table.element.className = "grid";
  figure.append(
    legend(
      null,
      swatch(CALL_COLORS.transformed, "transformed, with the nearest fate"),
      html("span", {}, html("i", { class: "established" }), "established by the replicates"),
      swatch(CALL_COLORS.inherited, "part of a transformed sublineage"),
      swatch(CALL_COLORS.perturbed, "perturbed, but like no other fate"),
      swatch(CALL_COLORS.unperturbed, "unperturbed"),
      html("span", {}, html("i", { class: "unknown" }), "too few cells"),
    ),
    table.element,
    html("p", { class: "status" }, "A tile counts among the embryos that could be judged: a transformation that is established or that a quarter show, or else the commonest change. Click it to see one."),
  );
  return table;
};
