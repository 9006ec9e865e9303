"""Which claims the data support, contradict, or cannot test."""

from collections import defaultdict
from collections.abc import Sequence

import pandas as pd

from lineagraph.graphdb.claims import read_claims
from lineagraph.graphdb.store import Store
from lineagraph.model import claims as relations
from lineagraph.model.claims import About, ByAuthor, Claim, OfRelation, relation_named
from lineagraph.queries.catalog import named_query
from lineagraph.queries.curation import claim_tests
from lineagraph.queries.curation.claims import select_claims
from lineagraph.queries.curation.measured import Measured
from lineagraph.queries.kept import kept_until_a_write

_COLUMNS = "id claim verdict dataset reason evidence"
_TESTS = {
    relations.INDUCES: claim_tests.of_inductions,
    relations.EXPRESSES: claim_tests.of_expression,
    relations.TOUCHES: claim_tests.of_contacts,
    relations.HAS_FATE: claim_tests.of_fates,
    relations.IN_PATHWAY: claim_tests.of_memberships,
    relations.TRANSFORMS: claim_tests.of_transformations,
}
_kept_claims = kept_until_a_write(read_claims)


@named_query(returns=_COLUMNS)
def claim_support(
    store: Store, subject: About = None, relation: OfRelation = None, author: ByAuthor = None
) -> pd.DataFrame:
    """Each claim against the data alone: supported, contradicted or untestable, with the reason.

    What negative claims withdraw counts here as it was measured. What was not measured contradicts nothing.
    """
    every = _kept_claims(store, None if relation is None else relation_named(relation).name)
    return support_of(store, select_claims(store, every, subject, author))


def support_of(store: Store, wanted: Sequence[Claim]) -> pd.DataFrame:
    by_relation = defaultdict[str, list[Claim]](list)
    for claim in wanted:
        by_relation[claim.relation].append(claim)
    data, rows = Measured(store, wanted), []
    for name, claims in by_relation.items():
        for claim, (holds, dataset, reason) in zip(claims, _TESTS[name](data, claims), strict=True):
            verdict = "untestable" if holds is None else "supported" if holds != claim.negated else "contradicted"
            rows.append((claim.id, claim.sentence, verdict, dataset, reason, claim.evidence))
    return pd.DataFrame(sorted(rows), columns=_COLUMNS.split())
