"""Curators' claims as a table."""

from collections.abc import Mapping, Sequence

import pandas as pd

from lineagraph.graphdb.claims import read_claims
from lineagraph.graphdb.store import Store
from lineagraph.model.claims import (
    CLAIM_COLUMNS,
    IN_PATHWAY,
    About,
    ByAuthor,
    Claim,
    OfRelation,
    opponents,
    relation_named,
)
from lineagraph.queries.catalog import named_query
from lineagraph.queries.curation.claim_names import ClaimNames


@named_query("claim list", returns=CLAIM_COLUMNS, whole=True)
def claims(store: Store, subject: About = None, relation: OfRelation = None, author: ByAuthor = None) -> pd.DataFrame:
    """Curators' claims, the oldest first. As CSV, this is a table that `load claims` takes.

    `tables` are the loaded ones that state a claim, and `opposed_by` has the numbers of those that say the opposite.
    """
    every = read_claims(store, None if relation is None else relation_named(relation).name)
    return claim_table(select_claims(store, every, subject, author), opponents(every))


def select_claims(store: Store, wanted: Sequence[Claim], subject: str | None, author: str | None) -> Sequence[Claim]:
    if subject is not None:
        key = ClaimNames(store).subject(subject).key
        wanted = [claim for claim in wanted if any(term.key == key for term in claim.terms.values())]
    if author is not None:
        wanted = [claim for claim in wanted if (claim.author or "").casefold() == author.strip().casefold()]
    return wanted


def claim_table(claims: Sequence[Claim], opposed: Mapping[int, list[int]]) -> pd.DataFrame:
    rows = [
        (
            *(each.id, each.subject.name, each.relation, _object(each), each.negated),
            *(term and term.name for term in (each.ligand, each.receptor, each.into)),
            *(each.role, each.evidence, each.evidence_kind, each.author, each.time),
            *(list(each.tables) or None, opposed.get(each.id)),
        )
        for each in claims
    ]
    return pd.DataFrame(rows, columns=CLAIM_COLUMNS.split())


def _object(claim: Claim) -> str:
    """Loaded pathways may share a name."""
    key, name = claim.object
    return f"{name} ({key})" if claim.relation == IN_PATHWAY and not claim.object.is_position and key != name else name
