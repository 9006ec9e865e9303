"""From format 1 to 2: each loaded thing names its sources, and each result can be run again.

The steps spell out their own names and statements, so that later changes to the schema leave them as they are.
"""

import json
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

import orjson

from lineagraph.graphdb.engines.interface import FORGET_CENSUS, Statements

_CHUNK_ROWS = 10_000
_NUMBERS = {
    *(
        "clusters",
        "components",
        "stage",
        "last_stage",
        "window",
        "permutations",
        "bootstrap",
        "seed",
        "height",
        "floor",
    ),
    *("min_level", "min_support", "min_traced", "prune", "all_pairs", "remove_clock", "as_published"),
}
_PEAK_SET = ("collection", "mark", "replicate", "assembly", "file", "peaks")
# Curators were free to use these, and to give two such nodes one id.
NEW_LABELS = (
    *("AnatomyTerm", "Assembly", "CellDefect", "ChangeVerdict", "Claim", "ContactDefect", "GoTerm", "HistoryEntry"),
    *("Induction", "PanelPathway", "Phenotype", "ReporterChange", "RetractedClaim"),
)


def _set(tx: Statements, label: str, key: str, rows: list[dict[str, Any]]) -> None:
    for first in range(0, len(rows), _CHUNK_ROWS):
        cypher = f"UNWIND $rows AS row MATCH (n:{label} {{{key}: row.{key}}}) SET n += row"
        tx.run(cypher, {"rows": rows[first : first + _CHUNK_ROWS]})


def _stated(node: Mapping[str, Any], sources: Iterable[tuple[str, Iterable[str]]]) -> str:
    """`sources` pairs each source with the names of the properties that it gave."""
    given = {source: {name: node[name] for name in names if node.get(name) is not None} for source, names in sources}
    return orjson.dumps(given).decode()


def part_namesakes(tx: Statements) -> None:
    """Ids under the new labels are unique. A restore, which meets that rule sooner, has left them in `_id`."""
    for label in sorted(set(tx.run("CALL db.labels() YIELD label RETURN label")["label"]).intersection(NEW_LABELS)):
        nodes = f"MATCH (n:{label}) WHERE coalesce(n.id, n._id) IS NOT NULL"
        tx.run(
            f"{nodes} WITH coalesce(n.id, n._id) AS id, collect(n) AS same WHERE size(same) > 1 "
            "UNWIND same AS n SET n.id_curated = id SET n.id = null, n._id = null"
        )
        tx.run(f"{nodes} AND n.id IS NULL SET n.id = n._id SET n._id = null")
    numbers = tx.run("MATCH (c:Claim) WHERE c.id IS NOT NULL RETURN {id: c.id} AS claim")["claim"]
    last = max((int(claim["id"]) for claim in numbers if type(claim["id"]) in (int, float)), default=None)
    tx.run("MATCH (m:Meta {id: 'lineagraph'}) SET m.claims = $last", {"last": last})


def make_room(tx: Statements) -> None:
    """Curators were free to use the names that format 2 takes."""
    for name in ("reason", "method", "requested", "sources", "libraries"):
        tx.run(f"MATCH (r:Run) WHERE r.{name} IS NOT NULL SET r.{name}_curated = r.{name}, r.{name} = null")
    tx.run("MATCH (m:Meta {id: 'lineagraph'}) SET m.writes = m.revision, m.revision = null")
    tx.run(FORGET_CENSUS)


def _mark_edges(match: str, source: str, tx: Statements) -> None:
    """Those with `loaded` now name their source too."""
    tx.run(f"MATCH {match} WHERE r.loaded = true SET r.sources_curated = r.sources SET r.sources = [{source}]")


def mark_embryos(tx: Statements) -> None:
    rows = []
    for node in tx.run("MATCH (n:Embryo) WHERE n.loaded_properties IS NOT NULL RETURN n")["n"]:
        stated = _stated(node, [(f"embryos/{node['id']}", ["dataset", *node["loaded_properties"]])])
        rows.append({"id": node["id"], "_stated": stated, "loaded_properties": None})
    _set(tx, "Embryo", "id", rows)


def mark_annotation(tx: Statements) -> None:
    """Format 1 does not say which file gave a gene or a cell a value, or whether a curator did."""
    table, cell = ("name", "sequence_name", "status", "biotype"), "terminal_name tissue description dies anatomy_id"

    def of_gene(node: Mapping[str, Any]) -> list[tuple[str, Iterable[str]]]:
        in_table = [("genes/(earlier)", [*table, "resolved"])] * bool(node["resolved"])
        return [*in_table, *[("aliases/(earlier)", ["aliases"])] * ("aliases" in node)]

    sources: dict[tuple[str, str], Callable[[Mapping[str, Any]], Iterable[tuple[str, Iterable[str]]]]] = {
        ("Gene", "n.resolved IS NOT NULL"): of_gene,
        ("CanonicalCell", "n.dies IS NOT NULL"): lambda _: [("lineage/(earlier)", cell.split())],
        ("ExpressionSet", "n.cells IS NOT NULL"): lambda node: [(f"expression/{node['id']}", ["unit", "min_level"])],
        ("Matrix", "n.columns IS NOT NULL"): lambda node: [(f"matrix/{node['id']}", ["columns"])],
        ("KnownTransformation", "n.file IS NOT NULL"): lambda node: [
            (
                f"transformations/{node['file']}",
                ["file", "gene", "origin", "destination", "origin_path", "destination_path"],
            )
        ],
    }
    for (label, loaded), sources_of in sources.items():
        key, nodes = "name" if label == "CanonicalCell" else "id", tx.run(f"MATCH (n:{label}) WHERE {loaded} RETURN n")
        _set(tx, label, key, [{key: n[key], "_stated": _stated(n, sources_of(n))} for n in nodes["n"] if key in n])
    tx.run(
        "MATCH (g:Gene)-[r:KNOWN_TO_CAUSE]->(k:KnownTransformation) WHERE k._stated IS NOT NULL "
        "SET r.sources_curated = r.sources SET r.sources = [k.file]"
    )


def mark_pathways(tx: Statements) -> None:
    """A pathway is of the files that state its edges. One without any may be a curator's, and so is left to them."""
    found = tx.run(
        """MATCH (n:Pathway) WHERE n.run IS NULL MATCH (n)-[r:IN_PATHWAY|PART_OF]-() UNWIND r.sources AS file
        WITH n, file, type(r) AS kind WHERE file <> '(inherited)'
        RETURN n, collect(DISTINCT 'pathways/' + file), collect(DISTINCT kind)"""
    )
    rows = []
    for node, files, kinds in found.to_numpy():
        names = ["name", "namespace"] if "PART_OF" in kinds or str(node["id"]).startswith("GO:") else ["name"]
        rows.append({"id": node["id"], "_stated": _stated(node, ((file, names) for file in sorted(files)))})
    _set(tx, "Pathway", "id", rows)
    # Of several files of gene pairs, each must be read again to tell what it gave.
    tx.run(
        """MATCH (a:Annotation) WHERE a.kind IN ['interactions', 'ligands'] WITH a.kind AS kind, collect(a) AS files
        WHERE size(files) > 1 UNWIND files AS file SET file.fingerprint = null"""
    )


def mark_samples(tx: Statements) -> None:
    source = "CASE WHEN p.states IS NULL THEN 'peaks/' + p.id ELSE 'matrix/' + p.collection + '/' + p.mark END"
    sets = tx.run(
        f"""MATCH (p:PeakSet) WHERE p.fingerprint IS NOT NULL WITH p, $names + coalesce(p.sheet_columns, []) AS names
        RETURN p.id, {source}, names, [name IN names | p[name]]""",
        {"names": list(_PEAK_SET)},
    )
    rows = [
        {"id": id, "_stated": _stated(dict(zip(names, given, strict=True)), [(mark, names)]), "sheet_columns": None}
        for id, mark, names, given in sets.to_numpy()
    ]
    _set(tx, "PeakSet", "id", rows)
    types = tx.run(
        f"""MATCH (t:CellType) RETURN t, [(t)-[:HAS_PEAKS]->(p:PeakSet) | {source}],
        EXISTS {{ MATCH (t)<-[r:HAS_FATE]-() WHERE r.loaded = true }}"""
    )
    rows = []
    for node, marks, has_fates in types.to_numpy():
        if marks := sorted(set(marks)) + [f"fates/{node.get('collection')}"] * has_fates:
            rows.append(
                {"key": node["key"], "_stated": _stated(node, ((mark, ["group", "description"]) for mark in marks))}
            )
    _set(tx, "CellType", "key", rows)


def register_files(tx: Statements) -> None:
    """Files of fates, contacts and transformations get an Annotation, by which they can be removed."""
    for kind, match, name, records in (
        ("fates", "(s)<-[:LOADED_FROM]-(n:CellType) WHERE n.collection <> 'lineage'", "n.collection", "null"),
        ("contacts", "(s)<-[:CONTACTS_FROM]-(n:Embryo)", "n.id", "null"),
        ("transformations", "(s)<-[:LOADED_FROM]-(n:KnownTransformation)", "n.file", "count"),
    ):
        tx.run(
            f"""MATCH (s:Source) MATCH {match} WITH s, {name} AS name, count(n) AS count
            MERGE (a:Annotation {{id: $kind + '/' + name}})
            SET a.kind = $kind, a.name = name, a.findings = [], a.records = {records} MERGE (a)-[:LOADED_FROM]->(s)""",
            {"kind": kind},
        )


def keep_values_by_result(tx: Statements) -> None:
    """What a run set on nodes goes on MEASURED edges too."""
    for analysis, label, names in (
        ("distances", "Embryo", ["clock"]),
        ("expression", "Embryo", ["reporter_group", "signal_floor", "signal_noise"]),
        ("barcodes", "Domain", ["barcode"]),
    ):
        shown, values = f"[name IN {names} WHERE n[name] IS NOT NULL]", ", ".join(f"{name}: n.{name}" for name in names)
        tx.run(
            f"""MATCH (n:{label}) WHERE size({shown}) > 0 MATCH (r:Run {{id: n.{analysis}_run}})
            CREATE (r)-[:MEASURED {{run: r.id, result: r.result, {values}}}]->(n)
            SET n._derived = coalesce(n._derived, []) + {shown} WITH r, count(n) AS edges
            SET r.edge_count = r.edge_count + edges, r.wrote = r.wrote + 'edges Run MEASURED'"""
        )


def prepare_runs(tx: Statements) -> None:
    """Their parameters become the options of their commands. What they read is not known, so they are stale."""
    rows = []
    for run in tx.run("MATCH (r:Run) WHERE r.output IS NOT NULL RETURN r")["r"]:
        options = _options(run["analysis"], run["result"], json.loads(run["parameters"]), run)
        rows.append(
            {"id": run["id"], "parameters": json.dumps(options), "requested": run["finished"], "method": 1}
            | {"stale": True, "reason": "It was stored without a record of what it read."}
            | {"inputs": [topic for topic in run["inputs"] if topic.startswith("analysis/") and topic.count("/") == 3]}
        )
    _set(tx, "Run", "id", rows)
    tx.run(
        """MATCH (c:Cluster)<-[m:IN_CLUSTER]-(e:Embryo) WHERE m.run = c.run WITH c, e.id AS id ORDER BY id
        WITH c, collect(id) AS members SET c.members_curated = c.members SET c.members = members"""
    )


def _options(analysis: str, result: str, options: dict[str, Any], run: Mapping[str, Any]) -> dict[str, Any]:
    for name in _NUMBERS.intersection(options):  # numpy's were stored as text
        options[name] = json.loads(options[name].lower()) if isinstance(options[name], str) else options[name]
    if analysis in ("sublineages", "transformations"):
        options["roots"] = options.pop("root")
    if analysis == "sublineages":
        options["tests"] = [" vs ".join(map("-".join, contrast)) for contrast in options["tests"]]
    if "stage" in options and "stage=" not in result:
        options["stage"] = None
    if analysis == "barcodes":
        options["panel"] = {name: options["panel"][name] for name in run["positions"]} if "panel=" in result else None
    if analysis == "tree":
        options |= {name: options[name].split(",") if options[name] else [] for name in ("only", "exclude")}
    return options


def keep_orphaned_notes(tx: Statements) -> None:
    """A note on a panel's pathway that was gone waited for its successor. It now does so on a retired node."""
    tx.run(
        """MATCH (note:Note {label: 'Pathway'}) WHERE NOT EXISTS { (note)-[:ABOUT]->() }
        MERGE (p:RetiredPathway {id: note.subject}) CREATE (note)-[:ABOUT]->(p)"""
    )
    labels = ("Cell", "Division", "Pathway")
    retired = [label for label in labels if not tx.run(f"MATCH (n:Retired{label}) RETURN 1 LIMIT 1").empty]
    tx.run("MATCH (m:Meta {id: 'lineagraph'}) SET m.retired = $retired", {"retired": retired or None})


def say_what_barcodes_stand_for(tx: Statements) -> None:
    """A domain's barcode and image are known by its genes, so that a curator's additions follow the domain."""
    tx.run(
        """MATCH (b:Barcode) WHERE b.run IS NOT NULL OPTIONAL MATCH (d:Domain)-[:HAS_BARCODE]->(b)
        SET b.stands_for_curated = b.stands_for SET b.stands_for = coalesce(d.genes, [b.subject])"""
    )
    tx.run(
        """MATCH (i:SectionImage) WHERE i.run IS NOT NULL
        OPTIONAL MATCH (d:Domain) WHERE i.kind = 'domain' AND d.run = i.run AND d.number = i.number
        SET i.stands_for_curated = i.stands_for SET i.stands_for = coalesce(d.genes, [toString(i.number)])"""
    )


def name_the_species(tx: Statements) -> None:
    """Format 1 knew only the worm."""
    for label in ("Gene", "Pathway", "Annotation"):
        tx.run(f"MATCH (n:{label}) WHERE n.species IS NOT NULL SET n.species_curated = n.species SET n.species = null")
    for label in ("Gene", "Pathway"):
        tx.run(f"MATCH (n:{label}) SET n.species = 'Caenorhabditis elegans'")


def name_quartet_shares(tx: Statements) -> None:
    """What format 1 called a branch's support is no confidence. The tree gets one when it is refreshed."""
    branches = "MATCH (:Clade)-[s:SPLITS_INTO]->() WHERE s.run IS NOT NULL"
    tx.run(f"{branches} SET s.quartet_share_curated = s.quartet_share")
    tx.run(f"{branches} SET s.quartet_share = s.support")
    tx.run(f"{branches} SET s.support = null")


def note_aliases(tx: Statements) -> None:
    """Embryos and known transformations kept their genes' names, so those edges can follow a corrected alias."""
    for name in ("former_names", "withdrawn_in", "replaced_by", "merged_into", "heirs"):
        tx.run(f"MATCH (g:Gene) WHERE g.{name} IS NOT NULL SET g.{name}_curated = g.{name} SET g.{name} = null")
    handles: dict[str, set[str]] = {}
    for arrow, label, name in (
        ("<-[r:PERTURBS]-", "Embryo", "perturbed_gene"),
        ("<-[r:REPORTS]-", "Embryo", "reporter"),
        ("-[r:KNOWN_TO_CAUSE]->", "KnownTransformation", "gene"),
    ):
        rows, edge = [], f"{arrow}(n:{label}) WHERE r.sources IS NOT NULL"
        found = tx.run(f"MATCH (g:Gene){edge} AND g.aliases IS NOT NULL RETURN g, n.id, n.{name}, r.sources[0]")
        for gene, id, text, source in found.to_numpy():
            given = {each.strip().casefold(): each.strip() for each in str(text).split(";")}
            is_own = any(str(gene.get(each)).casefold() in given for each in ("id", "name", "sequence_name"))
            aliases = [given[key] for key in sorted(given.keys() & {str(each).casefold() for each in gene["aliases"]})]
            if aliases and not is_own:
                handles.setdefault(gene["id"], set()).update(aliases)
                named = {source: [[None, each] if label == "Embryo" else [each, None] for each in aliases]}
                rows.append({"gene": gene["id"], "id": id, "named": orjson.dumps(named).decode()})
        each = f"UNWIND $rows AS row MATCH (:Gene {{id: row.gene}}){edge} AND n.id = row.id"
        tx.run(f"{each} SET r._named = row.named", {"rows": rows})
    _set(tx, "Gene", "id", [{"id": id, "_mentioned": sorted(names)} for id, names in handles.items()])


def make_room_for_evidence(tx: Statements) -> None:
    """Files now give memberships their evidence. What curators put under those names must not pass for a file's."""
    loaded = "MATCH (:Gene)-[r:IN_PATHWAY]->(:Pathway) WHERE r.sources IS NOT NULL"
    for name in ("evidence", "references", "qualifiers"):
        tx.run(f"{loaded} AND r.{name} IS NOT NULL SET r.{name}_curated = r.{name} SET r.{name} = null")
    for sources in tx.run(f"{loaded} RETURN DISTINCT [] + r.sources AS sources")["sources"]:
        stated = orjson.dumps({str(source): {} for source in sources}).decode()
        tx.run(
            f"{loaded} AND [] + r.sources = $sources SET r._stated = $stated", {"sources": sources, "stated": stated}
        )


def set_components_apart(tx: Statements) -> None:
    """GO's functions and components were pathways, and handed their genes on to the processes that they are part of."""
    import networkx as nx

    # Loading such a file again then reads its evidence, and tells is_a from part_of.
    tx.run(
        """MATCH (p:Pathway) WHERE p.namespace IS NOT NULL AND p.id STARTS WITH 'GO:' WITH p
        MATCH (p)-[r:IN_PATHWAY|PART_OF]-() WHERE r.sources IS NOT NULL UNWIND [] + r.sources AS file
        WITH DISTINCT 'pathways/' + file AS id MATCH (a:Annotation {id: id}) SET a.fingerprint = null"""
    )
    apart = "p.id STARTS WITH 'GO:' AND p.namespace IN ['molecular_function', 'cellular_component']"
    if not (ids := tx.run(f"MATCH (p:Pathway) WHERE {apart} RETURN p.id AS id")["id"].tolist()):
        return
    bare = "all(name IN keys(r) WHERE name IN ['sources', '_stated'])"  # else a curator added to it, and it stays
    members = f"MATCH (p:Pathway) WHERE {apart} WITH p MATCH (p)<-[r:IN_PATHWAY]-(g:Gene)"
    tx.run(f"{members} WHERE r.sources = ['(inherited)'] AND {bare} DELETE r")
    tx.run(f"{members} WHERE r.run IS NULL CREATE (g)-[new:ANNOTATED_TO]->(p) SET new = properties(r) DELETE r")
    for first in range(0, len(ids), _CHUNK_ROWS):
        relabel = "UNWIND $ids AS id MATCH (p:Pathway {id: id}) REMOVE p:Pathway SET p:GoTerm"
        tx.run(relabel, {"ids": ids[first : first + _CHUNK_ROWS]})
    tx.run(f"MATCH (:GoTerm)-[r:PART_OF]-(:Pathway) WHERE r.sources IS NOT NULL AND {bare} DELETE r")
    links = tx.run("MATCH (a:Pathway)-[:PART_OF]->(b:Pathway) RETURN a.id, b.id").to_numpy()
    hierarchy: nx.DiGraph[str] = nx.DiGraph([(part, whole) for part, whole in links])
    found = tx.run(
        """MATCH (p:Pathway)<-[r:IN_PATHWAY]-(g:Gene) WHERE r.run IS NULL
        RETURN p.id, coalesce(r.sources = ['(inherited)'], false) AS inherited, collect(g.id)"""
    ).to_numpy()
    unfounded = {id: set(genes) for id, inherited, genes in found if inherited}
    for id, inherited, genes in found:
        for whole in nx.descendants(hierarchy, id) if id in hierarchy and not inherited else ():
            unfounded.get(whole, set()).difference_update(genes)
    tx.run(
        f"""UNWIND $rows AS row MATCH (p:Pathway {{id: row.id}}) WITH row, p MATCH (p)<-[r:IN_PATHWAY]-(g:Gene)
        WHERE g.id IN row.genes AND r.sources = ['(inherited)'] AND {bare} DELETE r""",
        {"rows": [{"id": id, "genes": sorted(genes)} for id, genes in unfounded.items() if genes]},
    )


STEPS = [
    part_namesakes,
    make_room,
    partial(_mark_edges, "(e:Embryo)-[r:PERTURBS|REPORTS]->()", "e.id"),
    partial(_mark_edges, "(:CanonicalCell)-[r:HAS_FATE]->(t:CellType)", "t.collection"),
    partial(_mark_edges, "(e:Embryo)-[:CONTACTS_FROM]->() MATCH (e)-[:HAS_CELL]->()-[r:CONTACTS]->()", "e.id"),
    mark_embryos,
    mark_annotation,
    mark_pathways,
    mark_samples,
    register_files,
    keep_values_by_result,
    prepare_runs,
    keep_orphaned_notes,
    say_what_barcodes_stand_for,
    name_the_species,
    name_quartet_shares,
    note_aliases,
    make_room_for_evidence,
    set_components_apart,
]
