"""`demo`: every analysis on a small simulated screen, and then the report."""

import shlex
import tempfile
from pathlib import Path

import pandas as pd

from lineagraph.graphdb.store import Store
from lineagraph.loaders.tables.files import describe
from lineagraph.model.errors import UsageError
from lineagraph.model.jobs.catalog import analyses_in_order
from lineagraph.model.jobs.options import Force, ReportFile
from lineagraph.model.wording import log
from lineagraph.workflows.jobs import job
from lineagraph.workflows.load.embryos import load_embryos
from lineagraph.workflows.load.fates import load_fates
from lineagraph.workflows.load.ontologies import load_anatomy, load_phenotypes
from lineagraph.workflows.load.orthologs import load_orthologs
from lineagraph.workflows.load.pathways import load_pathways
from lineagraph.workflows.load.peaks import load_peaks
from lineagraph.workflows.load.start_sites import load_tss
from lineagraph.workflows.load.targets import load_targets
from lineagraph.workflows.report.page import report, report_path
from lineagraph.workflows.simulate.annotation import PLANTED_NAME, load_simulated_annotation, simulate_annotation
from lineagraph.workflows.simulate.links import simulate_links
from lineagraph.workflows.simulate.ontologies import simulate_ontologies
from lineagraph.workflows.simulate.peaks import ASSEMBLY, SETS_NAME, SITES_NAME, SPECIES, simulate_peaks
from lineagraph.workflows.simulate.screen import FATES_NAME, simulate


@job("demo", returns="condition planted embryos affected defective focus transformation", creates=True)
def demo(store: Store, output: ReportFile = "demo-report.html", *, force: Force = False) -> pd.DataFrame:
    """Run every analysis on simulated data, in about a minute, and write the report.

    The graph must be empty, or hold an earlier demo and no other files; otherwise it is left as it is.
    """
    output = report_path(output, force)
    with tempfile.TemporaryDirectory(prefix="lineagraph-demo-") as temporary:
        folder = Path(temporary)
        sheet = simulate(folder, embryos=28, controls=12, cells=300)
        annotation, peaks = simulate_annotation(sheet), simulate_peaks(folder)
        ontologies, links = simulate_ontologies(folder), simulate_links(folder)
        _refuse_other_data(store, folder)
        log.info("All data in this demo are simulated: embryos, genes, pathways and peaks. It takes about a minute.")
        log.info("\nLoading the simulated files.")
        load_embryos(store, sheet=sheet)
        load_simulated_annotation(store, annotation)
        load_anatomy(store, ontologies / "anatomy")
        load_phenotypes(store, ontologies / "phenotypes")
        load_orthologs(store, links / "orthologs.csv")
        load_targets(store, links / "targets.csv")
        load_fates(store, folder / FATES_NAME)
        load_peaks(store, sheet=peaks)
        load_tss(store, folder / SITES_NAME, assembly=ASSEMBLY, species=SPECIES)
        load_pathways(store, folder / SETS_NAME, species=SPECIES)
        planted = pd.read_csv(sheet)[["condition", "planted"]].drop_duplicates()
        inductions = pd.read_csv(annotation / PLANTED_NAME)
    analyses = analyses_in_order()
    for number, analysis in enumerate(analyses.values(), 1):
        log.info("\n[%d/%d] lineagraph %s", number, len(analyses), analysis.command)
        analysis.load()(store)
    report(store, output, force=force)
    found = store.ask("inductions", result="default", dataset=None, pathway=None, cell=None).merge(inductions)
    signals = ", ".join(f"{row.sender} to {row.cell} by {row.pathway}" for row in found.itertuples())
    log.info("\n%d of %d planted inductions were found with their senders: %s.", len(found), len(inductions), signals)
    log.info("\nThis graph now holds simulated data. Load your own into another, which --graph names.")
    log.info("The table sets what was planted beside what was found. Open the report: %s", output.resolve().as_uri())
    log.info(
        "To explore it all in a browser, run `%s`.", shlex.join(["lineagraph", "--graph", store.location, "explore"])
    )
    return _findings(store, planted)


def _refuse_other_data(store: Store, folder: Path) -> None:
    """A graph is the demo's own if it was loaded from the very files in `folder`, or from some of them."""
    simulated = {describe(file).sha256 for file in folder.rglob("*") if file.is_file()}
    sources = store.ask("loaded_sources")
    others = sources.loc[~sources["sha256"].isin(simulated), "file"]
    if len(others) or (sources.empty and not store.ask("any_content").empty):
        example = f", such as {others.iloc[0]}" if len(others) else ""
        raise UsageError(
            f"This graph holds data that are not the demo's{example}, and simulated data must not mix with them. "
            "Name a new folder, as in `lineagraph --graph new-demo.db demo`."
        )


def _findings(store: Store, planted: pd.DataFrame) -> pd.DataFrame:
    """For each condition, the defect that was planted beside what the analyses made of it."""
    defects = store.ask("gene_defects", result="default")[["condition", "embryos", "affected", "defective", "focus"]]
    changes = store.ask("transformations", result="default")
    changes = changes[changes["established"].eq(True)].drop_duplicates("condition")
    commonest = {
        row["condition"]: f"{row['origin']} to {row['destination']} in {row['first']} of {row['judged']}"
        for row in changes.to_dict("records")
    }
    return planted.merge(defects).assign(transformation=lambda found: found["condition"].map(commonest))
