"""`export markers`: the regions that mark a clade, as BED."""

from pathlib import Path
from typing import Annotated

from lineagraph.graphdb.store import Store
from lineagraph.model.errors import UsageError
from lineagraph.model.jobs.options import Force, Limit, Option, Result
from lineagraph.queries.trees.markers import clade_markers
from lineagraph.views.exports.bed import BED_FORM, markers_bed
from lineagraph.workflows.jobs import job
from lineagraph.workflows.output_files import OutputKind, replacing


@job("export markers", returns="The BED text.", example='"muscle", file="muscle.bed"')
def export_markers(
    store: Store,
    *samples: Annotated[str, Option("Samples, cell types or groups.", "SAMPLE", needed=True)],
    file: Annotated[Path | str | None, Option("Default: standard output.", "FILE", "--output -o")] = None,
    limit: Limit = 1000,
    result: Result = None,
    force: Force = False,
) -> str:
    """The regions that mark the smallest clade with some samples or groups, as BED, the best first.

    They are those of `query clade_markers`. A region's name has its mark and rank, and its score is 1,000 times
    the difference.
    """
    markers = clade_markers(store, samples, limit, result)
    if not markers["region"].str.fullmatch(r".+:\d+-\d+").all():
        raise UsageError("This tree is of a matrix whose columns are no regions. `query clade_markers` lists them.")
    text = markers_bed(markers)
    if file is not None:
        with replacing(file, OutputKind("a clade's markers", BED_FORM), force) as draft:
            draft.write_text(text, encoding="utf-8")
    return text
