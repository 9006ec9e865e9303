"""The panels that are plain tables."""

from itertools import takewhile

import pandas as pd

from lineagraph.model.jobs.catalog import named_queries
from lineagraph.model.jobs.job import cypher
from lineagraph.queries.curation.claim_support import claim_support
from lineagraph.queries.curation.claims import claims
from lineagraph.queries.curation.notes import notes
from lineagraph.queries.recording import Recorder
from lineagraph.queries.results import stored_results
from lineagraph.views.panels.packing import table
from lineagraph.workflows.report.shared import Data, Reader, all_embryos, tally


def result_table(query: str) -> tuple[Reader, str]:
    """Shows a Cypher file that takes a `result`, even where it gives no rows. Other parameters have their defaults.

    What the table holds is told by the file's opening comment.
    """
    named = named_queries().get(query)
    defaults = {each.name: each.default for each in named.job.parameters} if named else {}
    about = [line[3:] for line in takewhile(lambda line: not line.startswith("// :param"), cypher(query).splitlines())]
    about += [f"Here `{name}` is {value}." for name, value in defaults.items() if value is not None]
    return lambda store, result: table(store.ask(query, **defaults | {"result": result})), " ".join(about)


def embryo_table(store: Recorder, _: str) -> Data | None:
    return _if_any(store.once(all_embryos))


def finding_table(store: Recorder, _: str) -> Data | None:
    of_embryos = store.ask("findings", embryo=None)
    of_annotation = store.ask("annotation_findings", name=None).rename(columns={"kind": "annotation"})
    findings = pd.concat([of_embryos, of_annotation])[["embryo", "annotation", "finding"]]
    if findings.empty:
        return None
    kinds = findings["finding"].str.split(": ").str[1]  # a finding reads "file: kind: detail"
    return table(findings) | {"summary": tally(kinds)}


def note_table(store: Recorder, _: str) -> Data | None:
    found = notes(store)
    reach = found["cells"].map("{} and its descendants".format, na_action="ignore").fillna("the whole embryo")
    return _if_any(found.assign(cells=found["cells"].mask(found["kind"] == "exclusion", reach)))


def claim_table(store: Recorder, _: str) -> Data | None:
    listed = claims(store)[["id", "author", "time", "opposed_by"]]
    return None if listed.empty else table(claim_support(store.aside).merge(listed))


def run_table(store: Recorder, _: str) -> Data | None:
    return _if_any(stored_results(store).drop(columns="parameters"))


def _if_any(rows: pd.DataFrame) -> Data | None:
    return None if rows.empty else table(rows)
