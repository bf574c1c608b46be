from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from statsmodels.stats.multitest import multipletests

from clfbench.analysis.stats.multiple import holm


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.floats(0, 0.1) | st.floats(0, 1), min_size=1, max_size=8))
def test_holm_is_statsmodels_and_each_level_gives_the_same_decision(p_values):
    adjusted, levels = zip(*holm(p_values), strict=True)
    with patch("gc.collect"):  # statsmodels calls it each time, which is slow
        assert adjusted == pytest.approx(multipletests(p_values, method="holm")[1])
    rejected = [p < level for p, level in zip(p_values, levels, strict=True)]
    assert rejected == [p < 0.05 for p in adjusted]
