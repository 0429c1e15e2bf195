import numpy as np
import pandas as pd
import pytest

from unemp.evaluation.events import recession
from unemp.models.paths import Paths
from unemp.signals.recession import p_rise, recession_chances, recession_probability


def paths(past, *futures):
    return Paths(pd.Period("2000-01"), np.array(past, dtype=float), np.array(futures, dtype=float))


def step(month, by):
    return [4.0] * (month - 1) + [4.0 + by] * (25 - month)


def test_on_the_true_path_the_event_is_nearly_the_nbers(sample):
    rate, happened = sample.rate[:"2019-12"], recession(sample).happened
    values = rate.to_numpy()
    chances = [
        recession_probability(paths(values[:row], values[row : row + 15]))
        for row in range(3, len(values) - 15)
    ]
    assert np.mean((chances - happened.to_numpy()[2 : len(values) - 16]) ** 2) < 0.05


def test_only_a_fast_climb_around_the_next_twelve_months_counts():
    slow = 4 + 0.05 * np.arange(1, 25)
    futures = step(15, 1.0), step(16, 1.0), step(5, 0.6), step(5, -1.0), slow
    assert recession_chances(paths([4.0] * 3, *futures)) == pytest.approx(
        [1, 0, 0.5, 0, 0], abs=0.01
    )


def test_a_climb_that_has_ended_does_not_count_and_a_gap_is_bridged():
    assert recession_probability(paths([3, 4, 4, 4], step(1, 0))) < 0.01
    assert recession_probability(paths([3, 4, 4], step(1, 0))) > 0.99
    assert recession_probability(paths([2.8, np.nan, 4, 4], step(1, 0))) == pytest.approx(0.5)


def test_a_rise_is_measured_in_prints():
    assert p_rise(paths([3.1], [4.06] * 12)) == 1  # 4.1 - 3.1 is under 1 in floating point
    assert p_rise(paths([4.0], step(12, 0.96), step(12, 0.94), step(13, 2), step(1, -2))) == 0.25


def test_short_paths_are_refused():
    with pytest.raises(ValueError, match="15 months"):
        recession_probability(paths([4.0], [4.0] * 12))
