"""Questions about fate transformations."""

from functools import partial
from typing import Annotated

import pandas as pd

from lineagraph.graphdb.store import Store
from lineagraph.model.claims import TRANSFORMS
from lineagraph.model.errors import UsageError
from lineagraph.model.jobs.options import OneNamedEmbryo, Option, Result
from lineagraph.model.timing import Call
from lineagraph.queries.catalog import named_query
from lineagraph.queries.curation.claimed import claims_in_force, with_claims


@named_query(reads="transformations")
def transformations(store: Store, result: Result = None) -> pd.DataFrame:
    """The transformations that each condition shows, with their penetrance, the established first.

    `established` is the verdict: the replicates together show this origin taking this destination, at q <= 0.05, and
    no other fits better. It is null where they are too few to decide. penetrance = first / judged.
    """


@named_query(reads="transformations")
def sublineage_calls(
    store: Store,
    embryo: OneNamedEmbryo = None,
    origin: Annotated[str | None, Option("Only the sublineage of this cell.", looks_up="cell")] = None,
    call: Annotated[str | None, Option("Only this call.", choices=partial(list, Call))] = None,
    result: Result = None,
) -> pd.DataFrame:
    """Each sublineage's call: unperturbed, transformed, perturbed, or too few cells."""


@named_query(
    reads="transformations",
    returns="gene origin destination embryos judged transformed ranked first in_neighborhood curated",
)
def known_transformations(store: Store, result: Result = None) -> pd.DataFrame:
    """Each known or claimed transformation, with the number of embryos whose timing shows it."""
    known = store.ask("known_transformations", result=result).drop(columns="loaded")
    if known.empty:
        raise UsageError("The graph has no known transformations. Run `lineagraph load transformations FILE` first.")
    stated = (
        (claim, {"gene": claim.subject.name, "origin": claim.object.key, "destination": claim.into and claim.into.key})
        for claim in claims_in_force(store, TRANSFORMS)
    )
    return with_claims(known, stated)


@named_query(reads="transformations")
def shuffle_tests(store: Store, result: Result = None) -> pd.DataFrame:
    """The shuffle bootstrap of `analyze transformations --bootstrap`."""
