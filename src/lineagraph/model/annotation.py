"""Options, defaults and limits for genes, pathways and expression."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Literal, get_args

from lineagraph.model.jobs.options import Option

BarcodeKind = Literal["domain", "cell", "tissue"]
BARCODE_KINDS: tuple[BarcodeKind, ...] = get_args(BarcodeKind)

PRESENT, BACKGROUND, ABSENT, NOT_ASSAYED = "1", "~", "0", "?"

ROLES = LIGAND, RECEPTOR, TRANSDUCER, TARGET = "ligand", "receptor", "transducer", "target"
Position = dict[str, list[str]]  # of a panel: its genes by role, and its `id`, `note` and `acts_on`

INHERITED = "(inherited)"  # the source of a membership that is worked out from the others
LINEAGE_COLLECTION = "lineage"  # the tissues of `load lineage`

LOAD_COLUMNS = "file name status records findings"
EXPRESSED_FROM = 1.0  # one RPKM, TPM or count, and "on" in a table of 0 and 1
NO_UNIT = "unspecified"
FAINTEST_SCORE = 1e-4  # a position that is present never rounds to 0
FALSE_DISCOVERY_RATE = 0.05
STANDS_OUT = 0.01  # the share of random gene sets that may be as high as a position that is present
CONTACT_SUPPORT = 0.5
LEAST_RESOLVED_SHARE = 0.2

GENES = 1_000_000
PANEL_POSITIONS = 200
EXPRESSION_VALUES = 100_000_000
EXPRESSES_EDGES = 12_000_000
SIGNALS = 3_000_000

ExpressionData = Annotated[str | None, Option("Use only this data set of expression.", "NAME", names=True)]
MinLevel = Annotated[float | None, Option("A table's gene is expressed from this level. Default: 1.", "LEVEL", above=0)]
Panel = Annotated[
    Path | str | Mapping[str, Sequence[str] | Mapping[str, Sequence[str]]] | None,
    Option("Pathways with their genes by role, or their ids. Default: the 14 of Niu et al.", "FILE", names=True),
]
PanelPathway = Annotated[str | None, Option("Only this pathway.", "NAME")]
HubsOf = Annotated[str | None, Option("Only the hubs of this pathway of the panel.", "NAME")]
