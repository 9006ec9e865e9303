// The "Color by" menu of the lineage tree and the virtual embryo.
// A coloring has a `legend`, and gives a cell's `color(path)` and the line that `describe(path)` adds to its tooltip.

const FOUNDERS = { ABa: "00", ABp: "01", MS: "100", E: "101", C: "110", D: "1110", P4: "1111" };
const GENES_IN_A_MENU = 500;

function byFounder() {
  const scale = categoryScale("Founder", Object.keys(FOUNDERS));
  const founderOf = (path) => Object.keys(FOUNDERS).find((name) => path.startsWith(FOUNDERS[name]));
  return { legend: scale.legend, color: (path) => scale.color(founderOf(path)), describe: () => null };
}

function byTissue({ cells: tissues }) {
  const commonestFirst = [...Map.groupBy(Object.values(tissues), String)].sort((a, b) => b[1].length - a[1].length);
  const scale = categoryScale("Tissue", commonestFirst.map(([name]) => name), { missing: "mixed or unknown", palette: manyColors(commonestFirst.length) });
  return { legend: scale.legend, color: (path) => scale.color(tissues[path]), describe: (path) => tissues[path] };
}

async function byGene(set, gene) {
  set.unpacked ??= unpack(set.levels);
  const [places, levels] = (await set.unpacked)[set.genes.indexOf(gene)];
  return byLevel({ subject: gene, dataset: set.dataset, unit: set.unit, paths: places.map((place) => set.paths[place]), levels });
}

function byLevel({ subject, dataset, unit, paths, levels }) {
  const level = new Map(paths.map((path, i) => [path, levels[i]]));
  const title = `${subject} in ${dataset}, by cell name (${unit || "level"})`;
  const scale = rampScale(title, WARM, Math.min(0, smallest(levels)), largest(levels), { missing: "none, or not measured" });
  return {
    legend: scale.legend,
    color: (path) => scale.color(level.get(path)),
    describe: (path) => level.has(path) && `${subject}: ${format(level.get(path))} ${unit}`,
    has: (path) => level.has(path),
    depth: largest(paths.map((path) => path.length)),
  };
}

/** The choices for the `levels` that a panel's data may bring. */
const levelChoices = ({ levels = [] }) => Object.fromEntries(levels.map((each) => [each.choice, () => byLevel(each)]));

/** `own` maps the panel's own choices to functions that make colorings. `changed` gets each new coloring. */
function createColorMenu(figure, own, changed) {
  const makers = new Map();
  function option(text, make) {
    const element = html("option", {}, text);
    makers.set(element, make);
    return element;
  }
  const geneOption = (set, gene) => option(gene, () => byGene(set, gene));
  const groups = shared.expression.map((set) => {
    const listed = set.genes.length <= GENES_IN_A_MENU;
    const held = set.genes.length < set.total ? `the ${format(set.genes.length)} highest of ` : "";
    return html(
      "optgroup",
      { label: `Expression in ${set.dataset}${["", "default"].includes(set.result) ? "" : ` (${set.result})`}` },
      listed && set.genes.map((gene) => geneOption(set, gene)),
      (!listed || held) && html("option", { disabled: "" }, `Search for one of ${held}${plural(set.total, "gene")}`),
    );
  });
  const select = html(
    "select",
    { class: "coloring", onchange: () => ((before = null), host.remember(figure, "color", select.value), apply()) },
    Object.entries({ ...own, Founder: byFounder }).map(([text, make]) => option(text, make)),
    shared.tissues.map((map) => option(`Tissue (${map.name})`, () => byTissue(map))),
    groups,
  );
  let before = null; // the choice to return to when a search for a gene ends

  async function apply() {
    const chosen = select.selectedOptions[0];
    const coloring = await makers.get(chosen)();
    if (chosen.selected) changed(coloring);
    return coloring;
  }

  return {
    element: html("label", {}, "Color by", select),
    apply,

    /** Unless the reader has made another choice. */
    choose(text) {
      const kept = host.recall(figure, "color");
      [select.value, before] = [[...select.options].some((each) => each.value === kept) ? kept : text, null];
    },

    /** Lists the sought gene under each data set, colors by the one that has it in most of `paths`, and counts those. */
    async follow(focus, paths) {
      const sets = focus?.kind === "gene" ? shared.expression.filter((set) => set.genes.includes(focus.name)) : [];
      const counts = await Promise.all(sets.map(async (set) => paths.filter((await byGene(set, focus.name)).has).length));
      const most = Math.max(0, ...counts);
      if (most > 0) {
        before ??= select.selectedOptions[0];
        const options = sets.map((set) => {
          const group = groups[shared.expression.indexOf(set)];
          const listed = [...group.children].find((each) => each.textContent === focus.name);
          return listed ?? group.appendChild(geneOption(set, focus.name));
        });
        options[counts.indexOf(most)].selected = true;
      } else if (before) {
        before.selected = true;
        before = null;
      }
      await apply();
      return most;
    },
  };
}
