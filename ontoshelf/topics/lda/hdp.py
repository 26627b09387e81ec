"""The hierarchical Dirichlet process as a start for SA-LDA. Only this module imports tomotopy."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

_SWEEPS = 30


def groups(texts: sparse.csr_array, most: int) -> NDArray[np.intp]:
    """Each text's main topic, among the `most` largest that HDP finds."""
    import tomotopy

    model = tomotopy.HDPModel(initial_k=min(most, 20), alpha=0.1, eta=0.05, gamma=1.0, seed=0)
    for start, end in zip(texts.indptr, texts.indptr[1:], strict=False):
        times = np.ceil(texts.data[start:end]).astype(int)
        model.add_doc(np.repeat(texts.indices[start:end], times).astype(str).tolist())
    model.train(_SWEEPS, workers=1)  # more workers would not be repeatable
    mixtures = np.array([text.get_topic_dist() for text in model.docs])
    largest = np.argsort(-mixtures.sum(axis=0), kind="stable")[:most]
    found: NDArray[np.intp] = mixtures[:, largest].argmax(axis=1)
    return found
