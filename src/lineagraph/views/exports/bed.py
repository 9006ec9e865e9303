"""A clade's markers as BED."""

import re

import pandas as pd

BED_FORM = rb"\A\S+\t\d+\t\d+\t\S+_marker_1\t\d+\t\.\n"


def markers_bed(markers: pd.DataFrame) -> str:
    lines = []
    for rank, (mark, region, difference) in enumerate(markers[["mark", "region", "difference"]].to_numpy(), 1):
        chromosome, _, span = region.rpartition(":")
        name = re.sub(r"\s+", "_", f"{mark}_marker_{rank}")
        lines.append("\t".join([chromosome, *span.split("-"), name, str(round(1000 * difference)), ".\n"]))
    return "".join(lines)
