import numpy as np
import pytest
from scipy import stats

from cardlab.fairness.distributions import gamma_tails


@pytest.mark.parametrize("skew", [-1.5, -0.01, 0, 1e-6, 1e-4, 0.3, 2])
def test_gamma_tails_are_pearsons_third_distribution(skew):
    totals = np.array([60, 88, 100, 103, 130])
    below, above = gamma_tails((100, 25, 125 * skew), totals, step=2)
    pearson = stats.pearson3(skew, 100, 5)
    assert below == pytest.approx(pearson.cdf(totals + 1), rel=1e-6, abs=1e-15)
    assert above == pytest.approx(pearson.sf(totals - 1), rel=1e-6, abs=1e-15)
