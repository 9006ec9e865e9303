"""Principal components of a binary matrix's rows."""

import numpy as np

from lineagraph.analytics.trees.joining import hamming_distances
from lineagraph.model.arrays import Floats, Mask


def principal_components(states: Mask, count: int = 2) -> tuple[Floats, Floats]:
    """The rows' scores, and each component's share of the variance.

    Between rows of 0s and 1s the squared distance is the number of differences, so the components follow from
    those by double centering (Gower 1966), without a copy of the matrix in floating point.
    """
    centering = np.eye(len(states)) - 1 / len(states)
    variances, vectors = np.linalg.eigh(-centering @ (hamming_distances(states) * states.shape[1]) @ centering / 2)
    leading, vectors = variances[::-1][:count].clip(min=0), vectors[:, ::-1][:, :count]
    signs = np.sign(vectors[np.abs(vectors).argmax(axis=0), range(count)])
    return vectors * signs * np.sqrt(leading), leading / max(variances.sum(), 1e-300)
