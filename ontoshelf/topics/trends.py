"""Whether the newest pages use something more than the older ones did."""

import datetime
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

CERTAINTY = 1.645  # standard errors, for 95% on one side


def trend(
    recent: NDArray[np.int64], recent_pages: int, earlier: NDArray[np.int64], earlier_pages: int
) -> NDArray[np.float64]:
    """Yule's Q of the odds ratio, taken at the end of its confidence interval nearer to no change.

    It runs from -1 to 1, and is 0 for any change that chance would explain.
    """
    cells = np.array([recent, recent_pages - recent, earlier, earlier_pages - earlier]) + 0.5
    log_ratio = np.log(cells[0] * cells[3] / (cells[1] * cells[2]))
    margin = CERTAINTY * np.sqrt((1 / cells).sum(axis=0))
    sure = np.maximum(log_ratio - margin, 0) + np.minimum(log_ratio + margin, 0)
    found: NDArray[np.float64] = np.tanh(sure / 2)
    return found


def trends(uses: sparse.csr_array, dates: Sequence[datetime.date | None]) -> list[float]:
    """The trend of each column of texts by things: the newest third of pages against the rest."""
    days = np.array([date.toordinal() if date else 0 for date in dates], dtype=np.int64)
    dated = np.sort(days[days > 0])
    if not dated.size or dated[0] == dated[-1]:
        return [0.0] * uses.shape[1]
    is_recent = days >= max(dated[2 * len(dated) // 3], dated[0] + 1)
    is_earlier = (days > 0) & ~is_recent
    present = (uses > 0).astype(np.int64)
    recent, earlier = int(is_recent.sum()), int(is_earlier.sum())
    found = trend(is_recent @ present, recent, is_earlier @ present, earlier)
    return [round(value, 3) for value in found.tolist()]
