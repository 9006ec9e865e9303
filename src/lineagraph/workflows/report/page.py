"""`report`: all that the graph holds and all that has been analyzed, as one HTML file."""

from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from lineagraph.graphdb.store import Store
from lineagraph.model.errors import UsageError
from lineagraph.model.jobs.options import Force, ReportFile
from lineagraph.model.wording import log
from lineagraph.queries.lineage.lookup import tell_of_unnamed
from lineagraph.queries.recording import Recorder
from lineagraph.views.panels.packing import pack, records
from lineagraph.views.report.page import render_report
from lineagraph.workflows.jobs import job
from lineagraph.workflows.output_files import OutputKind, replacing, require_free
from lineagraph.workflows.report.contents import sections
from lineagraph.workflows.report.filling import filled, results_in_order
from lineagraph.workflows.report.names import searched_names
from lineagraph.workflows.report.shared import Data, all_embryos, cell_colorings, embryo_labels

_DATASETS_IN_A_TITLE = 4
_REPORT = OutputKind("a report of lineagraph's", " · lineagraph</title>".encode())


@job("report", returns="The path of the report.")
def report(store: Store, output: ReportFile = "report.html", *, force: Force = False) -> Path:
    """Write one HTML file that works offline, with a panel for each stored result.

    Each panel shows its run, whether that is stale, and its Cypher. One that has no result yet names the command
    that would fill it.
    """
    output = report_path(output, force)
    if store.ask("any_content").empty:
        raise UsageError("The graph is empty. Run `lineagraph load embryos` first, or try `lineagraph demo`.")
    with replacing(output, _REPORT, force) as draft:
        runs, recorder = results_in_order(store), Recorder(store)
        panels = {title: [filled(recorder, *entry, runs) for entry in each] for title, each in sections().items()}
        shared: Data = {"cells": records(store.ask("canonical_cells")), "embryos": embryo_labels(recorder)}
        shared["search"] = pack(searched_names(store))
        page = render_report(panels, shared | recorder.once(cell_colorings), **_heading(recorder))
        draft.write_text(page, encoding="utf-8", newline="\n")
    tell_of_unnamed(store)
    if stale := sorted(set(runs.loc[runs["stale"].astype(bool), "analysis"])):
        log.warning("The report marks stale results of: %s.", ", ".join(stale))
    return output


def report_path(output: Path | str, force: bool) -> Path:
    """Refuses, before any work is done, a name that a browser would not open or that cannot be written."""
    output = Path(output).expanduser()
    if output.suffix.lower() not in (".html", ".htm") or output.is_dir():
        raise UsageError(f"The report is one HTML file, and {output} does not name one. End its name in .html.")
    if not output.parent.is_dir():
        raise UsageError(f"Cannot write {output}: there is no folder {output.parent}.")
    require_free(output, _REPORT, force)
    return output


def _heading(store: Recorder) -> Data:
    (sizes,) = records(store.ask("graph_sizes"))
    simulated = sizes.pop("simulated")
    datasets = sorted(set(store.once(all_embryos)["dataset"].dropna()))
    title = f"{len(datasets)} data sets" if len(datasets) > _DATASETS_IN_A_TITLE else ", ".join(datasets)
    return {
        "title": title or "Report",
        "sizes": {name.replace("_", " "): count for name, count in sizes.items()},
        "simulated": simulated,
        "written": datetime.now(UTC).strftime("%Y-%m-%d %H:%M UTC"),
        "version": version("lineagraph"),
    }
