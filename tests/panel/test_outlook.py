from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.panel.panels import members_of, table_of, troubled
from unemp.models import headline
from unemp.models.headline_inputs import observe
from unemp.panel import batch, outlook
from unemp.panel.breadth import breadth
from unemp.panel.members import Members
from unemp.panel.outlook import Row, forecast_all
from unemp.signals.recession import p_rise


@pytest.fixture(scope="module")
def rows():
    return {row.series: row for row in forecast_all(members_of(troubled()))}


def test_every_series_has_a_row_in_the_order_given(rows):
    assert list(rows) == list(troubled())


@pytest.mark.parametrize(
    ("name", "cause"),
    [("short", "too short"), ("huge", "140"), ("constant", "not all zero"), ("empty", "no value")],
)
def test_a_series_that_cannot_be_forecast_has_only_a_reason(rows, name, cause):
    assert cause in rows[name].reason
    assert rows[name] == Row(name, reason=rows[name].reason)


def test_the_others_are_forecast_each_from_its_own_last_month(rows):
    for name in ("sound", "gappy", "ended", "also sound"):
        values, row = troubled()[name].dropna(), rows[name]
        assert (row.month, row.rate) == (str(values.index[-1]), values.iloc[-1])
        assert row.q05_12 < row.mean_12 < row.q95_12
        assert 0 < row.p_rise < 1
        assert row.note is row.reason is None


def test_a_seasonal_swing_is_taken_out_and_said(rows):
    unadjusted = troubled()["seasonal"].iloc[-1]
    assert rows["seasonal"].rate == pytest.approx(unadjusted - 1.5, abs=0.25)
    assert "seasonal swing" in rows["seasonal"].note


def test_a_fit_that_fails_sinks_no_other(monkeypatch):
    members = members_of(table_of("abc"))
    sound = forecast_all(members)

    def spoilt(history):
        observed = observe(history)
        return observed._replace(levels=observed.levels * (1e38 if history.series == "b" else 1))

    monkeypatch.setattr(outlook, "observe", spoilt)
    with np.errstate(over="ignore"):
        a, b, c = forecast_all(members)
    assert [a, c] == sound[::2]
    assert "failed" in b.reason


def test_numbers_do_not_depend_on_the_batch_the_chunk_or_the_neighbours(monkeypatch):
    table = table_of([f"area {number}" for number in range(batch.CPU_BATCH + 2)])
    together = forecast_all(members_of(table))
    monkeypatch.setattr(outlook, "CHUNK", 4)
    assert forecast_all(members_of(table.iloc[:, :0:-1])) == together[:0:-1]


@pytest.mark.parametrize("name", ["CAUR", "U6RATE", "UNRATE"])
def test_a_panel_gives_the_paths_of_a_run_on_one_series(sample, name):
    data = replace(sample, monthly=sample.monthly.assign(CAUR=sample.monthly["U2RATE"] * 2))
    [row] = forecast_all(Members(data, (name,)), seed=3)
    paths = headline.forecast(replace(data, series=name), 3, batch.DRAWS)
    assert row.p_rise == pytest.approx(p_rise(paths), abs=0.001)
    assert row.mean_12 == pytest.approx(paths.future[:, 11].mean(), abs=0.002)


def test_the_form_for_a_gpu_agrees_with_that_for_a_cpu():
    members = members_of(table_of("ab"))
    observed = [observe(members.history(name)) for name in members.names]
    vectorised = np.asarray(batch.fit_and_simulate(*batch.stack(observed), 0, vectorised=True))
    in_turn = np.array(list(batch.futures(observed, 0)))
    np.testing.assert_allclose(vectorised.transpose(0, 2, 1), in_turn, rtol=1e-3)


@pytest.mark.parametrize("level", [2.0, 25.0])
def test_bands_scale_with_the_level_of_a_series(level):
    table = table_of("a")
    table["a"] = level * table["a"] / 3  # an AR(1) whose year-ahead deviation is 9% of its level
    [row] = forecast_all(members_of(table))
    assert row.mean_12 == pytest.approx(row.rate, rel=0.15)
    assert (row.q95_12 - row.q05_12) / level == pytest.approx(2 * 1.645 * 0.09, rel=0.45)


@pytest.mark.parametrize(("step", "deteriorating"), [(0.4, False), (0.5, True)])
def test_deteriorating_begins_at_exactly_half_a_point(step, deteriorating):
    table = table_of("a")
    table.iloc[-20:] = 3.3
    table.iloc[-3:] = 3.3 + step
    [row] = forecast_all(members_of(table))
    assert (row.above_low, row.deteriorating) == (step, deteriorating)


def test_a_state_alone_allows_for_the_benchmark_from_each_january_on():
    table = table_of(["CAUR"]).loc[:"2019-09"]
    state, other = (
        headline.forecast(members_of(table.set_axis([name], axis=1)).data, 0, 4000).future
        for name in ("CAUR", "county")
    )
    step = np.log(state / (100 - state)) - np.log(other / (100 - other))
    expected = 0.05 * np.sqrt([0] * 3 + [1] * 12 + [2] * 9)
    np.testing.assert_allclose(step.std(axis=0), expected, rtol=0.06, atol=1e-5)
    np.testing.assert_allclose(step.mean(axis=0), 0, atol=1e-5)


@given(st.lists(st.tuples(st.booleans(), st.floats(0, 1)), min_size=2, max_size=30))
def test_breadth_counts_only_the_series_that_are_current(cases):
    rows = [Row(f"{n}", "2019-12", 4, p, 0, rising) for n, (rising, p) in enumerate(cases)]
    others = [Row("late", "2018-01", 4, 1, 1, True), Row("early", "2020-01", 4, 1, 1, True)]
    found = breadth([*others, Row("failed", reason="It is short."), *rows])
    assert (found.month, found.counted) == ("2019-12", len(cases))
    assert (found.share, found.mean_p_rise) == pytest.approx(np.mean(cases, axis=0))


def test_a_national_rate_among_the_states_is_not_counted_as_one():
    rows = [Row(name, "2019-12", 4, 0.1, 0, False) for name in ("CAUR", "TXUR", "UNRATE")]
    assert (breadth(rows).states, breadth(rows).counted) == (True, 2)
