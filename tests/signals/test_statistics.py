import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from unemp.models.paths import Paths
from unemp.signals import next_print, sahm, statistics
from unemp.signals.next_print import next_prints
from unemp.signals.sahm import sahm_ahead

ORIGIN = pd.Period("2024-06")


def paths_of(future, history=(4.0,) * 40, step=1):
    return Paths(ORIGIN, np.array(history, float), np.array(future, float), step)


THREE = paths_of([[4.1, 4.6, 5.2], [3.5, 3.0, 3.9], [4.0, 7.0, 4.0]])


def test_paths_refuse_other_shapes():
    with pytest.raises(ValueError, match=r"\(3,\)"):
        paths_of([1, 2, 3])


def test_the_fan_has_a_row_for_each_month():
    fan = statistics.fan(paths_of(np.arange(101)[::-1, None] * [1, 2], step=12))
    assert fan.index.astype(str).tolist() == ["2025-06", "2026-06"]
    assert fan.iloc[1].to_dict() == {
        "mean": 100,
        "q05": 10,
        "q25": 50,
        "q50": 100,
        "q75": 150,
        "q95": 190,
    }


def test_extremes_and_reach():
    assert statistics.highest(THREE, 2).tolist() == [4.6, 3.5, 7.0]
    assert statistics.lowest(THREE, 3).tolist() == [4.1, 3.0, 4.0]
    assert statistics.p_reach(THREE, 7.0, 3) == pytest.approx(1 / 3)
    assert statistics.p_reach(THREE, 7.0, 1) == 0
    assert statistics.wait_to_reach(THREE, 5).tolist() == [3, np.inf, 2]


def test_a_horizon_past_the_paths_is_an_error():
    with pytest.raises(ValueError, match="not 4"):
        statistics.highest(THREE, 4)


def test_a_rise_counts_from_the_running_low_which_includes_today():
    assert statistics.p_rise_from_low(THREE, 0.85, 3) == 1
    assert statistics.p_rise_from_low(THREE, 1.15, 3) == pytest.approx(2 / 3)


def test_simulated_rates_are_rounded_before_the_sahm_rule_sees_them():
    assert statistics.p_sahm(paths_of([[5.46], [5.44], [5.0], [4.0]]), 1) == 0.25


def test_weckers_pattern_fires_42_times_through_2019(sample):
    assert statistics.upturns(sample.rate[:"2019-12"].to_numpy()).sum() == 42


def test_an_upturn_may_begin_in_the_history():
    paths = paths_of([[4.3, 4.4, 4.5], [4.0, 4.1, 4.2], [4.1, 4.1, 4.2]], history=[4.1, 4.0, 4.1])
    assert statistics.wait_for_upturn(paths).tolist() == [1, 3, np.inf]


def test_precedent_counts_only_finished_horizons_from_similar_rates():
    paths = paths_of([[4.0]], history=[4.5, 7.0, 3.5, 5.0, 4.6, 8.0, 4.0, 4.0])
    assert statistics.reach_precedent(paths, 7, 2) == (1, 2)
    assert statistics.reach_precedent(paths, 7, 96) == (0, 0)


def test_print_odds():
    odds = next_print.print_odds(paths_of([[4.04], [3.96], [4.11], [4.3]]))
    assert odds == {4.0: 0.5, 4.1: 0.25, 4.3: 0.25}


@given(st.lists(st.integers(30, 60), min_size=14, max_size=14))
def test_the_lowest_triggering_print_is_the_lowest(tenths):
    past = np.array(tenths) / 10
    prints = np.arange(0, 200) / 10
    lowest, chance = next_print.lowest_sahm_print(paths_of(prints[:, None], past))
    triggers = np.array([sahm.sahm(np.append(past, value))[0] >= 0.5 for value in prints])
    assert lowest == prints[triggers][0]
    assert chance == triggers.mean()


@pytest.mark.parametrize("statistic", [next_prints, lambda paths: sahm_ahead(paths, 1)])
def test_monthly_statistics_refuse_annual_paths(statistic):
    annual = Paths(pd.Period("2020-01"), np.full(24, 4.0), np.full((3, 2), 4.0), step=12)
    with pytest.raises(ValueError, match="monthly paths"):
        statistic(annual)
