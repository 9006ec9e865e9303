"""The pages of a cell-type tree and its clades, and of a sample."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

import pandas as pd
from markupsafe import Markup

from lineagraph.explorer.addresses import address, joined, link, link_to, links, with_query
from lineagraph.explorer.forms import form_of
from lineagraph.explorer.pages import curation
from lineagraph.explorer.pages.figures import picker
from lineagraph.explorer.pages.page import Page, Part, Visit
from lineagraph.explorer.pages.sentences import Sentence, lead, say, with_links
from lineagraph.explorer.pages.tables import ANNOTATED, CURATED, INFERRED, MEASURED, answer, table_part
from lineagraph.explorer.snapshot import Reading, Row
from lineagraph.graphdb.store import Store
from lineagraph.model.annotation import FALSE_DISCOVERY_RATE
from lineagraph.model.errors import UsageError, unknown
from lineagraph.model.trees import FIRM_SUPPORT
from lineagraph.model.wording import counted
from lineagraph.queries.results import choose_result
from lineagraph.views.panels.packing import records
from lineagraph.views.panels.panel import Panel
from lineagraph.workflows.report.shared import Data
from lineagraph.workflows.report.trees import cell_type_tree

_REPLICATE = re.compile(r"\([^()]*\)$")


def _tree_part(visit: Visit, result: str | None, results: Sequence[str], chosen: Sequence[str]) -> Part:
    """`chosen` are the names of the clades or the leaves to shade."""

    def place_of(node: Row, tree: str) -> str:
        if node["sample"] is None:
            return with_query("/tree", result=tree, clade=node["clade"])
        for name in (node["sample"], _REPLICATE.sub("", node["sample"])):
            if any(thing.kind == "sample" for thing in visit.names.called(name)):
                return address("sample", name, result=tree)
        return with_query("/search", q=node["sample"], go=1)

    def read(store: Reading) -> Data | None:
        if (tree := store.once(cell_type_tree, name := choose_result(store, "tree", result))) is None:
            return None
        nodes = [node | {"chosen": (node["sample"] or node["clade"]) in chosen} for node in tree["nodes"]]
        menu = picker(
            "Tree", [("", each, {"result": each, "clade": ""}) for each in results], {"result": name, "clade": ""}
        )
        addresses = [place_of(node, name) for node in nodes]
        return tree | {"nodes": nodes, "addresses": addresses, "width": 560, "picker": menu if results[1:] else None}

    about = "Click a fork for its clade's genes and pathways."
    return Part(Panel("cell-types", "Cell-type tree", about, "cellTypes", basis=INFERRED, size="half tall-part"), read)


def _marker_parts(samples: Sequence[str], result: str | None) -> list[Part]:
    asked: Data = {"samples": list(samples), "result": result}
    return [
        table_part("trees.genes", answer("clade_genes", columns="gene state inside outside q mark", **asked)),
        table_part("trees.pathways", answer("clade_pathways", columns="pathway state q genes", **asked)),
    ]


def _species(graph: Store, result: str | None) -> str | None:
    """That of the genes which mark a tree's clades."""
    return next(iter(graph.ask("clade_species", result=result)["species"]), None)


def tree_page(visit: Visit) -> Page:
    store, results = Reading(visit.graph, visit.graph), visit.graph.results("tree")
    if not results:
        return Page("Cell-type tree", parts=[_tree_part(visit, None, [], [])])
    group, clade = visit.query.get("group"), visit.query.get("clade")
    having = (each for each in results if group and store.rows("smallest_clade", samples=[group], result=each))
    result = choose_result(store, "tree", visit.query.get("result") or next(having, None))
    branches = store.table("tree_branches", result=result).dropna(subset="clade")
    found = records(branches[branches["clade"] == clade]) if clade else []
    found = found or (
        records(store.table("smallest_clade", samples=[group], result=result)) if group and not clade else []
    )
    if clade and not found:
        raise unknown("clade", clade, branches["clade"])
    chosen = found[0] if found else None
    overview = table_part("trees.clades", partial(_overview, result=result))
    parts = [
        _tree_part(visit, result, results, [chosen["clade"]] if chosen else []),
        lead(partial(_tell_of_tree, visit, result, chosen), "half"),
        *(_marker_parts(chosen["members"], result) if chosen else [overview]),
    ]
    title = f"Clade {chosen['clade']}" if chosen else "Cell-type tree"
    return Page(
        title,
        "clade" if chosen else "",
        parts,
        link_to(with_query("/tree", result=result), result),
        species=_species(visit.graph, result),
        tree=result,
    )


def _overview(store: Reading, result: str) -> pd.DataFrame:
    found = store.ask("clade_overview", result=choose_result(store, "clades", result), genes=3, pathways=1)
    species = f" ({_species(store.graph, result)})"
    names = [[name.removesuffix(species) for name in own] for own in found["best_pathways"]]
    return found.assign(best_pathways=pd.Series(names, found.index, object))


def _tell_of_tree(visit: Visit, result: str, clade: Row | None, store: Reading) -> Iterator[Sentence]:
    branches = store.rows("tree_branches", result=result)
    if clade is None:
        forks = [row["support"] for row in branches if row["sample"] is None]
        firm = sum((support or 0) >= FIRM_SUPPORT for support in forks)
        yield say(
            INFERRED,
            "This tree relates {}. {} of its {} inner branches are firm.",
            counted(len(branches) - len(forks), "sample"),
            firm,
            len(forks),
        )
        return
    groups = Counter(row["group"] for row in branches if row["sample"] in clade["members"])
    rest = f", and {groups[None]} of no group" if groups[None] and len(groups) > 1 else ""
    del groups[None]
    of = (
        Markup(", of {}").format(
            joined((link("group", name, result=result) + f" ({count})" for name, count in groups.most_common()), 3)
        )
        if groups
        else ""
    )
    support = clade["support"]
    verdict = (
        ""
        if support is None
        else f" Its support is {support:.0%}"
        + ("." if support >= FIRM_SUPPORT else ", so the data does not establish it.")
    )
    yield say(INFERRED, "The clade has {}{}{}.{}", counted(len(clade["members"]), "sample"), of, rest, verdict)
    yield from _of_markers(visit, clade["members"], result, store)


def _of_markers(visit: Visit, samples: list[str], result: str, store: Reading) -> Iterator[Sentence]:
    species = _species(visit.graph, result)
    if genes := store.rows("clade_genes", samples=samples, result=result):
        verb = (
            "It silences {} more than the others do."
            if genes[0]["state"] == "repressed"
            else "Its best markers are {}."
        )
        if (q := genes[0]["q"]) is not None and q > FALSE_DISCOVERY_RATE:
            verb += f" But none stands out beyond chance (q = {q:.2g})."
        yield say(
            INFERRED,
            verb,
            joined(with_links(visit, row["gene"], species) for row in genes[:4] if row["state"] == genes[0]["state"]),
        )
    for row in store.rows("clade_pathways", samples=samples, result=result)[:1]:
        yield say(
            INFERRED,
            "Its first pathway is {} ({}, q = {:.2g}).",
            with_links(visit, row["pathway"], species),
            row["state"],
            row["q"],
        )


def marked_clades_part(gene: str | None = None, pathways: Sequence[str] = ()) -> Part:
    def pull(store: Reading) -> pd.DataFrame:
        found = store.ask("marked_clades", gene=gene, pathways=list(pathways))
        for tree in found["tree"].unique() if len(found) else [None]:
            choose_result(store, "clades", tree)
        return found.drop(columns="run").sort_values("q", kind="stable")

    return table_part("trees.marked", pull)


def sample_page(visit: Visit, name: str) -> Page:
    store = Reading(visit.graph, visit.graph)
    every = store.rows("peak_sets")
    if not (own := [row for row in every if row["cell_type"] == name]):
        raise unknown("sample", name, [row["cell_type"] for row in every])
    leaves = {
        result: found
        for result in visit.graph.results("tree")
        if (
            found := [
                leaf
                for leaf in store.ask("pure_clades", result=result)["sample"]
                if name in (leaf, _REPLICATE.sub("", leaf))
            ]
        )
    }
    result = next((each for each in leaves if each == visit.query.get("result")), next(iter(leaves), None))
    keys = list(dict.fromkeys(f"{row['collection']}/{name}" for row in own))

    def tell(store: Reading) -> Iterator[Sentence]:
        store.table("peak_sets")
        group = Markup(", in the group {}").format(link("group", own[0]["group"])) if own[0]["group"] else ""
        yield say(
            MEASURED,
            "{} is a sample in the collection {}{}. It has peaks of {}.",
            name,
            joined(row["collection"] for row in own),
            group,
            joined(row["mark"] for row in own),
        )
        if excluded := [row["mark"] for row in own if row["excluded"]]:
            yield say(CURATED, "Curators have excluded its peaks of {}.", joined(excluded))
        if result:
            branches = store.rows("tree_branches", result=result)
            for description in {row["description"] for row in branches if row["sample"] in leaves[result]} - {None}:
                yield say(ANNOTATED, "It is described as: {}.", description)
            nearest = [
                _REPLICATE.sub("", row["sample"])
                for row in store.rows("relatives", cell_type=leaves[result][0], result=result)
            ]
            yield say(INFERRED, "Its nearest relatives in the tree {} are {}.", result, links("sample", nearest[:3]))

    def relatives(store: Reading) -> pd.DataFrame:
        if result is None:
            raise UsageError("It is in no cell-type tree. Run `lineagraph analyze tree`.")
        return store.table("relatives", cell_type=leaves[result][0], result=result)

    forms = [
        form
        for key in keys
        for form in (
            curation.note_form(key, sample=key),
            form_of(f"Exclude {key}", "exclude", {"sample": key}, reason={}, evidence={}),
        )
    ]
    parts = [
        *([_tree_part(visit, result, list(leaves), leaves[result])] if result else []),
        lead(tell, "half"),
        table_part("trees.relatives", relatives),
        table_part(
            "trees.peaks",
            answer("peak_sets", where={"cell_type": name}, columns="mark replicate peaks assembly excluded collection"),
        ),
        *curation.forms_part(visit, forms),
        curation.notes_part(visit, lambda store: pd.concat([store.table("notes", sample=key) for key in keys])),
        curation.history_part(name),
    ]
    return Page(name, "sample", parts)
