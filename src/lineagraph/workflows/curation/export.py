"""`export`: the graph in other tools' formats. Each function returns its object, and writes it to `file` if given."""

import importlib.util
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import numpy as np
import pandas as pd

from lineagraph.graphdb import contents, schema
from lineagraph.graphdb.backup.dump import Dump
from lineagraph.graphdb.store import Store
from lineagraph.model.errors import UsageError, unknown
from lineagraph.model.forest import sister_order
from lineagraph.model.jobs.options import Force, OneEmbryo, Option
from lineagraph.model.limits import NETWORK_NODES
from lineagraph.model.wording import listed, log
from lineagraph.queries.genes.expression import Expression, pull_expression
from lineagraph.queries.lineage.descent import pull_descent
from lineagraph.queries.lineage.lookup import (
    NAMING,
    is_unnamed,
    matching_embryos,
    require_cell_in,
    require_embryo,
    select_embryos,
)
from lineagraph.queries.lineage.table import pull_lineages
from lineagraph.workflows.jobs import job
from lineagraph.workflows.output_files import OutputKind, replacing, require_free, writing

if TYPE_CHECKING:
    import anndata
    import networkx as nx


Embryo = Annotated[str | None, Option("The embryo; needed if there are several.", "ID")]
Labels = Annotated[Sequence[str], Option("Only nodes with this label.", "LABEL", "--label")]

_WRITTEN_BY = "an export of lineagraph's"
_ANNDATA = OutputKind(_WRITTEN_BY, _WRITTEN_BY.encode())
_GRAPHML = OutputKind(_WRITTEN_BY, rb'(?s)\A<\?xml version=\'1.0\'.*?attr.name=":labels"')


@job("export newick", returns="The Newick text.", example='embryo="SIM001", root="MS"')
def export_newick(
    store: Store,
    file: Annotated[Path | str | None, Option("Default: standard output.", "FILE", "--output -o")] = None,
    *,
    embryo: Embryo = None,
    root: Annotated[str | None, Option("Only this sublineage.", "CELL")] = None,
    force: Force = False,
) -> str:
    """An embryo's lineage as Newick, with lifetimes in minutes as branch lengths.

    Trees that nothing joins get a line each. Excluded sublineages are left out, and so are unnamed nuclei without a
    link in an embryo that has names.
    """
    from lineagraph.views.exports.newick import LINEAGE_FORM, lineage_newick

    embryo = _one_embryo(store, embryo)
    top = require_cell_in(store, embryo, root).key if root else None
    descent = pull_descent(store, embryo)
    if not (keys := descent.under(top)):
        raise UsageError(f"{embryo} has no cell{f' under {root}' if root else ''} that is not excluded.")
    text = lineage_newick(descent.cells, descent.forest, keys)
    if file is not None:
        with replacing(file, OutputKind("an exported lineage", LINEAGE_FORM), force) as draft:
            draft.write_text(text, encoding="utf-8")
    return text


@job(returns="A networkx MultiDiGraph.", example='embryo="SIM001"')
def export_networkx(store: Store, *, embryo: OneEmbryo = None, labels: Labels = ()) -> "nx.MultiDiGraph[str]":
    """The whole graph, or the nodes of one embryo or of some labels and the edges among them.

    A node is named like `Cell:WT-EMB01/ABa`. Beside their properties, nodes have `:labels` and edges `:type`.
    """
    from lineagraph.views.exports.networks import network

    for label in set(labels).difference(known := contents.labels(store)):
        raise unknown("label", label, known)
    embryo = embryo and require_embryo(store, embryo)
    dump = Dump(store, store.ask("export_nodes", embryo=embryo, labels=list(labels) if labels else None))
    if dump.node_count > NETWORK_NODES:
        raise UsageError(
            f"These are {dump.node_count:,} nodes, and a network takes {NETWORK_NODES:,}. Choose some with "
            "--embryo or --label, or use `lineagraph backup` for the whole graph."
        )
    return network(dump, {label: spec.key for label, spec in schema.labels().items()})


@job("export graphml", returns="A networkx MultiDiGraph.", example='"embryos.graphml", labels=["Embryo"]')
def export_graphml(
    store: Store,
    file: Annotated[Path | str, Option("The file to write.", "FILE", "--output -o", "lineagraph.graphml")],
    *,
    embryo: OneEmbryo = None,
    labels: Labels = (),
    force: Force = False,
) -> "nx.MultiDiGraph[str]":
    """Nodes and edges with all their properties, for Cytoscape, Gephi, igraph or networkx."""
    from lineagraph.views.exports.networks import write_graphml

    graph = export_networkx(store, embryo=embryo, labels=labels)
    if not graph:
        raise UsageError("There are no such nodes to export. `lineagraph info` shows what the graph holds.")
    with replacing(file, _GRAPHML, force) as draft:
        write_graphml(graph, draft)
    log.info("Wrote %d nodes and %d edges to %s.", len(graph), graph.number_of_edges(), file)
    return graph


@job("export anndata", returns="An AnnData.")
def export_anndata(
    store: Store,
    file: Annotated[Path | str | None, Option("The file to write.", "FILE", "--output -o", "lineagraph.h5ad")] = None,
    *,
    table: Annotated[Literal["lineages", "expression"], Option("Embryos by cells, or cells by genes.")] = "lineages",
    dataset: Annotated[str | None, Option("Only this data set.", "NAME")] = None,
    force: Force = False,
) -> "anndata.AnnData":
    """Cell cycles or expression levels as AnnData. Needs the anndata package.

    Excluded embryos and cells are left out, and NaN stands for what was not seen or assayed. The file is .h5ad.
    """
    _require_extra("anndata")
    from lineagraph.views.exports.annotated import expression_anndata, lineages_anndata, write_anndata

    if table == "expression":
        found = _expression(store, dataset)
        about = {"dataset": found.dataset, "unit": found.unit}
        data = expression_anndata(found.levels, found.cells, found.pooled, found.genes, about)
    else:
        ids = select_embryos(store, dataset)["embryo"].tolist()
        properties = store.ask("export_embryos").set_index("embryo").loc[ids, "properties"]
        own = [name for name, each in schema.declared()["Embryo"].properties.items() if each.owner == "lineagraph"]
        embryos = pd.DataFrame(properties.tolist()).drop(columns=[*own, "_stated", "_derived"], errors="ignore")
        data = lineages_anndata(pull_lineages(store, ids), embryos.sort_index(axis="columns"))
    if file is not None:
        with replacing(file, _ANNDATA, force) as draft:
            write_anndata(data, draft, _WRITTEN_BY)
        log.info("Wrote %d rows and %d columns to %s.", *data.shape, file)
    return data


@job("export geff", returns="A networkx DiGraph.", example='"SIM001.geff", embryo="SIM001"')
def export_geff(
    store: Store,
    folder: Annotated[Path | str, Option("A new folder.", "FOLDER", "--output -o", "lineagraph.geff")],
    *,
    embryo: Embryo = None,
) -> "nx.DiGraph[int]":
    """An embryo's tracks as GEFF, with a node for each nucleus in each frame. Needs the geff package."""
    _require_extra("geff")
    from lineagraph.views.exports.tracks import track_graph, write_geff

    folder, embryo = Path(folder), _one_embryo(store, embryo)
    if folder.exists():
        raise UsageError(f"{folder} exists. Name a new folder, or delete that one first.")
    cells = pull_descent(store, embryo, tracks=True).cells
    graph = track_graph(cells.loc[sorted(cells.index, key=sister_order)])
    if not graph:
        raise UsageError(f"{embryo} has no cell with a track or a birth time that is not excluded.")
    if untimed := listed(cells["name"][cells["times"].isna() & cells["birth"].isna()]):
        log.warning("No track and no birth time (left out): %s. `export newick` needs neither.", untimed)
    with writing(folder), tempfile.TemporaryDirectory(dir=folder.parent, prefix=".") as drafts:
        write_geff(graph, Path(drafts) / folder.name)
        shutil.move(Path(drafts) / folder.name, folder)
    log.info("Wrote %d nuclei and %d links to %s.", len(graph), graph.number_of_edges(), folder)
    return graph


@job("export cd", returns="The table, as a DataFrame.", example='"CDSIM001.csv", embryo="SIM001"')
def export_cd(
    store: Store,
    file: Annotated[Path | str | None, Option("The file to write.", "FILE", "--output -o", "lineagraph.csv")] = None,
    *,
    embryo: Embryo = None,
    force: Force = False,
) -> pd.DataFrame:
    """A named embryo's tracks as AceTree's CD table. It says which calibration to load the file with.

    Positions are in pixels and planes, or in microns if the embryo came without those. The signal is in `blot`, and
    what was not measured is blank. Unnamed nuclei are called Nuc and a number, and if they have links, a last column
    gives each cell's `parent`. Frames that are not evenly spaced get a TIME file. Excluded sublineages are left out.
    """
    from lineagraph.loaders.embryos.acetree import series_name
    from lineagraph.views.exports.cd_table import CD_FORM, TIME_FORM, cd_table

    if is_unnamed(store, embryo := _one_embryo(store, embryo)):
        raise UsageError(f"{embryo} has no Sulston names, which a CD table needs. Use `export geff`. {NAMING}")
    cells = pull_descent(store, embryo, tracks=True).cells.dropna(subset=["frames", "times"])
    if cells["path"].isna().all():
        raise UsageError(f"{embryo} has no named cell with a track that is not excluded. Use `export newick`.")
    table = cd_table(cells, store.ask("export_embryos").set_index("embryo")["properties"][embryo])
    if file is not None:
        kind = OutputKind("an exported CD table", CD_FORM)
        require_free(file, kind, force)
        if table.times is not None:
            beside = Path(file).with_name(f"TIME{series_name(Path(file))}.csv")
            with replacing(beside, OutputKind("an exported TIME file", TIME_FORM), force) as draft:
                table.times.to_csv(draft, header=False, index=False)
            log.info("The frames are not evenly spaced. Keep %s, which has their times, beside the table.", beside)
        with replacing(file, kind, force) as draft:
            table.rows.to_csv(draft, index=False, float_format="%.15g")
        options = " ".join(f"--{name.replace('_', '-')} {value:.15g}" for name, value in table.calibration.items())
        log.info("Wrote %d nuclei to %s.%s", len(table.rows), file, options and f" Load it with {options}")
    return table.rows


def _one_embryo(store: Store, embryo: str | None) -> str:
    if embryo is not None:
        return require_embryo(store, embryo)
    every = matching_embryos(store, unnamed_too=True)
    embryos: list[str] = (every if len(every) else select_embryos(store))["embryo"].tolist()
    if len(embryos) > 1:
        raise UsageError(f"Choose one of the {len(embryos)} embryos, as in --embryo {embryos[0]}.")
    return embryos[0]


def _expression(store: Store, dataset: str | None) -> Expression:
    """One data set, with a loaded table's every level, also those too low to count as expressed."""
    data, *others = pull_expression(store, dataset)
    if others:
        names = " or ".join(each.dataset for each in (data, *others))
        raise UsageError(f"Levels from different data sets do not mix. Give --dataset {names}.")
    if not data.reporters:
        genes = pd.Index(data.genes["gene"])
        for levels, cell in zip(data.levels, data.cells, strict=True):
            for ids, low in store.ask("low_levels", dataset=data.dataset, cell=cell, below=data.threshold).to_numpy():
                columns = genes.get_indexer(ids)
                unset = (columns >= 0) & ~(levels[columns] > 0)
                levels[columns[unset]] = np.array(low)[unset]
    return data


def _require_extra(name: str) -> None:
    if importlib.util.find_spec(name) is None:
        raise UsageError(f"This export needs the {name} package. Run: pip install {name}")
