"""One vector for a text that was embedded in several windows."""

from collections.abc import Sequence, Sized

import numpy as np

from memory.core.errors import ModelError
from memory.models.interfaces import Vectors


def pool_windows(model: str, windows: Sequence[Sequence[Sized]], vectors: Vectors) -> Vectors:
    """Average each text's windows by their length, into a row of unit length.

    `windows` lists the windows of each text, and `vectors` has a row per window, in the same order.
    """
    lengths = np.array([len(window) for text in windows for window in text], dtype=np.float32)
    starts = np.cumsum([0, *map(len, windows[:-1])])
    pooled: Vectors = np.add.reduceat(vectors * lengths[:, None], starts)
    norms = np.linalg.norm(pooled, axis=1, keepdims=True)
    # The index would accept such a vector, and then rank by it.
    if not (np.isfinite(norms).all() and norms.all()):
        raise ModelError(
            f"{model} returned a vector that is zero or not a number. "
            "Check that MEMLOUPE_EMBEDDER names an embedding model."
        )
    pooled /= norms
    return pooled
